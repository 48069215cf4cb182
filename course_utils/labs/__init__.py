"""The labs. Each file here draws what stands still, and styles the marks of its model in `models`."""

"""The labs. Each file draws what stands still, and styles the marks of its model in `models`."""

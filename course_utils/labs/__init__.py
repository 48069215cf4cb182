"""The slider labs. Each file says what to compute and what to draw; `live` makes it fast."""

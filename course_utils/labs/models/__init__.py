"""What each lab computes. These need numpy alone, so they also run in a web page."""

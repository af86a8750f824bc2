"""Building the self-contained app, and taking the manual's pictures."""

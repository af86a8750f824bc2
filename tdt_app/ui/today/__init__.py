"""Today: what matters since the analyst last looked, on one page."""

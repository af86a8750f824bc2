"""How good a filter really is, what to label next, and when an archive has been read enough."""

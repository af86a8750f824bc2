"""Making and changing topics."""

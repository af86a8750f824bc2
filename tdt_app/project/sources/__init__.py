"""Watched folders and feeds, and what could not be read: `project.sources`."""

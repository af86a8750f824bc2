"""Folders: which files to read, and which of them have changed."""

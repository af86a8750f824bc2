"""Parsers that may hang or crash run in child processes, so that such a file costs only itself."""

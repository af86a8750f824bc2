"""One document to read, with the reasons for its routing, its story and its note."""

from tdt_app.ui.reader.reader import Reader

__all__ = ["Reader"]

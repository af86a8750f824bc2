"""Stored documents as the search index takes them."""

from collections.abc import Sequence

from tdt_app.engine.terms import spaced
from tdt_app.store import Database, documents, search


def index_entries(db: Database, rows: Sequence[int]) -> list[search.Entry]:
    return [
        (row, spaced(title), spaced(text)) for row, (title, text) in zip(rows, documents.texts(db, rows), strict=True)
    ]

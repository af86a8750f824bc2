"""Which story each document is in."""

from collections.abc import Sequence

from tdt_app.store.database import Database


def merge(db: Database, merges: Sequence[tuple[int, int]]) -> None:
    """(absorbed, surviving) pairs, in order."""
    db.execute_many("UPDATE documents SET story = ?2 WHERE story = ?1", merges)

"""The documents that are judged by their passages."""

from tdt_app.store.database import Database

_SIZE = "length(CAST(text AS BLOB))"


def between(db: Database, start: int, stop: int) -> list[tuple[int, int]]:
    """The row, and the size in bytes, of each in this range of rows."""
    sql = f"SELECT row, {_SIZE} FROM texts INDEXED BY long_texts WHERE {_SIZE} > 12000 AND row >= ? AND row < ?"
    return db.query(f"{sql} ORDER BY row", [start, stop])

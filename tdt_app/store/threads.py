"""The messages that may be of one conversation."""

from tdt_app.store.database import Database

_NEAREST = 2000  # A subject such as "Daily report" can have any number.


def under_key(db: Database, key: str, near: int) -> list[tuple[int, str, str]]:
    """The row, subject and meta of the messages with this thread key that arrived nearest to a row, oldest first."""
    sql = """
        SELECT row, title, meta FROM documents JOIN texts USING (row) WHERE id IS NOT NULL AND row IN (
            SELECT row FROM texts
            WHERE instr(meta, '"thread":"') AND substr(meta, instr(meta, '"thread":"') + 10, 16) = ?
            ORDER BY abs(row - ?) LIMIT ?
        ) ORDER BY coalesce(date, arrived), row"""
    return list(db.query(sql, [key, near, _NEAREST]))

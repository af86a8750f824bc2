"""The word index."""

from collections.abc import Iterable

import orjson

from tdt_app.store.database import Database

Entry = tuple[int, str, str]  # row, title and text, as prepared for the index


def index(db: Database, entries: Iterable[Entry]) -> None:
    db.execute_many("INSERT INTO search (rowid, title, text) VALUES (?, ?, ?)", entries)


def flush(db: Database) -> None:
    """Inside a transaction: write the words that the index holds in memory, which the commit would otherwise do."""
    db.execute("SAVEPOINT flush")
    db.execute("RELEASE flush")


def unindex(db: Database, entries: Iterable[Entry]) -> None:
    """The index keeps no copy of the text, so it must be told what it once indexed."""
    db.execute_many("INSERT INTO search (search, rowid, title, text) VALUES ('delete', ?, ?, ?)", entries)


def purge(db: Database) -> None:
    """Rewrite the index. Until then, the words of an unindexed document are only marked as gone."""
    db.execute("INSERT INTO search (search) VALUES ('optimize')")


def rows_with(db: Database, phrase: str, stop: int) -> list[int]:
    """The rows below `stop` that have this prepared phrase."""
    sql = "SELECT json_group_array(rowid) FROM search WHERE search MATCH ? AND rowid < ?"
    return orjson.loads(db.value(sql, ['"' + phrase.replace('"', " ") + '"', stop]))

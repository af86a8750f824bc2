"""Watched folders and feeds, and what is remembered of their files and items."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tdt_app.store import feeds
from tdt_app.store.database import AMONG, Database, as_json


class SourceRow(NamedTuple):
    id: int
    kind: str
    location: str
    private_address: str | None
    scope: str
    name: str
    group_name: str
    interval: float
    paused: int
    full_text: int
    segment: int
    columns: str
    caught_up: int
    checked: float | None
    last_new: float | None
    next_check: float
    not_before: float
    failures: int
    error: str
    etag: str
    modified: str
    unchanged: int


def listed(db: Database) -> list[SourceRow]:
    sql = "SELECT * FROM sources ORDER BY group_name COLLATE NOCASE, name COLLATE NOCASE, id"
    return list(map(SourceRow._make, db.query(sql)))


def find(db: Database, source: int) -> SourceRow | None:
    return next(map(SourceRow._make, db.query("SELECT * FROM sources WHERE id = ?", [source])), None)


def id_at(db: Database, address: str) -> int | None:
    return db.value("SELECT id FROM sources WHERE coalesce(private_address, location) = ?", [address])


def insert(db: Database, **values: Any) -> int:
    names = _checked(values)
    return db.execute(
        f"INSERT INTO sources ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})", [*values.values()]
    )


def update(db: Database, source: int, **values: Any) -> None:
    if values:
        assignments = ", ".join(f"{name} = ?" for name in _checked(values))
        db.execute(f"UPDATE sources SET {assignments} WHERE id = ?", [*values.values(), source])


def remove(db: Database, source: int) -> None:
    for table in ("ledger", "feed_items", "pending_articles", "problems"):
        db.execute(f"DELETE FROM {table} WHERE source = ?", [source])
    db.execute("DELETE FROM sources WHERE id = ?", [source])


def scrub_for_hand_over(db: Database, addresses: Iterable[int] = ()) -> None:
    """Pause every source, and drop the addresses of all feeds but these."""
    with db.write():
        db.execute("UPDATE sources SET paused = 1, etag = '', modified = ''")
        feeds.keep_only_addresses(db, addresses)
        db.execute("DELETE FROM problems")
        db.execute("DELETE FROM recognised")  # which may hold pages of files that never became documents


def ledger(db: Database, source: int) -> list[tuple]:
    return db.query("SELECT path, size, stamp, digest, resume FROM ledger WHERE source = ?", [source])


def put_in_ledger(db: Database, source: int, entries: Iterable[Sequence]) -> None:
    db.execute_many("INSERT OR REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?)", ((source, *row) for row in entries))


def drop_from_ledger(db: Database, source: int, paths: Sequence[str]) -> None:
    db.execute(f"DELETE FROM ledger WHERE source = ? AND path {AMONG}", [source, as_json(paths)])


def outdate_in_ledger(db: Database, source: int, path: str) -> None:
    """Have the next scan read this file again."""
    sql = "UPDATE ledger SET stamp = -1, digest = '', resume = NULL WHERE source = ? AND path = ?"
    db.execute(sql, [source, path])


def items_like(db: Database, source: int, guids: list[str], links: list[str], texts: list[str]) -> list[tuple]:
    """The key and marks of the feed's known items that share any of these marks, oldest first."""
    one_mark = "SELECT rowid FROM feed_items WHERE source = ? AND {} " + AMONG
    rows = " UNION ".join(one_mark.format(name) for name in ("guid", "link", "text"))
    sql = f"SELECT key, guid, link, title, text, date, sketch FROM feed_items WHERE rowid IN ({rows}) ORDER BY rowid"
    return db.query(sql, [source, as_json(guids), source, as_json(links), source, as_json(texts)])


def put_items(db: Database, source: int, items: Iterable[Sequence]) -> None:
    sql = "INSERT OR REPLACE INTO feed_items VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    db.execute_many(sql, ((source, *item) for item in items))


def _checked(values: dict[str, Any]) -> list[str]:
    assert values.keys() <= set(SourceRow._fields)
    return list(values)

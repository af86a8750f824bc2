"""Documents: their fields, their texts, and the texts that they had before."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tdt_app.document import Document, is_zoneless, timestamp
from tdt_app.store import variants
from tdt_app.store.database import AMONG, Database, as_json

# A document's moment, as `from_timestamp` gives it.
WHEN = "iif(zoneless, CAST(strftime('%s', date, 'unixepoch', 'utc') AS REAL), coalesce(date, arrived))"


class Fields(NamedTuple):
    """What is known of a document on arrival."""

    row: int
    id: str | None
    digest: int
    title: str
    date: float | None
    arrived: float
    source: str | None
    url: str | None
    backlog: int
    story: int
    is_new: int
    novelty: float
    copy_of: int | None
    arrival: str
    zoneless: int  # the date was written with no time zone, and is stored as if in UTC


class Revision(NamedTuple):
    replaced: float
    title: str
    text: str


def count(db: Database) -> int:
    """The number of rows, deleted and replaced ones included: the next document's row."""
    return db.value("SELECT coalesce(max(row) + 1, 0) FROM documents")


def characters(db: Database) -> int:
    """Of all the texts. It reads every one."""
    return db.value("SELECT coalesce(sum(length(text)), 0) FROM texts")


def find(db: Database, ids: Sequence[str]) -> dict[str, tuple[int, int]]:
    """The row and digest of each of these ids that is known."""
    found = db.query(f"SELECT id, row, digest FROM documents WHERE id {AMONG}", [as_json(ids)])
    return {id_: (row, digest) for id_, row, digest in found}


def fields(db: Database, rows: Sequence[int]) -> list[Fields]:
    """In the order given."""
    return list(map(Fields._make, _in_order(db, ", ".join(f"d.{name}" for name in Fields._fields), rows)))


def texts(db: Database, rows: Sequence[int]) -> list[tuple[str, str]]:
    """Title and text, in the order given; both empty for a deleted document."""
    return _in_order(db, "d.title, (SELECT text FROM texts WHERE row = d.row)", rows)


def contents(db: Database, rows: Sequence[int]) -> list[tuple[str, str, str | None]]:
    """The same, with the source."""
    return _in_order(db, "d.title, (SELECT text FROM texts WHERE row = d.row), d.source", rows)


def present_and_new(db: Database, rows: Sequence[int]) -> list[tuple[int, int]]:
    """Whether each is neither deleted nor replaced, and whether it opened a story."""
    return _in_order(db, "d.id IS NOT NULL, d.is_new", rows)


def metas(db: Database, rows: Sequence[int]) -> list[str | None]:
    return [meta for (meta,) in _in_order(db, "(SELECT meta FROM texts WHERE row = d.row)", rows)]


def current(db: Database, start: int, stop: int) -> list[int]:
    """The rows in this range that are neither deleted nor replaced."""
    sql = "SELECT row FROM documents WHERE row >= ? AND row < ? AND +id IS NOT NULL ORDER BY row"
    return [row for (row,) in db.query(sql, [start, stop])]


def retired(db: Database) -> list[int]:
    """The rows that are deleted or replaced."""
    return [row for (row,) in db.query("SELECT row FROM documents WHERE id IS NULL")]


def insert_texts(db: Database, rows: Iterable[tuple[int, str, str | None]]) -> None:
    db.execute_many("INSERT INTO texts VALUES (?, ?, ?)", rows)


def insert(db: Database, rows: Iterable[Sequence]) -> None:
    """Each the columns of `Fields`, then status, muted and confidence."""
    columns = [*Fields._fields, "status", "muted", "confidence"]
    db.execute_many(f"INSERT INTO documents ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", rows)


def revise(db: Database, row: int, digest: int, new: Document, meta: str | None) -> None:
    """Give a document a slightly different text, and keep the old one."""
    db.execute("INSERT INTO revisions VALUES (?, ?, ?, ?, NULL)", [row, time.time(), *texts(db, [row])[0]])
    _keep_digests(db, [row])
    sql = "UPDATE documents SET digest = ?, title = ?, url = coalesce(?, url) WHERE row = ?"
    db.execute(sql, [digest, new.title or "", new.url, row])
    if new.date:
        sql = "UPDATE documents SET date = ?, zoneless = ? WHERE row = ?"
        db.execute(sql, [timestamp(new.date), is_zoneless(new.date), row])
    db.execute("UPDATE texts SET text = ?, meta = coalesce(?, meta) WHERE row = ?", [new.text, meta, row])


def replace(db: Database, row: int, successor: int) -> None:
    """Free a document's id for a different text. The old text keeps its row, and so its labels go on teaching."""
    db.execute("INSERT INTO revisions VALUES (?, ?, ?, ?, ?)", [row, time.time(), *texts(db, [row])[0], row])
    db.execute("UPDATE revisions SET row = ? WHERE row = ?", [successor, row])
    _keep_digests(db, [row])
    for table in ("digests", "former_ids"):
        db.execute(f"UPDATE {table} SET row = ? WHERE row = ?", [successor, row])
    retire(db, [row])


def inherit_marks(db: Database, successors: dict[int, int]) -> None:
    sql = "UPDATE documents SET (starred, note) = (SELECT starred, note FROM documents WHERE row = ?) WHERE row = ?"
    db.execute_many(sql, successors.items())


def revisions(db: Database, row: int) -> list[Revision]:
    sql = "SELECT replaced, title, text FROM revisions WHERE row = ? ORDER BY rowid"
    return list(map(Revision._make, db.query(sql, [row])))


def revised(db: Database) -> list[int]:
    """A row for each time that a text was changed in place, in order of time."""
    # A document that is replaced hands its revisions on, so each belongs to the next row that was left behind.
    left = "SELECT former_row FROM revisions WHERE row = r.row AND rowid > r.rowid AND former_row IS NOT NULL"
    sql = f"SELECT coalesce(({left} ORDER BY rowid), row) FROM revisions r WHERE former_row IS NULL ORDER BY rowid"
    return [row for (row,) in db.query(sql)]


def former_rows(db: Database, rows: Sequence[int]) -> list[int]:
    """Where these documents' earlier texts stayed when quite different ones replaced them."""
    sql = f"SELECT former_row FROM revisions WHERE row {AMONG} AND former_row IS NOT NULL"
    return [row for (row,) in db.query(sql, [as_json(rows)])]


def erase(db: Database, id_digests: Mapping[int, int | None]) -> None:
    """Wipe these rows and their earlier texts. Digests of ids and texts stay, so that no source brings them back."""
    tombstones = dict.fromkeys(former_rows(db, list(id_digests))) | dict(id_digests)
    rows = [as_json(list(tombstones))]
    db.execute_many("INSERT OR REPLACE INTO deleted VALUES (?, ?)", tombstones.items())
    _keep_digests(db, list(id_digests))
    for table in ("revisions", "former_ids", "stamps", "imported_labels", "reasons", "borrowed"):
        db.execute(f"DELETE FROM {table} WHERE row {AMONG}", rows)
    blank(db, list(tombstones))
    retire(db, list(tombstones))


def blank(db: Database, rows: list[int]) -> None:
    """Empty every field that holds words."""
    db.execute(f"UPDATE texts SET text = '', meta = NULL WHERE row {AMONG}", [as_json(rows)])
    emptied = "digest = 0, title = '', source = NULL, url = NULL, note = '', starred = 0"
    db.execute(f"UPDATE documents SET {emptied} WHERE row {AMONG}", [as_json(rows)])


def retire(db: Database, rows: list[int]) -> None:
    """Take these rows out of every list. Their texts and labels go on teaching."""
    among = [as_json(rows)]
    db.execute(f"UPDATE documents SET id = NULL WHERE row {AMONG}", among)
    db.execute(f"DELETE FROM claims WHERE row {AMONG}", among)
    variants.remove(db, rows)


def _keep_digests(db: Database, rows: list[int]) -> None:
    sql = f"INSERT OR IGNORE INTO digests SELECT row, digest FROM documents WHERE digest AND row {AMONG}"
    db.execute(sql, [as_json(rows)])


def _in_order(db: Database, columns: str, rows: Sequence[int]) -> list:
    return db.query(f"SELECT {columns} FROM json_each(?) r CROSS JOIN documents d ON d.row = r.value", [as_json(rows)])

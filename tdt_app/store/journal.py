"""The append-only log of what the analyst did: the rows that each action removed and added.

Undo is one more action, which applies an earlier one backwards. Any table with a primary key can take part, and so can
a document's marks, whose entries are (row, value).
"""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple
from zlib import crc32

import orjson

from tdt_app.store.database import AMONG, Database, as_json


class Table(NamedTuple):
    name: str
    key: tuple[str, ...]  # its primary key, which must be its first columns


READ, STARRED, NOTE = _MARKS = [Table(f"documents.{column}", ("row",)) for column in ("read", "starred", "note")]
# These two are no tables: what a merge took from a colleague's log is kept in this one alone.
RECEIVED, RECEIVED_NOTES = _LOG_ONLY = [Table("received", ()), Table("received.note", ())]


class Change(NamedTuple):
    table: Table
    removed: list[Any]
    added: list[Any]


Recorded = tuple[str, list[Any], list[Any]]  # a table's name, and the entries removed and added


class Action(NamedTuple):
    id: int
    time: float
    author: str
    name: str
    kind: str  # do, undo or redo; or start, which fills a new copy and cannot be undone
    target: int | None


class Edit:
    """The changes of one action, applied as they are made. Use it inside one `Database.write`."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.changes: list[Change] = []
        self.action: int | None = None  # its id, once recorded

    def put(self, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        """Insert whole rows, or replace those with the same key."""
        by_key = {tuple(row[: len(table.key)]): tuple(row) for row in rows}
        self._apply(Change(table, self._existing(table, by_key), list(by_key.values())))

    def remove(self, table: Table, keys: Iterable[Sequence[Any]]) -> None:
        self._apply(Change(table, self._existing(table, keys), []))

    def mark(self, mark: Table, values: Mapping[int, Any]) -> None:
        """Set one of READ, STARRED and NOTE, by row."""
        sql = f"SELECT row, {_column(mark)} FROM documents WHERE row {AMONG}"
        old = [(row, value) for row, value in self._db.query(sql, [as_json(list(values))]) if value != values[row]]
        self._apply(Change(mark, old, [(row, values[row]) for row, _ in old]))

    def log(self, table: Table, entries: list[Any]) -> None:
        """Keep entries of RECEIVED or RECEIVED_NOTES with the action."""
        self._apply(Change(table, [], entries))

    def replay(self, action: int, backwards: bool) -> None:
        """Apply a recorded action again, or its inverse."""
        for name, removed, added in changes_of(self._db, action, backwards):
            key = self._db.query("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [name])
            table = next((each for each in _MARKS if each.name == name), Table(name, tuple(c for (c,) in key)))
            self._apply(Change(table, removed, added))

    def record(self, name: str, author: str, kind: str = "do", target: int | None = None) -> None:
        fields = (time.time(), author, name, kind, target)
        self.action = self._db.execute("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?)", fields)
        if target is None:
            rows = ((self.action, c.table.name, as_json(c.removed), as_json(c.added)) for c in self.changes)
            self._db.execute_many("INSERT INTO changes VALUES (?, ?, ?, ?)", rows)

    def _existing(self, table: Table, keys: Iterable[Sequence[Any]]) -> list[Any]:
        match = " AND ".join(f"t.{column} = json_extract(k.value, '$[{i}]')" for i, column in enumerate(table.key))
        return self._db.query(
            f"SELECT t.* FROM json_each(?) k CROSS JOIN {table.name} t ON {match}", [as_json(list(map(tuple, keys)))]
        )

    def _apply(self, change: Change) -> None:
        table, removed, added = change
        if table in _MARKS:
            # A note that `forget_old_notes` has wiped comes back empty.
            values = ((value if table != NOTE or isinstance(value, str) else "", row) for row, value in added)
            sql = f"UPDATE documents SET {_column(table)} = ? WHERE row = ? AND row NOT IN (SELECT row FROM deleted)"
            self._db.execute_many(sql, values)
        elif table not in _LOG_ONLY:
            self._write(change)
        if removed or added:
            self.changes.append(change)

    def _write(self, change: Change) -> None:
        table, removed, added = change
        if removed:
            match = " AND ".join(f"{_quoted(column)} = ?" for column in table.key)
            keys = (row[: len(table.key)] for row in removed)
            self._db.execute_many(f"DELETE FROM {_quoted(table.name)} WHERE {match}", keys)
        if added:
            places = ", ".join("?" * len(added[0]))
            self._db.execute_many(f"INSERT OR REPLACE INTO {_quoted(table.name)} VALUES ({places})", added)


def actions(db: Database, after: int = 0) -> list[Action]:
    return [Action(*row) for row in db.query("SELECT * FROM actions WHERE id > ? ORDER BY id", [after])]


def last_action(db: Database) -> int:
    return db.value("SELECT max(id) FROM actions") or 0


def changes_of(db: Database, action: int, backwards: bool = False) -> list[Recorded]:
    """In the order in which to apply them."""
    found = db.query("SELECT of_table, removed, added FROM changes WHERE action = ? ORDER BY rowid", [action])
    changes = [(name, orjson.loads(removed), orjson.loads(added)) for name, removed, added in found]
    return [(name, added, removed) for name, removed, added in reversed(changes)] if backwards else changes


def history(db: Database, after: int) -> Iterator[tuple[Action, list[Recorded]]]:
    """Each later action with what it changed, which for an undo is its target's changes backwards."""
    sql = "SELECT a.*, of_table, removed, added FROM actions a LEFT JOIN changes c ON c.action = a.id WHERE a.id > ?"
    for fields, found in groupby(db.query(f"{sql} ORDER BY a.id, c.rowid", [after]), lambda entry: entry[:6]):
        if (action := Action(*fields)).target is None:
            yield action, [(name, orjson.loads(old), orjson.loads(new)) for *_, name, old, new in found if name]
        else:
            yield action, changes_of(db, action.target, backwards=action.kind == "undo")


def has_others(db: Database, author: str, after: int) -> bool:
    """Whether any later action is somebody else's, or a merge."""
    merges = "SELECT 1 FROM changes WHERE action > ?2 AND of_table = ?3"
    sql = f"SELECT 1 FROM actions WHERE id > ?2 AND author != ?1 UNION ALL {merges} LIMIT 1"
    return bool(db.value(sql, [author, after, RECEIVED.name]))


def marked(db: Database) -> list[tuple[int, int, str]]:
    """(row, starred, note) for each document that has a star or a note."""
    return db.query("SELECT row, starred, note FROM documents WHERE starred OR note != ''")


def note_digest(note: str | int) -> int:
    return crc32(note.encode()) if isinstance(note, str) else note


def forget_old_notes(db: Database, rows: Sequence[int] | None = None) -> None:
    """Wipe from the log the wording that these documents' notes, or all notes, no longer have. A digest stays."""
    now, only = {row: note for row, _, note in marked(db)}, None if rows is None else set(rows)

    def wiped(entries: str) -> str:
        return as_json(
            [
                (row, note if is_kept(row, note) else note_digest(note), *rest)
                for row, note, *rest in orjson.loads(entries)
            ]
        )

    def is_kept(row: int, note: str | int) -> bool:
        return (only is not None and row not in only) or (isinstance(note, str) and note in now.get(row, ""))

    sql = "SELECT rowid, removed, added FROM changes WHERE of_table IN (?, ?)"
    found = db.query(sql, [NOTE.name, RECEIVED_NOTES.name])
    db.execute_many(
        "UPDATE changes SET removed = ?, added = ? WHERE rowid = ?",
        [(wiped(removed), wiped(added), rowid) for rowid, removed, added in found],
    )


def _column(mark: Table) -> str:
    return mark.name.removeprefix("documents.")


def _quoted(name: str) -> str:
    """A replayed table's name comes from the file, which may be somebody else's."""
    return '"' + name.replace('"', '""') + '"'

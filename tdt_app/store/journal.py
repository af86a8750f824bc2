"""The append-only log of what the analyst did: the rows that each action removed and added.

Undo is one more action, which applies an earlier one backwards. Any table with a primary key can take part.
"""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson

from tdt_app.store.database import Database, as_json


class Table(NamedTuple):
    name: str
    key: tuple[str, ...]  # its primary key, which must be its first columns


class Change(NamedTuple):
    table: Table
    removed: list[Sequence[Any]]
    added: list[Sequence[Any]]


class Action(NamedTuple):
    id: int
    time: float
    author: str
    name: str
    kind: str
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

    def replay(self, action: int, backwards: bool) -> None:
        """Apply a recorded action again, or its inverse."""
        recorded = self._db.query(
            "SELECT of_table, removed, added FROM changes WHERE action = ? ORDER BY rowid", [action]
        )
        for name, removed, added in reversed(recorded) if backwards else recorded:
            key = self._db.query("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [name])
            before, after = map(orjson.loads, (added, removed) if backwards else (removed, added))
            self._apply(Change(Table(name, tuple(column for (column,) in key)), before, after))

    def record(self, name: str, author: str, kind: str = "do", target: int | None = None) -> None:
        fields = (time.time(), author, name, kind, target)
        self.action = self._db.execute("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?)", fields)
        if kind == "do":
            rows = ((self.action, c.table.name, as_json(c.removed), as_json(c.added)) for c in self.changes)
            self._db.execute_many("INSERT INTO changes VALUES (?, ?, ?, ?)", rows)

    def _existing(self, table: Table, keys: Iterable[Sequence[Any]]) -> list[Any]:
        match = " AND ".join(f"t.{column} = json_extract(k.value, '$[{i}]')" for i, column in enumerate(table.key))
        return self._db.query(
            f"SELECT t.* FROM json_each(?) k CROSS JOIN {table.name} t ON {match}", [as_json(list(map(tuple, keys)))]
        )

    def _apply(self, change: Change) -> None:
        table, removed, added = change
        if removed:
            match = " AND ".join(f"{_quoted(column)} = ?" for column in table.key)
            keys = (row[: len(table.key)] for row in removed)
            self._db.execute_many(f"DELETE FROM {_quoted(table.name)} WHERE {match}", keys)
        if added:
            places = ", ".join("?" * len(added[0]))
            self._db.execute_many(f"INSERT OR REPLACE INTO {_quoted(table.name)} VALUES ({places})", added)
        if removed or added:
            self.changes.append(change)


def actions(db: Database, after: int = 0) -> list[Action]:
    return [Action(*row) for row in db.query("SELECT * FROM actions WHERE id > ? ORDER BY id", [after])]


def last_action(db: Database) -> int:
    return db.value("SELECT max(id) FROM actions") or 0


def _quoted(name: str) -> str:
    """A replayed table's name comes from the file, which may be somebody else's."""
    return '"' + name.replace('"', '""') + '"'

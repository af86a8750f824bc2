"""The open file, and the connections to it: one that writes, and as many as are reading."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from tdt_app import open_projects
from tdt_app.errors import StorageError, writing
from tdt_app.language import tr
from tdt_app.store import opening, schema
from tdt_app.store.opening import plain_errors
from tdt_app.store.priority_lock import PriorityLock

AMONG = "IN (SELECT value FROM json_each(?))"  # takes `as_json(values)`, and so has no limit on their number

# SQLite would store a NumPy scalar as a blob, and the blob of False reads back as true.
for _code in "?" + np.typecodes["AllInteger"] + "ef":
    sqlite3.register_adapter(np.dtype(_code).type, np.generic.item)


def _plain(value: object) -> object:
    return list(value) if isinstance(value, range | set | frozenset | tuple) else str(value)


def as_json(value: object) -> str:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS).decode()


class Database:
    """Safe to share between threads. Inside `write()`, a thread's queries see its own uncommitted changes."""

    def __init__(self, path: Path, readonly: bool) -> None:
        self.path, self.readonly = path, readonly
        self._file = path  # what the connections open
        self._write_lock = PriorityLock()
        self._idle_readers: list[sqlite3.Connection] = []
        self._closed = False
        self.has_overlay = False
        # For whatever mirrors the tables in memory: called after a rollback or a rewrite, before the next write.
        self.on_stale: list[Callable[[], None]] = []
        self._scratch = path.with_name(f".{path.name}.scratch")
        opening.require_usable(path, readonly)
        with ExitStack() as opened, plain_errors(path):
            self._writer = opened.enter_context(closing(opening.connect(path)))
            version = opening.format_version(self._writer, path, readonly)  # before anything is written beside the file
            opened.enter_context(open_projects.held(path))
            if not readonly:
                opened.enter_context(opening.sole_writer(path))
                shutil.rmtree(self._scratch, ignore_errors=True)  # left by a rewrite that was killed
                self._writer.executescript(
                    "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;"
                )
                opening.migrate(self._writer, path)
            elif version < len(schema.MIGRATIONS):
                self._file = opened.enter_context(opening.upgraded_copy(self._writer, version))
                self._writer = opened.enter_context(closing(opening.connect(self._file)))
            self._opened = opened.pop_all()

    def close(self) -> None:
        with self._write_lock.take(urgent=True):
            self._closed = True
            while self._idle_readers:
                self._idle_readers.pop().close()
            self._opened.close()

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._reader() as connection:
            return connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.query(sql, parameters)), None)

    @contextmanager
    def write(self, durable: bool = False) -> Iterator[None]:
        """One transaction; a nested one joins it. A durable one jumps the queue, and survives a power cut."""
        if self._write_lock.is_mine:
            yield
            return
        if durable or not self.has_overlay:
            self.require_writable()
        with self._write_lock.take(urgent=durable), plain_errors(self.path):
            self._writer.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._writer.execute("BEGIN" if self.has_overlay else "BEGIN IMMEDIATE")
            try:
                yield
                self._writer.commit()
            except BaseException:
                self._writer.rollback()
                self._tell_mirrors()
                raise

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> int:
        """Change something, and return the last row id inserted."""
        with self.write():
            return self._writer.execute(sql, parameters).lastrowid or 0

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.write():
            self._writer.executemany(sql, rows)

    @contextmanager
    def snapshot(self) -> Iterator["Database"]:
        """For queries that must agree with each other: the file as it is now, whatever is written meanwhile."""
        self._require_open()
        with plain_errors(self.path), closing(opening.connect(self._file)) as connection:
            connection.executescript("PRAGMA query_only = ON; BEGIN; SELECT 1 FROM sqlite_master LIMIT 1;")
            frozen = copy(self)
            frozen.readonly, frozen.has_overlay, frozen._write_lock, frozen._idle_readers = (
                True,
                False,
                PriorityLock(),
                [connection],
            )
            yield frozen

    def overlay(self, script: str) -> None:
        """For a reader: lay temporary tables over the file's, which it may then write and nobody else sees."""
        with self._write_lock.take(urgent=False), plain_errors(self.path):
            self._writer = self._opened.enter_context(closing(opening.connect(self._file, "mode=ro")))
            self._writer.executescript(script)
            self.has_overlay = True

    def require_writable(self) -> None:
        self._require_open()
        if self.readonly:
            raise StorageError(tr("{path} was opened for reading only.", path=self.path))

    def copy_to(self, path: Path) -> None:
        """A consistent copy, also while this or another program writes."""
        with self._reader() as source, closing(sqlite3.connect(path)) as target:
            source.backup(target)

    def compact_to(self, path: Path) -> None:
        """A copy that holds no trace of what has been changed or removed.

        Secure deletion is not enough: a row that moves to another page can leave its bytes in the old one.
        """
        with self._write_lock.take(urgent=False), plain_errors(self.path):
            self._writer.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(path)])

    def rewrite(self, change: Callable[["Database"], None]) -> None:
        """Make a change that leaves no trace in the file or its log; or, if it fails, no change at all."""
        with self._overwritten_from() as path:
            self.copy_to(draft := path.with_name(f"draft {path.name}"))
            with closing(Database(draft, readonly=False)) as db:
                db.path = self.path  # for its messages
                db._writer.executescript("PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF;")  # only a draft
                with db.write():
                    change(db)
                db.compact_to(path)
            draft.unlink()

    @contextmanager
    def replacement(self) -> Iterator["Database"]:
        """An empty project for the block to fill, which then takes the place of this one.

        It is the only way to be rid of damaged pages, since SQLite cannot drop their table.
        """
        with self._overwritten_from() as path, closing(Database(path, readonly=False)) as new:
            yield new

    @contextmanager
    def _overwritten_from(self) -> Iterator[Path]:
        """The block makes a database at this path, which is then copied in as one transaction. Other writers wait."""
        self.require_writable()
        with self._write_lock.take(urgent=False), plain_errors(self.path), writing(self.path):
            try:
                self._scratch.mkdir(exist_ok=True)
                yield (path := self._scratch / self.path.name)
                self._writer.execute("PRAGMA synchronous = FULL")
                with closing(sqlite3.connect(path)) as made:
                    made.backup(self._writer)
                self._tell_mirrors()
            finally:
                shutil.rmtree(self._scratch, ignore_errors=True)
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def _tell_mirrors(self) -> None:
        for listener in self.on_stale:
            listener()

    def _require_open(self) -> None:
        if self._closed:
            raise StorageError(tr("{path} has been closed.", path=self.path))

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        self._require_open()
        with plain_errors(self.path):
            if self._write_lock.is_mine or self.has_overlay:
                yield self._writer
                return
            try:
                connection = self._idle_readers.pop()
            except IndexError:
                connection = opening.connect(self._file)
                connection.execute("PRAGMA query_only = ON")
            try:
                yield connection
            finally:
                if self._closed:
                    connection.close()
                else:
                    self._idle_readers.append(connection)

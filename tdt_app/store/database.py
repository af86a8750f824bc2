"""Opening the file, and the connections to it: one that writes, and as many as are reading."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import orjson

from tdt_app.errors import NotFoundError, StorageError
from tdt_app.language import tr
from tdt_app.store import schema
from tdt_app.store.turns import Turns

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
        self._turns = Turns()
        self._idle_readers: list[sqlite3.Connection] = []
        self._closed = False
        self.has_overlay = False
        self.on_rollback: list[Callable[[], None]] = []  # for whatever mirrors the tables in memory
        if path.is_dir() or not (path if readonly else path.parent).exists():
            raise NotFoundError(tr("There is no project at {path}.", path=path))
        if path.exists() and path.stat().st_size == 1:  # SQLite would take it for an empty file, and overwrite it
            raise StorageError(tr("{path} is not a TDT project.", path=path))
        with ExitStack() as opened, self._plain_errors():
            self._writer = opened.enter_context(closing(self._connect()))
            self._version()  # refuse a foreign or newer file before anything is written beside it
            if not readonly:
                opened.enter_context(self._sole_writer())
                self._writer.executescript(
                    "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;"
                )
                self._migrate()
            elif self._version() < len(schema.MIGRATIONS):
                raise StorageError(tr("{path} must be opened for writing once, to bring it up to date.", path=path))
            self._opened = opened.pop_all()

    def close(self) -> None:
        with self._turns.take(urgent=True):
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
    def write(self, precious: bool = False) -> Iterator[None]:
        """One transaction; a nested one joins it. What is precious jumps the queue, and survives a power cut."""
        if self._turns.is_mine:
            yield
            return
        if precious or not self.has_overlay:
            self.require_writable()
        with self._turns.take(urgent=precious), self._plain_errors():
            self._writer.execute(f"PRAGMA synchronous = {'FULL' if precious else 'NORMAL'}")
            self._writer.execute("BEGIN" if self.has_overlay else "BEGIN IMMEDIATE")
            try:
                yield
                self._writer.commit()
            except BaseException:
                self._writer.rollback()
                for listener in self.on_rollback:
                    listener()
                raise

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> int:
        """Change something, and return the last row id inserted."""
        with self.write():
            return self._writer.execute(sql, parameters).lastrowid or 0

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.write():
            self._writer.executemany(sql, rows)

    def overlay(self, script: str) -> None:
        """For a reader: lay temporary tables over the file's, which it may then write and nobody else sees."""
        with self._turns.take(urgent=False), self._plain_errors():
            self._writer = self._opened.enter_context(closing(self._connect("mode=ro")))
            self._writer.executescript(script)
            self.has_overlay = True

    def require_writable(self) -> None:
        self._require_open()
        if self.readonly:
            raise StorageError(tr("{path} was opened for reading only.", path=self.path))

    def empty_log(self) -> None:
        """Move the write-ahead log into the file and cut it to nothing, so that no old page lingers there."""
        with self._turns.take(urgent=False), self._plain_errors():
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def copy_to(self, path: Path) -> None:
        """A consistent copy, also while this or another program writes."""
        with self._reader() as source, closing(sqlite3.connect(path)) as copy:
            source.backup(copy)

    def compact(self) -> None:
        with self._turns.take(urgent=False), self._plain_errors():
            self._writer.execute("VACUUM")

    def _require_open(self) -> None:
        if self._closed:
            raise StorageError(tr("{path} has been closed.", path=self.path))

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        self._require_open()
        with self._plain_errors():
            if self._turns.is_mine or self.has_overlay:
                yield self._writer
                return
            try:
                connection = self._idle_readers.pop()
            except IndexError:
                connection = self._connect()
                connection.execute("PRAGMA query_only = ON")
            try:
                yield connection
            finally:
                if self._closed:
                    connection.close()
                else:
                    self._idle_readers.append(connection)

    def _connect(self, mode: str = "") -> sqlite3.Connection:
        # A reader needs a side file too. Where none can be made, nobody can be writing either.
        if self.readonly and not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists():
            mode = "immutable=1"
        address = f"file://{quote('/' + self.path.as_posix().removeprefix('/'), errors='surrogateescape')}?{mode}"
        connection = sqlite3.connect(address, uri=True, timeout=10, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript(
                "PRAGMA trusted_schema = OFF; PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY;"
                "PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 64000000;"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise StorageError(
                tr("{path} is already open for writing in another window or command. Close that first.", path=self.path)
            ) from None
        except OSError as error:
            raise StorageError(tr("Cannot write to {path}: {cause}.", path=self.path, cause=error.strerror)) from error
        try:
            yield
        finally:
            lock.release()

    def _version(self) -> int:
        application, version, tables = self._writer.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != schema.APPLICATION_ID and (application or tables or self.readonly):
            raise StorageError(tr("{path} is not a TDT project.", path=self.path))
        if version > len(schema.MIGRATIONS):
            raise StorageError(tr("{path} was made by a newer TDT. Update TDT to open it.", path=self.path))
        return version

    def _migrate(self) -> None:
        version, latest = self._version(), len(schema.MIGRATIONS)
        if version == latest:
            return
        if version:
            self.copy_to(self.path.with_suffix(f".v{version}-backup{self.path.suffix}"))
        steps = "".join(schema.MIGRATIONS[version:])
        self._writer.executescript(
            f"BEGIN IMMEDIATE; {steps}; PRAGMA application_id = {schema.APPLICATION_ID};"
            f"PRAGMA user_version = {latest}; COMMIT;"
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            sentences = {
                sqlite3.SQLITE_NOTADB: tr("{path} is not a TDT project.", path=self.path),
                sqlite3.SQLITE_CORRUPT: tr("{path} is damaged. Run `tdt check` on it.", path=self.path),
                sqlite3.SQLITE_FULL: tr("The disk that holds {path} is full.", path=self.path),
                sqlite3.SQLITE_IOERR: tr("The disk that holds {path} is full or failing.", path=self.path),
                sqlite3.SQLITE_READONLY: tr("{path} or its folder is read-only.", path=self.path),
                sqlite3.SQLITE_CANTOPEN: tr("Cannot open {path}. Its folder may be read-only.", path=self.path),
                sqlite3.SQLITE_BUSY: tr("Another program is holding {path}.", path=self.path),
            }
            sentence = sentences.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if sentence is None:
                raise
            raise StorageError(sentence) from error

"""Getting at the file: connections, the writer's lock, the format's version, and SQLite's errors as sentences."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from tdt_app.errors import NotFoundError, StorageError, writing
from tdt_app.language import tr
from tdt_app.store import schema


def require_usable(path: Path, readonly: bool) -> None:
    """What must be refused before SQLite sees the file."""
    try:
        is_missing = path.is_dir() or (readonly and not path.exists())
    except OSError as error:  # such as a name that is too long, or a folder that may not be entered
        raise StorageError(tr("Cannot open {path}: {cause}.", path=path, cause=error.strerror)) from error
    if is_missing:
        raise NotFoundError(tr("There is no project at {path}.", path=path))
    if not path.parent.is_dir():
        raise NotFoundError(tr("There is no folder {folder} to keep the project in.", folder=path.parent))
    if path.exists() and path.stat().st_size == 1:  # SQLite would take it for an empty file, and overwrite it
        raise StorageError(tr("{path} is not a TDT project.", path=path))
    if not readonly and _is_protected(path):
        raise StorageError(tr("{path} or its folder is read-only.", path=path))


def connect(path: Path, mode: str = "") -> sqlite3.Connection:
    # Even a reader makes side files. Those of a read-only file would be read-only too, stay behind, and block every
    # later writer. Where nobody can be writing, it does without.
    if _is_protected(path) and not Path(f"{path}-wal").exists():
        mode = "immutable=1"
    address = f"file://{quote('/' + path.as_posix().removeprefix('/'), errors='surrogateescape')}?{mode}"
    connection = sqlite3.connect(address, uri=True, timeout=10, isolation_level=None, check_same_thread=False)
    try:
        connection.executescript(
            "PRAGMA trusted_schema = OFF; PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY;"
            "PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 64000000;"
            "PRAGMA fullfsync = ON;"  # without it, macOS leaves what was synced in the drive's cache
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_name(f".{path.name}.lock"), thread_local=False)
    with writing(path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise StorageError(
                tr("{path} is already open for writing in another window or command. Close that first.", path=path)
            ) from None
    try:
        yield
    finally:
        lock.release()


def format_version(connection: sqlite3.Connection, path: Path, readonly: bool) -> int:
    """0 for an empty file, which only a writer can use. A foreign or newer file is refused."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != schema.APPLICATION_ID and (application or tables or readonly):
        raise StorageError(tr("{path} is not a TDT project.", path=path))
    if version > len(schema.MIGRATIONS):
        raise StorageError(tr("{path} was made by a newer TDT. Update TDT to open it.", path=path))
    return version


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Bring the file to the latest format in one transaction, after a backup."""
    version, latest = format_version(connection, path, readonly=False), len(schema.MIGRATIONS)
    if version == latest:
        return
    if version:
        with closing(sqlite3.connect(path.with_suffix(f".v{version}-backup{path.suffix}"))) as backup:
            connection.backup(backup)
    schema.upgrade(connection, version)


@contextmanager
def upgraded_copy(connection: sqlite3.Connection, version: int) -> Iterator[Path]:
    """A private, temporary copy in the latest format, for a reader, who must leave an older file as it is."""
    with tempfile.TemporaryDirectory(prefix="tdt-") as folder:
        with closing(connect(path := Path(folder) / "upgraded.tdt")) as copy:
            connection.backup(copy)
            schema.upgrade(copy, version)
        yield path


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        sentences = {
            sqlite3.SQLITE_NOTADB: tr("{path} is not a TDT project.", path=path),
            sqlite3.SQLITE_CORRUPT: tr("{path} is damaged. Run `tdt check` on it.", path=path),
            sqlite3.SQLITE_FULL: tr("The disk that holds {path} is full.", path=path),
            sqlite3.SQLITE_IOERR: tr("The disk that holds {path} is full or failing.", path=path),
            sqlite3.SQLITE_READONLY: tr("{path} or its folder is read-only.", path=path),
            sqlite3.SQLITE_CANTOPEN: tr("Cannot open {path}. Its folder may be read-only.", path=path),
            sqlite3.SQLITE_BUSY: tr("Another program is holding {path}.", path=path),
        }
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if str(error).startswith("no such table"):
            code = sqlite3.SQLITE_CORRUPT
        if code not in sentences:
            raise
        raise StorageError(sentences[code]) from error


def _is_protected(path: Path) -> bool:
    return not all(os.access(each, os.W_OK) for each in (path.parent, path) if each.exists())

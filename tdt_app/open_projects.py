"""The project files that this process has open.

On POSIX, closing a file drops all of the process's locks on it. So only SQLite may open these files: otherwise another
program would think the project closed and remove its log, with every later label in it.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")
_open: list[tuple[int, int]] = []  # device and inode, so that no other name for the file gets past


@contextmanager
def held(path: Path) -> Iterator[None]:
    status = path.stat()
    _open.append(key := (status.st_dev, status.st_ino))
    try:
        yield
    finally:
        _open.remove(key)


def includes(path: str, status: os.stat_result) -> bool:
    """Whether this file is an open project, or one of its side files."""
    if _SIDE_FILE.search(path):
        with suppress(OSError):
            status = Path(_SIDE_FILE.sub("", os.path.realpath(path))).stat()
    return bool(status.st_ino) and (status.st_dev, status.st_ino) in _open


def is_among(path: Path) -> bool:
    with suppress(OSError):
        return includes(str(path), path.stat())
    return False

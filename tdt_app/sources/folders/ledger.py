"""What is remembered of each file in a watched folder, and how a file is compared with it."""

import hashlib
import os
from dataclasses import dataclass
from typing import IO

from tdt_app.sources import limits
from tdt_app.sources.readers.mbox import SEPARATOR

_DIGESTED_AT_EACH_END = 8 * limits.MB
_BLOCK = 1 << 16


@dataclass(frozen=True, slots=True)
class Entry:
    """A file as it was last read.

    `path` is relative to the folder. `stamp` is 0 if it was still being written.
    `resume` is where reading goes on if it grows, for JSON Lines and mbox, and otherwise None.
    """

    path: str
    size: int
    stamp: int
    digest: str
    resume: int | None


def stamp_of(status: os.stat_result) -> int:
    """It changes with the file, also when another of the same size and date takes its place."""
    state = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    return int.from_bytes(hashlib.sha256(repr(state).encode()).digest()[:8], signed=True)


def digest_of(stream: IO[bytes], size: int) -> str:
    """A digest of the first `size` bytes. Of a huge file only the ends, so that a growing log stays cheap."""
    stream.seek(0)
    digest = hashlib.sha256(stream.read(min(size, _DIGESTED_AT_EACH_END)))
    if size > _DIGESTED_AT_EACH_END:
        start = stream.seek(max(_DIGESTED_AT_EACH_END, size - _DIGESTED_AT_EACH_END))
        digest.update(stream.read(size - start))
    return f"{size}:{digest.hexdigest()[:32]}"


def is_fully_digested(size: int) -> bool:
    return size <= 2 * _DIGESTED_AT_EACH_END


def last_record_start(stream: IO[bytes], size: int, kind: str) -> int:
    """Where the record that may be unfinished begins: the last message, or what follows the last line feed."""
    span = _BLOCK
    while True:
        start = stream.seek(max(size - span, 0))
        tail = stream.read(size - start)
        if kind == "mbox":
            found = max((match.start() for match in SEPARATOR.finditer(tail)), default=0)
        else:
            found = tail.rfind(b"\n") + 1
        if found or not start or span >= limits.FILE_BYTES:
            return start + found
        span *= 8

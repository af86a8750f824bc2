"""Scans a folder against its ledger. The scan is the truth: file events only say when to make one."""

import os
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import orjson

from tdt_app import open_projects
from tdt_app.sources.folders.ledger import Entry, digest_of, is_fully_digested, last_record_start, stamp_of
from tdt_app.sources.folders.walking import printable, walk
from tdt_app.sources.reading import Piece, ranged_kind
from tdt_app.sources.records import Problem

SETTLE_SECONDS = 0.6
_HELD_OPEN_SECONDS = 60.0  # A writer that is still open but has been silent for this long is taken to have finished.
_GROWING_SECONDS = 1.0  # A log that never rests is read this often.


@dataclass(frozen=True, slots=True)
class Change:
    """A new entry for the ledger, once `piece` (if any) has been read."""

    entry: Entry
    piece: Piece | None
    is_edit: bool = False


@dataclass(slots=True)
class Scan:
    """`changes` opens the files as it is iterated. `unread` shrinks as they are recorded."""

    changes: Iterator[Change | Problem]
    unread: Mapping[str, object]
    waiting: int
    present: set[str]
    gone: list[str]  # from the folder, but not yet from the ledger
    vacated: list[str]  # gone or changed: where a renamed file may have been
    problems: list[Problem] = field(default_factory=list)


@dataclass(slots=True)
class _Sighting:
    path: str
    size: int
    modified: int
    stamp: int
    noticed: float
    changed: float


class FolderScanner:
    """Finds what is new in a folder. The caller reads each change, stores it, and then calls `record`."""

    def __init__(self, root: str, ledger: Iterable[Entry], clock: Callable[[], float] = time.monotonic) -> None:
        self._root, self._clock = root, clock
        self._prefix = len(str(Path(root, "x"))) - 1
        self._ledger = {entry.path: entry for entry in ledger}
        self._unread: dict[str, _Sighting] = {}

    def scan(self, being_written: Container[str] = ()) -> Scan:
        now = self._clock()
        present: set[str] = set()
        problems, unread = [], {}
        for found in walk(self._root):
            if isinstance(found, Problem):
                problems.append(found)
                continue
            file = found[0]
            try:
                status = os.stat(file)  # noqa: PTH116  On Windows, a listing's own figures lag behind a growing file.
            except OSError:
                continue
            if open_projects.includes(file.path, status):
                continue
            name = printable(file.path[self._prefix :]).replace(os.sep, "/")
            present.add(name)
            if (entry := self._ledger.get(name)) is None or entry.stamp != stamp_of(status):
                before, stamp = self._unread.get(name), stamp_of(status)
                if before is None or before.stamp != stamp:
                    noticed = before.noticed if before else now
                    before = _Sighting(file.path, status.st_size, status.st_mtime_ns, stamp, noticed, self._clock())
                unread[name] = before
        self._unread = unread
        ready = {name: seen for name, seen in unread.items() if self._is_ready(seen, now, being_written)}
        gone = [name for name in self._ledger if name not in present]
        vacated = [*gone, *(name for name in unread if name in self._ledger)]
        changes = self._changes(ready, now, being_written)
        return Scan(changes, unread, len(unread) - len(ready), present, gone, vacated, problems)

    def record(self, change: Change) -> None:
        self._ledger[change.entry.path] = change.entry
        self._unread.pop(change.entry.path, None)

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            del self._ledger[name]

    def _is_ready(self, seen: _Sighting, now: float, being_written: Container[str]) -> bool:
        if _is_settled(seen, now, being_written):
            return True
        return now - seen.noticed >= _GROWING_SECONDS and ranged_kind(seen.path) is not None

    def _changes(
        self, ready: dict[str, _Sighting], now: float, being_written: Container[str]
    ) -> Iterator[Change | Problem]:
        # New paths go first, to claim what was moved; then oldest first, as they arrived.
        for name, seen in sorted(ready.items(), key=lambda pair: (pair[0] in self._ledger, pair[1].modified)):
            try:
                yield self._compare(name, seen, self._ledger.get(name), _is_settled(seen, now, being_written))
            except OSError as error:
                error.filename = seen.path
                if not isinstance(error, FileNotFoundError):
                    yield Problem.of(printable(seen.path), error)

    def _compare(self, name: str, seen: _Sighting, known: Entry | None, is_settled: bool) -> Change:
        with Path(seen.path).open("rb") as stream:
            digest = digest_of(stream, seen.size)
            kind = ranged_kind(seen.path)
            start, end, resume = 0, None, None
            if kind:
                if known and known.resume and seen.size > known.size and digest_of(stream, known.size) == known.digest:
                    start = known.resume
                end = resume = last_record_start(stream, seen.size, kind)
                if is_settled and (kind == "mbox" or _is_whole_line(stream, resume, seen.size)):
                    end = seen.size
            # A last record that is still to be read leaves the entry out of date, so that it is looked at again.
            entry = Entry(name, seen.size, seen.stamp if is_settled else 0, digest, resume)
            if known and known.digest == digest:
                if known.stamp == 0 and known.resume is not None:
                    start = known.resume
                elif is_fully_digested(seen.size):
                    return Change(entry, None)
        return Change(
            entry,
            Piece(seen.path, seen.size, None, start, end),
            is_edit=bool(known and known.digest not in ("", digest)),
        )


def _is_settled(seen: _Sighting, now: float, being_written: Container[str]) -> bool:
    return now - seen.changed >= (_HELD_OPEN_SECONDS if seen.path in being_written else SETTLE_SECONDS)


def _is_whole_line(stream: IO[bytes], start: int, end: int) -> bool:
    stream.seek(start)
    try:
        orjson.loads(stream.read(end - start).removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError:
        return False
    return True

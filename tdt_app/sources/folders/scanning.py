"""Scans a folder against its ledger. The scan is the truth: file events only say when to make one."""

import os
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

import orjson

from tdt_app.sources.folders.ledger import Entry, digest_of, free_scope, is_fully_digested, last_record_start
from tdt_app.sources.folders.walking import printable, walk
from tdt_app.sources.reading import Piece, ranged_kind
from tdt_app.sources.records import Problem

SETTLE_SECONDS = 0.6
_HELD_OPEN_SECONDS = 60.0  # A writer that is still open but has been silent for this long is taken to have finished.
_GROWING_SECONDS = 1.0  # A log that never rests is read this often.
_MAILDIR_FLAGS = ":2,"  # A mail program adds these to a message's name.


@dataclass(frozen=True, slots=True)
class Change:
    """A new entry for the ledger, once `piece` (if any) has been read. A renamed file `was` at another path."""

    entry: Entry
    piece: Piece | None
    was: str | None = None
    is_edit: bool = False


@dataclass(slots=True)
class Scan:
    """`changes` opens the files as it is iterated. `unread` shrinks as they are recorded."""

    changes: Iterator[Change | Problem]
    unread: Mapping[str, object]
    waiting: int
    present: set[str]
    problems: list[Problem] = field(default_factory=list)


@dataclass(slots=True)
class _Sighting:
    path: str
    size: int
    modified: int
    noticed: float
    changed: float


class FolderScanner:
    """Finds what is new in a folder. The caller reads each change, stores it, and then calls `record`."""

    def __init__(self, root: str, ledger: Iterable[Entry], clock: Callable[[], float] = time.monotonic) -> None:
        self._root, self._clock = root, clock
        self._prefix = len(str(Path(root, "x"))) - 1
        self._ledger = {entry.path: entry for entry in ledger}
        self._scopes = {entry.scope for entry in self._ledger.values()}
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
                status = file.stat()
            except OSError:
                continue
            name = printable(file.path[self._prefix :]).replace(os.sep, "/")
            present.add(name)
            state = (status.st_size, status.st_mtime_ns)
            if (entry := self._ledger.get(name)) is None or (entry.size, entry.modified) != state:
                before = self._unread.get(name)
                if before is None or (before.size, before.modified) != state:
                    before = _Sighting(file.path, *state, before.noticed if before else now, self._clock())
                unread[name] = before
        self._unread = unread
        ready = {name: seen for name, seen in unread.items() if self._is_ready(seen, now, being_written)}
        return Scan(
            self._changes(ready, present, now, being_written), unread, len(unread) - len(ready), present, problems
        )

    def record(self, change: Change) -> None:
        if change.was is not None and (old := self._ledger.get(change.was)) and old.scope == change.entry.scope:
            del self._ledger[change.was]
        self._ledger[change.entry.path] = change.entry
        self._unread.pop(change.entry.path, None)

    def _is_ready(self, seen: _Sighting, now: float, being_written: Container[str]) -> bool:
        if _is_settled(seen, now, being_written):
            return True
        return now - seen.noticed >= _GROWING_SECONDS and ranged_kind(seen.path) is not None

    def _changes(
        self, ready: dict[str, _Sighting], present: set[str], now: float, being_written: Container[str]
    ) -> Iterator[Change | Problem]:
        if not ready:
            return
        # A log that was rotated has left its path too, though a new one stands there.
        left: dict[str, list[Entry]] = {}
        for entry in self._ledger.values():
            successor = self._unread.get(entry.path)
            if entry.path not in present or (entry.resume is not None and successor and successor.size < entry.size):
                left.setdefault(entry.digest, []).append(entry)
        moved: set[str] = set()
        # New paths go first, to claim what was moved; then oldest first, as they arrived.
        for name, seen in sorted(ready.items(), key=lambda pair: (pair[0] in self._ledger, pair[1].modified)):
            known = self._ledger.get(name)
            if known and known.scope in moved:
                known = None
            try:
                change = self._compare(name, seen, known, left, _is_settled(seen, now, being_written))
            except OSError as error:
                error.filename = seen.path
                if not isinstance(error, FileNotFoundError):
                    yield Problem.of(printable(seen.path), error)
                continue
            if change.was is not None:
                moved.add(change.entry.scope)
            yield change

    def _compare(
        self, name: str, seen: _Sighting, known: Entry | None, left: dict[str, list[Entry]], is_settled: bool
    ) -> Change:
        with Path(seen.path).open("rb") as stream:
            digest = digest_of(stream, seen.size)
            if known is None and seen.size and left.get(digest):
                old = left[digest].pop()
                # A file that was refused under its old name may be readable under the new one.
                is_same_type = Path(old.path).suffix == Path(name).suffix or _MAILDIR_FLAGS in name
                entry = replace(old, path=name, modified=seen.modified)
                return Change(entry, None if is_same_type else Piece(seen.path, seen.size, scope=old.scope), old.path)
            scope = known.scope if known else free_scope(printable(seen.path), self._scopes)
            self._scopes.add(scope)
            kind = ranged_kind(seen.path)
            start, end, resume = 0, None, None
            if kind:
                if known and known.resume and seen.size > known.size and digest_of(stream, known.size) == known.digest:
                    start = known.resume
                end = resume = last_record_start(stream, seen.size, kind)
                if is_settled and (kind == "mbox" or _is_whole_line(stream, resume, seen.size)):
                    end = seen.size
            # A last record that is still to be read leaves the entry out of date, so that it is looked at again.
            modified = seen.modified if is_settled else 0
            entry = Entry(name, seen.size, modified, digest, scope, resume)
            if known and known.digest == digest:
                if known.modified == 0 and known.resume is not None:
                    start = known.resume
                elif is_fully_digested(seen.size):
                    return Change(entry, None)
        return Change(
            entry,
            Piece(seen.path, seen.size, None, scope, start, end),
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

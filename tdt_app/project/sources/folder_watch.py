"""Keeps one folder's files coming into the project."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import astuple, dataclass, field
from datetime import datetime
from itertools import groupby
from pathlib import Path

from tdt_app.document import Document, from_timestamp
from tdt_app.project.sources.types import columns_of
from tdt_app.project.sources.watch import Watch
from tdt_app.sources import Problem, Record
from tdt_app.sources.folders.events import FolderEvents
from tdt_app.sources.folders.ledger import Entry
from tdt_app.sources.folders.scanning import Change, FolderScanner, Scan
from tdt_app.sources.parsing.pool import Job
from tdt_app.sources.reading import open_piece
from tdt_app.store import problems, sources

_FOLDER = ""  # the item of problems that each scan finds afresh: what is busy, or cannot be listed
_SETTLING_PAUSE = 0.15
_SHORTEST_PERIOD = 1.0
_IDLE_SHARE = 0.02  # of one core, at most, goes to scans that no event asked for
_PATIENCE_ONCE = 10.0
_HEARTBEAT = 60.0
_OLD_FILE_SECONDS = 86_400
_BATCH_DOCUMENTS = 1000
_BATCH_SECONDS = 0.7


@dataclass(frozen=True, slots=True)
class _Read:
    """Follows the last result of a change."""

    change: Change


@dataclass
class _Batch:
    """What has been read and not yet stored. A document goes with whether it is backlog, and may come back."""

    documents: list[tuple[tuple[bool, bool], Document]] = field(default_factory=list)
    finished: list[tuple[Change, list[Problem]]] = field(default_factory=list)
    began: float = field(default_factory=time.monotonic)

    def is_due(self) -> bool:
        return len(self.documents) >= _BATCH_DOCUMENTS or time.monotonic() - self.began > _BATCH_SECONDS


class FolderWatch(Watch):
    def work(self) -> None:
        with self.inside():
            self._scanner = FolderScanner(
                self.row.location, (Entry(*row) for row in sources.ledger(self.db, self.row.id))
            )
            self._troubled = problems.items(self.db, self.row.id) - {_FOLDER}
        self._backlog: set[str] | None = set() if self.row.caught_up else None
        self._reported: tuple[object, ...] = ()
        give_up = time.monotonic() + _PATIENCE_ONCE
        with ExitStack() as listening:
            events = None
            while True:
                if not Path(self.row.location).is_dir():
                    listening.close()
                    events = None
                elif events is None and not self.once:
                    events = FolderEvents(self.row.location, self.wake.set)
                    listening.callback(events.close)
                self.wake.clear()
                began = time.monotonic()
                scan = self._scanner.scan(events.being_written if events else ())
                cost = time.monotonic() - began
                self._take(scan)
                if self.once and (not scan.waiting or began > give_up):
                    return
                self.rest(max(_SETTLING_PAUSE, cost))
                if not scan.waiting:
                    self.wake.wait(min(max(_SHORTEST_PERIOD, cost / _IDLE_SHARE), self.row.interval))

    def _take(self, scan: Scan) -> None:
        error = next((problem for problem in scan.problems if problem.path == self.row.location), None)
        if self._backlog is None and not error:
            self._backlog = set(scan.unread)
        passing = scan.problems + self._read(scan)
        if self._backlog and not error:
            self._backlog &= scan.unread.keys()
        gone = set() if scan.problems else self._troubled - scan.present
        caught_up = self._backlog == set()
        state = (passing, caught_up, time.monotonic() // _HEARTBEAT)
        if state == self._reported and not gone:
            return
        with self.inside():
            with self.db.write():
                problems.clear(self.db, self.row.id, [_FOLDER, *gone])
                problems.put(self.db, self.row.id, ((_FOLDER, *astuple(problem)) for problem in passing))
                health = {"checked": time.time(), "error": error.message if error else ""}
                sources.update(self.db, self.row.id, caught_up=caught_up, **health)
            self.tell(problems=[] if self._reported[:1] == (passing,) else passing)
        self._troubled -= gone
        self._reported = state

    def _read(self, scan: Scan) -> list[Problem]:
        """Read and store the scan's changes. Files that are busy are returned, and left for a later scan."""
        busy: list[Problem] = []
        found: list[Problem] = []
        batch, change = _Batch(), None
        for result in self.post.parsers.resolve(self._items(scan)):
            if isinstance(result, Change):
                change = result
            elif isinstance(result, Problem):
                (found if change else busy).append(result)
            elif isinstance(result, _Read):
                if any(problem.cause == "busy" for problem in found):
                    busy += found
                elif not any(problem.cause == "missing" for problem in found):
                    batch.finished.append((result.change, found))
                found, change = [], None
            elif change:
                backlog = change.entry.path in (self._backlog or ())
                for record in result:
                    # New words under an old file name are not what the analyst deleted.
                    revive = change.is_edit and record.document.id == change.entry.scope
                    record.document.date = record.document.date or _date_if_old(change.entry)
                    batch.documents.append(((backlog, revive), record.document))
            if batch.is_due():
                self._store(batch)
                batch = _Batch()
        self._store(batch)
        return busy

    def _items(self, scan: Scan) -> Iterator[Change | list[Record] | Problem | Job | _Read]:
        columns = columns_of(self.row)
        for change in scan.changes:
            yield change
            if isinstance(change, Change):
                if change.piece:
                    yield from open_piece(change.piece, columns)
                yield _Read(change)

    def _store(self, batch: _Batch) -> None:
        """Documents first and the ledger after: if the program dies in between, adding them again changes nothing."""
        if not batch.documents and not batch.finished:
            return
        with self.inside():
            with self.db.write():
                for change, _ in batch.finished:
                    if change.was is not None:
                        old, new = (str(Path(self.row.location, name)) for name in (change.was, change.entry.path))
                        sources.move_documents(self.db, old, new, change.entry.scope)
            for (backlog, revive), group in groupby(batch.documents, key=lambda pair: pair[0]):
                self.tell(self.add([document for _, document in group], backlog, revive), backlog)
            with self.db.write():
                self._record(batch.finished)
            for change, _ in batch.finished:
                self._scanner.record(change)
            self.tell(problems=[problem for _, found in batch.finished for problem in found])

    def _record(self, finished: list[tuple[Change, list[Problem]]]) -> None:
        source = self.row.id
        for change, found in finished:
            name = change.entry.path
            if change.was is not None:
                sources.drop_from_ledger(self.db, source, change.was, change.entry.scope)
            if name in self._troubled and change.piece and not change.piece.start:
                problems.clear(self.db, source, [name])
                self._troubled.remove(name)
            if found:
                problems.put(self.db, source, ((name, *astuple(problem)) for problem in found))
                self._troubled.add(name)
        sources.put_in_ledger(self.db, source, (astuple(change.entry) for change, _ in finished))


def _date_if_old(entry: Entry) -> datetime | None:
    """When a file was last changed, if that was long before it came: an old file that is copied in is no news."""
    changed = entry.modified / 1e9
    return from_timestamp(changed) if 0 < changed < time.time() - _OLD_FILE_SECONDS else None

"""Keeps one folder's files coming into the project."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import astuple, dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tdt_app.document import Document
from tdt_app.project.documents.file_intake import Added, FileIntake
from tdt_app.project.files.label_sheets import labels_only
from tdt_app.project.sources.scan_queue import remembered
from tdt_app.project.sources.types import Update, columns_of
from tdt_app.project.sources.watch import Watch
from tdt_app.sources import Problem, Record
from tdt_app.sources.folders.events import FolderEvents
from tdt_app.sources.folders.ledger import Entry
from tdt_app.sources.folders.scanning import Change, FolderScanner, Scan
from tdt_app.sources.parsing.pool import ParseJob
from tdt_app.sources.reading import open_piece, read_paths
from tdt_app.store import documents, problems, sources

_FOLDER = ""  # the item of problems that each scan finds afresh: what is busy, or cannot be listed
_SETTLING_PAUSE = 0.15
_SHORTEST_PERIOD = 1.0
_IDLE_SHARE = 0.02  # of one core, at most, goes to scans that no event asked for
_PATIENCE_ONCE = 10.0
_HEARTBEAT = 60.0
_BATCH_DOCUMENTS = 1000
_BATCH_SECONDS = 0.7


@dataclass(frozen=True, slots=True)
class _Read:
    """Follows the last result of a change."""

    change: Change


class _How(NamedTuple):
    """The arguments of `FileIntake.add`."""

    backlog: bool
    appended: bool
    edited: bool


@dataclass
class _Batch:
    """What has been read and not yet stored."""

    records: list[tuple[_How, Record]] = field(default_factory=list)
    finished: list[tuple[Change, list[Problem]]] = field(default_factory=list)
    began: float = field(default_factory=time.monotonic)

    def is_due(self) -> bool:
        return len(self.records) >= _BATCH_DOCUMENTS or time.monotonic() - self.began > _BATCH_SECONDS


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
        if scan.gone and not scan.waiting and not passing:  # until then, they may turn up under other names
            with self.inside():
                sources.drop_from_ledger(self.db, self.row.id, scan.gone)
            self._scanner.forget(scan.gone)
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
        intake = FileIntake(self.post.workspace, self._documents_in, map(self._path, scan.vacated), watched=True)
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
                is_appended = bool(change.piece and change.piece.start)
                how = _How(change.entry.path in (self._backlog or ()), is_appended, change.is_edit)
                for record in result:
                    if record.names is not None and not (record.document.text or record.document.title):
                        found += [] if found else [labels_only(self._path(change.entry.path))]
                    else:
                        batch.records += [(how, replace(record, document=d)) for d in self.items([record.document])]
            if batch.is_due():
                self._store(batch, intake)
                batch = _Batch()
        self._store(batch, intake)
        return busy

    def _items(self, scan: Scan) -> Iterator[Change | list[Record] | Problem | ParseJob | _Read]:
        columns = columns_of(self.row)
        for change in scan.changes:
            yield change
            if isinstance(change, Change):
                if change.piece:
                    yield from open_piece(change.piece, columns)
                yield _Read(change)

    def _documents_in(self, files: list[str]) -> Iterator[Document]:
        for read in read_paths(files, columns_of(self.row), remembered(self.db)):
            if not isinstance(read, Problem):
                yield from self.items([record.document for record in read])

    def _store(self, batch: _Batch, intake: FileIntake) -> None:
        """Documents first and the ledger after: if the program dies in between, adding them again changes nothing."""
        if not batch.records and not batch.finished:
            return
        with self.inside():
            for how, group in groupby(batch.records, key=lambda pair: pair[0]):
                first = documents.count(self.db)
                self._announce(intake.add([record for _, record in group], *how), first, how.backlog)
            for backlog in (True, False):
                first, files = documents.count(self.db), {self._path(c.entry.path) for c, _ in batch.finished}
                if added := intake.finish(backlog, files):
                    self._announce(added, first, backlog)
            with self.db.write():
                self._record(batch.finished)
            for change, _ in batch.finished:
                self._scanner.record(change)
            self.tell(problems=[problem for _, found in batch.finished for problem in found])

    def _announce(self, added: Added, first: int, backlog: bool) -> None:
        new = self.new_among([decision for _, decision in added], first)
        self.post.listener(Update(self.row.id, new, backlog, revised=len(new) < len(added)))

    def _path(self, name: str) -> str:
        return str(Path(self.row.location, name))

    def _record(self, finished: list[tuple[Change, list[Problem]]]) -> None:
        source = self.row.id
        for change, found in finished:
            name = change.entry.path
            if name in self._troubled and change.piece and not change.piece.start:
                problems.clear(self.db, source, [name])
                self._troubled.remove(name)
            if found:
                problems.put(self.db, source, ((name, *astuple(problem)) for problem in found))
                self._troubled.add(name)
        sources.put_in_ledger(self.db, source, (astuple(change.entry) for change, _ in finished))

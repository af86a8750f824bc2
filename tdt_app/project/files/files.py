"""Jobs on files: add or learn them, filter them, and export to them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse
from pathlib import Path

from tdt_app.document import Document
from tdt_app.engine import parallel
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.documents.file_intake import Added, FileIntake
from tdt_app.project.files import label_sheets, output, records
from tdt_app.project.files.filtering import Sieve
from tdt_app.project.files.imported_labels import ImportedLabels
from tdt_app.project.files.output import Target
from tdt_app.project.labels import labelling
from tdt_app.project.sources.imported import ImportLog
from tdt_app.project.sources.scan_queue import ScanQueue, read_with_scans, remembered
from tdt_app.project.sources.types import Update
from tdt_app.project.state.rescorer import PAGE
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Columns, Problem, Record, read_paths
from tdt_app.sources.folders.walking import printable
from tdt_app.store import Database, documents, problems, scans
from tdt_app.store.browse import Query

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass
class Tally:
    """What a job on files did."""

    read: int = 0
    added: int = 0  # of those read, how many were not in the project yet
    labelled: int = 0
    changed: int = 0  # verdicts that a later edit in the files replaced
    held_back: int = 0  # verdicts in the files that are older than the project's, and differ
    routed: int = 0
    problems: list[Problem] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)  # scans left to the background, which only a window does


class _NothingReadError(Exception):
    """Raised to leave the output as it was: a mistyped input must not erase the last run's results."""


class Files:
    """A file that cannot be read stops no other: it is told to `on_problem` at once, and listed in the tally."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def add(
        self,
        paths: Paths,
        columns: Columns | None = None,
        *,
        progress: Progress = silent,
        on_problem: Callable[[Problem], None] | None = None,
    ) -> Tally:
        """Read files, folders and archives into the project, and route them."""
        tally = Tally()
        for _ in self._added(paths, columns, tally, progress, on_problem, learn=False):
            pass
        self._recognise(tally, progress, on_problem)
        return tally

    def learn(
        self,
        paths: Paths,
        columns: Columns | None = None,
        *,
        representative: bool = False,
        folder: str | None = None,
        progress: Progress = silent,
        on_problem: Callable[[Problem], None] | None = None,
    ) -> Tally:
        """The same, with labels from a label field, or else `folder` or subfolder names, as one undoable action."""
        tally = Tally()
        imported = ImportedLabels(self._workspace)
        for id_, record in self._added(paths, columns, tally, progress, on_problem, learn=True):
            record.folder = folder or record.folder
            imported.note(id_, record)
        imported.apply(labelling.checked_flag(representative))
        tally.labelled, tally.changed, tally.held_back = len(imported), imported.changed, imported.held_back
        self._recognise(tally, progress, on_problem)
        return tally

    def filter(
        self,
        paths: Paths,
        to: Target,
        columns: Columns | None = None,
        *,
        scheduler: str | None = None,
        progress: Progress = silent,
        on_problem: Callable[[Problem], None] | None = None,
    ) -> Tally:
        """Route files and store nothing: one row per document. `scheduler` is the address of a Dask cluster."""
        listed, sieve, tally = _listed(paths), Sieve(self._workspace), Tally()
        if sieve.decider.model is None and not any(topic.rules.always for topic in sieve.decider.topics):
            raise InputError(tr("The project has no taught topic yet. Label a few documents, or run `tdt learn`."))
        own_output = _checked_output(to, listed)
        results: Iterator[records.Filtered | Problem]
        if scheduler is None:
            work = partial(records.filtered, sieve)
            results = parallel.stream_map(
                lambda read: parallel.start(partial(work, read)), read_with_scans(listed, columns)
            )
        else:
            from tdt_app.project.files.cluster import filter_on_cluster

            results = filter_on_cluster(scheduler, sieve, listed, columns)

        def lines() -> Iterator[bytes]:
            for result in results:
                if not isinstance(result, Problem):
                    tally.read += result.documents
                    tally.routed += result.routed
                    progress(tally.read, None)
                    yield result.lines
                elif result.path != own_output:
                    _note(result, tally, on_problem)
            if tally.problems and not tally.read:
                raise _NothingReadError

        with suppress(_NothingReadError):
            output.write(lines(), to, keep_safe=[self._workspace.db.path])
        return tally

    def export(self, to: Target, only: Query | Iterable[str] | None = None, *, progress: Progress = silent) -> int:
        """Write documents with their labels and decisions: all, those that a query finds, or those with these ids."""
        workspace, written = self._workspace, 0
        if isinstance(only, Query):
            from tdt_app.project.documents.library import Library

            chosen = Library(workspace).find(only)
        elif only is not None:
            chosen = list(dict.fromkeys(workspace.rows_of(only)))

        def lines(db: Database) -> Iterator[bytes]:
            nonlocal written
            rows = documents.current(db, 0, documents.count(db)) if only is None else chosen
            for at in range(0, len(rows), PAGE):
                page = records.exported(workspace, db, rows[at : at + PAGE])
                written += len(page)
                yield b"".join(page)
                progress(min(at + PAGE, len(rows)), len(rows))

        with workspace.db.snapshot() as db:
            output.write(lines(db), to, keep_safe=[workspace.db.path])
        return written

    def _recognise(self, tally: Tally, progress: Progress, on_problem: Callable[[Problem], None] | None) -> None:
        """Read the import's scans, which wait until all else is in."""
        if self._workspace.live or not tally.waiting:
            return
        own, tally.waiting = set(tally.waiting), []
        rows = [row for row in scans.waiting(self._workspace.db) if row.source == problems.IMPORTED and row.path in own]

        def hear(update: Update) -> None:
            tally.read += len(update.decisions)
            tally.added += len(update.decisions)
            tally.routed += sum(decision.status == "routed" for decision in update.decisions)
            for problem in update.problems:
                _note(problem, tally, on_problem)
            if now := update.recognising:
                progress(100 * (len(rows) - now.waiting) + 100 * (now.page - 1) // now.pages, 100 * len(rows))

        queue = ScanQueue(self._workspace, hear)
        with queue.parsers:
            queue.run(rows)
        tally.labelled += queue.labelled

    def _added(
        self,
        paths: Paths,
        columns: Columns | None,
        tally: Tally,
        progress: Progress,
        on_problem: Callable[[Problem], None] | None,
        learn: bool,
    ) -> Iterator[tuple[str, Record]]:
        workspace, listed = self._workspace, _listed(paths)
        log = ImportLog(workspace.db, listed, columns, learn)
        before, known = documents.count(workspace.db), remembered(workspace.db)

        def documents_in(files: list[str]) -> Iterator[Document]:
            batches = (read for read in read_paths(files, columns, known) if not isinstance(read, Problem))
            return (record.document for batch in batches for record in batch)

        def note(problem: Problem) -> None:
            if problem not in tally.problems[-1:]:
                log.note(problem)
                if problem.cause == "scan":
                    tally.waiting.append(problem.path)
                else:
                    _note(problem, tally, on_problem)

        def counted(added: Added) -> Iterator[tuple[str, Record]]:
            tally.added = documents.count(workspace.db) - before
            tally.routed += sum(decision.status == "routed" for _, decision in added)
            progress(tally.read, None)
            return ((decision.id, record) for record, decision in added)

        folders = (path if path.is_dir() else path.parent for path in map(Path.resolve, listed))
        intake = FileIntake(workspace, documents_in, {printable(os.path.join(f, "")) for f in folders}, watched=False)  # noqa: PTH118

        def taken(read: list[Record]) -> Iterator[tuple[str, Record]]:
            """Rows of a sheet of labels go to the documents that they name, and all else is added."""
            rows = [record for record in read if record.names is not None]
            own = [record for record in read if record.names is None]
            for record, named in zip(rows, label_sheets.named_documents(workspace.db, rows), strict=True):
                if named is None:
                    own.append(record)
                elif learn and not isinstance(named, Problem):
                    tally.read += 1
                    yield named.id, record
                else:
                    sheet = record.export or record.document.source or ""
                    note(named if learn and isinstance(named, Problem) else label_sheets.labels_only(sheet))
            tally.read += len(own)
            yield from counted(intake.add(own, backlog=True))

        bare: list[Record] = []  # they wait for the documents that they name
        for read in read_paths(listed, columns, known):
            if isinstance(read, Problem):
                note(read)
            else:
                bare += filter(label_sheets.is_bare, read)
                yield from taken(list(filterfalse(label_sheets.is_bare, read)))
        yield from counted(intake.finish(backlog=True))
        yield from taken(bare)


def _listed(paths: Paths) -> Sequence[Path]:
    return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _checked_output(to: Target, inputs: Sequence[Path]) -> str | None:
    """The output's path, as a reader would name it. Among the inputs, it may replace only a file with no text."""
    if not isinstance(to, str | os.PathLike):
        return None
    path = Path(to).expanduser().resolve()
    if path.is_file() and any(each.exists() and any(map(each.samefile, (path, *path.parents))) for each in inputs):
        found = read_paths([path])
        if not all(isinstance(read, Problem) and read.cause == "empty" for read in found):
            raise output.overwriting(Path(to))
    return printable(str(path))


def _note(problem: Problem, tally: Tally, on_problem: Callable[[Problem], None] | None) -> None:
    tally.problems.append(problem)
    if on_problem:
        on_problem(problem)

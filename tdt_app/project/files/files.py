"""Jobs on files: add or learn them, filter them, and export to them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tdt_app.engine import parallel
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.documents import intake, revisions
from tdt_app.project.files import output, records
from tdt_app.project.files.filtering import Sieve
from tdt_app.project.files.output import Target
from tdt_app.project.labels import labelling
from tdt_app.project.sources.imported import ImportLog, moved_scopes
from tdt_app.project.state.backlog import PAGE
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Columns, Problem, Record, read_paths
from tdt_app.sources.folders.walking import printable
from tdt_app.store import documents
from tdt_app.store.browse import Query

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass
class Tally:
    """What a job on files did."""

    read: int = 0
    added: int = 0  # of those read, how many were not in the project yet
    labelled: int = 0
    routed: int = 0
    problems: list[Problem] = field(default_factory=list)


class _NothingReadError(Exception):
    """Leaves the output as it was: a mistyped input must not cost the last run's results."""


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
        labels: dict[str, list[str]] = {}
        verdicts: list[tuple[str, str, bool]] = []
        texts: dict[str, int] = {}  # a hash of the text that each id's labels came with
        known = {topic.name for topic in self._workspace.teaching.topics()}
        spellings = {name.casefold(): name for name in sorted(known)}

        def topic(name: str) -> str:
            return name if name in known else spellings.setdefault(name.strip().casefold(), name)

        for id_, record in self._added(paths, columns, tally, progress, on_problem, learn=True):
            record.folder = folder or record.folder
            if record.verdicts:  # its labels, if any, then speak only for themselves
                said = dict.fromkeys(record.labels or (), True) | dict(record.verdicts)
                verdicts += [(id_, topic(name), relevant) for name, relevant in said.items()]
            elif record.labels is not None or record.folder is not None:
                names = [record.folder or ""] if record.labels is None else record.labels
                # A document that is listed twice has both rows' topics, but a revision has only its own.
                earlier = labels[id_] if texts.get(id_) == hash(record.document.text) else []
                labels[id_], texts[id_] = [*earlier, *map(topic, names)], hash(record.document.text)
        tally.labelled = len(labels.keys() | {id_ for id_, _, _ in verdicts})
        labelling.teach(self._workspace, labels, verdicts, representative, "import", tr("Import labels"))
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
            results = parallel.stream_map(lambda read: parallel.start(partial(work, read)), read_paths(listed, columns))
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
        workspace = self._workspace
        if only is None:
            rows = documents.current(workspace.db, 0, documents.count(workspace.db))
        elif isinstance(only, Query):
            from tdt_app.project.documents.library import Library

            rows = Library(workspace).find(only)
        else:
            rows = list(dict.fromkeys(workspace.rows_of(only)))

        def lines() -> Iterator[bytes]:
            for at in range(0, len(rows), PAGE):
                yield records.exported(workspace, rows[at : at + PAGE])
                progress(min(at + PAGE, len(rows)), len(rows))

        output.write(lines(), to, keep_safe=[workspace.db.path])
        return len(rows)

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
        before = documents.count(workspace.db)
        # A log that is read again must not walk its documents through their old texts, which would cost their labels.
        # So an old text waits until the end, and counts only if nothing later came under its id.
        waiting: dict[str | None, Record] = {}

        def batches() -> Iterator[list[Record]]:
            for read in read_paths(listed, columns, moved_scopes(workspace.db)):
                if isinstance(read, Problem):
                    log.note(read)
                    _note(read, tally, on_problem)
                    continue
                tally.read += len(read)
                is_old = revisions.is_earlier_text(workspace.db, [record.document for record in read])
                for record, old in zip(read, is_old, strict=True):
                    if old:
                        waiting[record.document.id] = record
                    else:
                        waiting.pop(record.document.id, None)
                yield [record for record, old in zip(read, is_old, strict=True) if not old]
            yield list(waiting.values())

        pace = intake.Pace()
        for read in filter(None, batches()):
            decisions = intake.add(workspace, [record.document for record in read], backlog=True, pace=pace)
            tally.added = documents.count(workspace.db) - before
            tally.routed += sum(decision.status == "routed" for decision in decisions)
            yield from zip((decision.id for decision in decisions), read, strict=True)
            progress(tally.read, None)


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

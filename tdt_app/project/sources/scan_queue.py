"""Reading the scans that wait for text recognition. The queue is the problems whose cause is "scan"."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import astuple, replace
from itertools import groupby
from pathlib import Path

from tdt_app.document import Document
from tdt_app.project.documents import incoming
from tdt_app.project.documents.file_intake import FileIntake
from tdt_app.project.files.imported_labels import ImportedLabels
from tdt_app.project.sources.imported import Attempt
from tdt_app.project.sources.types import Listener, Recognising, Update, columns_of
from tdt_app.project.sources.watch import segmented
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Columns, Problem, Record, read_paths
from tdt_app.sources.parsing.pool import ParseJob, Parsers
from tdt_app.sources.reading import Piece, open_piece
from tdt_app.sources.records import Results
from tdt_app.sources.scans.task import page_text
from tdt_app.sources.scans.waiting import Pages, Recogniser, Scan
from tdt_app.store import Database, documents, identity, problems, scans, sources

_NEWS_SECONDS = 3600.0  # A file that was older when it was found is backlog.
Gate = Callable[[], AbstractContextManager[object]]


def remembered(db: Database) -> Recogniser:
    """Gives what has been recognised before, so that reading a file again loses nothing."""

    def look_up(scan: Scan) -> Pages | None:
        known = scans.pages(db, scan.digest)
        return known if known.keys() >= set(scan.pages) else None

    return look_up


class ScanQueue:
    """Each page is saved as it is read, so stopping loses one at most. The project is touched only `inside`."""

    def __init__(self, workspace: Workspace, listener: Listener, inside: Gate = nullcontext) -> None:
        self._workspace, self._db, self._listener, self._inside = workspace, workspace.db, listener, inside
        self.parsers = Parsers(1, self._recognise)
        self._met: list[Scan] = []  # in the job at hand
        self._waiting = 0
        self.labelled = 0

    def run(self, rows: Sequence[problems.ProblemRow], behind: int = 0) -> None:
        """Read these. So many more wait `behind` them."""
        self._waiting = len(rows) + behind
        for _, group in groupby(sorted(rows, key=lambda row: row[1:3]), key=lambda row: row[1:3]):
            of_file = list(group)
            left = self._waiting - len(of_file)
            self._read_file(of_file)
            self._waiting = left

    def _read_file(self, rows: list[problems.ProblemRow]) -> None:
        with self._inside():
            source = sources.find(self._db, rows[0].source)
        if source:
            attempt = Attempt(str(Path(source.location, rows[0].item)), columns_of(source), False, None)
        elif rows[0].source == problems.IMPORTED:
            attempt = Attempt.of(rows[0].item)
        else:
            return  # The source has just been removed.
        try:
            status = Path(attempt.file).stat()
        except OSError as error:
            self._settle(rows[0], rows, [Problem.of(attempt.file, error)])
            return
        is_news = bool(source and source.caught_up) and rows[0].time - status.st_mtime < _NEWS_SECONDS
        waiting = {row.path: row for row in rows}
        holders = {path[:at] for path in waiting for at, letter in enumerate(f"{path}!") if letter == "!"}
        for item in open_piece(Piece(attempt.file, status.st_size, attempt.folder), attempt.columns):
            if isinstance(item, Problem) and item.path in holders:
                self._settle(rows[0], [], [item])
            elif isinstance(item, ParseJob) and item.origin.path in holders:
                self._met = []
                results = list(self.parsers.resolve([item]))
                if item.origin.path == attempt.file and item.kind != "mail" and _has_changed(attempt.file, status):
                    return
                if self._met:
                    self._store(
                        [r for batch in results if isinstance(batch, list) for r in batch], attempt, source, is_news
                    )
                # A mailbox's messages share one path, so only its end shows that their attachments are done.
                done = [waiting[item.origin.path]] if item.origin.path in waiting else []
                failed = {scan.path for scan in self._met} | {row.path for row in done}
                self._settle(
                    rows[0], done, [each for each in results if isinstance(each, Problem) and each.path in failed]
                )
                self._waiting = max(self._waiting - len(self._met), 1)
        if not _has_changed(attempt.file, status):
            self._settle(rows[0], rows, [])

    def _recognise(self, scan: Scan) -> Pages | Problem:
        self._met.append(scan)
        with self._inside():
            known = scans.pages(self._db, scan.digest)
        for number, page in enumerate(scan.pages, 1):
            if page not in known:
                with self._inside():
                    self._listener(
                        Update(0, recognising=Recognising(scan.path, number, len(scan.pages), self._waiting))
                    )
                text = page_text(self.parsers, scan, page)
                if isinstance(text, Problem):
                    return text
                known[page] = text
                with self._inside():
                    scans.put_page(self._db, scan.digest, page, text)
        return known

    def _store(self, records: list[Record], attempt: Attempt, source: sources.SourceRow | None, is_news: bool) -> None:
        def items(read: Sequence[Record]) -> list[Record]:
            cut = segmented if source and source.segment else iter
            return [replace(record, document=document) for record in read for document in cut([record.document])]

        def documents_in(files: list[str]) -> Iterator[Document]:
            for read in read_paths(files, attempt.columns, remembered(self._db)):
                yield from () if isinstance(read, Problem) else (record.document for record in items(read))

        with self._inside():
            wanted = [r for r in records if (r.document.meta or {}).get("recognised") and not self._was_deleted(r)]
            first = documents.count(self._db)
            intake = FileIntake(self._workspace, documents_in, (), watched=source is not None)
            added = intake.add(items(wanted), not is_news) + intake.finish(not is_news)
            if attempt.learn:
                labels = ImportedLabels(self._workspace)
                for record, decision in added:
                    labels.note(decision.id, record)
                labels.apply(representative=False)
            stored = documents.find(self._db, [decision.id for _, decision in added])
            new = [decision for _, decision in added if stored.get(decision.id, (-1,))[0] >= first]
            self.labelled += len(new) if attempt.learn and any(record.folder for record, _ in added) else 0
            self._listener(Update(source.id if source else 0, new, not is_news, revised=True))

    def _was_deleted(self, record: Record) -> bool:
        """Whether the analyst deleted it while its scanned pages or attachments waited."""
        document, id_ = record.document, incoming.stored_id(record.document.id)
        is_scan = any(scan.path == document.source for scan in self._met)
        if is_scan and "recognised_pages" not in (document.meta or {}):
            return False  # Nothing of it had arrived.
        return not documents.find(self._db, [id_]) and bool(identity.deleted_ids(self._db, [incoming.digest(id_)]))

    def _settle(self, of: problems.ProblemRow, done: Sequence[problems.ProblemRow], found: list[Problem]) -> None:
        with self._inside():
            with self._db.write():
                problems.remove(self._db, [row.id for row in done])
                problems.put(self._db, of.source, ((of.item, *astuple(problem)) for problem in found))
            self._listener(Update(of.source, problems=found))


def _has_changed(file: str, before: os.stat_result) -> bool:
    try:
        now = Path(file).stat()
    except OSError:
        return True
    return (now.st_size, now.st_mtime_ns) != (before.st_size, before.st_mtime_ns)


def read_with_scans(paths: Sequence[Path], columns: Columns | None) -> Results:
    """Like `read_paths`, but scans are recognised as they are met: for a job that stores nothing."""

    def recognise(scan: Scan) -> Pages | Problem:
        pages = {}
        for page in scan.pages:
            if isinstance(text := page_text(parsers, scan, page), Problem):
                return text
            pages[page] = text
        return pages

    with Parsers(1) as parsers:
        yield from read_paths(paths, columns, recognise)

"""Adding what files hold. A document keeps its marks when its file moves, and stays when its file is overwritten."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from tdt_app.document import Decision
from tdt_app.project.documents import incoming, intake, likeness, revisions
from tdt_app.project.documents.disk import Disk, Reader
from tdt_app.project.documents.library import stored_documents
from tdt_app.project.documents.matching import Digests, Matcher, Matches, Run, in_same_tables
from tdt_app.project.routing.routing import stored_decisions
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Record
from tdt_app.store import identity

Added = list[tuple[Record, Decision]]
_AT_ONCE = 2000


class FileIntake:
    """One import, or one scan of a folder, made before its files are read.

    Some records wait for `finish`. An edit waits, because the old text may yet turn up under another name. So does
    an earlier text in a log, which counts only if nothing later comes under its id.
    """

    def __init__(self, workspace: Workspace, read: Reader, nearby: Iterable[str], watched: bool) -> None:
        """`read` gives the documents in files. A `watched` folder does not bring back what the analyst deleted."""
        self._workspace, self._db, self._watched = workspace, workspace.db, watched
        self._disk = Disk(read)
        self._matcher = Matcher(workspace, self._disk, nearby)
        self._pace = intake.Pace()
        self._waiting: dict[str, tuple[Record, bool]] = {}  # by id, with whether it is backlog
        self._left_out: set[str] = set()
        self._begun: set[str] = set()

    def add(self, records: Sequence[Record], backlog: bool, appended: bool = False, edited: bool = False) -> Added:
        """`appended` records come from the new end of a log, and `edited` ones from a file known to have changed."""
        added: Added = []
        if self._watched and not appended:
            self._start_afresh({r.document.source or "" for r in records if r.document.id != r.document.source})
        for run in _runs(records):
            for id_ in run.keys() & self._waiting.keys():
                del self._waiting[id_]
            with self._workspace.intake_lock:
                added += self._add_run(self._not_deleted(run, edited) if self._watched else run, backlog, appended)
        return added

    def finish(self, backlog: bool, files: Container[str] | None = None) -> Added:
        """Add the waiting records of this kind: of these files, which have been read to their ends, or of all."""
        added: Added = []
        due = [
            id_
            for id_, (record, is_backlog) in self._waiting.items()
            if is_backlog == backlog and (files is None or _is_in(record.document.source or "", files))
        ]
        for at in range(0, len(due), _AT_ONCE):
            with self._workspace.intake_lock:
                run = {id_: self._waiting.pop(id_)[0] for id_ in due[at : at + _AT_ONCE]}
                added += self._add_run(run, backlog, appended=False, may_wait=False)
        return added

    def _start_afresh(self, sources: set[str]) -> None:
        """These are read from the top. What they no longer hold is not revised by a later line with the same id."""
        for source in sources - self._begun:
            identity.forget_stamps(self._db, source, but=self._disk.as_read(source))
        self._begun |= sources

    def _not_deleted(self, run: dict[str, Record], edited: bool) -> dict[str, Record]:
        """New words under an old id are not what the analyst deleted, and nor is another row with the same words."""
        db, digests = self._db, {id_: incoming.text_digest(record.document) for id_, record in run.items()}
        by_text, by_id = (
            identity.deleted_texts(db, digests.values()),
            identity.deleted_ids(db, map(incoming.digest, run)),
        )
        if by_text or by_id:
            for id_ in run.keys() - identity.by_id(db, run).keys():
                source, is_text_known = run[id_].document.source or "", by_id.get(incoming.digest(id_))
                rows, place = by_text.get(digests[id_], ()), incoming.place_digest(id_, source)
                is_deleted = rows and (is_text_known or identity.have_had(db, ((row, place) for row in rows)))
                if is_deleted or (is_text_known is False and not (edited and id_ == source)):
                    self._left_out.add(id_)
        return {id_: record for id_, record in run.items() if id_ not in self._left_out}

    def _add_run(self, records: dict[str, Record], backlog: bool, appended: bool, may_wait: bool = True) -> Added:
        digests = {id_: incoming.text_digest(record.document) for id_, record in records.items()}
        own = {id_: record.document for id_, record in records.items() if record.export is None}
        exported = {id_: record.document for id_, record in records.items() if record.export is not None}
        stored_as, waiting = self._place(own, digests, appended, may_wait) if own else ({}, [])
        self._waiting.update((id_, (records[id_], backlog)) for id_ in waiting)
        new_ids, unchanged = self._place_exported(exported, digests) if exported else ({}, {})
        unchanged |= stored_as
        fresh = [id_ for id_ in records if id_ not in unchanged and id_ not in self._waiting]
        documents = [replace(exported[i], id=new_ids[i]) if i in new_ids else records[i].document for i in fresh]
        if self._watched:
            documents = [d if d.date else replace(d, date=self._disk.date_if_old(d.source or "")) for d in documents]
        decisions = dict(
            zip(fresh, intake.add(self._workspace, documents, backlog=backlog, pace=self._pace), strict=True)
        )
        stamps = {id_: self._disk.as_read(d.source or "") for id_, d in own.items() if id_ in decisions}
        identity.note_read(self._db, stamps)
        if unchanged:
            rows = list(dict.fromkeys(stored.row for stored in unchanged.values()))
            by_row = dict(zip(rows, stored_decisions(self._workspace, rows), strict=True))
            decisions |= {id_: by_row[stored.row] for id_, stored in unchanged.items()}
        return [(record, decisions[id_]) for id_, record in records.items() if id_ in decisions]

    def _place(self, run: Run, digests: Digests, appended: bool, may_wait: bool) -> tuple[Matches, list[str]]:
        """Move, revise and set aside stored documents, so that what remains can be added under its id.

        Returns what is stored already in a copy of its file, and what must wait.
        """
        db, disk, matcher = self._db, self._disk, self._matcher
        occupants = identity.by_id(db, run)
        changed = {id_: stored for id_, stored in occupants.items() if stored.digest != digests[id_]}
        had = identity.have_had(db, ((stored.row, digests[id_]) for id_, stored in changed.items()))
        earlier = {id_: stored for id_, stored in changed.items() if (stored.row, digests[id_]) in had}
        # Within one state of a file, a new text under an id is a revision, or a better reading of the same bytes.
        settled = {
            id_: stored
            for id_, stored in occupants.items()
            if id_ not in changed or (appended and stored.stamp) or stored.stamp == disk.as_read(run[id_].source or "")
        }
        rest = _without(run, settled)
        taken = {stored.row for stored in settled.values()}
        holders = identity.by_digest(db, map(digests.__getitem__, rest))
        moved = matcher.moved(_without(rest, earlier), digests, holders, taken, appended)
        earlier = {id_: stored for id_, stored in earlier.items() if id_ in settled or stored.row not in taken}
        rest = _without(rest, moved, earlier)
        copied = matcher.copied(rest, digests, holders)
        rest = _without(rest, copied)
        contested = {id_: changed[id_] for id_ in rest if id_ in changed and changed[id_].row not in taken}
        edits = matcher.edits(run, contested)
        if edits and may_wait and not appended:  # those that have waited have passed this test
            edits = in_same_tables(run, edits, contested, settled)
        taken.update(stored.row for stored in (*edits.values(), *earlier.values()))
        rest = _without(rest, edits)
        followed = matcher.moved_with_neighbours(rest, taken)
        followed |= matcher.renamed_and_edited(_without(rest, followed), taken)
        earlier |= {id_: stored for id_, stored in moved.items() if stored.digest != digests[id_]}
        if moved or followed or copied or contested:
            with db.write():
                identity.set_aside(db, (s for id_, s in contested.items() if id_ not in edits and s.row not in taken))
                identity.move(db, {s: (id_, run[id_].source or "") for id_, s in (moved | followed).items()})
                identity.add_former_ids(db, ((id_, stored.row) for id_, stored in copied.items()))
        if may_wait and earlier:
            identity.note_read(db, {id_: disk.as_read(run[id_].source or "") for id_ in earlier})
        revised = followed if may_wait else followed | edits
        if texts := {s.row: incoming.storable(run[id_]) for id_, s in revised.items() if s.digest != digests[id_]}:
            revisions.revise(self._workspace, texts)
        return copied, [*earlier, *edits] if may_wait else []

    def _place_exported(self, run: Run, digests: Digests) -> tuple[dict[str, str], Matches]:
        """An export names a document as it was then. It may since have been revised, moved or set aside.

        Returns the ids for texts that must be added under another, and the documents that are stored already.
        """
        db, new_ids, found = self._db, {}, {}
        occupants = identity.by_id(db, [*run, *(identity.aside(id_, digests[id_]) for id_ in run)])
        former = identity.by_former_id(db, run)
        named = {
            id_: [*filter(None, map(occupants.get, (id_, identity.aside(id_, digests[id_])))), *former.get(id_, ())]
            for id_ in run
        }
        had = identity.have_had(db, ((stored.row, digests[id_]) for id_ in run for stored in named[id_]))
        for id_, candidates in named.items():
            if same := [each for each in candidates if each.digest == digests[id_] or (each.row, digests[id_]) in had]:
                found[id_] = same[0]
            elif candidates:
                olds = stored_documents(self._workspace, [stored.row for stored in candidates])
                if alike := [s for s, old in zip(candidates, olds, strict=True) if likeness.is_alike(old, run[id_])]:
                    new_ids[id_] = alike[0].id
                elif id_ in occupants:
                    new_ids[id_] = identity.aside(id_, digests[id_])
        return new_ids, found


def _runs(records: Sequence[Record]) -> Iterator[dict[str, Record]]:
    ids = incoming.ids_of([record.document for record in records])
    return intake.runs_of_distinct_ids(ids, records)


def _is_in(source: str, files: Container[str]) -> bool:
    return source in files or ("!" in source and _is_in(source.rpartition("!")[0], files))


def _without(run: Run, *done: Container[str]) -> Run:
    for ids in filter(None, done):
        run = {id_: document for id_, document in run.items() if id_ not in ids}
    return run

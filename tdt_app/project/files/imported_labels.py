"""Learning from files. A verdict is replaced only by a later edit of it.

Each imported verdict has a time. One that a file repeats from an export, or from the last time that it was read, keeps
the time when it was given. Any other has been edited, and takes the time of the file.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

import orjson

from tdt_app.document import well_formed
from tdt_app.language import tr
from tdt_app.project.documents import incoming
from tdt_app.project.labels.naming import checked_name, ensure_topics, folded
from tdt_app.project.state.garbage import uncollected
from tdt_app.project.state.teaching import Topic
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Record
from tdt_app.store import Database, documents, imported_labels, journal, labels
from tdt_app.store.database import as_json

Judged = dict[str, tuple[bool, float]]  # by topic, a verdict and its time
_OTHERS = ""  # in `Judged`, a complete label's no to all other topics
_CLOCK_TICK = 0.01  # a file's time may lag by this much


@dataclass(slots=True)
class _Statement:
    """What the files say of one document."""

    said: dict[str, bool]
    file: int  # what it is remembered under
    edited: float
    exported: str | None  # the export's `judged` field; None for any other file
    text: int


@dataclass(slots=True)
class _Present:
    """What the project says of one document. `cleared` is when verdicts were taken back, as `withdrawals` gives it."""

    verdicts: dict[int, labels.Verdict] = field(default_factory=dict)
    mark: labels.Labelled | None = None
    cleared: dict[int | None, float] = field(default_factory=dict)

    def word_on(self, topic: int) -> tuple[bool | None, float]:
        """The verdict for a topic, if any, and since when it has stood."""
        if verdict := self.verdicts.get(topic):
            return bool(verdict.relevant), verdict.time
        since = max(self.cleared.get(topic, -inf), self.cleared.get(None, -inf))
        if self.mark and topic <= self.mark.last_topic:
            return False, max(self.mark.time, since)
        return None, since


_NOTHING = _Present()


def exported(db: Database, rows: Sequence[int], topics: Sequence[Topic]) -> dict[int, str]:
    """The `judged` field of an export, for those of these rows that have verdicts."""
    name, judged = {topic.id: topic.name for topic in topics}, defaultdict[int, Judged](dict)
    for mark in labels.labelled(db, rows):
        judged[mark.row][_OTHERS] = False, mark.time
    for verdict in labels.verdicts(db, rows):
        if verdict.topic in name:
            judged[verdict.row][name[verdict.topic]] = bool(verdict.relevant), verdict.time
    return {row: as_json(said) for row, said in judged.items()}


class ImportedLabels:
    """Gathers the labels of one import. `len` gives the number of documents."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._statements: dict[str, _Statement] = {}
        self._known = {topic.name for topic in workspace.teaching.topics()}
        self._spellings = {folded(name): name for name in sorted(self._known)}
        self._times: dict[str, tuple[float, float]] = {}
        self._first_row = documents.count(workspace.db)
        self._marks: dict[str, tuple[bool, str]] = {}
        self.changed = self.held_back = 0

    def __len__(self) -> int:
        return len(self._statements)

    def note(self, id_: str, record: Record) -> None:
        if record.starred or record.note:
            self._marks[id_] = record.starred, well_formed(record.note)
        by_folder = record.labels is None and not record.verdicts
        if by_folder and record.folder is None:
            return
        names = [record.folder or ""] if by_folder else record.labels or ()
        said = {self._topic(name): yes for name, yes in (dict.fromkeys(names, True) | dict(record.verdicts)).items()}
        if not record.verdicts:  # with verdicts too, labels rule out no other topic
            said[_OTHERS] = False
        # A document that is listed twice has both rows' topics, but a revision has only its own.
        text = hash(record.document.text)
        if (earlier := self._statements.get(id_)) and earlier.text == text and record.export is None:
            said = earlier.said | said
        path = record.export or record.document.source or ""
        is_own = record.export is None and id_ == record.document.id
        file = 0 if is_own else incoming.digest(record.judged or path)
        exported = None if record.export is None else record.judged
        self._statements[id_] = _Statement(said, file, self._edited(path, by_folder), exported, text)

    @uncollected()
    def apply(self, representative: bool) -> None:
        """As one undoable action."""
        if not (self._statements or self._marks):
            return
        workspace, db = self._workspace, self._workspace.db
        with workspace.edit(tr("Import labels")) as edit:
            rows = workspace.rows_of(self._statements)
            timed = self._timed(rows)
            number = self._renamed(timed)
            number |= ensure_topics(workspace, edit, (n for said in timed for n in said if n and n not in number))
            present, live, last_topic = _present(db, rows), set(number.values()), labels.last_topic(db)
            verdicts: list[labels.Verdict] = []
            marks: list[labels.Labelled] = []
            for row, statement, said in zip(rows, self._statements.values(), timed, strict=True):
                mine, others = present.get(row, _NOTHING), said.pop(_OTHERS, None)
                stated = dict.fromkeys(live.intersection(mine.verdicts), others) if others else {}
                stated |= {number[name]: verdict for name, verdict in said.items()}
                verdicts += self._later(row, stated, statement.edited, mine)
                if others:
                    mark = labels.Labelled(row, last_topic, representative, others[1], "import")
                    marks += _later_mark(mark, mine, is_export=statement.exported is not None)
            edit.put(labels.VERDICTS, verdicts)
            edit.put(labels.LABELLED, marks)
            self._restore_marks(edit)

    def _restore_marks(self, edit: journal.Edit) -> None:
        """An export's stars and notes have no time, so only the documents that it brought get them."""
        rows = self._workspace.rows_of(self._marks)
        new = {row: marks for row, marks in zip(rows, self._marks.values(), strict=True) if row >= self._first_row}
        edit.mark(journal.STARRED, {row: starred for row, (starred, _) in new.items()})
        edit.mark(journal.NOTE, {row: note for row, (_, note) in new.items()})

    def _later(
        self, row: int, stated: dict[int, tuple[bool, float]], edited: float, mine: _Present
    ) -> Iterator[labels.Verdict]:
        for topic, (relevant, when) in stated.items():
            was, since = mine.word_on(topic)
            if was == relevant:
                continue
            if when < since or (when == since and when != edited):
                self.held_back += 1
            else:
                self.changed += was is not None
                first = labels.Verdict(topic, row, relevant, when, "import", None, None)
                yield mine.verdicts.get(topic, first)._replace(relevant=relevant, time=when)

    def _timed(self, rows: list[int]) -> list[Judged]:
        """Each statement with its times, which are remembered for the next import of its file."""
        remembered = imported_labels.of_rows(self._workspace.db, rows)
        timed, news = [], []
        for row, statement in zip(rows, self._statements.values(), strict=True):
            before = _parsed(remembered.get((row, statement.file)) or statement.exported)
            others = before.get(_OTHERS, (None, 0.0))
            stated = statement.said
            if _OTHERS in stated:  # a topic that has been taken out of the label is a no of its own
                stated = dict.fromkeys(before, False) | stated
            said = {
                name: earlier if (earlier := before.get(name, others))[0] == yes else (yes, statement.edited)
                for name, yes in stated.items()
            }
            if said != before:
                news.append((row, statement.file, as_json(said)))
            timed.append(said)
        imported_labels.put(self._workspace.db, news)
        return timed

    def _renamed(self, timed: list[Judged]) -> dict[str, int]:
        """The topics that the files call by names which they had when the files were written."""
        live = {topic.id for topic in self._workspace.teaching.topics()}
        former = imported_labels.former_names(self._workspace.db)
        former = {name: then for name, then in former.items() if name not in self._known and then[0] in live}
        return {n: former[n][0] for said in timed for n in former.keys() & said.keys() if said[n][1] < former[n][1]}

    def _topic(self, name: str) -> str:
        return name if name in self._known else self._spellings.setdefault(folded(name), checked_name(name))

    def _edited(self, path: str, by_folder: bool) -> float:
        """Moving a file to another topic's folder is an edit too, which only its status time shows."""
        if path not in self._times:
            now = time.time()
            self._times[path] = now, now
            file = next((part for part in _archives_around(path) if part.is_file()), None)
            with suppress(OSError):
                if file and (status := file.stat()):
                    written, moved = status.st_mtime, max(status.st_mtime, status.st_ctime)
                    self._times[path] = min(written + _CLOCK_TICK, now), min(moved + _CLOCK_TICK, now)
        return self._times[path][by_folder]


def _present(db: Database, rows: list[int]) -> dict[int, _Present]:
    present = defaultdict[int, _Present](_Present)
    for verdict in labels.verdicts(db, rows):
        present[verdict.row].verdicts[verdict.topic] = verdict
    for mark in labels.labelled(db, rows):
        present[mark.row].mark = mark
    for row, cleared in imported_labels.withdrawals(db).items():
        present[row].cleared = cleared
    return present


def _later_mark(new: labels.Labelled, mine: _Present, is_export: bool) -> list[labels.Labelled]:
    """The mark of a complete label, unless it changes nothing, or the analyst has cleared a verdict since."""
    if any(when > new.time for when in mine.cleared.values()):
        return []
    if old := mine.mark:
        if is_export and new.time <= old.time:  # it says nothing of the topics that were made after it
            new = old._replace(representative=old.representative or new.representative)
        if (new.last_topic, new.representative) == (old.last_topic, old.representative):
            return []
        new = new._replace(time=max(new.time, old.time))
    return [new]


def _parsed(judged: str | None) -> Judged:
    """A field that has been spoilt counts as absent."""
    with suppress(ValueError, TypeError, AttributeError):
        return {name: (bool(yes), float(when)) for name, (yes, when) in orjson.loads(judged).items()} if judged else {}
    return {}


def _archives_around(path: str) -> list[Path]:
    parts = path.split("!")
    return [Path("!".join(parts[:end])) for end in range(len(parts), 0, -1)]

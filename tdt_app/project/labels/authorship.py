"""Who said what, and in knowledge of what: the log read as statements.

Nothing is stored for it, so it holds for a project of any release. The log is read when it is first needed.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from tdt_app.document import from_timestamp
from tdt_app.errors import StorageError
from tdt_app.language import tr
from tdt_app.project.labels.received import Origin, Received
from tdt_app.project.labels.statements import (
    COMPLETE,
    UNSIGNED,
    VALUE,
    Kind,
    Signature,
    Statement,
    Statements,
    stamp_of,
)
from tdt_app.project.state.garbage import uncollected
from tdt_app.store import Database, journal, labels, stories
from tdt_app.store.journal import Action, Recorded

# What colleagues share of a topic, and the value of each field that nobody has set. Colours and alerts are personal.
TOPIC_DEFAULTS: Mapping[str, Any] = {
    "exists": False,
    "name": "",
    "keywords": "",
    "rules": '{"always":[],"require":[],"never":[]}',
    "lean": 0.0,
    "muted": False,
    "paused": False,
}
_STORY_DEFAULTS = {"name": None, "muted": False}
_MARK_KINDS: Mapping[str, Kind] = {journal.STARRED.name: "star", journal.NOTE.name: "note"}

Said = Iterator[tuple[Kind, int, Mapping[Any, Any], frozenset[int]]]  # kind, subject, values and scope
Cell = tuple[int | None, int]  # a topic's number, or None for any; and a row
_NO_SCOPE: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Judgement:
    """One person's latest verdict on a document and a topic."""

    topic: str
    relevant: bool
    author: str
    time: datetime
    overruled: bool = False  # someone who had seen it has since judged otherwise, or cleared it


def topic_fields(entry: Sequence[Any] | None) -> Mapping[str, Any]:
    """Of a row of `topics`, or of none."""
    if entry is None:
        return TOPIC_DEFAULTS
    row = labels.TopicRow(*entry)
    fields = {"name": row.name, "keywords": row.keywords, "rules": row.rules, "lean": row.lean}
    return fields | {"exists": True, "muted": bool(row.muted), "paused": row.paused_at is not None}


class Replay:
    """The statements that a log adds up to, so far."""

    def __init__(self) -> None:
        self.statements = Statements()
        self.topic_keys: dict[int, int] = {}  # by number, for every topic that this project has had
        self.origins: dict[int, Origin] = {}
        self.last_action = 0
        self.first_stamp: int | None = None  # of the action that the log begins with
        self._stamps: defaultdict[int, set[int]] = defaultdict(set)  # by action
        self._unmerge: dict[int, Callable[[], None]] = {}
        self._marks_seen: set[tuple[Kind, int]] = set()
        # The tables as they then stood, since a change says only how they differ.
        self._topics: set[int] = set()
        self._positives: defaultdict[int, set[int]] = defaultdict(set)
        self._last_topic: dict[int, int] = {}
        self._scopes: dict[int, frozenset[int]] = {}

    def follow(self, action: Action, changes: list[Recorded]) -> None:
        self.last_action = action.id
        self._follow_tables(changes)
        logged = {name: added or removed for name, removed, added in changes}
        if journal.RECEIVED.name in logged:
            if action.kind == "undo":
                self._unmerge.pop(action.target or 0)()
            else:
                (record,) = logged[journal.RECEIVED.name]
                self._merge(
                    action.target or action.id, Received.read(record, logged.get(journal.RECEIVED_NOTES.name, []))
                )
        elif action.target is None:
            self._state(action, changes)
        else:
            signatures = self.statements.signatures
            for stamp in self._stamps.get(action.target, ()):
                if signatures[stamp].undos % 2 != (action.kind == "undo"):
                    signatures[stamp] = signatures[stamp]._replace(undos=signatures[stamp].undos + 1)

    def note_first_mark(self, kind: Kind, row: int, value: Any) -> None:
        """Release 1.0 did not log stars and notes. Those count as unsigned statements, the same in every copy."""
        if (kind, row) not in self._marks_seen:
            self._marks_seen.add((kind, row))
            if value:
                stamp = journal.note_digest(value) if kind == "note" else 1
                self.statements.signatures[stamp] = UNSIGNED
                self.statements.add(kind, row, Statement(stamp, (), {VALUE: value}))

    def topic_numbers(self) -> dict[int, int]:
        """Of the topics that exist, by key, in order of creation."""
        return {self.statements.topic(self.topic_keys[number]): number for number in sorted(self._topics)}

    def _state(self, action: Action, changes: list[Recorded]) -> None:
        statements, own = self.statements, stamp_of(action.id, action.time, action.author)
        said = list(self._said(own, changes))
        self.first_stamp = own if action.id == 1 else self.first_stamp
        removed = [key for kind, key, values, _ in said if kind == "topic" and values == {"exists": False}]
        for kind, subject, values, scope in said:
            stamp, signature = own, Signature(action.author, action.time)
            # Verdicts that move as one topic is folded into another are still those of whoever gave them.
            if removed and kind == "labels":
                for head in statements.heads(kind, subject).get(statements.topic(removed[0]), ()):
                    if head.value is not None and head.value in values.values():
                        stamp, signature = stamp_of(own, head.stamp), Signature(*statements.signatures[head.stamp][:2])
            statements.add(kind, subject, Statement(stamp, statements.tips(kind, subject), values, scope))
            statements.signatures[stamp] = signature
            self._stamps[action.id].add(stamp)

    def _follow_tables(self, changes: list[Recorded]) -> None:
        for name, removed, added in changes:
            if name == labels.TOPICS.name:
                self._topics = self._topics - {entry[0] for entry in removed} | {entry[0] for entry in added}
                self._scopes.clear()
            elif name == labels.VERDICTS.name:
                for entry in removed:
                    self._positives[entry[1]].discard(entry[0])
                for entry in added:
                    if entry[2]:
                        self._positives[entry[1]].add(entry[0])
            elif name == labels.LABELLED.name:
                for entry in removed:
                    self._last_topic.pop(entry[0], None)
                self._last_topic.update(entry[:2] for entry in added)
            elif name in _MARK_KINDS:
                for row, value in removed:
                    self.note_first_mark(_MARK_KINDS[name], row, value)

    def _merge(self, action: int, received: Received) -> None:
        own, news = self.statements, received.statements
        signatures = {stamp: own.signatures.get(stamp) for stamp in news.signatures}
        subjects = {kind: {key: own.about[kind].get(key) for key in news.about[kind]} for kind in news.about}
        self._unmerge[action] = partial(self._restore, news, signatures, subjects)
        self.topic_keys |= received.topic_keys
        self.origins |= received.origins
        own.take(news)

    def _restore(
        self, news: Statements, signatures: dict[int, Signature | None], subjects: dict[Kind, dict[int, Any]]
    ) -> None:
        """Forget what a merge brought. What was said here after it has been undone already, and stays, as undone."""
        own = self.statements
        for kind, former in subjects.items():
            for subject, statements in former.items():
                then = {statement.stamp for statement in (*(statements or ()), *news.about[kind][subject])}
                later = (statement for statement in own.about[kind][subject] if statement.stamp not in then)
                own.about[kind][subject] = (*(statements or ()), *later)
        for stamp, signature in signatures.items():
            if signature:
                own.signatures[stamp] = signature
            elif own.signatures[stamp] != UNSIGNED:  # those are shared by all marks with the same value
                del own.signatures[stamp]
        own.link_topics()

    def _said(self, stamp: int, changes: list[Recorded]) -> Said:
        """What an action's changes state. The tables have followed them already."""
        net: defaultdict[str, dict[Any, list[Any]]] = defaultdict(dict)  # each entry before and after, by table and key
        for name, removed, added in changes:
            entries, width = net[name], 2 if name == labels.VERDICTS.name else 1
            for entry in removed:
                entries.setdefault(tuple(entry[:width]), [entry, None])[1] = None
            for entry in added:
                entries.setdefault(tuple(entry[:width]), [None, None])[1] = entry
        for (number,), (old, new) in net[labels.TOPICS.name].items():
            key = self.topic_keys.setdefault(number, stamp_of(stamp, number))
            if values := _differences(topic_fields(old), topic_fields(new)) if new else {"exists": False}:
                yield from (("topic", each, values, _NO_SCOPE) for each in self.statements.keys_of(key))
        yield from self._labels_said(net[labels.VERDICTS.name], net[labels.LABELLED.name])
        for name, kind in _MARK_KINDS.items():
            yield from ((kind, row, {VALUE: new[1]}, _NO_SCOPE) for (row,), (_, new) in net[name].items())
        for (row,), (_, new) in net[stories.PLACEMENTS.name].items():
            yield "place", row, {VALUE: new is not None}, _NO_SCOPE
        for (story,), (old, new) in net[stories.MARKS.name].items():
            if new and (values := _differences(_story_fields(old), _story_fields(new))):
                yield "story", story, values, _NO_SCOPE

    def _labels_said(self, verdicts: dict[Any, list[Any]], complete: dict[Any, list[Any]]) -> Said:
        keys = self.topic_keys
        said: defaultdict[int, dict[Any, Any]] = defaultdict(dict)
        scopes = {}
        for (topic, row), (_, new) in verdicts.items():
            if topic in self._topics:
                implied = False if topic <= self._last_topic.get(row, 0) else None
                said[row][keys[topic]] = bool(new[2]) if new else implied
        for (row,), (old, new) in complete.items():
            said[row][COMPLETE] = bool(new[2]) if new else None
            said[row].update((keys[topic], True) for topic in self._positives[row] & self._topics)
            if (last := (new or old)[1]) not in self._scopes:
                self._scopes[last] = frozenset(keys[topic] for topic in self._topics if topic <= last)
            scopes[row] = self._scopes[last]
        yield from (("labels", row, values, scopes.get(row, _NO_SCOPE)) for row, values in said.items())


class Authorship:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.RLock()
        self._replay: Replay | None = None
        self._alone_until: dict[str, int] = {}
        db.on_stale.append(self._forget)

    @contextmanager
    def replayed(self) -> Iterator[Replay]:
        """Up to date, and held still for the block, which must not wait for the writer."""
        with self._lock, uncollected():
            replay, self._replay = self._replay, None  # a fault must not leave half an action followed
            marks = [] if replay else journal.marked(self._db)
            replay = replay or Replay()
            try:
                for action, changes in journal.history(self._db, replay.last_action):
                    replay.follow(action, changes)
            except (LookupError, TypeError, ValueError) as error:
                raise StorageError(tr("The log of actions in {path} is damaged.", path=self._db.path)) from error
            for row, starred, note in marks:
                replay.note_first_mark("star", row, starred)
                replay.note_first_mark("note", row, note)
            self._replay = replay
            yield replay

    def judgements(self, rows: Sequence[int]) -> dict[int, list[Judgement]]:
        """For the rows that anyone has judged: by topic in order of creation, and then oldest first."""
        with self.replayed() as replay:
            names = self._topic_names(replay)
            judged = (row for row in rows if row in replay.statements.about["labels"])
            return {row: found for row in judged if (found := _judgements(replay.statements, row, names))}

    def exported(self, rows: Sequence[int]) -> dict[int, list[dict[str, Any]]]:
        """Each labelling of these rows that has not been undone, oldest first. A complete label's noes go unsaid."""
        found = defaultdict(list)
        with self.replayed() as replay:
            statements, names = replay.statements, self._topic_names(replay)
            for row in filter(statements.about["labels"].__contains__, rows):
                signed = ((statements.signatures[s.stamp], s.values) for s in statements.in_force("labels", row))
                for signature, values in sorted(signed, key=lambda pair: pair[0].time):
                    said: dict[bool | None, list[str]] = {True: [], False: [], None: []}
                    for key, value in values.items():
                        if name := names.get(statements.topic(key)):
                            said[value].append(name)
                    complete = values.get(COMPLETE) is not None
                    if COMPLETE in values or any(said.values()):
                        found[row].append(
                            {
                                "author": signature.author,
                                "time": from_timestamp(round(signature.time)),
                                "relevant": said[True],
                                "not_relevant": () if complete else said[False],
                                "cleared": said[None],
                                "complete": complete,
                            }
                        )
        return dict(found)

    def of_others(self, cells: Sequence[Cell], author: str) -> set[Cell]:
        """Those on which another's verdict stands, or which are in dispute."""
        if not cells or self._is_alone(author):
            return set()
        with self.replayed() as replay:
            statements = replay.statements
            keys = {number: key for key, number in replay.topic_numbers().items()}
            shared = {
                row: {
                    key
                    for key, heads in statements.heads("labels", row).items()
                    if len(heads) > 1 or statements.signatures[heads[0].stamp].author != author
                }
                for row in {row for _, row in cells}
            }
        return {
            (topic, row) for topic, row in cells if (shared[row] if topic is None else keys.get(topic) in shared[row])
        }

    def _is_alone(self, author: str) -> bool:
        """Most projects have one author, whose corrections need not wait for the log to be read."""
        last = journal.last_action(self._db)
        if journal.has_others(self._db, author, self._alone_until.get(author, 0)):
            return False
        self._alone_until[author] = last
        return True

    def _topic_names(self, replay: Replay) -> dict[int, str]:
        name = {topic.id: topic.name for topic in labels.topics(self._db)}
        return {key: name[number] for key, number in replay.topic_numbers().items() if number in name}

    def _forget(self) -> None:
        with self._lock:
            self._alone_until.clear()
            if self._replay and self._replay.last_action > journal.last_action(self._db):
                self._replay = None


def stamps_by_author(statements: Statements, row: int) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for statement in statements.in_force("labels", row):
        found.setdefault(statements.signatures[statement.stamp].author, set()).add(statement.stamp)
    return found


def _judgements(statements: Statements, row: int, names: dict[int, str]) -> list[Judgement]:
    authors = stamps_by_author(statements, row)
    standing = statements.heads("labels", row)
    own = [statements.heads("labels", row, stamps) for stamps in authors.values()] if len(authors) > 1 else [standing]
    found = []
    for key, name in names.items():
        latest = [(statements.signatures[h.stamp], h.value) for heads in own for h in heads.get(key, ())[-1:]]
        for signature, value in sorted(latest, key=lambda pair: pair[0].time):
            if value is not None:
                overruled = all(head.value != value for head in standing[key])
                found.append(Judgement(name, value, signature.author, from_timestamp(signature.time), overruled))
    return found


def _story_fields(entry: Sequence[Any] | None) -> Mapping[str, Any]:
    return {"name": entry[1], "muted": bool(entry[2])} if entry else _STORY_DEFAULTS


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    return {field: value for field, value in new.items() if value != old[field]}

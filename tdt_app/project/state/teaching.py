"""The topics and labels now in force, kept in memory in step with the journal."""

import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
import orjson
from numpy.typing import NDArray

from tdt_app.engine.policy import NO, UNJUDGED, YES
from tdt_app.engine.routing.labels import Labels, TopicLabels
from tdt_app.engine.rules import Rules
from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.store import Database, documents, journal, labels


@dataclass(frozen=True)
class Topic:
    id: int  # permanent, and never given to another topic
    name: str
    keywords: str = ""
    rules: Rules = field(default_factory=Rules)
    lean: float = 0.0  # from -1, for recall, to 1, for precision
    paused_at: int | None = None
    muted: bool = False
    notify: bool = False
    colour: int = 0  # a place in the window's palette

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @staticmethod
    def from_row(row: labels.TopicRow) -> "Topic":
        rules = Rules(**{kind: tuple(entries) for kind, entries in orjson.loads(row.rules).items()})
        return Topic(*row[:3], rules, row.lean, row.paused_at, bool(row.muted), bool(row.notify), row.colour)

    def as_row(self) -> labels.TopicRow:
        return labels.TopicRow(**asdict(self))._replace(rules=orjson.dumps(self.rules).decode())


class _LabelsByTopic(dict[int, TopicLabels]):
    def __missing__(self, topic: int) -> TopicLabels:
        """Another thread may delete a topic between the look-up of its name and that of its labels."""
        raise NotFoundError(tr("The topic has just been deleted."))


class Teaching:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.RLock()
        self._topics: tuple[Topic, ...] | None = None
        self._labels = Labels()
        self._action = 0
        db.on_stale.append(self._forget)

    def topics(self) -> tuple[Topic, ...]:
        """In order of creation. The same tuple is returned until a topic changes."""
        with self._lock:
            # If the project is open read-only, another program may have labelled meanwhile.
            if self._topics is None or (self._db.readonly and self._action != journal.last_action(self._db)):
                self._action, self._labels = journal.last_action(self._db), Labels()
                self._learn(labels.verdicts(self._db), labels.labelled(self._db))
                self._labels.add_revisions(documents.revised(self._db))
                return self._read_topics()
            return self._topics

    def topic(self, name: str) -> Topic:
        for topic in self.topics():
            if topic.name == str(name).strip():
                return topic
        raise NotFoundError(tr("There is no topic called “{name}”.", name=name))

    def taught(self, name: str) -> tuple[Topic, TopicLabels]:
        """A topic and its labels, read together so that they agree."""
        with self._lock:
            topic = self.topic(name)
            return topic, self._labels.by_topic()[topic.id]

    def labels(self) -> dict[int, TopicLabels]:
        return self.snapshot()[1]

    def snapshot(self) -> tuple[tuple[Topic, ...], dict[int, TopicLabels]]:
        with self._lock:
            return self.topics(), _LabelsByTopic(self._labels.by_topic())

    def apply(self, changes: list[journal.Change]) -> None:
        with self._lock:
            for table, removed, added in changes:
                if table == labels.TOPICS:
                    self._read_topics()
                elif table == labels.VERDICTS:
                    self._labels.set_verdicts((topic, row, None) for topic, row, *_ in removed)
                    self._learn(self._not_deleted(added, row_column=1), [])
                elif table == labels.LABELLED:
                    self._labels.set_complete((row, None, False) for row, *_ in removed)
                    self._learn([], self._not_deleted(added, row_column=0))

    def note_revisions(self, rows: list[int]) -> None:
        with self._lock:
            self._labels.add_revisions(rows)

    def _forget(self) -> None:
        """Read everything again when next asked."""
        with self._lock:
            self._topics = None

    def _not_deleted(self, added: list[Sequence], row_column: int) -> list[Sequence]:
        """Undo and redo can bring back a verdict whose document has been deleted since."""
        deleted = labels.deleted_among(self._db, [entry[row_column] for entry in added])
        return [entry for entry in added if entry[row_column] not in deleted]

    def _learn(self, verdicts: Sequence[Sequence], labelled: Sequence[Sequence]) -> None:
        self._labels.set_verdicts((v[0], v[1], v[2]) for v in verdicts)
        self._labels.set_complete((m[0], m[1], m[2]) for m in labelled)

    def _read_topics(self) -> tuple[Topic, ...]:
        self._topics = tuple(map(Topic.from_row, labels.topics(self._db)))
        self._labels.set_topics({t.id: t.keywords and f"{t.name}\n{t.keywords}" for t in self._topics})
        return self._topics


def said_of(db: Database, rows: Sequence[int], topics: Sequence[Topic]) -> NDArray[np.int8]:
    """The analyst's verdicts as a (rows, topics) array of YES, NO or UNJUDGED. The rows must be distinct."""
    said = np.full((len(rows), len(topics)), UNJUDGED, np.int8)
    if topics:
        place, column = {row: i for i, row in enumerate(rows)}, {topic.id: i for i, topic in enumerate(topics)}
        ids = np.array(list(column))
        for mark in labels.labelled(db, rows):
            said[place[mark.row], : ids.searchsorted(mark.last_topic, "right")] = NO
        for verdict in labels.verdicts(db, rows):
            if verdict.topic in column:
                said[place[verdict.row], column[verdict.topic]] = YES if verdict.relevant else NO
    return said

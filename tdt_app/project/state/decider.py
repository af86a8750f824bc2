"""One moment's model and topics: all that it takes to decide, here or on another machine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import Decision
from tdt_app.engine.passages import Passages, allowed
from tdt_app.engine.policy import NO, UNJUDGED, Outcome, leaned
from tdt_app.engine.routing.contract import Model
from tdt_app.engine.rules import Batch
from tdt_app.engine.terms import Bags
from tdt_app.project.state.teaching import Topic


class Probabilities(Mapping[str, float]):
    """A mapping over one row of an array: a dictionary for each document would cost more than routing it."""

    __slots__ = ("_column", "_row", "_table")

    def __init__(self, column: dict[str, int], table: NDArray, row: int) -> None:
        self._column, self._table, self._row = column, table, row

    def __getitem__(self, topic: str) -> float:
        return self._table.item(self._row, self._column[topic])

    def __iter__(self) -> Iterator[str]:
        return iter(self._column)

    def __len__(self) -> int:
        return len(self._column)

    def __repr__(self) -> str:
        return repr(dict(self))


class Decider:
    """Its tables have a column for every topic; one that the model does not know yet has probability 0."""

    def __init__(self, model: Model | None, topics: tuple[Topic, ...]) -> None:
        self.model, self.topics = model, topics
        self.column = {topic.name: i for i, topic in enumerate(topics)}
        self.ids = np.array([topic.id for topic in topics], np.int64)
        self.modelled = np.zeros(len(topics), bool)
        self.provisional = np.ones(len(topics), bool)
        self.neutral_thresholds = np.full(len(topics), 0.5, np.float32)
        if model is not None:
            # Until the refit, the model may still know a topic that has just been deleted.
            self.modelled, self._in_use = np.isin(self.ids, model.topics), np.isin(model.topics, self.ids)
            self.neutral_thresholds[self.modelled] = model.thresholds[self._in_use]
            self.provisional[self.modelled] = model.provisional[self._in_use]
        self.thresholds = leaned(self.neutral_thresholds, np.array([topic.lean for topic in topics]))
        self.has_rules = any(topic.rules for topic in topics)

    @cached_property
    def signature(self) -> str:
        """The same for any two deciders that decide alike."""
        policies = [(t.id, t.rules or None, t.lean, t.paused_at, t.muted) for t in self.topics]
        return sha256(repr((self.model and self.model.version, policies)).encode()).hexdigest()[:24]

    def probabilities(self, bags: Bags, long: Iterable[tuple[int, Passages]] = ()) -> NDArray[np.float32]:
        """`long` has the place and passages of each long document, whose likeliest passage decides."""
        table = self._table(bags)
        for place, passages in long if self.model else ():
            table[place] = allowed(self._table(passages.sharing(bags.take([place])).bags)).max(axis=0)
        return table

    def _table(self, bags: Bags) -> NDArray[np.float32]:
        if self.model is not None and self.modelled.all() and self._in_use.all():
            return self.model.probabilities(bags)
        table = np.zeros((len(bags), len(self.topics)), np.float32)
        if self.model is not None:
            table[:, self.modelled] = self.model.probabilities(bags)[:, self._in_use]
        return table

    def decide(self, probabilities: NDArray, batch: Batch | None, rows: NDArray | None = None) -> Outcome:
        """Before the analyst's verdicts. `batch` is needed if `has_rules`, and `rows` for stored documents."""
        outcome = Outcome.at(self.thresholds, probabilities)
        special = [(column, topic) for column, topic in enumerate(self.topics) if topic.rules or topic.paused]
        if not special:
            return outcome
        said = np.full(probabilities.shape, UNJUDGED, np.int8)
        for column, topic in special:
            if topic.rules and batch is not None:
                said[:, column] = batch.ruled(topic.rules)
            if topic.paused:
                said[slice(None) if rows is None else rows >= topic.paused_at, column] = NO
        return outcome.overruled(said)

    def names(self, chosen: NDArray[np.bool_], probabilities: NDArray) -> list[tuple[str, ...]]:
        """For each document the chosen topics, the most probable first."""
        names: list[tuple[str, ...]] = [()] * len(chosen)
        documents, columns = np.divmod(np.flatnonzero(chosen), max(len(self.topics), 1))
        order = np.argsort(-probabilities[documents, columns], kind="stable")
        singles = [(topic.name,) for topic in self.topics]
        for document, column in zip(documents[order].tolist(), columns[order].tolist(), strict=True):
            names[document] += singles[column]
        return names

    def decisions(self, ids: Sequence[str], outcome: Outcome, stories: Sequence[Any] = ()) -> list[Decision]:
        """`stories`, for stored documents, is three columns: story, is_new and novelty."""
        table = outcome.probabilities
        probabilities = map(Probabilities, repeat(self.column), repeat(table), range(len(ids)))
        statuses = outcome.statuses(np.array(stories[1], bool) if stories else False)
        return list(map(Decision, ids, self.names(outcome.accepted, table), probabilities, statuses, *stories))

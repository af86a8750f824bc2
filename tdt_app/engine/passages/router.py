"""Any router, taught from passages where the documents are long."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.passages.labels import are_long, choose, moved, telling
from tdt_app.engine.passages.rows import Documents, PassageRows, Rows
from tdt_app.engine.routing.contract import Model, Router, State
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.routing.meta_model import is_provisional
from tdt_app.engine.terms import Bags

_LONG, _CHOSEN = "passages/long", "passages/chosen/"
_NONE = np.zeros((0, 2), np.int64)


@dataclass(frozen=True)
class PassageModel:
    """A `Model`. Its version also changes when a long document is revised."""

    topics: Rows
    thresholds: NDArray[np.float32]
    provisional: NDArray[np.bool_]
    version: str
    probabilities: Callable[[Bags], NDArray[np.float32]]
    evidence: Callable[[Bags, int], NDArray[np.float32]]


class PassageRouter:
    """A `Router`. It wraps another, which sees no difference while there are no long documents."""

    def __init__(self, make: Callable[[], Router]) -> None:
        self._make, self._router = make, make()
        self._long = np.zeros((0, 3), np.int64)  # `PassageRows.long` at the last fit
        self._rows: PassageRows | None = None
        self._first_unsampled = 0  # as it was when a verdict was last moved to a passage; else 0
        self._chosen: dict[str, Rows] = {}  # the results of `choose`, by the digest of the telling verdicts
        self._moved: dict[str, tuple[TopicLabels, Rows | None]] = {}  # those of `moved`, by the labels' digest
        self._telling: dict[str, str] = {}  # from the second digest to the first
        self._by_topic: Mapping[int, TopicLabels] = {}
        self._model: tuple[Model, Model] | None = None

    def fit(self, documents: Documents, by_topic: Mapping[int, TopicLabels]) -> Model:
        rows = self._rows_of(documents)
        if self._have_rows_changed(rows):
            self._router, self._first_unsampled, self._moved, self._model = self._make(), 0, {}, None
        self._long, self._by_topic = rows.long, by_topic
        self._moved = {each.digest: self._move(documents, rows, each) for each in by_topic.values()}
        self._telling = {digest: key for digest, key in self._telling.items() if digest in self._moved}
        self._chosen = {key: self._chosen[key] for key in self._telling.values()}
        fitted = self._router.fit(rows, self._taught(by_topic))
        if self._model is None or self._model[0] is not fitted:
            said = [by_topic[topic].relevant for topic in fitted.topics.tolist()]
            # A verdict counts once towards "trained", however many passages it teaches from.
            are_few = is_provisional(np.array([each.sum() for each in said]), np.array([len(each) for each in said]))
            parts = (
                fitted.topics,
                fitted.thresholds,
                fitted.provisional | are_few,
                f"{fitted.version} {rows.long[:, 2].sum()}",
            )
            self._model = fitted, PassageModel(*parts, fitted.probabilities, fitted.evidence)
        return self._model[1]

    def is_current(self, documents: Documents, by_topic: Mapping[int, TopicLabels]) -> bool:
        rows = self._rows_of(documents)
        if self._have_rows_changed(rows):
            return False
        for labels in by_topic.values():
            if labels.digest not in self._moved:
                if are_long(rows, labels).any() and telling(rows, labels)[0].digest not in self._chosen:
                    return False
                self._moved[labels.digest] = self._move(documents, rows, labels)
        return self._router.is_current(rows, self._taught(by_topic))

    def prepare(self) -> None:
        self._router.prepare()

    def doubts(self, topic: int) -> NDArray[np.float32]:
        """A long document's is that of the likeliest passage which it teaches from."""
        labels, of_passages = self._by_topic[topic], self._router.doubts(topic)
        if (origins := self._moved[labels.digest][1]) is None:
            return of_passages
        held_out = np.zeros(len(labels.rows), np.float32)
        np.maximum.at(held_out, origins, of_passages)
        return held_out

    def state(self) -> State:
        chosen = {_CHOSEN + digest: chosen for digest, chosen in self._chosen.items()}
        return self._router.state() | chosen | {_LONG: self._long}

    def restore(self, state: State) -> None:
        self._long, self._moved, self._model = state[_LONG], {}, None
        self._chosen = {key.removeprefix(_CHOSEN): part for key, part in state.items() if key.startswith(_CHOSEN)}
        self._router.restore({key: part for key, part in state.items() if not key.startswith((_LONG, _CHOSEN))})

    def _rows_of(self, documents: Documents) -> PassageRows:
        if self._rows is None or not self._rows.is_current(documents):
            self._rows = PassageRows(documents)
        return self._rows

    def _have_rows_changed(self, rows: PassageRows) -> bool:
        """Whether any row may now mean another text. Long documents that have only arrived change none."""
        long, known = rows.long, len(self._long)
        is_revised = long is not self._long and (not np.array_equal(long[:known], self._long) or long[known:, 2].any())
        return bool(is_revised) or self._first_unsampled not in (0, rows.first_unsampled)

    def _move(self, documents: Documents, rows: PassageRows, labels: TopicLabels) -> tuple[TopicLabels, Rows | None]:
        if labels.digest in self._moved:
            return self._moved[labels.digest]
        if not len(rows.long) or rows.long[0, 0] > labels.rows.max(initial=-1):
            return labels, None
        if not are_long(rows, labels).any():
            return moved(rows, labels, _NONE)
        self._first_unsampled, (told, places) = rows.first_unsampled, telling(rows, labels)
        self._telling[labels.digest] = told.digest
        if told.digest not in self._chosen:
            self._chosen[told.digest] = choose(documents, rows, told)
        chosen = self._chosen[told.digest]
        return moved(rows, labels, np.column_stack([places[chosen[:, 0]], chosen[:, 1]]))

    def _taught(self, by_topic: Mapping[int, TopicLabels]) -> dict[int, TopicLabels]:
        return {topic: self._moved[labels.digest][0] for topic, labels in by_topic.items()}

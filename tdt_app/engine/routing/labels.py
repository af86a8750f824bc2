"""The analyst's word as the engine sees it. Documents are row numbers and topics are permanent numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class TopicLabels:
    """All that has been said about one topic, in order of row."""

    rows: NDArray[np.int64]
    relevant: NDArray[np.bool_]
    complete: NDArray[np.bool_]  # the document was labelled for every topic at once, not judged for this one
    representative: NDArray[np.bool_]  # and belongs to a fair sample of what will come
    seed: str  # the topic's name and keywords if it has keywords, else empty
    revisions: int = 0  # of these documents' texts, in place

    @property
    def arrays(self) -> tuple[NDArray, ...]:
        return self.rows, self.relevant, self.complete, self.representative

    @cached_property
    def teaches(self) -> bool:
        return bool(self.seed or self.relevant.any())

    @cached_property
    def fair_labels(self) -> int:
        """How many of the documents belong to a fair sample."""
        return int(np.count_nonzero(self.representative))

    @cached_property
    def digest(self) -> str:
        """Equal for equal labels, also after an undo or in another process: what tells that a refit is due."""
        return digest_of(*(array.tobytes() for array in self.arrays), self.seed, self.revisions)


def digest_of(*parts: bytes | str | int) -> str:
    joined = b"\0".join(part if isinstance(part, bytes) else str(part).encode() for part in parts)
    return blake2b(joined, digest_size=12).hexdigest()


def teaching(by_topic: Mapping[int, TopicLabels]) -> dict[int, TopicLabels]:
    """Those with an example or keywords, by topic in ascending order."""
    return {topic: by_topic[topic] for topic in sorted(by_topic) if by_topic[topic].teaches}


class Labels:
    """The verdicts now in force, kept so that one more costs little."""

    def __init__(self) -> None:
        self._seeds: dict[int, str] = {}
        self._verdicts: dict[int, dict[int, bool]] = {}
        self._complete: dict[int, tuple[int, bool]] = {}
        self._complete_table: NDArray[np.int64] | None = None
        self._revised = np.zeros(0, np.int64)
        self._by_topic: dict[int, TopicLabels] = {}

    def set_topics(self, seeds: dict[int, str]) -> None:
        """The topics that exist, each with its seed text."""
        self._by_topic = {t: labels for t, labels in self._by_topic.items() if seeds.get(t) == labels.seed}
        self._seeds = dict(sorted(seeds.items()))

    def set_verdicts(self, verdicts: Iterable[tuple[int, int, bool | None]]) -> None:
        """(topic, row, relevant) triples; None withdraws a verdict."""
        for topic, row, relevant in verdicts:
            self._by_topic.pop(topic, None)
            if relevant is None:
                self._verdicts.get(topic, {}).pop(row, None)
            else:
                self._verdicts.setdefault(topic, {})[row] = bool(relevant)

    def set_complete(self, marks: Iterable[tuple[int, int | None, bool]]) -> None:
        """(row, last topic, representative): short of a verdict, the row is in no topic up to that; None withdraws."""
        for row, last_topic, representative in marks:
            self._by_topic, self._complete_table = {}, None
            if last_topic is None:
                self._complete.pop(row, None)
            else:
                self._complete[row] = (last_topic, representative)

    def add_revisions(self, rows: list[int]) -> None:
        """These rows' texts have changed, once for each mention."""
        self._revised = np.append(self._revised, np.array(rows, np.int64))
        self._by_topic = {t: labels for t, labels in self._by_topic.items() if not np.isin(rows, labels.rows).any()}

    def by_topic(self) -> dict[int, TopicLabels]:
        """A snapshot, by topic in ascending order, that later changes leave alone."""
        for topic in self._seeds.keys() - self._by_topic.keys():
            self._by_topic[topic] = self._labels_of(topic)
        return {topic: self._by_topic[topic] for topic in self._seeds}

    def _labels_of(self, topic: int) -> TopicLabels:
        if self._complete_table is None:
            table = [(row, *mark) for row, mark in sorted(self._complete.items())]
            self._complete_table = np.array(table, np.int64).reshape(-1, 3)
        marks = self._complete_table[self._complete_table[:, 1] >= topic]
        verdicts = self._verdicts.get(topic, {})
        judged = np.fromiter(verdicts, np.int64, len(verdicts))
        rows = np.sort(np.concatenate([marks[:, 0], judged]), kind="stable")
        rows = rows[np.diff(rows, prepend=-1) > 0]
        relevant, complete, representative = np.zeros((3, len(rows)), bool)
        relevant[np.searchsorted(rows, judged)] = np.fromiter(verdicts.values(), bool, len(verdicts))
        marked = np.searchsorted(rows, marks[:, 0])
        complete[marked], representative[marked] = True, marks[:, 2]
        revisions = int(np.isin(self._revised, rows).sum()) if len(self._revised) else 0
        return TopicLabels(rows, relevant, complete, representative, self._seeds[topic], revisions)

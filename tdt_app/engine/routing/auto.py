"""The default filter: each topic's mean example, less its mean counter-example."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.contract import Collection, State
from tdt_app.engine.routing.labels import Lesson
from tdt_app.engine.terms import TERMS, Bags, Frequencies


@dataclass(frozen=True)
class AutoModel:
    topics: NDArray[np.int64]
    thresholds: NDArray[np.float32]
    provisional: NDArray[np.bool_]
    version: str
    frequencies: Frequencies
    profiles: list[NDArray[np.float32]]

    def probabilities(self, bags: Bags) -> NDArray[np.float32]:
        vectors = self.frequencies.vectors(bags)
        scores = np.array([vectors @ profile for profile in self.profiles], np.float32)
        return 1 / (1 + np.exp(4.5 - 30 * scores.reshape(len(self.topics), len(bags)).T))

    def evidence(self, bag: Bags, topic: int) -> NDArray[np.float32]:
        return self.frequencies.weights(bag) * self.profiles[int(np.searchsorted(self.topics, topic))][bag.terms]


class AutoRouter:
    def __init__(self) -> None:
        self._model: AutoModel | None = None
        self._frequencies = Frequencies()
        self._profiles: dict[int, tuple[str, NDArray[np.float32]]] = {}

    def fit(self, collection: Collection, lessons: Mapping[int, Lesson]) -> AutoModel:
        self._collection, self._lessons = collection, lessons
        if self._model is None or not self.is_current(collection, lessons):
            if self._frequencies.documents != _horizon(collection):
                self._frequencies, self._profiles = Frequencies(), {}
                self._frequencies.observe(collection.bags(np.arange(_horizon(collection))))
            topics = [topic for topic, lesson in lessons.items() if lesson.seed or lesson.relevant.any()]
            for topic in topics:
                if self._profiles.get(topic, ("",))[0] != lessons[topic].digest:
                    self._profiles[topic] = lessons[topic].digest, self._profile(collection, lessons[topic])
            self._model = AutoModel(
                np.array(topics, np.int64),
                np.full(len(topics), 0.5, np.float32),
                np.ones(len(topics), bool),
                _version(collection, lessons),
                self._frequencies,
                [self._profiles[topic][1] for topic in topics],
            )
        return self._model

    def is_current(self, collection: Collection, lessons: Mapping[int, Lesson]) -> bool:
        return self._model is not None and self._model.version == _version(collection, lessons)

    def ranking(self, collection: Collection, lessons: Mapping[int, Lesson], topic: int) -> NDArray[np.float32]:
        self.fit(collection, lessons)
        return self._column(np.arange(len(collection)), topic)

    def doubts(self, topic: int) -> NDArray[np.float32]:
        return self._column(self._lessons[topic].rows, topic)

    def state(self) -> State:
        return {}

    def restore(self, state: State) -> None:
        self._model = None

    def _column(self, rows: NDArray[np.int64], topic: int) -> NDArray[np.float32]:
        if self._model is None or topic not in self._model.topics:
            return np.zeros(len(rows), np.float32)
        return self._model.probabilities(self._collection.bags(rows))[:, np.searchsorted(self._model.topics, topic)]

    def _profile(self, collection: Collection, lesson: Lesson) -> NDArray[np.float32]:
        bags = Bags.stack([collection.bags(lesson.rows), collection.encode([lesson.seed])])
        relevant = np.append(lesson.relevant, True)
        share = np.where(relevant, 1 / relevant.sum(), -0.5 / max((~relevant).sum(), 1))
        weights = self._frequencies.weights(bags) * np.repeat(share, np.diff(bags.indptr))
        profile = np.bincount(bags.terms, weights, TERMS)
        return (profile / max(np.linalg.norm(profile), 1e-9)).astype(np.float32)


def _horizon(collection: Collection) -> int:
    return 1 << len(collection).bit_length() >> 1


def _version(collection: Collection, lessons: Mapping[int, Lesson]) -> str:
    said = [(topic, lesson.digest) for topic, lesson in lessons.items()]
    return blake2b(repr((_horizon(collection), said)).encode(), digest_size=12).hexdigest()

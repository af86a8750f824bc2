"""A router's inputs from arrays held in memory, for comparing filters without a project."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.policy import UNJUDGED
from tdt_app.engine.routing.contract import Collection, Model
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.terms import Bags, count_terms

_SUREST = 1e-7  # single precision tells no probability nearer to 1 from it


@dataclass
class HeldCollection(Collection):
    documents: Bags

    def __len__(self) -> int:
        return len(self.documents)

    def bags(self, rows: NDArray[np.int64]) -> Bags:
        return self.documents.take(rows)

    def encode(self, texts: list[str]) -> Bags:
        bags, embeddings = count_terms([""] * len(texts), texts), self.documents.embeddings
        if embeddings is None:
            return bags
        return replace(bags, embeddings=np.zeros((len(texts), embeddings.shape[1]), np.float32))


def labels_from(labels: np.ndarray, representative: bool) -> dict[int, TopicLabels]:
    """The labels in each column of documents × topics."""
    complete = (labels != UNJUDGED).all(axis=1)
    by_topic = {}
    for topic, column in enumerate(labels.T):
        rows = np.flatnonzero(column != UNJUDGED)
        by_topic[topic] = TopicLabels(rows, column[rows] == 1, complete[rows], complete[rows] & representative, "")
    return by_topic


def margins(model: Model, bags: Bags, topics: int, from_threshold: bool) -> np.ndarray:
    """Documents × topics: the log-odds, if asked less those at the threshold, so that above zero is accepted."""
    odds = np.full((len(bags), topics), _log_odds(np.zeros(1))[0])
    odds[:, model.topics] = _log_odds(model.probabilities(bags)) - from_threshold * _log_odds(model.thresholds)
    return odds


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    chance = probabilities.astype(float).clip(1e-30, 1 - _SUREST)
    return np.log(chance / (1 - chance))

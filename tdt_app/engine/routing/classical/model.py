"""A fitted reduction and filter, serving."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from tdt_app.engine.filters.decision_rules import DecisionRule
from tdt_app.engine.reduce.projection import Projection
from tdt_app.engine.reduce.vocabulary import Vocabulary
from tdt_app.engine.routing.classical.calibration import Calibration
from tdt_app.engine.routing.classical.closeness import Closeness
from tdt_app.engine.terms import Bags

_EXPLAINED_TERMS = 200


@dataclass(frozen=True)
class Scorer:
    vocabulary: Vocabulary
    reduction: Projection
    rule: DecisionRule
    gaps: np.ndarray
    calibration: Calibration
    closeness: Closeness
    representative: np.ndarray  # by topic: no allowance is made for subjects that the labels have not shown

    def scores(self, vectors: sparse.csr_array) -> np.ndarray:
        return (self.rule.margins(self.reduction.transform(vectors)) - self.gaps[0]) / self.gaps[1]

    def probabilities(self, scores: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        familiarity = np.where(self.representative, cosines > 0, self.closeness.familiarity(cosines))
        return expit(self.calibration.log_odds(scores)) * familiarity


@dataclass(frozen=True)
class ClassicalModel:
    topics: NDArray[np.int64]
    thresholds: NDArray[np.float32]
    provisional: NDArray[np.bool_]
    version: str
    scorer: Scorer | None  # None while no topic has an example

    def probabilities(self, bags: Bags) -> NDArray[np.float32]:
        if self.scorer is None or not len(bags):
            return np.zeros((len(bags), len(self.topics)), np.float32)
        vectors = self.scorer.vocabulary.vectors(bags)
        scores, cosines = self.scorer.scores(vectors), self.scorer.closeness.cosines(vectors)
        return self.scorer.probabilities(scores, cosines).astype(np.float32)

    def evidence(self, bag: Bags, topic: int) -> NDArray[np.float32]:
        """What the score loses without each of the heaviest terms: a measure that suits every filter."""
        if self.scorer is None or topic not in self.topics:
            return np.zeros(len(bag.terms), np.float32)
        vector = self.scorer.vocabulary.vectors(bag)
        heaviest = np.argsort(-vector.data, kind="stable")[:_EXPLAINED_TERMS]
        variants = sparse.csr_array(vector[np.zeros(len(heaviest) + 1, int)])
        variants.data[variants.indptr[1:-1] + heaviest] = 0
        scores = np.nan_to_num(self.scorer.scores(variants)[:, np.searchsorted(self.topics, topic)])
        by_column = np.zeros(vector.shape[1], np.float32)
        by_column[vector.indices[heaviest]] = scores[0] - scores[1:]
        return by_column[self.scorer.vocabulary.columns(bag)]

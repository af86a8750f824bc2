"""The few forms that fitted filters take, as plain arrays. A project saves one, and scores without scikit-learn.

Each scores documents × contests × classes, and the highest wins its contest. A class that has no rival there is
set against a score of zero.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from tdt_app.engine.evaluation.measures import ratio
from tdt_app.engine.matrices import Matrix, dense, squared_lengths

NEVER = -1e30  # the score of a class with no documents: finite, so that differences stay numbers
_DISTANCES_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class DecisionRule:
    offsets: np.ndarray  # contests × classes, added to the scores

    def scores(self, X: Matrix) -> np.ndarray:
        return self._scores(X) + self.offsets

    def margins(self, X: Matrix) -> np.ndarray:
        """Documents × topics, where each topic has a contest of its own."""
        return leads(self.scores(X))

    def _scores(self, X: Matrix) -> np.ndarray:
        raise NotImplementedError


@dataclass(frozen=True)
class Linear(DecisionRule):
    weights: np.ndarray  # contests × classes × dimensions, like every table here
    by_presence: bool = False  # of a term, and not by its weight

    def _scores(self, X: Matrix) -> np.ndarray:
        return _products((X > 0).astype(float) if self.by_presence else X, self.weights)


@dataclass(frozen=True)
class Angle(DecisionRule):
    templates: np.ndarray  # of unit length

    def _scores(self, X: Matrix) -> np.ndarray:
        return ratio(_products(X, self.templates), np.sqrt(squared_lengths(X))[:, None, None])


@dataclass(frozen=True)
class Quadratic(DecisionRule):
    """With no products of two dimensions."""

    weights: np.ndarray
    of_squares: np.ndarray

    def _scores(self, X: Matrix) -> np.ndarray:
        return _products(X, self.weights) + _products(X * X, self.of_squares)


@dataclass(frozen=True)
class CityBlock(DecisionRule):
    centres: np.ndarray

    def _scores(self, X: Matrix) -> np.ndarray:
        distances = np.empty((X.shape[0], *self.offsets.shape))
        for index in np.ndindex(self.offsets.shape):
            centre = self.centres[index]
            if sparse.issparse(X):
                # Start from the distance of an empty document, and correct it for the terms that are present.
                change = np.abs(X.data - centre[X.indices]) - np.abs(centre[X.indices])
                corrections = sparse.csr_array((change, X.indices, X.indptr), X.shape).sum(axis=1)
                distances[:, *index] = np.abs(centre).sum() + corrections
            else:
                distances[:, *index] = np.abs(X - centre).sum(axis=1)
        return -distances


@dataclass(frozen=True)
class Normals(DecisionRule):
    """The logarithm of a sum of bell curves. Each table has one more axis, after the classes, for those curves."""

    means: np.ndarray
    whiteners: np.ndarray
    log_peaks: np.ndarray  # NEVER for a curve that is not used

    def _scores(self, X: Matrix) -> np.ndarray:
        used, joint = self.log_peaks > NEVER / 2, np.tile(self.log_peaks, (X.shape[0], 1, 1, 1))
        joint[:, used] -= squared_distances(dense(X), self.means[used], self.whiteners[used]) / 2
        return logsumexp(joint, axis=3)


@dataclass(frozen=True)
class Vote(DecisionRule):
    """Each class's share of the vote of the `k` nearest examples."""

    examples: Matrix
    sides: np.ndarray  # contests × classes × examples: who is on which side
    vote_values: np.ndarray  # contests × classes
    k: int
    by_angle: bool
    weighted: bool

    def _scores(self, X: Matrix) -> np.ndarray:
        step, squares = _DISTANCES_AT_ONCE // self.examples.shape[0] + 1, squared_lengths(self.examples)
        parts = [self._ballots(self._distances(X[at : at + step], squares)) for at in range(0, X.shape[0], step)]
        votes = _products(sparse.vstack(parts), self.sides) * self.vote_values
        return ratio(votes, votes.sum(axis=2, keepdims=True))

    def _distances(self, X: Matrix, squares: np.ndarray) -> np.ndarray:
        dots, own = dense(X @ self.examples.T), squared_lengths(X)[:, None]
        if self.by_angle:
            return 1 - dots * ratio(1, np.sqrt(own)) * ratio(1, np.sqrt(squares))
        return np.sqrt((own + squares - 2 * dots).clip(min=0))

    def _ballots(self, distances: np.ndarray) -> sparse.csr_array:
        """Documents × examples: the weight of each vote. Examples that tie for the last place all vote."""
        k = min(self.k, distances.shape[1])
        beyond = min(k, distances.shape[1] - 1)
        nearest = np.sort(np.partition(distances, beyond, axis=1)[:, : beyond + 1], axis=1)
        rows, columns = np.nonzero(distances <= nearest[:, k - 1 : k] + 1e-12)
        weights = np.ones(len(rows))
        if self.weighted and self.by_angle:
            weights = np.square((1 - distances[rows, columns]).clip(min=1e-6))
        elif self.weighted:
            edge, span = nearest[rows, -1], (nearest[:, -1] - nearest[:, 0])[rows]
            weights = np.divide((edge - distances[rows, columns]).clip(min=0), span, out=weights, where=span > 1e-9)
        return sparse.csr_array((weights, (rows, columns)), distances.shape)


FORMS = {form.__name__: form for form in DecisionRule.__subclasses__()}


def leads(scores: np.ndarray) -> np.ndarray:
    """By how much the first class of each contest beats the second."""
    return scores[:, :, 0] - scores[:, :, 1:].sum(axis=2)


def squared_distances(X: np.ndarray, centres: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """Mahalanobis distances, squared: documents × centres."""
    distances = np.empty((len(X), len(centres)))
    for index, centre in enumerate(centres):
        white = (X - centre) @ whitening[index].T
        distances[:, index] = np.einsum("ij,ij->i", white, white)
    return distances


def _products(X: Matrix, weights: np.ndarray) -> np.ndarray:
    return (X @ weights.reshape(-1, weights.shape[-1]).T).reshape(X.shape[0], *weights.shape[:-1])

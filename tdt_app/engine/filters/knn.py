"""The k nearest neighbours."""

from typing import Any, Literal

import numpy as np
from scipy import sparse
from sklearn.metrics import pairwise_distances_chunked

from tdt_app.engine.arrays import Matrix
from tdt_app.engine.evaluation.measures import ratio
from tdt_app.engine.filters.base import Filter, log_priors, products


class NearestNeighboursFilter(Filter):
    """A vote of the `k` nearest labelled documents.

    With `weighted`, a vote is worth the squared cosine or, by distance, from 1 for the nearest down to 0 for the
    first one left out. `proportions` is None, "equal" or a share for each class: votes then count as if the
    documents had been drawn from the classes in those proportions.
    """

    def __init__(
        self,
        k: int = 45,
        metric: Literal["cosine", "euclidean"] = "cosine",
        weighted: bool = True,
        proportions: Any = None,
    ) -> None:
        self.k = k
        self.metric = metric
        self.weighted = weighted
        self.proportions = proportions

    def predict_proba(self, X: Any) -> np.ndarray:
        """Shares of the vote."""
        shares = self._contest_scores(X)
        return shares[:, :, 0] if self.multilabel_ else shares[:, 0]

    def _fit(self, X: Matrix, members: np.ndarray) -> None:
        self.examples_, self.sides_ = X.copy(), self._sides(members)
        sizes = self.sides_.sum(axis=2)
        self.vote_values_ = ratio(np.exp(log_priors(sizes, self.proportions)), sizes)

    def _scores(self, X: Matrix) -> np.ndarray:
        chunks = pairwise_distances_chunked(
            X, self.examples_, metric=self.metric, reduce_func=self._ballots, working_memory=64
        )
        ballots = sparse.vstack(list(chunks))
        votes = products(ballots, self.sides_) * self.vote_values_
        return ratio(votes, votes.sum(axis=2, keepdims=True))

    def _ballots(self, distances: np.ndarray, start: int) -> sparse.csr_array:
        """Documents × examples: the weight of each vote. Examples that tie for the last place all vote."""
        k = min(self.k, distances.shape[1])
        beyond = min(k, distances.shape[1] - 1)
        nearest = np.sort(np.partition(distances, beyond, axis=1)[:, : beyond + 1], axis=1)
        rows, columns = np.nonzero(distances <= nearest[:, k - 1 : k] + 1e-12)
        weights = np.ones(len(rows))
        if self.weighted and self.metric == "cosine":
            weights = np.square((1 - distances[rows, columns]).clip(min=1e-6))
        elif self.weighted:
            edge, span = nearest[rows, -1], (nearest[:, -1] - nearest[:, 0])[rows]
            weights = np.divide((edge - distances[rows, columns]).clip(min=0), span, out=weights, where=span > 1e-9)
        return sparse.csr_array((weights, (rows, columns)), distances.shape)

"""The k nearest neighbours."""

from typing import Any, Literal

import numpy as np

from tdt_app.engine.evaluation.measures import ratio
from tdt_app.engine.filters.base import Filter, log_priors
from tdt_app.engine.filters.decision_rules import Vote
from tdt_app.engine.matrices import Matrix
from tdt_app.errors import InputError
from tdt_app.language import tr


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
        if self.metric not in ("cosine", "euclidean"):
            raise InputError(tr("The metric must be cosine or euclidean."))
        sides, by_angle = self._sides(members), self.metric == "cosine"
        sizes = sides.sum(axis=2)
        values = ratio(np.exp(log_priors(sizes, self.proportions)), sizes)
        self.rule_ = Vote(np.zeros(sizes.shape), X.copy(), sides, values, self.k, by_angle, self.weighted)

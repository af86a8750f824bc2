"""A Gaussian mixture for each class."""

from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax

from tdt_app.engine.filters.base import Posterior, log_priors
from tdt_app.engine.filters.decision_rules import NEVER, Normals, squared_distances
from tdt_app.engine.filters.gaussian import log_heights, points, shrunk, whiteners
from tdt_app.engine.filters.nearest_mean import variance_floor
from tdt_app.engine.matrices import Matrix

_DOCUMENTS_A_COMPONENT = 20
_MOST_DOCUMENTS = 2000  # a class larger than this, as a background usually is, is sampled
_SETTLED = 1e-3  # gain in mean log-likelihood


class GaussianMixtureFilter(Posterior):
    """The largest posterior, each class being up to `n_components` normals fitted by EM on its own documents.

    The other settings are those of `GaussianBayesFilter`, which is this with one component.
    """

    def __init__(
        self,
        n_components: int = 3,
        priors: Any = None,
        shrinkage: float = 1.0,
        floor: float = 0.1,
        max_steps: int = 10,
        random_state: int = 0,
    ) -> None:
        self.n_components = n_components
        self.priors = priors
        self.shrinkage = shrinkage
        self.floor = floor
        self.max_steps = max_steps
        self.random_state = random_state

    def _fit(self, X: Matrix, members: np.ndarray) -> None:
        contests = self._sides(members)
        X = points(X, contests[..., 0].size * self.n_components)
        shape, size = (*contests.shape[:2], self.n_components), X.shape[1]
        self.means_ = np.zeros((*shape, size))
        self.whiteners_ = np.tile(np.eye(size), (*shape, 1, 1))
        self.log_weights_ = np.full(shape, NEVER)
        floor = variance_floor(self.floor, len(X), X.sum(axis=0), np.square(X).sum()) * np.eye(size)
        squares, random = X.T @ X, np.random.default_rng(self.random_state)
        for contest, classes in enumerate(contests):
            sizes, sums = classes.sum(axis=1), classes @ X
            outside = X[~classes.any(axis=0)]
            within = squares - outside.T @ outside - sums.T @ (sums / np.maximum(sizes, 1)[:, None])
            pooled = within / max(sizes.sum() - np.count_nonzero(sizes), 1)
            for index in np.flatnonzero(sizes):
                rows = random.permutation(np.flatnonzero(classes[index]))[:_MOST_DOCUMENTS]
                weights, means, whitening = self._mixture(X[rows], pooled, floor)
                place = contest, index, slice(len(weights))
                self.log_weights_[place], self.means_[place], self.whiteners_[place] = weights, means, whitening
        priors, peaks = log_priors(contests.sum(axis=2), self.priors), self.log_weights_ + log_heights(self.whiteners_)
        self.rule_ = Normals(priors, self.means_, self.whiteners_, peaks)

    def _mixture(
        self, X: np.ndarray, pooled: np.ndarray, floor: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Log weights, means and whiteners. EM starts from equal slices along the class's longest axis."""
        count = int(np.clip(len(X) // _DOCUMENTS_A_COMPONENT, 1, self.n_components))
        centred = X - X.mean(axis=0)
        position = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
        shares, previous = np.eye(count)[position.argsort().argsort() * count // len(X)], -np.inf
        for _ in range(max(self.max_steps, 1)):
            sizes = shares.sum(axis=0) + 1e-12
            means = shares.T @ X / sizes[:, None]
            spreads = ((X - mean) * np.sqrt(share)[:, None] for mean, share in zip(means, shares.T, strict=True))
            scatter = np.array([spread.T @ spread for spread in spreads])
            freedom = np.maximum(sizes - 1, 0)[:, None, None]
            whitening = whiteners(shrunk(scatter, freedom, pooled, self.shrinkage) + floor)
            weights = np.log(sizes / len(X))
            joint = weights + log_heights(whitening) - squared_distances(X, means, whitening) / 2
            likelihood = logsumexp(joint, axis=1).mean()
            if count == 1 or likelihood - previous < _SETTLED:
                break
            shares, previous = softmax(joint, axis=1), likelihood
        return weights, means, whitening

"""Filters that model each class by a mean and a covariance."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from tdt_app.engine.arrays import LARGEST_COVARIANCE
from tdt_app.engine.filters.base import Posterior, Summing, log_priors
from tdt_app.engine.filters.decision_rules import DecisionRule, Linear, Normals
from tdt_app.engine.filters.nearest_mean import variance_floor
from tdt_app.engine.matrices import Matrix, dense
from tdt_app.errors import InputError
from tdt_app.language import tr

_MOST_CELLS = 50_000_000  # 400 MB


class MahalanobisFilter(Summing):
    """The least (t − μ)ᵀ Σ⁻¹ (t − μ) with one pooled Σ, which is a linear rule.

    Σ's diagonal is raised by `floor` times the mean variance of all the documents.
    """

    def __init__(self, floor: float = 0.1) -> None:
        self.floor = floor

    def _statistics(self, X: Matrix, groups: sparse.csr_array) -> list[np.ndarray]:
        X = points(X, groups.shape[0])
        members = np.split(groups.indices, groups.indptr[1:-1])
        return [groups @ X, np.array([X[rows].T @ X[rows] for rows in members])]

    def _derive(self, *statistics: np.ndarray) -> DecisionRule:
        sums, squares = statistics
        centres = self._means(sums)
        scatter = squares - sums[..., :, None] * centres[..., None, :]
        freedom = np.maximum(self._sizes - 1, 0)[..., None, None]
        floor = variance_floor(self.floor, self._sizes[0].sum(), sums[0].sum(axis=0), np.trace(squares[0].sum(axis=0)))
        pooled = scatter.sum(axis=1, keepdims=True) / np.maximum(freedom.sum(axis=1, keepdims=True), 1)
        floors = floor * np.eye(sums.shape[-1])
        return self._rule(centres, pooled + floors, scatter + freedom * floors, freedom)

    def _rule(self, centres: np.ndarray, pooled: np.ndarray, scatter: np.ndarray, freedom: np.ndarray) -> DecisionRule:
        weights = np.linalg.solve(pooled[:, 0], centres.mT).mT
        return Linear(-(weights * centres).sum(axis=2) / 2, weights)


class PerClassMahalanobisFilter(MahalanobisFilter):
    """The same with each class's own Σ, which is a quadratic rule.

    Each Σ is drawn towards the pooled one as if by `shrinkage` more documents for each dimension.
    """

    def __init__(self, shrinkage: float = 1.0, floor: float = 0.1) -> None:
        self.shrinkage = shrinkage
        self.floor = floor

    def _rule(self, centres: np.ndarray, pooled: np.ndarray, scatter: np.ndarray, freedom: np.ndarray) -> Normals:
        whitening, zeros = whiteners(shrunk(scatter, freedom, pooled, self.shrinkage)), np.zeros(self._sizes.shape)
        return Normals(zeros, centres[:, :, None], whitening[:, :, None], zeros[:, :, None])


class GaussianBayesFilter(Posterior, PerClassMahalanobisFilter):
    """The largest posterior, with normal densities. `priors` is None to estimate them, "equal", or the shares."""

    def __init__(self, priors: Any = None, shrinkage: float = 1.0, floor: float = 0.1) -> None:
        self.priors = priors
        self.shrinkage = shrinkage
        self.floor = floor

    def _rule(self, centres: np.ndarray, pooled: np.ndarray, scatter: np.ndarray, freedom: np.ndarray) -> Normals:
        rule = super()._rule(centres, pooled, scatter, freedom)
        return replace(rule, offsets=log_priors(self._sizes, self.priors), log_peaks=log_heights(rule.whiteners))


def points(X: Matrix, covariances: int) -> np.ndarray:
    """The rows as a dense array, if this many covariances of them are affordable."""
    if X.shape[1] > LARGEST_COVARIANCE:
        raise InputError(
            tr(
                "A covariance of {size} dimensions is too large; the limit is {limit}. Reduce them first, with pca or"
                " rlda.",
                size=X.shape[1],
                limit=LARGEST_COVARIANCE,
            )
        )
    if covariances * X.shape[1] ** 2 > _MOST_CELLS:
        raise InputError(tr("There are too many topics for a covariance each. Use pca, or a filter such as svm."))
    return dense(X)


def shrunk(scatter: np.ndarray, freedom: np.ndarray, pooled: np.ndarray, shrinkage: float) -> np.ndarray:
    extra = max(shrinkage * pooled.shape[-1], 1e-6)
    return (scatter + extra * pooled) / (freedom + extra)


def whiteners(covariances: np.ndarray) -> np.ndarray:
    """For each Σ, the triangular W with WᵀW = Σ⁻¹."""
    return np.linalg.inv(np.linalg.cholesky(covariances))


def log_heights(whitening: np.ndarray) -> np.ndarray:
    """The log density of each normal at its mean, less the constant that all share."""
    return np.log(np.diagonal(whitening, axis1=-2, axis2=-1)).sum(axis=-1)

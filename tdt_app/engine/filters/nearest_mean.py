"""The nearest class mean, by four distances that need no covariance and so work on term vectors too."""

import numpy as np
from scipy import sparse

from tdt_app.engine.evaluation.measures import ratio
from tdt_app.engine.filters.base import Summing
from tdt_app.engine.filters.decision_rules import Angle, CityBlock, Linear, Quadratic
from tdt_app.engine.matrices import Matrix, dense


class EuclideanFilter(Summing):
    """The least Σ (t − μ)²."""

    def _derive(self, *statistics: np.ndarray) -> Linear:
        centres = self._means(statistics[0])
        return Linear(-np.square(centres).sum(axis=2), 2 * centres)  # Σ t² is the same for every class


class CityBlockFilter(Summing):
    """The least Σ |t − μ|."""

    def _derive(self, *statistics: np.ndarray) -> CityBlock:
        return CityBlock(np.zeros(self._sizes.shape), self._means(statistics[0]))


class CosineFilter(Summing):
    """The least angle to a class mean: template matching, or Rocchio's rule."""

    def _derive(self, *statistics: np.ndarray) -> Angle:
        lengths = np.linalg.norm(statistics[0], axis=2, keepdims=True)
        # A mean that is only rounding error, as is that of all the centred documents, has no direction.
        templates = ratio(statistics[0], np.where(lengths > 1e-9 * lengths.max(), lengths, 0))
        return Angle(np.zeros(self._sizes.shape), templates)


class StandardisedFilter(Summing):
    """The least Σ (t − μ)² / σ², with each class's own variances.

    They are drawn towards the pooled ones as if by `shrinkage` more documents for each dimension, and then
    raised by `floor` times the mean variance of all the documents.
    """

    def __init__(self, shrinkage: float = 1.0, floor: float = 1.0) -> None:
        self.shrinkage = shrinkage
        self.floor = floor

    def _statistics(self, X: Matrix, groups: sparse.csr_array) -> list[np.ndarray]:
        return [dense(groups @ X), dense(groups @ (X * X))]

    def _derive(self, *statistics: np.ndarray) -> Quadratic:
        sums, squares = statistics
        centres = self._means(sums)
        scatter, freedom = (squares - sums * centres).clip(min=0), np.maximum(self._sizes - 1, 0)[..., None]
        pooled = ratio(scatter.sum(axis=1, keepdims=True), freedom.sum(axis=1, keepdims=True))
        floor = variance_floor(self.floor, self._sizes[0].sum(), sums[0].sum(axis=0), squares[0].sum())
        extra = max(self.shrinkage * sums.shape[-1], 1e-9)
        precisions = 1 / ((scatter + extra * pooled) / (freedom + extra) + floor)
        return Quadratic(-(centres * precisions * centres).sum(axis=2), 2 * centres * precisions, -precisions)


def variance_floor(share: float, count: float, sums: np.ndarray, squares: float) -> float:
    """A share of the documents' variance, averaged over dimensions; never zero, even where they are all alike."""
    scatter = squares - sums @ sums / max(count, 1)
    return float(max(share, 1e-9) * scatter / (count * len(sums))) if count and scatter > 1e-12 * squares else 1.0

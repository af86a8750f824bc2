"""The nearest class mean, by four distances that need no covariance and so work on term vectors too."""

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import manhattan_distances

from tdt_app.engine.arrays import Matrix, dense, squared_lengths
from tdt_app.engine.evaluation.measures import ratio
from tdt_app.engine.filters.base import Summing, products


class EuclideanFilter(Summing):
    """The least Σ (t − μ)²."""

    def _derive(self, *statistics: np.ndarray) -> None:
        self._centres = self._means(statistics[0])

    def _rule(self, X: Matrix) -> np.ndarray:
        return 2 * products(X, self._centres) - np.square(self._centres).sum(axis=2) - squared_lengths(X)[:, None, None]


class CityBlockFilter(EuclideanFilter):
    """The least Σ |t − μ|."""

    def _rule(self, X: Matrix) -> np.ndarray:
        centres = self._centres.reshape(-1, X.shape[1])
        if sparse.issparse(X):
            # Start from the distance of an empty document, and correct it for the terms that are present.
            distances = np.empty((X.shape[0], len(centres)))
            for column, centre in enumerate(centres):
                change = np.abs(X.data - centre[X.indices]) - np.abs(centre[X.indices])
                distances[:, column] = sparse.csr_array((change, X.indices, X.indptr), X.shape).sum(axis=1)
            distances += np.abs(centres).sum(axis=1)
        else:
            distances = manhattan_distances(X, centres)
        return -distances.reshape(-1, *self._sizes.shape)


class CosineFilter(Summing):
    """The least angle to a class mean: template matching, or Rocchio's rule."""

    def _derive(self, *statistics: np.ndarray) -> None:
        lengths = np.linalg.norm(statistics[0], axis=2, keepdims=True)
        # A mean that is only rounding error, as is that of all the centred documents, has no direction.
        self._templates = ratio(statistics[0], np.where(lengths > 1e-9 * lengths.max(), lengths, 0))

    def _rule(self, X: Matrix) -> np.ndarray:
        return ratio(products(X, self._templates), np.sqrt(squared_lengths(X))[:, None, None])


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

    def _derive(self, *statistics: np.ndarray) -> None:
        sums, squares = statistics
        self._centres = self._means(sums)
        scatter, freedom = (squares - sums * self._centres).clip(min=0), np.maximum(self._sizes - 1, 0)[..., None]
        pooled = ratio(scatter.sum(axis=1, keepdims=True), freedom.sum(axis=1, keepdims=True))
        floor = variance_floor(self.floor, self._sizes[0].sum(), sums[0].sum(axis=0), squares[0].sum())
        extra = max(self.shrinkage * sums.shape[-1], 1e-9)
        self._precisions = 1 / ((scatter + extra * pooled) / (freedom + extra) + floor)

    def _rule(self, X: Matrix) -> np.ndarray:
        scaled = self._centres * self._precisions
        return 2 * products(X, scaled) - products(X * X, self._precisions) - (scaled * self._centres).sum(axis=2)


def variance_floor(share: float, count: float, sums: np.ndarray, squares: float) -> float:
    """A share of the documents' variance, averaged over dimensions; never zero, even where they are all alike."""
    scatter = squares - sums @ sums / max(count, 1)
    return float(max(share, 1e-9) * scatter / (count * len(sums))) if count and scatter > 1e-12 * squares else 1.0

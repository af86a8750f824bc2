"""Linear algebra on centred rows. The mean is never subtracted from sparse ones, so that they stay sparse."""

from functools import partial

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from tdt_app.engine.matrices import Matrix, dense, squared_lengths

NEGLIGIBLE = 1e-10  # an eigenvalue this far below the largest is rounding error
_LARGEST_DIRECT = 1500  # up to this size a full eigendecomposition is quicker than Lanczos


class Centred:
    """The matrix C of rows less their mean. The total scatter St = Sb + Sw is CᵀC."""

    def __init__(self, X: Matrix) -> None:
        self.documents, self.terms = X.shape
        self.original = X
        self.mean = X.mean(axis=0)
        self._offset: np.ndarray
        self._rows, self._offset = (X, self.mean) if sparse.issparse(X) else (X - self.mean, np.zeros(self.terms))
        scatter = squared_lengths(self._rows).sum() - self.documents * (self._offset @ self._offset)
        self.scatter = float(scatter) if scatter > NEGLIGIBLE * self.documents * (self.mean @ self.mean) else 0.0
        self.most_dimensions = max(1, min(self.documents - 1, self.terms))

    def project(self, directions: np.ndarray) -> np.ndarray:
        """C @ directions."""
        return self._rows @ directions - self._offset @ directions

    def combine(self, weights: np.ndarray) -> np.ndarray:
        """Cᵀ @ weights: weighted sums of the centred rows."""
        return self._rows.T @ (weights - weights.mean(axis=0))

    def principal_axes(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """St's leading eigenvalues and unit eigenvectors (columns); fewer than `count` if its rank is lower."""
        if not self.scatter:
            return np.zeros(1), np.zeros((self.terms, 1))
        count = min(count, self.most_dimensions)
        tall = self.terms <= min(self.documents, _LARGEST_DIRECT)
        if tall:
            values, vectors = linalg.eigh(self.combine(self.project(np.eye(self.terms))))
        elif self.documents <= max(_LARGEST_DIRECT, 3 * count):
            gram = dense(self._rows @ self._rows.T)
            gram -= gram.mean(axis=0)
            values, vectors = linalg.eigh(gram - gram.mean(axis=1, keepdims=True), driver="evd")
        else:
            operator = LinearOperator((self.documents,) * 2, matvec=partial(_gram, self._rows), dtype=float)
            start = np.random.default_rng(0).standard_normal(self.documents)
            values, vectors = eigsh(operator, count, v0=start, tol=1e-6)
        order = np.argsort(-values)[: min(count, (values > NEGLIGIBLE * values.max()).sum())]
        values, vectors = values[order], vectors[:, order]
        return values, vectors if tall else self.combine(vectors / np.sqrt(values))

    def ridge(self, targets: np.ndarray, sigma: float, tolerance: float, steps: int) -> np.ndarray:
        """(St + σI)⁺ Cᵀ targets: ridge regression, or for σ = 0 the least-squares solution of least norm.

        Conjugate residuals on (CCᵀ + σI) A = targets, all columns at once. Unlike conjugate gradients it stays
        stable when equal documents have different classes, so that the system has no exact solution.
        """
        # Single precision halves the memory traffic, which is most of the cost, and is enough for a rough solution.
        precision = np.float32 if tolerance >= 1e-3 and sparse.issparse(self._rows) else np.float64
        rows, sigma = self._rows.astype(precision, copy=False), float(sigma)
        residual = (targets - targets.mean(axis=0)).astype(precision)
        image = _gram(rows, residual) + sigma * residual
        weights, search, search_image = np.zeros_like(residual), residual.copy(), image.copy()
        energy = _dots(residual, image)
        enough = max(tolerance**2 * energy.max(), np.finfo(float).eps ** 2 * self.scatter)
        for _ in range(steps):
            active = energy > enough
            if not active.any():
                break
            step = np.divide(energy, _dots(search_image, search_image), out=np.zeros_like(energy), where=active)
            weights += step * search
            residual -= step * search_image
            image = _gram(rows, residual) + sigma * residual
            previous, energy = energy, _dots(residual, image)
            turn = np.divide(energy, previous, out=np.zeros_like(energy), where=active)
            search, search_image = residual + turn * search, image + turn * search_image
        return self.combine(weights.astype(float))


def _gram(rows: Matrix, weights: np.ndarray) -> np.ndarray:
    """CCᵀ @ weights."""
    product = rows @ (rows.T @ (weights - weights.mean(axis=0)))
    return product - product.mean(axis=0)


def _dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right)

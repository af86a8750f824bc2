"""What all reductions share."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from tdt_app.engine.arrays import labelled_rows, rows_to_fit, rows_to_score
from tdt_app.engine.matrices import Matrix
from tdt_app.engine.reduce.centred import Centred
from tdt_app.engine.reduce.projection import Projection
from tdt_app.engine.reduce.scatter import class_contrasts
from tdt_app.errors import InputError
from tdt_app.language import tr


class Reduction(TransformerMixin, BaseEstimator):
    """Maps a row x to `components_ @ (x - mean_)`."""

    components_: np.ndarray
    mean_: np.ndarray
    projection_: Projection

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(rows_to_fit(self, X), None)
        return self

    def transform(self, X: Any) -> Matrix:
        return self.projection_.transform(rows_to_score(self, X))

    def _fit(self, X: Matrix, y: Any) -> None:
        raise NotImplementedError

    def _keep(self, mean: np.ndarray, directions: np.ndarray) -> None:
        """Store directions (columns), each signed so that its largest entry is positive."""
        largest = directions[np.abs(directions).argmax(axis=0), np.arange(directions.shape[1])]
        self.mean_ = mean
        self.components_ = np.ascontiguousarray(directions * np.where(largest < 0, -1, 1)).T
        self.projection_ = Projection(self.components_, self.components_ @ mean)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class Discriminant(Reduction):
    """A form of linear discriminant analysis, with at most one dimension fewer than there are classes.

    `y` is a class for each document, or a matrix of documents × topics. In a matrix, documents with no topic form
    a background class, and one with several is shared among them. One that may yet be in a topic is left out.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        X, y = labelled_rows(self, X, y)
        if y.ndim == 2:
            placed = (y > 0).any(axis=1) | (y == 0).all(axis=1)
            X, y = X[placed], y[placed] > 0
        contrasts = class_contrasts(y)
        if not contrasts.shape[1]:
            raise InputError(tr("Discriminant analysis needs two classes or more, and there is only one class."))
        data = Centred(X)
        # Documents that are all alike have no discriminant, and one axis of zeros says so.
        self._keep(data.mean, self._directions(data, contrasts) if data.scatter else np.zeros((X.shape[1], 1)))
        return self

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        """Terms × discriminants, the best first."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

"""Principal component analysis."""

from typing import Any

from tdt_app.engine.matrices import Matrix
from tdt_app.engine.reduce.base import Reduction
from tdt_app.engine.reduce.centred import Centred


class PCA(Reduction):
    """The leading eigenvectors of the covariance: `n_components` of them, or as many as the data has."""

    def __init__(self, n_components: int = 100) -> None:
        self.n_components = n_components

    def _fit(self, X: Matrix, y: Any) -> None:
        data = Centred(X)
        values, axes = data.principal_axes(self.n_components)
        self.explained_variance_ = values / max(data.documents - 1, 1)
        self._keep(data.mean, axes)

"""Independent component analysis."""

import warnings
from typing import Any

import numpy as np
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning

from tdt_app.engine.matrices import Matrix
from tdt_app.engine.reduce.base import Reduction
from tdt_app.engine.reduce.centred import Centred


class ICA(Reduction):
    """The rotation of the whitened principal components that makes them least Gaussian, by FastICA."""

    def __init__(self, n_components: int = 100, max_iter: int = 60, random_state: int = 0) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.random_state = random_state

    def _fit(self, X: Matrix, y: Any) -> None:
        data = Centred(X)
        values, axes = data.principal_axes(self.n_components)
        self.n_iter_ = 0
        if data.scatter:
            axes *= np.sqrt(data.documents / values)
            with warnings.catch_warnings():
                # Components that are nearly Gaussian never settle, and any rotation of those is as good as another.
                warnings.simplefilter("ignore", ConvergenceWarning)
                ica = FastICA(whiten=False, max_iter=self.max_iter, random_state=self.random_state)
                axes = axes @ ica.fit(data.project(axes)).components_.T
            self.n_iter_ = ica.n_iter_
        self._keep(data.mean, axes)

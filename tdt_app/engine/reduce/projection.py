"""A fitted reduction as plain arrays. A project saves it, and applies it without loading scikit-learn."""

from dataclasses import dataclass

import numpy as np

from tdt_app.engine.matrices import Matrix


@dataclass(frozen=True)
class Projection:
    components: np.ndarray  # with none, rows pass unchanged
    origin: np.ndarray

    def transform(self, X: Matrix) -> Matrix:
        return X @ self.components.T - self.origin if len(self.components) else X

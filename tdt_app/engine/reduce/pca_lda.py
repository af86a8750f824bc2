"""Linear discriminant analysis on principal components."""

import numpy as np

from tdt_app.engine.reduce.base import Discriminant
from tdt_app.engine.reduce.centred import Centred
from tdt_app.engine.reduce.scatter import fisher_within

_FEWEST_EXTRA = 9  # beyond the discriminants: validation cannot speak for a class of one document


class PCALDA(Discriminant):
    """LDA on `n_components` principal components. With None, leave-one-out picks up to `max_components`."""

    def __init__(self, n_components: int | None = None, max_components: int = 300) -> None:
        self.n_components = n_components
        self.max_components = max_components

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        # Sw has rank n - c at most. With one document a class it is zero, and the class means are all there is.
        invertible = max(data.documents - contrasts.shape[1] - 1, contrasts.shape[1])
        values, axes = data.principal_axes(min(self.n_components or self.max_components, invertible))
        self.n_components_ = len(values)
        if self.n_components is None:
            errors = _leave_one_out_errors(data.project(axes) / np.sqrt(values), contrasts)
            fewest = min(contrasts.shape[1] + _FEWEST_EXTRA, len(values))
            self.n_components_ = fewest + int(np.argmin(errors[fewest - 1 :]))
        return fisher_within(axes[:, : self.n_components_], data, contrasts)


def _leave_one_out_errors(components: np.ndarray, contrasts: np.ndarray) -> list[float]:
    """The squared error of regressing the classes on the first 1, 2, ... orthonormal components, in closed form."""
    residual, leverage, errors = contrasts.copy(), np.full(len(contrasts), 1 / len(contrasts)), []
    for component in components.T:
        residual -= np.outer(component, component @ contrasts)
        leverage += component**2
        errors.append(float(np.square(residual).sum(axis=1) @ np.maximum(1 - leverage, 1e-6) ** -2))
    return errors

"""The robust discriminant model."""

import numpy as np

from tdt_app.engine.reduce.base import Discriminant
from tdt_app.engine.reduce.centred import Centred
from tdt_app.engine.reduce.scatter import fisher, scatters


class RobustDiscriminant(Discriminant):
    """After PCA, whiten by Sw + σI and diagonalise Sb.

    σ is the eigenvalue of Sw at which the cumulative share of its spectrum, largest first, reaches `energy`.
    """

    def __init__(self, n_components: int = 300, energy: float = 0.98) -> None:
        self.n_components = n_components
        self.energy = energy

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        axes = data.principal_axes(self.n_components)[1]
        points = data.project(axes)
        spectrum = np.linalg.eigvalsh(scatters(points, contrasts)[1])[::-1].clip(min=0)
        shares = spectrum.cumsum()
        self.sigma_ = float(spectrum[np.argmax(shares >= self.energy * shares[-1])])
        return axes @ fisher(points, contrasts, self.sigma_)

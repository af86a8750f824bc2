"""Linear discriminant analysis by the generalised singular value decomposition."""

import numpy as np

from tdt_app.engine.reduce.base import Discriminant
from tdt_app.engine.reduce.centred import Centred
from tdt_app.engine.reduce.scatter import fisher, orthonormal, scatters


class GSVDLDA(Discriminant):
    """The leading generalised singular vectors of (Hbᵀ, Hwᵀ), scaled to unit total variance.

    Those with any between-class scatter span St⁺Hb, which is found iteratively: decomposing the pair directly would
    take documents² of memory. `within_share_` is each one's β², the share of its scatter that is within classes.
    """

    def __init__(self, tol: float = 1e-8, max_steps: int = 200) -> None:
        self.tol = tol
        self.max_steps = max_steps

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        basis = orthonormal(data.ridge(contrasts, 0.0, self.tol, self.max_steps))
        points = data.project(basis)
        vectors = fisher(points, contrasts)
        between, within = (np.diag(scatter) for scatter in scatters(points @ vectors, contrasts))
        total = np.where(between + within > 0, between + within, 1)
        self.within_share_ = np.clip(1 - between / total, 0, 1)
        return basis @ (vectors * np.sqrt(data.documents / total))

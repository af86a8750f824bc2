"""Null-space linear discriminant analysis."""

import numpy as np
from scipy import linalg

from tdt_app.engine.reduce.centred import Centred
from tdt_app.engine.reduce.lda_gsvd import GSVDLDA
from tdt_app.engine.reduce.scatter import orthonormal, scatters


class NullSpaceLDA(GSVDLDA):
    """Orthonormal directions that maximise Sb inside the null space of Sw, within the range of Sb + Sw.

    That space is spanned by the generalised singular vectors with β = 0: here, β² up to `null_share`, so that a few
    copies filed under two classes do not empty it. Where it is empty all the same, `null_dimensions_` is 0 and the
    directions with the least within-class scatter stand in for it.
    """

    def __init__(self, tol: float = 1e-8, max_steps: int = 200, null_share: float = 0.05) -> None:
        super().__init__(tol, max_steps)
        self.null_share = null_share

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        vectors = super()._directions(data, contrasts)
        null = self.within_share_ <= self.null_share
        self.null_dimensions_ = int(null.sum())
        basis = orthonormal(vectors[:, null] if null.any() else vectors)
        return basis @ linalg.eigh(scatters(data.project(basis), contrasts)[0])[1][:, ::-1]

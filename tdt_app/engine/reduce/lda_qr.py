"""Linear discriminant analysis by way of the QR decomposition."""

import numpy as np
from scipy import linalg

from tdt_app.engine.reduce.base import Discriminant
from tdt_app.engine.reduce.centred import NEGLIGIBLE, Centred
from tdt_app.engine.reduce.scatter import fisher_within


class QRLDA(Discriminant):
    """Hb = QR, with rank(Hb) columns; then LDA on QᵀSbQ and QᵀSwQ."""

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        q, r, _ = linalg.qr(data.combine(contrasts), mode="economic", pivoting=True)
        rank = max(1, (np.diag(r) ** 2 > NEGLIGIBLE * r[0, 0] ** 2).sum())
        return fisher_within(q[:, :rank], data, contrasts)

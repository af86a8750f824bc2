"""Fisher's linear discriminant analysis, as it stands."""

import numpy as np

from tdt_app.engine.arrays import LARGEST_COVARIANCE
from tdt_app.engine.reduce.base import Discriminant
from tdt_app.engine.reduce.centred import NEGLIGIBLE, Centred
from tdt_app.engine.reduce.scatter import fisher, scatters
from tdt_app.errors import InputError
from tdt_app.language import tr


class LDA(Discriminant):
    """The leading solutions of Sb w = λ Sw w. It refuses data whose Sw is singular, as that of text is."""

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        if data.terms <= min(data.documents - contrasts.shape[1] - 1, LARGEST_COVARIANCE):
            points = data.project(np.eye(data.terms))
            spread = np.linalg.norm(points, axis=0)
            if spread.all() and np.linalg.eigvalsh(scatters(points / spread, contrasts)[1])[0] > NEGLIGIBLE:
                return fisher(points, contrasts)
        raise InputError(
            tr(
                "With {documents} documents and {terms} dimensions the within-class scatter is singular, or too large "
                "to form. Use rlda, pca-lda, null-lda, lda-qr, lda-gsvd or rdm.",
                documents=data.documents,
                terms=data.terms,
            )
        )

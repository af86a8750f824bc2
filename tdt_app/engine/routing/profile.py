"""One topic's views folded into a single linear score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.calibration import Constants, blend
from tdt_app.engine.routing.study import Study
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.routing.views import View


@dataclass(frozen=True)
class Profile:
    digest: str  # of the lesson that it was learned from
    weights: NDArray[np.float16]
    dense_weights: Floats
    intercept: float
    traits: Floats

    @staticmethod
    def of(study: Study, digest: str, constants: Constants, without: View | None = None) -> "Profile":
        shares, trust, intercept = blend(constants, study.traits)
        shares = shares * [view != without for view in View] / study.spreads
        intercept = intercept - shares @ study.centres + trust * study.odds[1] + study.meaning.intercept
        shares[View.MARGIN] += trust * study.odds[0]
        weights = np.clip(shares[: View.SUBJECT] @ study.views.weights, -6e4, 6e4).astype(np.float16)
        dense_weights = shares @ study.views.dense_weights + study.meaning.dense_weights
        return Profile(digest, weights, dense_weights, float(np.float32(intercept)), study.traits)

    def scores(self, vectors: Vectors, places: Rows) -> Floats:
        sparse = vectors.scores(places, self.weights.astype(np.float32)[None])[:, 0]
        return sparse + vectors.dense[places] @ self.dense_weights + np.float32(self.intercept)

"""One topic's views folded into a single linear score."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.calibration import Constants, blend
from tdt_app.engine.routing.rounding import coarse
from tdt_app.engine.routing.study import Study
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.routing.views import View

_WIDENING = {View.MARGIN: 0.25, View.FAVOURED: 0.1, View.FINE_SUBJECT: 0.1, View.OWN: 0.1}
_WIDENING |= dict.fromkeys([View.SUBJECT, View.SHARED, View.LIKELY], 0.05)


@dataclass(frozen=True)
class Profile:
    digest: str  # of the lesson that it was learned from
    weights: NDArray[np.float16]
    dense_weights: Floats
    intercept: float
    traits: Floats
    caution: Floats  # the topic's stranger's score, and how firmly to refuse it

    @staticmethod
    def of(study: Study, digest: str, constants: Constants, for_review: bool = False) -> Profile:
        """A review needs the last of a topic's documents, which name other people and lie further out."""
        shares, trust, intercept = blend(constants, study.traits)
        intercept += trust * study.odds[1] + study.meaning.intercept - shares / study.spreads @ study.centres
        shares[View.MARGIN] += trust * study.odds[0] * study.spreads[View.MARGIN]
        if for_review:
            shares[[View.NAMES, View.OTHER_NAMES]] = 0
            shares[list(_WIDENING)] += np.abs(shares).sum() * np.array(list(_WIDENING.values()))
        shares = (shares / study.spreads).astype(np.float32)
        sparse_weights, dense_weights = study.views.blended(shares)
        weights = coarse(sparse_weights)
        dense_weights += study.meaning.dense_weights
        stranger = study.stranger
        caution = np.array([intercept + shares @ stranger.scores + stranger.room, stranger.firmness], np.float32)
        return Profile(digest, weights, dense_weights, float(np.float32(intercept)), study.traits, caution)

    def scores(self, vectors: Vectors, places: Rows) -> Floats:
        sparse = vectors.scores(places, self.weights.astype(np.float32))
        return sparse + vectors.dense[places] @ self.dense_weights + np.float32(self.intercept)

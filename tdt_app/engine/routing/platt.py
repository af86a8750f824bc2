"""Platt's scaling: a logistic regression on one score, by Newton's method."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel


@kernel
def fit_platt(
    scores: NDArray, relevant: NDArray, shares: NDArray, usual_slope: float, usual_intercept: float, strength: float
) -> tuple[float, float]:
    """The slope and intercept that turn scores into log-odds, held near the usual ones while verdicts are few."""
    slope, intercept = usual_slope, usual_intercept
    for _ in range(20):
        # The gradient and the curvature, beginning with the prior's.
        along, across = strength * (slope - usual_slope), strength * (intercept - usual_intercept)
        along_along, along_across, across_across = strength, 0.0, strength
        for i, score in enumerate(scores):
            chance = 1 / (1 + np.exp(-slope * score - intercept))
            error, curve = shares[i] * (chance - relevant[i]), shares[i] * chance * (1 - chance)
            along, across = along + error * score, across + error
            along_along += curve * score * score
            along_across += curve * score
            across_across += curve
        determinant = along_along * across_across - along_across**2
        slope_step = (across_across * along - along_across * across) / determinant
        intercept_step = (along_along * across - along_across * along) / determinant
        size = abs(slope_step) + abs(intercept_step)
        slope -= slope_step / max(1.0, size / 2)
        intercept -= intercept_step / max(1.0, size / 2)
        if size < 0.05:
            break
    return slope, intercept

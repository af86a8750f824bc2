"""What theory says of normally distributed classes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, ndtr

from tdt_app.errors import InputError
from tdt_app.language import tr


class BoxM(NamedTuple):
    """A small `p_value` says that the covariances differ, and should not be pooled."""

    m: float
    chi_squared: float
    degrees_of_freedom: int
    p_value: float


def theoretical_error(first_mean: ArrayLike, second_mean: ArrayLike, covariance: ArrayLike) -> float:
    """Φ(−Δ/2): the least error rate for two equally likely normal classes with one covariance."""
    gap = np.atleast_1d(np.subtract(first_mean, second_mean))
    return float(ndtr(-math.sqrt(gap @ np.linalg.solve(np.atleast_2d(covariance), gap)) / 2))


def box_m(points: np.ndarray, classes: np.ndarray) -> BoxM:
    """Box's test that all classes share one covariance, with its chi-squared approximation."""
    groups = [points[classes == name] for name in np.unique(classes)]
    count, size = len(groups), points.shape[1]
    if count < 2 or any(len(g) <= size or np.linalg.matrix_rank(g - g.mean(axis=0)) < size for g in groups):
        raise InputError(
            tr("Box's M needs two classes or more, each of which varies in all {size} dimensions.", size=size)
        )
    freedom = np.array([len(group) - 1 for group in groups])
    covariances = np.array([np.atleast_2d(np.cov(group.T)) for group in groups])
    pooled = np.average(covariances, axis=0, weights=freedom)
    m = float(freedom.sum() * np.linalg.slogdet(pooled)[1] - freedom @ np.linalg.slogdet(covariances)[1])
    correction = (
        ((1 / freedom).sum() - 1 / freedom.sum()) * (2 * size**2 + 3 * size - 1) / (6 * (size + 1) * (count - 1))
    )
    statistic, degrees = float(max(m, 0) * (1 - correction)), size * (size + 1) * (count - 1) // 2
    return BoxM(m, statistic, degrees, float(chdtrc(degrees, statistic)))

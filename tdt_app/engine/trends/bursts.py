"""A causal test for bursts: each count is judged by those before it alone, so an alert never changes in hindsight."""

import numpy as np
from numpy.typing import NDArray

_MEMORY = 28  # periods
_LEAST_HISTORY = 3
_LEVEL = 0.001
_LEAST_COUNT = 4
_LEAST_RATIO = 2.0


def expected_and_surprise(counts: NDArray, observed: NDArray | None = None) -> tuple[NDArray, NDArray]:
    """Each period's expected count, and the chance of at least the `observed` one; by default, the count itself.

    The forecast is negative binomial, with the fading mean and variance of the earlier counts: news comes in clumps,
    which a Poisson test would take for bursts.
    """
    from scipy.special import betainc

    observed = counts if observed is None else observed
    expected, variance = np.zeros(len(counts)), np.zeros(len(counts))
    for period in range(len(counts)):
        past = counts[max(0, period - 4 * _MEMORY) : period]
        weights = np.exp(-np.arange(len(past))[::-1] / _MEMORY)
        total = weights.sum() + 1e-9
        mean = expected[period] = (weights @ past + 0.5) / max(total, 1)
        spread = max(mean, weights @ (past - mean) ** 2 / max(total - 1, 1))
        variance[period] = spread * (1 + 2 / max(total, 1))  # a short past leaves both in doubt
    size = expected**2 / (variance - expected)
    chance = betainc(np.maximum(observed, 1), size, 1 - expected / variance)
    return expected, np.where((observed > 0) & (np.arange(len(counts)) >= _LEAST_HISTORY), chance, 1.0)


def is_burst(observed: NDArray, expected: NDArray, chance: NDArray) -> NDArray[np.bool_]:
    return (chance < _LEVEL) & (observed >= np.maximum(_LEAST_COUNT, _LEAST_RATIO * expected))

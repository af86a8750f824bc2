"""A causal test for bursts: each count is judged by those before it alone, so an alert never changes in hindsight."""

import numpy as np
from numpy.typing import NDArray

_MEMORY = 28  # periods
_LEAST_HISTORY = 3
_LEVEL = 0.001
_LEAST_COUNT = 4
_LEAST_RATIO = 2.0
_RISE_RATIO = 3.0
_RISE_EVIDENCE = 10.0  # in nats


def expected_and_surprise(counts: NDArray, observed: NDArray | None = None) -> tuple[NDArray, NDArray]:
    """Each period's expected count, and the chance of at least the `observed` one; by default, the count itself.

    The forecast is negative binomial, with the fading mean and variance of the earlier counts: news comes in clumps,
    which a Poisson test would take for bursts.
    """
    from scipy.special import betainc

    observed = counts if observed is None else observed
    expected, variance, history = np.zeros((3, len(counts)))
    for period in range(len(counts)):
        past = _since_last_rise(counts[max(0, period - 4 * _MEMORY) : period])
        weights = np.exp(-np.arange(len(past))[::-1] / _MEMORY)
        total, history[period] = weights.sum() + 1e-9, len(past)
        mean = expected[period] = (weights @ past + 0.5) / max(total, 1)
        spread = max(mean, weights @ (past - mean) ** 2 / max(total - 1, 1))
        variance[period] = spread * (1 + 2 / max(total, 1))  # a short past leaves both in doubt
    size = expected**2 / (variance - expected)
    chance = betainc(np.maximum(observed, 1), size, 1 - expected / variance)
    return expected, np.where((observed > 0) & (history >= _LEAST_HISTORY), chance, 1.0)


def is_burst(observed: NDArray, expected: NDArray, chance: NDArray) -> NDArray[np.bool_]:
    return (chance < _LEVEL) & (observed >= np.maximum(_LEAST_COUNT, _LEAST_RATIO * expected))


def _since_last_rise(past: NDArray) -> NDArray:
    """The periods since the volume rose and stayed high, if it did: a Poisson change point, by likelihood ratio.

    Before a project's sources were added it has only the few old items that they still held, which are no baseline.
    """
    if len(past) < 3:
        return past
    starts = np.arange(1, len(past) - 1)
    before = (np.cumsum(past)[starts - 1] + 0.5) / starts
    # The largest count is left out, so that one burst is no new level.
    periods = len(past) - starts - 1
    after = (np.cumsum(past[::-1]) - np.maximum.accumulate(past[::-1]))[periods] / periods
    evidence = periods * (after * np.log(np.maximum(after / before, 1)) - after + before)
    evidence *= after > _RISE_RATIO * before
    return past[starts[evidence.argmax()] :] if evidence.max() > _RISE_EVIDENCE else past

"""Draws documents for the audit, each with a known chance.

Every draw stands alone: it is made from the documents that are unjudged at that moment, under the filter of that
moment. So the stream may grow and the filter may change between any two draws.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ACCEPTED_SHARE = 0.25  # of the draws; misses are harder to find than false alarms
SMALLEST_BAND = 20
_GOLDEN = (5**0.5 - 1) / 2


class Draw(NamedTuple):
    position: int  # among the candidates
    weight: float  # one over the chance that it had


def chances(probabilities: NDArray, accepted: NDArray[np.bool_]) -> tuple[list[NDArray[np.int64]], NDArray[np.float64]]:
    """The strata, as positions among the candidates, and the share of the draws that each gets.

    Errors crowd at the threshold, so on both sides of it the strata double in size with distance and get equal
    shares. They go by rank, which still works when the probabilities are badly calibrated.
    """
    order = np.argsort(-probabilities, kind="stable")
    above, below = order[accepted[order]][::-1], order[~accepted[order]]
    strata, shares = [], []
    for side, share in ((above, ACCEPTED_SHARE), (below, 1 - ACCEPTED_SHARE)):
        bands = _bands(side, max(SMALLEST_BAND, len(above) // 3))
        strata += bands
        shares += [share / len(bands) for _ in bands]
    return strata, np.array(shares) / sum(shares)


def draw(
    probabilities: NDArray, accepted: NDArray[np.bool_], turn: int, start: float, rng: np.random.Generator
) -> Draw:
    """The audit's draw number `turn`. `start`, random in [0, 1), stays the same for all of a topic's draws."""
    strata, shares = chances(probabilities, accepted)
    # Steps of the golden ratio visit the strata in proportion, wherever the analyst stops.
    chosen = int(np.searchsorted(shares.cumsum()[:-1], (start + turn * _GOLDEN) % 1, side="right"))
    return Draw(int(rng.choice(strata[chosen])), float(len(strata[chosen]) / shares[chosen]))


def _bands(ranked: NDArray[np.int64], first: int) -> list[NDArray[np.int64]]:
    if not len(ranked):
        return []
    count = max(1, round(np.log2(len(ranked) / first + 1)))
    return np.split(ranked, len(ranked) * (2 ** np.arange(1, count) - 1) // (2**count - 1))

"""Draws documents for the audit, by a chance that depends on the filter's decision alone.

Every draw stands alone: it is made from the documents that are unjudged at that moment, under the filter of that
moment. So the stream may grow and the filter may change between any two draws.
"""

import numpy as np
from numpy.typing import NDArray

ACCEPTED_SHARE = 0.35  # of the draws; misses are harder to find than false alarms
SMALLEST_BAND = 20
GOLDEN = (5**0.5 - 1) / 2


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


def draw(probabilities: NDArray, accepted: NDArray[np.bool_], turn: int, rng: np.random.Generator) -> int:
    """The position among the candidates of the audit's draw number `turn`."""
    strata, shares = chances(probabilities, accepted)
    # Steps of the golden ratio visit the strata in proportion, wherever the analyst stops.
    return int(rng.choice(strata[np.searchsorted(shares.cumsum()[:-1], turn * GOLDEN % 1, side="right")]))


def _bands(ranked: NDArray[np.int64], first: int) -> list[NDArray[np.int64]]:
    if not len(ranked):
        return []
    count = max(1, round(np.log2(len(ranked) / first + 1)))
    return np.split(ranked, len(ranked) * (2 ** np.arange(1, count) - 1) // (2**count - 1))

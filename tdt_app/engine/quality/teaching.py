"""Which documents teach a filter most."""

import numpy as np
from numpy.typing import NDArray


def teaching_order(probabilities: NDArray, threshold: float, stories: NDArray[np.int64]) -> NDArray[np.int64]:
    """Positions among the candidates, the most instructive first.

    Those nearest to the threshold come first, from its two sides in turn, so that both kinds of error get
    corrected even while the threshold is misplaced. Reports of one story teach the same, so each further one waits.
    """
    order = np.argsort(-probabilities, kind="stable")
    distance = np.empty(len(order))
    distance[order] = np.abs(np.arange(len(order)) - np.count_nonzero(probabilities >= threshold) + 0.25)
    by_story = np.lexsort((distance, stories))
    repeats = np.empty(len(order))
    repeats[by_story] = np.arange(len(order)) - np.searchsorted(stories[by_story], stories[by_story])
    return np.argsort((distance + 1) * (1 + repeats), kind="stable")

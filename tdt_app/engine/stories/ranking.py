"""Which stories are breaking: those that independent sources are reporting faster than before."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SHORTEST_PRESENT = 12 * 3600.0  # seconds
_REPORTS_IN_PRESENT = 30  # in a slow stream, the present stretches to hold so many
_PAST = 4  # times as long as the present
_COPY_WEIGHT = 0.2


class Heat(NamedTuple):
    """A value for each story, hottest first."""

    story: NDArray[np.int64]
    score: NDArray[np.float64]
    growth: NDArray[np.float64]  # its present rate over its earlier one


def heat(story: NDArray, times: NDArray, source: NDArray, is_copy: NDArray) -> Heat:
    """From a value for each document. The present is the time of the latest, so that an archive ranks too."""
    if not len(story):
        return Heat(np.zeros(0, np.int64), np.zeros(0), np.zeros(0))
    ages = times.max() - times
    present = max(_SHORTEST_PRESENT, np.sort(ages)[min(_REPORTS_IN_PRESENT, len(ages) // 4)] / 2)
    stories, place = np.unique(story, return_inverse=True)
    # A source's latest report of a story counts in full, its second latest a half, and so on.
    order = np.lexsort((ages, is_copy, source, place))
    voice = place[order] * (source.max() + 1) + source[order]
    repeats = np.empty(len(story))
    repeats[order] = np.arange(len(story)) - np.searchsorted(voice, voice)
    weight = np.where(is_copy, _COPY_WEIGHT, 1)
    now, lately = np.exp(-ages / present), np.exp(-ages / (_PAST * present))
    recent, earlier = np.bincount(place, weight * now), np.bincount(place, weight * (lately - now)) / (_PAST - 1)
    growth = np.maximum(recent, 1) / (earlier + 1)  # one report alone is no growth
    voices = np.bincount(place, weight * lately / (1 + repeats))
    score = np.sqrt(np.bincount(place, weight * now / (1 + repeats)) * growth) * voices
    hottest = np.lexsort((-stories, -score))
    return Heat(stories[hottest], np.asarray(score[hottest], float), growth[hottest])

"""Which stories are breaking: those that independent outlets are reporting faster than before."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SHORTEST_PRESENT = 12 * 3600.0  # seconds
_REPORTS_IN_PRESENT = 30  # in a slow stream, the present stretches to hold so many
_PAST = 4  # times as long as the present
_COPY_WEIGHT = 0.2
_GROWING = 1.5  # the present rate over the earlier one
_LONG_AGO = 12  # times as long as the present


class Heat(NamedTuple):
    """A value for each story, hottest first."""

    story: NDArray[np.int64]
    score: NDArray[np.float64]
    is_growing: NDArray[np.bool_]  # several outlets are reporting it, faster than before


def heat(story: NDArray, times: NDArray, outlet: NDArray, is_copy: NDArray) -> Heat:
    """From a value for each document. The present is the time of the latest, so that an archive ranks too.

    A document whose time is NaN counts as from long ago.
    """
    if not len(story):
        return Heat(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, bool))
    ages = np.fmax.reduce(times) - times
    known = np.sort(ages[~np.isnan(ages)])
    present = max(_SHORTEST_PRESENT, known[min(_REPORTS_IN_PRESENT, len(known) // 4)] / 2 if len(known) else 0)
    ages[np.isnan(ages)] = _LONG_AGO * present
    stories, place = np.unique(story, return_inverse=True)
    # An outlet's latest report of a story counts in full, its second latest a half, and so on.
    order = np.lexsort((ages, is_copy, outlet, place))
    voice = place[order] * (outlet.max() + 1) + outlet[order]
    repeats = np.empty(len(story))
    repeats[order] = np.arange(len(story)) - np.searchsorted(voice, voice)
    weight = np.where(is_copy, _COPY_WEIGHT, 1)
    now, lately = np.exp(-ages / present), np.exp(-ages / (_PAST * present))
    recent, earlier = np.bincount(place, weight * now), np.bincount(place, weight * (lately - now)) / (_PAST - 1)
    growth = np.maximum(recent, 1) / (earlier + 1)  # one report alone is no growth
    voices = np.bincount(place, weight * lately / (1 + repeats))
    score = np.sqrt(np.bincount(place, weight * now / (1 + repeats)) * growth) * voices
    outlets = np.bincount(place, (repeats == 0) & ~is_copy & (ages <= 2 * present))
    hottest = np.lexsort((-stories, -score))
    return Heat(stories[hottest], np.asarray(score[hottest], float), ((growth >= _GROWING) & (outlets > 1))[hottest])

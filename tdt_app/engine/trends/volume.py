"""Choosing the periods in which to count documents."""

import numpy as np
from numpy.typing import NDArray

DAY = 86_400.0
_STEPS = DAY * np.array([1 / 24, 1 / 4, 1, 7, 28, 91, 364, 3640])
_FEW_PERIODS, _MOST_PERIODS = 20, 150  # in between, about as many as there are documents
_MARGIN = 8  # quiet periods shown on either side, where the stream was running then
_MONDAY = 4 * DAY  # 1970 began on a Thursday


def period_edges(times: NDArray[np.float64], first: float, last: float, series: int = 1) -> NDArray[np.float64]:
    """Equal periods around these times, which so many `series` share, within a stream from `first` to `last`."""
    start, stop = _without_strays(times)
    fitting = (stop - start) / _STEPS <= np.clip(len(times) / series, _FEW_PERIODS, _MOST_PERIODS)
    if np.mean(times % DAY == 0) > 0.5:  # dates with no time of day
        fitting &= _STEPS >= DAY
    step = _STEPS[fitting.argmax() if fitting.any() else -1]
    start, stop = min(start, max(first, start - _MARGIN * step)), max(stop, min(last, stop + _MARGIN * step))
    return _MONDAY + step * np.arange((start - _MONDAY) // step, (stop - _MONDAY) // step + 2)


def _without_strays(times: NDArray[np.float64]) -> tuple[float, float]:
    """The first and last time, less a few that lie far before the rest, such as a feed's 1 January 1970."""
    early, stop = np.quantile(times, 0.05, method="higher"), times.max()
    return times[times >= early - max(3 * (stop - early), 365 * DAY)].min(), stop

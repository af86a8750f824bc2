"""A forecast of what ranked reading has yet to find. It extends the gain curve, and proves nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_READ = 20
FEW_FINDS, PATIENCE = 5, 200  # from so few finds the filter may not have learned the topic yet, so read this many
HORIZON = 100  # reading has stopped paying when so many more documents should bring less than one find
_TOPS = np.array([0.1, 0.3, 0.5, 0.7, 0.85, 0.97])
_STEEPNESSES = np.geomspace(2, 24, 6)
_STRAGGLERS = np.array([0.001, 0.005, 0.02, 0.05, 0.12, 0.3])
_KNEES, _BINS = 90, 50
_LOW_SHARE = 0.1  # every curve has a tail, but a clear-cut topic just ends: there may be far fewer left


class Forecast(NamedTuple):
    left: float
    low: float  # meant to hold the true number four times in five, or more
    high: float
    soon: float  # finds expected among the next HORIZON documents
    is_open_ended: bool = False  # finds have not slowed down, so `left` means little

    @property
    def pays(self) -> bool:
        return self.soon >= 1

    def at_most(self, left: int) -> "Forecast":
        """Held to a bound that a sample has proved."""
        return Forecast._make([*(min(count, left) for count in self[:4]), self.is_open_ended])


def forecast(relevant: NDArray[np.bool_], unread: int) -> Forecast | None:
    """From the verdicts in order of reading. None until the curve has a shape.

    A topic is taken to have a core, whose finds fall off steeply after some knee, and stragglers, which thin out
    slowly. Every such curve on a grid is weighted by how well it fits.
    """
    read = len(relevant)
    if not unread:
        return Forecast(0.0, 0.0, 0.0, 0.0)
    if not relevant.any() or read < (PATIENCE if relevant.sum() < FEW_FINDS else FEWEST_READ):
        return None
    knees = np.geomspace(2, read + unread, _KNEES)
    edges, chance = _chances(0, read, knees)
    finds = np.add.reduceat(relevant.astype(int), edges[:-1])
    # Finds come in runs as the filter discovers each side of a topic, so a verdict is worth less than a fresh draw.
    fit = (np.log(chance) @ finds + np.log1p(-chance) @ (np.diff(edges) - finds)) / 2
    weight = np.exp(fit - fit.max())
    weight /= weight.sum()
    ahead = (_chances(read, read + count, knees) for count in (unread, min(unread, HORIZON)))
    left, soon = (chance @ np.diff(edges) for edges, chance in ahead)
    low, middle, high = np.quantile(left, [0.1, 0.5, 0.9], weights=weight, method="inverted_cdf")
    spread = 1.28  # the count itself varies around its expectation
    low, high = _LOW_SHARE * max(low - spread * low**0.5, 0), min(high + spread * high**0.5, unread)
    return Forecast(float(middle), float(low), float(high), float(weight @ soon), bool(high > 2 * finds.sum() + 10))


def _chances(first: int, last: int, knees: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The edges of bins over these reads, and for each curve and bin the chance of a find."""
    edges = np.unique(np.geomspace(first + 1, last + 1, _BINS).round().astype(int)) - 1
    past_knee = (edges[:-1] + edges[1:] + 1) / 2 / knees[:, None]
    core, tail = 1 / (1 + past_knee ** _STEEPNESSES[:, None, None]), 1 / (1 + past_knee**1.5)
    shapes = core + _STRAGGLERS[:, None, None, None] * (tail - core)
    return edges, np.multiply.outer(_TOPS, shapes).reshape(-1, len(edges) - 1)

"""A forecast of what ranked reading has yet to find. It extends the gain curve, and proves nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_READ = 20
HORIZON = 100  # reading has stopped paying when so many more documents should bring less than one find
_BINS = 60


class Forecast(NamedTuple):
    left: float
    low: float  # the curves that fit put four chances in five between these
    high: float
    soon: float  # finds expected among the next HORIZON documents

    @property
    def pays(self) -> bool:
        return self.soon >= 1


def forecast(relevant: NDArray[np.bool_], unread: int) -> Forecast | None:
    """From the verdicts in order of reading. None until the curve has a shape.

    The chance of a find at the t-th document is taken to be top / (1 + (t / knee)^steepness), and every such curve
    on a grid is weighted by how well it fits.
    """
    read = len(relevant)
    if not unread:
        return Forecast(0.0, 0.0, 0.0, 0.0)
    if read < FEWEST_READ or not relevant.any():
        return None
    top, knee, steepness = (
        axis.reshape(-1, 1)
        for axis in np.meshgrid(
            [0.1, 0.25, 0.4, 0.55, 0.7, 0.8, 0.9, 0.97], np.geomspace(2, read + unread, 90), np.geomspace(1.5, 8, 9)
        )
    )

    def bins(first: int, last: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        edges = np.unique(np.geomspace(first + 1, last + 1, _BINS).round().astype(int)) - 1
        return edges, top / (1 + ((edges[:-1] + edges[1:] + 1) / 2 / knee) ** steepness)

    edges, chance = bins(0, read)
    finds = np.add.reduceat(relevant.astype(int), edges[:-1])
    # Finds come in runs as the filter discovers each side of a topic, so a verdict is worth less than a fresh draw.
    fit = (np.log(chance) @ finds + np.log1p(-chance) @ (np.diff(edges) - finds)) / 2
    weight = np.exp(fit - fit.max())
    weight /= weight.sum()
    left, soon = (
        chance @ np.diff(edges)
        for edges, chance in (bins(read, read + count) for count in (unread, min(unread, HORIZON)))
    )
    low, middle, high = np.quantile(left, [0.1, 0.5, 0.9], weights=weight, method="inverted_cdf")
    spread = 1.28  # the count itself varies around its expectation
    low, high = max(low - spread * low**0.5, 0), min(high + spread * high**0.5, unread)
    return Forecast(float(middle), float(low), float(high), float(weight @ soon))

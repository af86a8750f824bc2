"""Term weights are rounded, which makes a saved filter a quarter of the size and moves a score by about 0.006."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.vectors import Floats
from tdt_app.engine.routing.workbench import lots

_STEPS = 64  # to a unit of log-odds


def coarse(weights: Floats) -> NDArray[np.float16]:
    """Each goes up or down by lot, so that many faint weights still add up to what they did."""
    return (np.floor(weights.clip(-6e4, 6e4) * _STEPS + _lots(len(weights))) / _STEPS).astype(np.float16)


@lru_cache(maxsize=1)
def _lots(count: int) -> Floats:
    return lots(np.arange(count)).astype(np.float32)

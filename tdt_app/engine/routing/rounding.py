"""Term weights are rounded, which makes a saved filter a quarter of the size and moves a score by about 0.006."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.hashing import uniform_hash
from tdt_app.engine.routing.vectors import Floats

_STEPS = 64  # to a unit of log-odds


def coarse(weights: Floats) -> NDArray[np.float16]:
    """Stochastic rounding, so that many faint weights still add up to what they did."""
    return (np.floor(weights.clip(-6e4, 6e4) * _STEPS + _dither(len(weights))) / _STEPS).astype(np.float16)


@lru_cache(maxsize=2)
def _dither(count: int) -> Floats:
    return uniform_hash(np.arange(count)).astype(np.float32)

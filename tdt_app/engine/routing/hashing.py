"""Choices that look random but are the same every time."""

import numpy as np
from numpy.typing import NDArray


def uniform_hash(numbers: NDArray[np.int64]) -> NDArray[np.float64]:
    """A value from 0 to 1 for each number, evenly spread."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return ((mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(11)) / 2.0**53

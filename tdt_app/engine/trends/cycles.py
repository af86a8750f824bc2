"""The Hilbert–Huang transform: a series as a slow trend plus cycles whose length and strength may drift."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SHORTEST_SERIES = 8
_LEAST_TURNS = 2  # a slower mode is part of the trend


class Cycle(NamedTuple):
    """One intrinsic mode. Lengths are in periods of the series."""

    values: NDArray[np.float64]
    amplitude: NDArray[np.float64]  # at each moment, by the Hilbert transform
    frequency: NDArray[np.float64]
    length: float  # its usual one
    share: float  # of the energy of all the cycles


class Decomposition(NamedTuple):
    trend: NDArray[np.float64]
    cycles: list[Cycle]  # quickest first; with the trend, they add up to the series


def decompose(counts: ArrayLike) -> Decomposition:
    series = np.asarray(counts, np.float64)
    if len(series) < _SHORTEST_SERIES or np.ptp(series) == 0:
        return Decomposition(series, [])
    from PyEMD import EMD
    from scipy.signal import hilbert

    sifter = EMD()
    with np.errstate(divide="ignore", invalid="ignore"):  # its stopping test divides by the mode, which has zeros
        sifter.emd(series)
    cycles = []
    for mode in sifter.get_imfs_and_residue()[0]:
        analytic = hilbert(mode)
        amplitude, frequency = np.abs(analytic), np.gradient(np.unwrap(np.angle(analytic))) / (2 * np.pi)
        usual = np.average(frequency, weights=amplitude**2)
        if usual * len(series) >= _LEAST_TURNS:
            cycles.append(Cycle(mode, amplitude, frequency, float(1 / usual), float(mode @ mode)))
    energy = sum(cycle.share for cycle in cycles)
    trend = series - sum(cycle.values for cycle in cycles)
    return Decomposition(trend, [cycle._replace(share=cycle.share / energy) for cycle in cycles])

"""The fitted networks: small perceptrons, shipped as plain arrays."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import summing_kernel
from tdt_app.engine.stories.inputs import INPUTS, NAMES
from tdt_app.engine.stories.records import HIDDEN, Record
from tdt_app.resources import RESOURCES

OUTPUTS = 2
# RANK scores each candidate story. DECIDE says whether to join the best, and whether the document is a first story.
# MERGE says whether two stories are one, and LINK whether two documents report one event.
RANK, DECIDE, MERGE, LINK = KINDS = range(4)
SHAPE = len(KINDS), 2  # of each kind, one network for a comparison within a language and one across the two
NETWORK = np.dtype(
    [
        ("units", "i4"),  # HIDDEN. Given a constant instead, the compiler unrolls the loops and does not vectorise them
        ("low", "f4", INPUTS),  # inputs are held to the range seen in fitting
        ("high", "f4", INPUTS),
        ("first", "f4", (INPUTS + 1, HIDDEN)),  # each layer's last row is its bias
        ("second", "f4", (HIDDEN + 1, HIDDEN)),
        ("last", "f4", (HIDDEN + 1, OUTPUTS)),
    ]
)
NETWORKS_FILE = RESOURCES / "stories" / "networks.npz"


def save_networks(path: Path, networks: NDArray, corpora: Sequence[str], seed: int) -> None:
    """With the names of their inputs, and with what it takes to fit them again."""
    np.savez(path, networks=networks, inputs=NAMES, corpora=corpora, seed=seed)


def load_networks(path: Path) -> NDArray:
    with np.load(path) as saved:
        if not {"networks", "inputs", "corpora", "seed"} <= saved.keys():
            raise ValueError(f"{path} does not say how it was fitted")
        networks = saved["networks"]
        if (
            tuple(saved["inputs"]) != NAMES
            or (networks.dtype, networks.shape) != (NETWORK, SHAPE)
            or (networks["units"] != HIDDEN).any()
        ):
            raise ValueError(f"{path} was fitted on other inputs: run `python -m research.stories.fit`")
    return networks


@cache
def fitted_networks() -> NDArray:
    return load_networks(NETWORKS_FILE)


@summing_kernel
def log_odds(network: Record, evidence: Record, work: Record) -> tuple[float, float]:
    """The network's two outputs. Only DECIDE has a use for the second."""
    first, second, units = work.first_layer, work.second_layer, network.units
    for unit in range(units):
        first[unit], second[unit] = network.first[INPUTS, unit], network.second[HIDDEN, unit]
    for at in range(INPUTS):
        value = min(max(evidence.inputs[at], network.low[at]), network.high[at])
        for unit in range(units):
            first[unit] += value * network.first[at, unit]
    for at in range(HIDDEN):
        value = max(first[at], np.float32(0))
        for unit in range(units):
            second[unit] += value * network.second[at, unit]
    one, other = np.float64(network.last[HIDDEN, 0]), np.float64(network.last[HIDDEN, 1])
    for at in range(HIDDEN):
        one += max(second[at], 0) * network.last[at, 0]
        other += max(second[at], 0) * network.last[at, 1]
    return one, other

"""The fitted networks: small perceptrons, shipped as plain arrays."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.records import HIDDEN, Record
from tdt_app.resources import RESOURCES

INPUTS = 60
OUTPUTS = 2
# RANK scores each candidate story. DECIDE says whether to join the best, and whether the document is a first story.
# MERGE says whether two stories are one, and LINK whether two documents report one event.
RANK, DECIDE, MERGE, LINK = range(4)
NETWORK = np.dtype(
    [
        ("low", "f4", INPUTS),  # inputs are held to the range seen in fitting
        ("high", "f4", INPUTS),
        ("first", "f4", (INPUTS + 1, HIDDEN)),  # each layer's last row is its bias
        ("second", "f4", (HIDDEN + 1, HIDDEN)),
        ("last", "f4", (HIDDEN + 1, OUTPUTS)),
    ]
)
NETWORKS_FILE = RESOURCES / "stories" / "networks.npy"


@cache
def fitted_networks() -> NDArray:
    return np.load(NETWORKS_FILE)


@kernel
def log_odds(network: Record, evidence: NDArray, work: Record) -> tuple[float, float]:
    """The network's two outputs. Only DECIDE has a use for the second."""
    first, second = work.first_layer, work.second_layer
    for unit in range(HIDDEN):
        first[unit], second[unit] = network.first[INPUTS, unit], network.second[HIDDEN, unit]
    for at in range(INPUTS):
        value = min(max(evidence[at], network.low[at]), network.high[at])
        for unit in range(HIDDEN):
            first[unit] += value * network.first[at, unit]
    for at in range(HIDDEN):
        value = max(first[at], np.float32(0))
        for unit in range(HIDDEN):
            second[unit] += value * network.second[at, unit]
    one, other = np.float64(network.last[HIDDEN, 0]), np.float64(network.last[HIDDEN, 1])
    for at in range(HIDDEN):
        one += max(second[at], 0) * network.last[at, 0]
        other += max(second[at], 0) * network.last[at, 1]
    return one, other

"""What sentence embeddings add to a topic's score, besides their part in the margin."""

from typing import NamedTuple

import numpy as np

from tdt_app.engine.routing.vectors import Floats, Rows
from tdt_app.engine.routing.workbench import Workbench

_WEIGHT = 1.0  # of a standard deviation in likeness to the examples
_NEUTRAL = 0.65  # of the way from the background to the examples
_FADES_AT = 100  # examples, by when the margin knows as much
_NEIGHBOURS = 5


class Meaning(NamedTuple):
    dense_weights: Floats
    intercept: float


def meaning_of(bench: Workbench, examples: Rows, nearest: Rows, background: Rows) -> Meaning:
    """Likeness to the mean example. It counts nothing near the topic's edge, so the calibration still holds there."""
    dense, first = bench.vectors.dense, len(bench.space.centre)
    weights = np.zeros(bench.space.dimensions, np.float32)
    if not len(bench.space.embedding_centre):
        return Meaning(weights, 0.0)
    own = dense[examples, first:]
    mean = own.mean(0)
    likeness = dense[background, first:] @ mean
    centre = likeness.sum() / (len(likeness) + 2)
    spread = np.sqrt((((likeness - centre) ** 2).sum() + 0.1 * (mean @ mean)) / (len(likeness) + 10)) + 1e-6
    if len(own) > 1:
        typical = (len(own) * (mean @ mean) - (own * own).sum(1).mean()) / (len(own) - 1)  # each left out in turn
    else:
        typical = (dense[nearest[:_NEIGHBOURS], first:] @ mean).max(initial=0.4 * (mean @ mean))
    scale = _WEIGHT / (1 + len(own) / _FADES_AT) / spread
    weights[first:] = scale * mean
    return Meaning(weights, -scale * (centre + max(_NEUTRAL * (typical - centre), spread)))

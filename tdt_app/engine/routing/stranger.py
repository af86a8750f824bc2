"""A guard for topics that have little to go on: an imagined document that they must not accept."""

from typing import NamedTuple

import numpy as np

from tdt_app.engine.routing.material import Material
from tdt_app.engine.routing.vectors import Floats, Rows
from tdt_app.engine.routing.views import View, Views
from tdt_app.engine.routing.workbench import Workbench

_ENOUGH_BACKGROUND = 16
_LONE_LIKENESS = 0.5  # taken for that of a new example to the only one
_PARTLY = 0.6
_ROOM_FOR_KEYWORDS = 2.5


class Stranger(NamedTuple):
    scores: Floats  # by view
    room: float  # by how much its blended score is to fall short
    firmness: float  # from 0 to 1


def stranger_to(
    bench: Workbench, views: Views, material: Material, taught: Rows, background: Rows, background_scores: Floats
) -> Stranger:
    """For keywords alone, a usual document without them; else one only partly like the examples."""
    mean = views.weights[:, View.EXAMPLES] + bench.terms.mean
    if not material.relevant.any():
        without = background_scores[np.abs(bench.vectors.scores(background, mean)) < 1e-4]
        return Stranger(without.sum(0) / max(len(without), 1), _ROOM_FOR_KEYWORDS, 1.0)
    firmness = min(1.5 - len(background) / _ENOUGH_BACKGROUND, 1)
    if firmness <= 0:
        return Stranger(np.zeros(len(View), np.float32), 0.0, 0.0)
    to_mean = max(float(mean @ mean), 1e-6)
    to_others = (len(taught) * to_mean - 1) / (len(taught) - 1) if len(taught) > 1 else _LONE_LIKENESS
    return Stranger(views.scores(bench.vectors, taught).mean(0) * _PARTLY * max(to_others, 0) / to_mean, 0.0, firmness)

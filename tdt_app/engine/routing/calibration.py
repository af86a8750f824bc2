"""From a topic's views to probabilities, by two small networks that were fitted on many simulated projects.

The networks see only a topic's traits, never a word, so they suit any subject and language. The arithmetic is written
for any NumPy-like module `xp`, since the script that fits the constants differentiates this very code.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from tdt_app.engine.routing.views import View
from tdt_app.resources import RESOURCES

CONSTANTS = RESOURCES / "routing" / "calibration.json"
_MAY_SUBTRACT = ~np.isin(list(View), [View.MARGIN, View.REJECTED])  # so that a correction always pushes its own way
EXPERTS = ("few", "many")  # each network is two, for few verdicts and for many; the first trait mixes them
_SURE_FROM = 10  # examples, and as many counter-examples
Array = Any
Constants = Mapping[str, Array]


@cache
def read_constants(path: Path = CONSTANTS) -> Constants:
    return {name: np.array(values, np.float32) for name, values in orjson.loads(path.read_bytes()).items()}


def is_provisional(examples: Array, verdicts: Array) -> Array:
    """Meanwhile probabilities lean towards delivering, since a miss that nobody sees is never corrected."""
    return np.minimum(examples, verdicts - examples) < _SURE_FROM


def blend(constants: Constants, traits: Array, xp: Any = np) -> tuple[Array, Array, Array]:
    """The weight of each standardised view, that of the margin's own log-odds, and an intercept."""
    out = _network(constants, "blend", traits, xp)
    pull = xp.exp(xp.clip(out[..., 2:] + 0.7, -5, 5))
    return 0.06 * (pull - _MAY_SUBTRACT / pull), 2 / (1 + xp.exp(1 - out[..., 1])), 2 * out[..., 0] - 2


def response(constants: Constants, traits: Array, setting: Array, xp: Any = np) -> Array:
    """The numbers that `log_odds` needs, and last the threshold, along a new first axis."""
    out = xp.moveaxis(_network(constants, "response", xp.concatenate([traits, setting], -1), xp), -1, 0)
    bend, gain, offset, contest, floor, shade, threshold = out
    return xp.stack(
        [
            xp.exp(bend - 2),
            xp.exp(gain / 2),
            2 * offset,
            1.5 / (1 + xp.exp(-contest)),
            xp.exp(xp.clip(2 * floor, -8, 8)),
            0.6 / (1 + xp.exp(-shade)),
            0.15 + 0.55 / (1 + xp.exp(0.7 - threshold)),
        ]
    )


def log_odds(
    scores: Array, shape: Array, exclusive: Array, separate: Array, times: Callable[[Array, Array], Array], xp: Any = np
) -> Array:
    """Documents × topics, from blended scores.

    Topics known to exclude each other contest a document. Those only never seen together shade each other, by a
    bounded amount, so that a document which is plainly about both goes to both.
    """
    bend, gain, offset, contest, floor, shade = shape[:6]
    alone = xp.clip(2 * scores / (1 + xp.sqrt(1 + bend * xp.abs(scores))), -30, 30)
    odds = xp.exp(alone)
    claim = xp.square(xp.clip(odds, 1e-6, 20))  # squared, so that many faint rivals do not add up to a strong one
    claims = times(claim, separate)
    rivals = contest * xp.log(1 + floor * times(odds, exclusive)) + shade * claims / (0.3 + claim + claims)
    return gain * alone + offset - rivals


def cautious(shape: Array, scores: Array, firmness: Array) -> Array:
    """The shape, lowered if need be so that a document with these scores and no rival is not accepted.

    With next to nothing to tell a topic from, any common word looks like one of its own.
    """
    nobody = np.zeros((len(scores), len(scores)), np.float32)
    excess = log_odds(scores[None], shape, nobody, nobody, np.matmul)[0] - np.log(shape[-1] / (1 - shape[-1]))
    shape = shape.copy()
    shape[2] -= firmness * np.maximum(excess, 0)
    return shape


def _network(constants: Constants, name: str, inputs: Array, xp: Any) -> Array:
    # Traits beyond those met in fitting count as the most extreme that were.
    inputs = xp.clip(inputs, constants[f"{name}.lowest"], constants[f"{name}.highest"])
    scarcity = inputs[..., :1]
    inputs = (inputs - constants[f"{name}.mean"]) / constants[f"{name}.deviation"]
    few, many = (_expert(constants, f"{name}.{expert}", inputs, xp) for expert in EXPERTS)
    return scarcity * few + (1 - scarcity) * many


def _expert(constants: Constants, name: str, inputs: Array, xp: Any) -> Array:
    hidden = xp.tanh(inputs @ constants[f"{name}.inner"] + constants[f"{name}.inner_bias"])
    return hidden @ constants[f"{name}.outer"] + inputs @ constants[f"{name}.direct"] + constants[f"{name}.bias"]

"""From a topic's base scorers to probabilities (stacking: Wolpert, 1992), by two small networks.

The first blends the scorers, and the second calibrates the blend. They were fitted on simulated projects by
`research/routing`, and see only meta-features. The arithmetic is written for any NumPy-like module `xp`, since the
fit differentiates this very code.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson

from tdt_app.engine.routing.scorers import SCORERS
from tdt_app.resources import RESOURCES

PATH = RESOURCES / "routing" / "meta_model.json"
Array = Any
_MISFIT = "The meta-model was fitted for other inputs. Fit it again with `python -m research.routing fit`."

# The others may count either way. These may not, so that a verdict or a keyword always pushes its own way.
_SIGNS = np.array(
    [name.endswith(("svm", "keywords", "embedding_examples")) - name.endswith("rejected") for name in SCORERS]
)
# Places on the blended score. The one where the odds are even is a weighted mean of these, plus a shift.
ANCHORS = (
    *(f"anchor.{name}" for name in (50, 65, 80, 92, 97, 99, 100, "rejected", "keywords", "earlier_1", "earlier_3")),
    *("examples.low", "examples.mean", "examples.taught", "verdicts.boundary", "unlabelled.cut"),
    *(f"sweep.{space}_{name}_cut" for space in ("lsa", "embedding") for name in ("narrow", "wide")),
    *("other.examples.low", "other.verdicts.boundary", "carried.unlabelled_cut", "carried.sweep_cut"),
)
BLEND_OUTPUTS = (*SCORERS, "bend")
CALIBRATION_OUTPUTS = (*ANCHORS, "no_anchor", "shift", "gain", "platt", "contest", "floor", "shade", "threshold")
_CLEAR = 5.0  # a blended score that stands well out from any background
_UNLIKELY = 2.5  # log-odds against
_SURE_FROM = 10  # examples, and as many counter-examples


class Network(NamedTuple):
    """One hidden layer, and a direct path beside it."""

    inputs: tuple[str, ...]
    weights: Mapping[str, Array]

    def vector(self, features: Mapping[str, float]) -> Array:
        if tuple(features) != self.inputs[: len(features)]:
            raise ValueError(_MISFIT)
        return np.fromiter(features.values(), np.float32, len(features))

    def __call__(self, features: Array, xp: Any = np) -> Array:
        weights = self.weights
        # A feature beyond those met in fitting counts as the most extreme that was.
        clipped = xp.clip(xp.arcsinh(features), weights["lowest"], weights["highest"])
        inputs = (clipped - weights["mean"]) * weights["scale"]
        hidden = xp.tanh(inputs @ weights["inner"] + weights["inner_bias"])
        return hidden @ weights["outer"] + inputs @ weights["direct"] + weights["bias"]


class MetaModel(NamedTuple):
    blend: Network
    calibration: Network


class Curve(NamedTuple):
    """How each topic's blended score becomes a probability. All are arrays by topic."""

    cut: Array  # the score at which the odds are even
    gain: Array
    contest: Array  # how far topics that are known to exclude it take a document away
    floor: Array
    shade: Array  # and how far those do that were only never seen with it


@cache
def read_meta_model(path: Path = PATH) -> MetaModel:
    saved, networks = orjson.loads(path.read_bytes()), []
    for name, outputs in (("blend", BLEND_OUTPUTS), ("calibration", CALIBRATION_OUTPUTS)):
        network = saved[name]
        if tuple(network["outputs"]) != outputs:
            raise ValueError(_MISFIT)
        weights = {part: np.array(values, np.float32) for part, values in network["weights"].items()}
        networks.append(Network(tuple(network["inputs"]), weights))
    return MetaModel(*networks)


def is_provisional(examples: Array, verdicts: Array) -> Array:
    return np.minimum(examples, verdicts - examples) < _SURE_FROM


def blend(network: Network, features: Array, xp: Any = np) -> tuple[Array, Array]:
    """The weight of each standardised scorer, and the `bend` for `squashed`."""
    out = network(features, xp)
    pull = xp.exp(xp.clip(out[..., :-1], -5, 4))
    return 0.12 * xp.where(_SIGNS, _SIGNS * pull, pull - 1 / pull), xp.exp(xp.clip(out[..., -1] - 1, -5, 2))


def squashed(scores: Array, bend: Array, xp: Any = np) -> Array:
    """Far from zero it grows as the square root, since a tenth shared word says less than the first."""
    return 2 * scores / (1 + xp.sqrt(1 + bend * xp.abs(scores)))


def curves(network: Network, features: Array, xp: Any = np) -> tuple[Curve, Array]:
    """From topics × languages × inputs: a curve for each topic and language, and one threshold for each topic."""

    def feature(name: str) -> Array:
        return features[..., network.inputs.index(name)]

    out = network(features, xp)
    pulls = xp.exp(xp.clip(out[..., : len(ANCHORS) + 1], -12, 12))
    anchors = features[..., np.array([network.inputs.index(name) for name in ANCHORS])]
    shift, gain, platt, contest, floor, shade, threshold = xp.moveaxis(out[..., len(ANCHORS) + 1 :], -1, 0)
    cut = (pulls[..., :-1] * anchors).sum(-1) / pulls.sum(-1) + 2 * shift + 1
    gain = xp.exp(xp.clip(gain / 2 + feature("verdicts.slope") / (1 + xp.exp(-platt)), -2, 2))
    # Where only what was delivered is confirmed, a cut that followed the examples would creep up and lose the topic.
    is_unrefuted = xp.exp(-10 * feature("labels.few_examples") - 2 * feature("labels.rejections"))
    is_unrefuted *= 1 - feature("labels.complete")
    cut -= is_unrefuted * xp.maximum(cut - xp.maximum(feature("examples.mean") / 3, _CLEAR), 0)
    # Rejection floors: scores that must be unlikely. In a language that lacks the topic, that is the best so far; and
    # where there is next to no background, it is part of the way to the examples.
    is_bare = 1 / (1 + (xp.expm1(feature("sample.background")) / 8) ** 2)
    for share, score in (feature("likeness.absent"), feature("anchor.100")), (is_bare, feature("examples.taught") / 4):
        cut += share * xp.maximum(score + _UNLIKELY / gain - cut, 0)
    curve = Curve(
        cut=cut,
        gain=gain,
        contest=1.5 / (1 + xp.exp(-contest)),
        floor=xp.exp(xp.clip(2 * floor, -8, 8)),
        shade=1 / (1 + xp.exp(-shade)),
    )
    pooled = (threshold * feature("sample.language_share")).sum(-1)
    return curve, 0.12 + 0.5 / (1 + xp.exp(0.5 - pooled))


def log_odds(
    scores: Array, curve: Curve, exclusive: Array, separate: Array, times: Callable[[Array, Array], Array], xp: Any = np
) -> Array:
    """Documents × topics, from squashed scores.

    Topics known to exclude each other contest a document, as in a softmax. Those only never seen together shade each
    other by a bounded amount, so that a document which is plainly about both goes to both.
    """
    alone = xp.clip(curve.gain * (scores - curve.cut), -30, 30)
    odds = xp.exp(alone)
    claim = xp.square(xp.clip(odds, 1e-6, 20))  # squared, so that many faint rivals do not add up to a strong one
    claims = times(claim, separate)
    contested = curve.contest * xp.log(1 + curve.floor * times(odds, exclusive))
    return alone - contested - curve.shade * claims / (0.3 + claim + claims)

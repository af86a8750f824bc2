"""Fitting one of the story detector's networks.

Inputs are blurred with noise and the fit is short. Both cost a little on the corpora at hand, and gain more on a
corpus left out. scikit-learn's perceptron takes neither input noise nor fractional targets.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tdt_app.engine.stories.network import INPUTS, NETWORK, OUTPUTS
from tdt_app.engine.stories.records import HIDDEN

_BATCH = 512
_NOISE = 0.3  # standard deviations
_PENALTY = 5e-4
_RATE = 0.008


class Examples(NamedTuple):
    evidence: NDArray[np.float32]
    targets: NDArray[np.float32]  # two probabilities each
    weights: NDArray[np.float64]


def fit_network(parts: list[Examples], steps: int, random: Generator, noise: float = _NOISE) -> NDArray:
    """Adam on the cross-entropy, drawing examples by their weights."""
    evidence, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    sample = evidence[random.integers(len(evidence), size=30_000)]
    low, high = np.quantile(sample, [0.001, 0.999], axis=0).astype(np.float32)
    mean, spread = sample.clip(low, high).mean(axis=0), sample.clip(low, high).std(axis=0) + 1e-3
    shapes = pairwise([INPUTS, HIDDEN, HIDDEN, OUTPUTS])
    layers = [random.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32) for inputs, outputs in shapes]
    momenta, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, batch in enumerate(random.choice(len(weights), (steps, _BATCH), p=weights / weights.sum())):
        blur = random.standard_normal((_BATCH, INPUTS), np.float32) * np.float32(noise)
        seen = [((evidence[batch].clip(low, high) - mean) / spread + blur) * (high > low)]
        for layer in layers[:-1]:
            seen.append(np.maximum(seen[-1] @ layer[:-1] + layer[-1], 0))
        error = (0.5 + 0.5 * np.tanh((seen[-1] @ layers[-1][:-1] + layers[-1][-1]) / 2) - targets[batch]) / _BATCH
        rate = _RATE * min(1, (step + 1) / 50) * (1 - step / steps)
        for layer, inputs, momentum, square in reversed(list(zip(layers, seen, momenta, squares, strict=True))):
            gradient = np.vstack([inputs.T @ error + _PENALTY * layer[:-1], error.sum(axis=0)])
            error = error @ layer[:-1].T * (inputs > 0)
            momentum += 0.1 * (gradient - momentum)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * momentum / (np.sqrt(square) + 1e-8)
    layers[0][:-1] *= ((high > low) / spread)[:, None]  # the network takes evidence as it comes
    layers[0][-1] -= mean @ layers[0][:-1]
    return np.array((low, high, *layers), NETWORK)


def threshold_networks(join: float, merge: float) -> NDArray:
    """Networks that only compare the cosine, which is their first input, with a threshold: where fitting starts."""
    networks, slope = np.zeros(4, NETWORK), 20
    networks["high"] = networks["first"][:, 0, 0] = networks["second"][:, 0, 0] = 1
    networks["last"][:, 0] = slope, -slope
    networks["last"][:, -1] = np.outer([join, join, merge, join], [-slope, slope])
    return networks

"""Fitting one of the story detector's networks, with scikit-learn's perceptron.

Inputs are blurred with noise and the fit is short. Both cost a little on the corpora at hand, and gain more on a
corpus left out.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from tdt_app.engine.stories.inputs import NAMES
from tdt_app.engine.stories.network import NETWORK, SHAPE
from tdt_app.engine.stories.records import HIDDEN

_BATCH = 512
_STEPS_AN_EPOCH = 40
_NOISE = 0.3  # standard deviations
_PENALTY = 0.25
_RATE = 0.005


class Examples(NamedTuple):
    inputs: NDArray[np.float32]  # examples × INPUTS
    targets: NDArray[np.float32]  # examples × 2 probabilities
    weights: NDArray[np.float64]


def fit_network(parts: list[Examples], epochs: int, random: Generator, hidden: Collection[str] = ()) -> NDArray:
    """One NETWORK, blind to the `hidden` inputs. Its weights are the mean over the later half of the epochs.

    Each epoch draws examples by their weights, and a yes or a no for each by its target.
    """
    inputs, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    drawn = random.choice(len(weights), (epochs, _STEPS_AN_EPOCH * _BATCH), p=weights / weights.sum())
    low, high = np.quantile(inputs[drawn[0]], [0.001, 0.999], axis=0).astype(np.float32)
    sample = inputs[drawn[0]].clip(low, high)
    is_used = (high > low) & ~np.isin(NAMES, list(hidden))
    mean, scale = sample.mean(axis=0), is_used / (sample.std(axis=0) + np.float32(1e-3))
    seed = int(random.integers(1 << 31))
    model = MLPClassifier(
        (HIDDEN, HIDDEN), alpha=_PENALTY, batch_size=_BATCH, learning_rate_init=_RATE, shuffle=False, random_state=seed
    )
    history = []
    for rows in drawn:
        # Uniform noise of this spread does as well as normal noise, which takes longer to draw than to fit.
        blur = (random.random(sample.shape, np.float32) - np.float32(0.5)) * (np.float32(12**0.5 * _NOISE) * is_used)
        answers = (random.random((len(rows), 1)) < targets[rows]).astype(np.int8)
        model.partial_fit((inputs[rows].clip(low, high) - mean) * scale + blur, answers, classes=[0, 1])
        history.append([np.vstack(layer) for layer in zip(model.coefs_, model.intercepts_, strict=True)])
    first, *others = (np.mean(layer, axis=0) for layer in zip(*history[epochs // 2 :], strict=True))
    first[:-1] *= scale[:, None]  # so that the network takes its inputs as they come
    first[-1] -= mean @ first[:-1]
    return np.array((HIDDEN, low, high, first, *others), NETWORK)


def threshold_networks() -> NDArray:
    """Networks that only compare one cosine with a threshold: where fitting starts."""
    networks, slope = np.zeros(SHAPE, NETWORK), 20
    networks["units"] = HIDDEN
    for is_across, name, thresholds in ((0, "cosine", [0.3, 0.3, 0.5, 0.3]), (1, "meaning", [0.6, 0.6, 0.7, 0.6])):
        each = networks[:, is_across]
        each["high"] = each["first"][:, NAMES.index(name), 0] = each["second"][:, 0, 0] = 1
        each["last"][:, 0] = slope, -slope
        each["last"][:, -1] = np.outer(thresholds, [-slope, slope])
    return networks

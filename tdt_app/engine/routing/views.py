"""Several linear views of one topic. Each is right for some topics; the calibration says how to blend them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.margin import Margin
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.routing.workbench import Workbench

NEIGHBOURS = 256
_HALF_LIFE = 6  # examples
_BROAD_DIMENSIONS = 32


class View(IntEnum):
    MARGIN = 0  # the support vector machine
    FAVOURED = 1  # only the terms that it counts in favour, since it has not seen every subject that is to be refused
    EXAMPLES = 2  # the mean example, less the mean document
    RECENT = 3  # the same with the newest examples foremost, which follows drift
    SHARED = 4  # the terms that the examples have in common
    RARE = 5  # their rare terms, which mark an event
    NEIGHBOURS = 6  # the unjudged documents nearest to the topic
    REJECTED = 7  # away from the counter-examples that came close
    FAMILIAR = 8  # any term of the vocabulary: the same for every topic, it offsets the others' liking for long texts
    NAMES = 9  # the people, places and bodies that the examples name, which tell one event from others of its kind
    # These use only the principal components.
    SUBJECT = 10
    BROAD_SUBJECT = 11
    NEAR_SUBJECT = 12
    WIDE_SUBJECT = 13


class Views(NamedTuple):
    """View v scores a document as its sparse part · `weights[v]` + its dense part · `dense_weights[v]`."""

    weights: Floats  # for the views before SUBJECT
    dense_weights: Floats

    def scores(self, vectors: Vectors, places: Rows) -> Floats:
        scores = vectors.dense[places] @ self.dense_weights.T
        scores[:, : View.SUBJECT] += vectors.scores(places, self.weights)
        return scores

    def usual_spreads(self) -> Floats:
        """Roughly how much each view's scores vary from one text to another, for want of texts to measure it on."""
        sparse = 0.03 * np.sqrt(np.einsum("vc,vc->v", self.weights, self.weights))
        return np.append(sparse, 0.1 * np.linalg.norm(self.dense_weights[View.SUBJECT :], axis=1)) + 1e-6


def views_of(bench: Workbench, margin: Margin, examples: Rows, rejected: Rows, nearest: Rows) -> Views:
    """`examples` are in order of arrival, and `nearest` in order of margin."""
    vectors, space = bench.vectors, bench.space

    def terms(places: Rows, decay: float = 1.0) -> Floats:
        return vectors.total(places, _shares(len(places), decay), space.width)

    def subject(places: Rows, decay: float = 1.0) -> Floats:
        mean = _shares(len(places), decay) @ vectors.dense[places]
        mean[len(space.centre) :] = 0
        return mean

    mean_example = terms(examples)
    weights = np.zeros((View.SUBJECT, space.width), np.float32)
    weights[View.MARGIN] = margin.weights
    weights[View.FAVOURED] = np.maximum(margin.weights, 0)
    weights[View.EXAMPLES] = mean_example - bench.mean
    weights[View.RECENT] = terms(examples[::-1][: 8 * _HALF_LIFE], 0.5 ** (1 / _HALF_LIFE)) - bench.mean
    weights[View.SHARED] = mean_example * vectors.presence(examples, space.width)
    weights[View.RARE] = mean_example * space.rarity
    weights[View.NAMES] = weights[View.SHARED] * space.naming
    if len(nearest):
        weights[View.NEIGHBOURS] = terms(nearest[:32], 0.85) - bench.mean
    weights[View.REJECTED] = -terms(rejected)
    weights[View.FAMILIAR, : len(space.terms)] = 1e-3
    dense_weights = np.zeros((len(View), space.dimensions), np.float32)
    dense_weights[View.MARGIN] = margin.dense_weights
    if len(space.centre):
        dense_weights[View.SUBJECT] = subject(examples)
        dense_weights[View.BROAD_SUBJECT, :_BROAD_DIMENSIONS] = dense_weights[View.SUBJECT, :_BROAD_DIMENSIONS]
        dense_weights[View.NEAR_SUBJECT] = subject(nearest, 0.85)
        dense_weights[View.WIDE_SUBJECT] = subject(nearest, 0.985)
    return Views(weights, dense_weights)


def _shares(count: int, decay: float) -> NDArray[np.float32]:
    shares = np.float32(decay) ** np.arange(count, dtype=np.float32)
    return shares / max(shares.sum(), 1)

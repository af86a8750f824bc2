"""Several linear views of one topic. Each is right for some topics; the calibration says how to blend them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.routing.margin import Margin
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.routing.workbench import SampleTerms, Workbench

_NEIGHBOURS = 256
_HALF_LIFE = 6  # examples
_BROAD_DIMENSIONS = 32
_IMAGINED_NEAR = 20  # usual documents among the nearest


class View(IntEnum):
    MARGIN = 0  # the support vector machine
    FAVOURED = 1  # only the terms that it counts in favour, since it has not seen every subject that is to be refused
    EXAMPLES = 2  # the mean example, less the mean document
    RECENT = 3  # the same with the newest examples foremost, which follows drift
    OPENING = 4  # how the examples begin
    SHARED = 5  # the terms that the examples have in common
    CORE = 6  # the uncommon terms that nearly all of them have
    RARE = 7  # their rare terms, which mark an event
    LIKELY = 8  # how much more often the examples have a term than other documents do
    OWN = 9  # the share of a term's documents that are examples
    NAMES = 10  # the people, places and bodies that the examples all name, which tell one event from others of its kind
    OTHER_NAMES = 11  # against those that they do not name
    NEIGHBOURS = 12  # the unjudged documents nearest to the topic
    NEAR_TERMS = 13  # as LIKELY, for a wider circle of them
    REJECTED = 14  # away from the counter-examples that came close
    FAMILIAR = 15  # any term of the vocabulary: the same for every topic, it offsets the others' liking for long texts
    # These use only the principal components.
    SUBJECT = 16  # the mean example
    BROAD_SUBJECT = 17  # in the strongest components only
    FINE_SUBJECT = 18  # with the weak ones brought up
    NEAR_SUBJECT = 19  # the nearest unjudged documents
    WIDE_SUBJECT = 20  # a wider circle of them
    SURROUNDINGS = 21  # against those next beyond


_TERM_VIEWS = int(View.SUBJECT)  # sixteen weights fill one line of the processor's cache, and add up in one instruction


class Views(NamedTuple):
    """View v scores a document as its sparse part · `weights[:, v]` + its dense part · `dense_weights[v]`."""

    weights: Floats  # the space's columns × the views before SUBJECT
    lengths: Floats  # of those views' weights
    dense_weights: Floats

    def scores(self, vectors: Vectors, places: Rows) -> Floats:
        scores = vectors.dense[places] @ self.dense_weights.T
        scores[:, :_TERM_VIEWS] += _scores(vectors.indptr, vectors.columns, vectors.values, places, self.weights)
        return scores

    def blended(self, shares: Floats) -> tuple[Floats, Floats]:
        """The sparse and the dense weights of a sum of the views."""
        return self.weights @ shares[:_TERM_VIEWS], shares @ self.dense_weights

    def usual_spreads(self) -> Floats:
        """Roughly how much each view's scores vary from one text to another, for want of texts to measure it on."""
        dense_lengths: Floats = np.linalg.norm(self.dense_weights[_TERM_VIEWS:], axis=1)
        return np.append(self.lengths * np.float32(0.03), dense_lengths * np.float32(0.1)) + np.float32(1e-6)


class _TopicTerms(NamedTuple):
    """Each array is by column."""

    margin: Floats
    example: Floats  # the mean example
    recent: Floats
    opening: Floats
    rejected: Floats
    neighbour: Floats
    in_examples: Floats  # the share that have the term
    in_nearest: Floats
    examples: int
    sampled: int  # how many examples the sample holds
    nearest: int


def views_of(bench: Workbench, margin: Margin, examples: Rows, sampled: int, rejected: Rows, ranked: Rows) -> Views:
    """`examples` are in order of arrival, and the unjudged documents are `ranked` by their margin."""
    vectors, space, nearest = bench.vectors, bench.space, ranked[:_NEIGHBOURS]

    def terms(places: Rows, decay: float = 1.0, fading: float = 1.0) -> Floats:
        return vectors.total(places, _shares(len(places), decay), space.width, fading)

    def subject(places: Rows, decay: float = 1.0) -> Floats:
        mean = _shares(len(places), decay) @ vectors.dense[places]
        mean[len(space.centre) :] = 0
        return mean

    topic = _TopicTerms(
        margin=margin.weights,
        example=terms(examples),
        recent=terms(examples[::-1][: 8 * _HALF_LIFE], 0.5 ** (1 / _HALF_LIFE)),
        opening=terms(examples, fading=0.96),
        rejected=terms(rejected),
        neighbour=terms(nearest[:32], 0.85) if len(nearest) else bench.terms.mean,
        in_examples=vectors.presence(examples, space.width),
        in_nearest=vectors.presence(nearest, space.width),
        examples=len(examples),
        sampled=sampled,
        nearest=len(nearest),
    )
    dense_weights = np.zeros((len(View), space.dimensions), np.float32)
    dense_weights[View.MARGIN] = margin.dense_weights
    if len(space.centre):
        dense_weights[View.SUBJECT] = mean = subject(examples)
        dense_weights[View.BROAD_SUBJECT, :_BROAD_DIMENSIONS] = mean[:_BROAD_DIMENSIONS]
        dense_weights[View.FINE_SUBJECT] = mean * bench.fineness
        dense_weights[View.NEAR_SUBJECT] = subject(nearest, 0.85)
        dense_weights[View.WIDE_SUBJECT] = subject(nearest, 0.985)
        dense_weights[View.SURROUNDINGS] = -subject(ranked[len(ranked) // 25 : len(ranked) // 7])
    return Views(*_term_views(topic, bench.terms), dense_weights)


def _shares(count: int, decay: float) -> NDArray[np.float32]:
    shares = np.float32(decay) ** np.arange(count, dtype=np.float32)
    return shares / max(shares.sum(), 1)


@kernel
def _term_views(topic: _TopicTerms, sample: SampleTerms) -> tuple[Floats, Floats]:
    """The table of weights, and the length of each view."""
    table, squares = np.zeros((len(topic.margin), _TERM_VIEWS), np.float32), np.zeros(_TERM_VIEWS, np.float32)
    not_near = np.float32(np.log(_IMAGINED_NEAR / (topic.nearest + _IMAGINED_NEAR)))
    for column in range(len(table)):
        line, example, share = table[column], topic.example[column], topic.in_examples[column]
        mean, frequency, naming = sample.mean[column], sample.frequency[column], sample.naming[column]
        one_in = np.float32(sample.documents + 10) / (frequency + np.float32(0.5))
        line[View.MARGIN.value] = topic.margin[column]
        line[View.FAVOURED.value] = max(topic.margin[column], 0)
        line[View.EXAMPLES.value] = example - mean
        line[View.RECENT.value] = topic.recent[column] - mean
        line[View.NEIGHBOURS.value] = topic.neighbour[column] - mean
        line[View.REJECTED.value] = -topic.rejected[column]
        if share:
            sign, rarity = np.sign(example), sample.rarity[column]  # a term enters a spare column with either sign
            inside = share * topic.examples
            outside = max(frequency - share * topic.sampled, 0) * min(1, topic.examples / max(topic.sampled, 1))
            line[View.OPENING.value] = topic.opening[column]
            line[View.SHARED.value] = example * share
            line[View.CORE.value] = sign * share**4 * min(rarity, 1)
            line[View.RARE.value] = example * rarity
            line[View.LIKELY.value] = sign * np.log(np.float32(1 + 0.3 * share * one_in))
            line[View.OWN.value] = sign * inside / (inside + outside + 2)
            line[View.NAMES.value] = sign * share**3 * naming * (1 - 1 / one_in) ** 16
        if column < sample.known:
            excess = np.float32(topic.nearest * topic.in_nearest[column] * one_in / _IMAGINED_NEAR)
            line[View.NEAR_TERMS.value] = not_near + (np.log(np.float32(1) + excess) if excess else 0)
            line[View.OTHER_NAMES.value] = -naming * (share == 0)
            line[View.FAMILIAR.value] = 1e-3
    for column in range(len(table)):
        for view in range(_TERM_VIEWS):
            squares[view] += table[column, view] * table[column, view]
    return table, np.sqrt(squares)


@kernel
def _scores(indptr: NDArray, columns: NDArray, values: NDArray, rows: NDArray, table: NDArray) -> NDArray:
    out = np.zeros((len(rows), _TERM_VIEWS), np.float32)
    for place, row in enumerate(rows):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            value, column = values[entry], columns[entry]
            for view in range(table.shape[1]):
                out[place, view] += value * table[column, view]
    return out

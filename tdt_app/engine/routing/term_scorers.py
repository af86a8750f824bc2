"""The base scorers that weigh terms. Each is linear: a weight for every column of one language's vectoriser."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.routing.feature_cache import TermStatistics
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors


class TermScorer(IntEnum):
    SVM = 0  # with its dense part
    SVM_POSITIVE = 1  # only the terms that it counts in favour, since it has not seen every subject to be refused
    KEYWORDS = 2
    RECENT = 3  # Rocchio's mean example less the mean document, with the newest foremost so as to follow drift
    REJECTED = 4  # the mean near miss
    OWN = 5  # the share of a term's documents that are examples
    NAMES = 6  # the people, places and bodies that the examples all name, which tell one event from others of its kind
    OTHER_NAMES = 7  # those that they do not name


COUNT = len(TermScorer)  # eight weights add up in one vector instruction


class TopicTerms(NamedTuple):
    """Each array is by column."""

    svm: Floats
    keywords: Floats
    recent: Floats
    rejected: Floats
    in_examples: Floats  # how many have the term; negative where it enters a spare column with a minus sign
    examples: int
    sampled: int  # how many examples the sample holds


def term_scores(vectors: Vectors, places: Rows, weights: Floats) -> Floats:
    """Documents × scorers."""
    return _scores(vectors.indptr, vectors.columns, vectors.values, places, weights)


def held_out_scores(vectors: Vectors, examples: Rows, topic: TopicTerms, sample: TermStatistics) -> Floats:
    """Examples × the scorers from OWN on, as if each example had not been taught."""
    return _held_out(vectors.indptr, vectors.columns, vectors.values, examples, topic, sample)


@kernel
def term_weights(topic: TopicTerms, sample: TermStatistics) -> tuple[Floats, Floats]:
    """Columns × scorers, and the length of each scorer's weights."""
    table, squares = np.zeros((len(topic.svm), COUNT), np.float32), np.zeros(COUNT, np.float32)
    is_taught = np.float32(topic.examples > 0)
    for column in range(len(table)):
        table[column, TermScorer.SVM.value] = topic.svm[column]
        table[column, TermScorer.SVM_POSITIVE.value] = max(topic.svm[column], 0)
        table[column, TermScorer.KEYWORDS.value] = topic.keywords[column]
        table[column, TermScorer.RECENT.value] = topic.recent[column] - is_taught * sample.mean[column]
        table[column, TermScorer.REJECTED.value] = topic.rejected[column]
        if topic.in_examples[column]:
            known = sample.frequency[column], sample.naming[column], sample.documents
            own, named = _by_presence(topic.in_examples[column], topic.examples, topic.sampled, *known)
            table[column, TermScorer.OWN.value], table[column, TermScorer.NAMES.value] = own, named
        elif column < sample.known:
            table[column, TermScorer.OTHER_NAMES.value] = is_taught * sample.naming[column]
    for column in range(len(table)):
        for scorer in range(COUNT):
            squares[scorer] += table[column, scorer] * table[column, scorer]
    return table, np.sqrt(squares)


@kernel
def _by_presence(signed: float, examples: int, sampled: int, frequency: float, naming: float, size: int) -> tuple:
    """A term's weights in OWN and NAMES. `frequency` of the sample's `size` documents have it."""
    inside = abs(signed)
    share = inside / examples
    outside = max(frequency - share * sampled, 0) * min(1, examples / max(sampled, 1))
    rarity = (1 - (frequency + 0.5) / (size + 10)) ** 16
    return signed / (inside + outside + 2), signed / examples * share**2 * naming * rarity


@kernel
def _held_out(
    indptr: NDArray, columns: NDArray, values: NDArray, examples: NDArray, topic: TopicTerms, sample: TermStatistics
) -> NDArray:
    scores = np.zeros((len(examples), 3), np.float32)
    for row, place in enumerate(examples):
        for entry in range(indptr[place], indptr[place + 1]):
            column, value = columns[entry], values[entry]
            others = topic.in_examples[column] - np.sign(value)
            if others and topic.examples > 1:
                known = max(sample.frequency[column] - np.float32(1), np.float32(0)), sample.naming[column]
                own, named = _by_presence(
                    others, topic.examples - 1, max(topic.sampled - 1, 0), *known, sample.documents
                )
                scores[row, 0] += value * own
                scores[row, 1] += value * named
            elif column < sample.known:
                scores[row, 2] += value * sample.naming[column]
    return scores


@kernel
def _scores(indptr: NDArray, columns: NDArray, values: NDArray, rows: NDArray, table: NDArray) -> NDArray:
    out = np.zeros((len(rows), COUNT), np.float32)
    for place, row in enumerate(rows):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            value, column = values[entry], columns[entry]
            for scorer in range(table.shape[1]):
                out[place, scorer] += value * table[column, scorer]
    return out

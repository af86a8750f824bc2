"""The base scorers that weigh terms. Each is linear: a weight for every column of one language's vectoriser."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors


class TermScorer(IntEnum):
    SVM = 0  # with its dense part
    SVM_POSITIVE = 1  # only the terms that it counts in favour, since it has not seen every subject to be refused
    KEYWORDS = 2
    REJECTED = 3  # the mean near miss
    OWN = 4  # the share of a term's documents that are examples


COUNT = len(TermScorer)


class TopicTerms(NamedTuple):
    """Each array is by column."""

    svm: Floats
    keywords: Floats
    rejected: Floats
    in_examples: Floats  # how many have the term; negative where it enters a spare column with a minus sign
    in_sample: Floats
    examples: int
    sampled: int  # how many examples the sample holds


@kernel
def term_weights(topic: TopicTerms) -> tuple[Floats, Floats]:
    """Columns × scorers, and the length of each scorer's weights."""
    table, squares = np.zeros((len(topic.svm), COUNT), np.float32), np.zeros(COUNT, np.float32)
    for column in range(len(table)):
        if topic.svm[column] or topic.keywords[column] or topic.rejected[column] or topic.in_examples[column]:
            table[column, TermScorer.SVM.value] = topic.svm[column]
            table[column, TermScorer.SVM_POSITIVE.value] = max(topic.svm[column], 0)
            table[column, TermScorer.KEYWORDS.value] = topic.keywords[column]
            table[column, TermScorer.REJECTED.value] = topic.rejected[column]
            table[column, TermScorer.OWN.value] = _own(
                topic.in_examples[column], topic.in_sample[column], topic.examples, topic.sampled
            )
            for scorer in range(COUNT):
                squares[scorer] += table[column, scorer] * table[column, scorer]
    return table, np.sqrt(squares)


@kernel
def term_scores(vectors: Vectors, places: Rows, weights: Floats) -> Floats:
    """Documents × scorers."""
    indptr, columns, values = vectors.indptr, vectors.columns, vectors.values
    out = np.zeros((len(places), COUNT), np.float32)
    for row, place in enumerate(places):
        a = b = c = d = e = np.float32(0)  # sums in registers are twice as quick as in an array
        for entry in range(np.uint64(indptr[place]), np.uint64(indptr[place + 1])):
            value, column = values[entry], columns[entry]
            a, b, c = a + value * weights[column, 0], b + value * weights[column, 1], c + value * weights[column, 2]
            d, e = d + value * weights[column, 3], e + value * weights[column, 4]
        out[row] = a, b, c, d, e
    return out


@kernel
def own_held_out(vectors: Vectors, examples: Rows, topic: TopicTerms) -> NDArray:
    """Each example's score in OWN, had it not been taught."""
    scores = np.zeros(len(examples), np.float32)
    for row, place in enumerate(examples):
        for entry in range(vectors.indptr[place], vectors.indptr[place + 1]):
            column, value = vectors.columns[entry], vectors.values[entry]
            others, in_sample = topic.in_examples[column] - np.sign(value), topic.in_sample[column] - np.float32(1)
            scores[row] += value * _own(others, in_sample, topic.examples - 1, max(topic.sampled - 1, 0))
    return scores


@kernel
def _own(in_examples: float, in_sample: float, examples: int, sampled: int) -> float:
    inside = abs(in_examples)
    outside = max(in_sample - inside / max(examples, 1) * sampled, 0) * min(1, examples / max(sampled, 1))
    return in_examples / (inside + outside + 2)

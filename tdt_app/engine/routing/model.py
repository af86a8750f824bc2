"""The fitted `auto` filter: a weight for each term and topic, and a curve from scores to probabilities."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.routing.feature_cache import by_language
from tdt_app.engine.routing.meta_model import Curve, log_odds, squashed
from tdt_app.engine.routing.vectoriser import Vectoriser
from tdt_app.engine.routing.vectors import Floats, Rows, dense_times
from tdt_app.engine.terms import Bags, languages

_ROWS_AT_ONCE = 512  # their intermediate results stay in the processor's cache
_LINES_AT_ONCE = 2048  # of a table of weights, likewise


class Block(NamedTuple):
    """The term weights of some topics, side by side, so that one pass over a document scores them all."""

    topics: Rows  # as columns of the model
    weights: Floats  # the vectoriser's columns × those topics

    @staticmethod
    def of(topics: list[int], weights: list[NDArray[np.float16]]) -> "Block":
        table = np.empty((len(weights[0]), len(topics)), np.float32)
        for start in range(0, len(table), _LINES_AT_ONCE):
            part = slice(start, start + _LINES_AT_ONCE)
            table[part] = np.array([row[part] for row in weights], np.float32).T
        return Block(np.array(topics), table)

    @staticmethod
    def merged(blocks: "tuple[Block, ...]") -> "Block":
        topics = np.unique(np.concatenate([block.topics for block in blocks]))
        table = np.empty((len(blocks[0].weights), len(topics)), np.float32)
        for start in range(0, len(table), _LINES_AT_ONCE):
            for block in blocks:
                table[start : start + _LINES_AT_ONCE, block.topics] = block.weights[start : start + _LINES_AT_ONCE]
        return Block(topics, table)


@dataclass(frozen=True)
class LanguageModel:
    """All topics' scores for the documents of one language."""

    vectoriser: Vectoriser
    blocks: tuple[Block, ...]  # a later one overrides an earlier, so that a correction copies no other topic's weights
    dense_weights: Floats  # the vectoriser's dimensions × topics
    intercepts: Floats
    bends: Floats
    curve: Curve

    def scores(self, bags: Bags) -> Floats:
        """Documents × topics."""
        vectors = self.vectoriser.vectors(bags)
        scores = np.empty((len(bags), len(self.intercepts)), np.float32)
        for block in self.blocks:
            scores[:, block.topics] = vectors.times(block.weights)
        return squashed(scores + dense_times(vectors.dense, self.dense_weights) + self.intercepts, self.bends)

    def evidence(self, bag: Bags, column: int) -> Floats:
        block = next(block for block in reversed(self.blocks) if column in block.topics)
        weights = block.weights[:, block.topics.tolist().index(column)]
        return self.vectoriser.contributions(bag, weights, self.dense_weights[:, column])


@dataclass(frozen=True)
class AutoModel:
    topics: Rows
    thresholds: Floats
    provisional: NDArray[np.bool_]
    version: str
    languages: tuple[LanguageModel, ...]
    exclusive: Floats
    separate: Floats

    def probabilities(self, bags: Bags) -> Floats:
        if not len(self.topics) or not len(bags):
            return np.zeros((len(bags), len(self.topics)), np.float32)
        parts = [_part(bags, start) for start in range(0, len(bags), _ROWS_AT_ONCE)]
        return np.concatenate(parallel_map(self._probabilities, parts))

    def evidence(self, bag: Bags, topic: int) -> Floats:
        return self.languages[languages(bag)[0]].evidence(bag, self.topics.tolist().index(topic))

    def _probabilities(self, bags: Bags) -> Floats:
        odds = np.empty((len(bags), len(self.topics)), np.float32)
        for model, (rows, own) in zip(self.languages, by_language(bags), strict=True):
            if len(rows):
                odds[rows] = log_odds(model.scores(own), model.curve, self.exclusive, self.separate, dense_times)
        odds = np.exp(np.minimum(odds, 16))
        return odds / (1 + odds) * (np.diff(bags.indptr) > 0)[:, None]


def _part(bags: Bags, start: int) -> Bags:
    indptr = bags.indptr[start : start + _ROWS_AT_ONCE + 1]
    entries = slice(indptr[0], indptr[-1])
    embeddings = None if bags.embeddings is None else bags.embeddings[start : start + _ROWS_AT_ONCE]
    return Bags(indptr - indptr[0], bags.terms[entries], bags.counts[entries], bags.flags[entries], embeddings)

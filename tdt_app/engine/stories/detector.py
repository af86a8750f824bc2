"""Put each arriving document in a story, or open a new one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.terms import Bags, Frequencies

_KEY_TERMS = 8
_SHARED_TO_JOIN = 3


class Detection(NamedTuple):
    """A value per document of a batch. A story's id is the row of the document that opened it."""

    story: NDArray[np.int64]
    is_new: NDArray[np.bool_]
    novelty: NDArray[np.float32]
    copy_of: NDArray[np.int64]  # the row of the first copy, or -1
    merges: list[tuple[int, int]]  # (absorbed story, surviving story), in order


class StoryDetector:
    """Documents are rows 0, 1, 2... in order of arrival. A document joins the story that shares its key terms."""

    def __init__(self) -> None:
        self._frequencies = Frequencies()
        self._story_of_term: dict[int, int] = {}

    def __len__(self) -> int:
        return self._frequencies.documents

    def detect(self, bags: Bags, times: NDArray[np.float64]) -> Detection:
        return self._take(bags, None)

    def replay(self, bags: Bags, times: NDArray[np.float64], story: NDArray[np.int64]) -> None:
        self._take(bags, story)

    def state(self) -> dict[str, NDArray]:
        index = np.array(list(self._story_of_term.items()), np.int64).reshape(-1, 2)
        return {**self._frequencies.state(), "index": index}

    def restore(self, state: dict[str, NDArray]) -> None:
        self._frequencies.restore(state)
        self._story_of_term = dict(state["index"].tolist())

    def _take(self, bags: Bags, given: NDArray[np.int64] | None) -> Detection:
        rows = np.arange(len(bags)) + len(self)
        self._frequencies.observe(bags)
        weights = self._frequencies.weights(bags)
        story, novelty = rows.copy(), np.ones(len(bags), np.float32)
        for at in range(len(bags)):
            entries = slice(bags.indptr[at], bags.indptr[at + 1])
            keys = bags.terms[entries][np.argsort(-weights[entries])[:_KEY_TERMS]].tolist()
            votes = [self._story_of_term[key] for key in keys if key in self._story_of_term]
            best = max(votes, key=votes.count, default=-1)
            novelty[at] = 1 - votes.count(best) / _KEY_TERMS
            if given is not None:
                story[at] = given[at]
            elif votes.count(best) >= _SHARED_TO_JOIN:
                story[at] = best
            self._story_of_term.update(dict.fromkeys(keys, int(story[at])))
        return Detection(story, story == rows, novelty, np.full(len(bags), -1), [])

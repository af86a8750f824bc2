"""`StoryDetector`: put each arriving document in a story, or open a new one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdt_app.engine.stories.decide import OUTCOME, SLOTS, TRACE, take_in
from tdt_app.engine.stories.forgetting import blank_documents, blank_leftovers
from tdt_app.engine.stories.inputs import EVIDENCE, INPUTS
from tdt_app.engine.stories.links import find_neighbours, weigh_links
from tdt_app.engine.stories.membership import enter_again
from tdt_app.engine.stories.memory import empty_memory, from_state, resolved, to_state, with_room
from tdt_app.engine.stories.network import fitted_networks
from tdt_app.engine.stories.preparing import arrivals
from tdt_app.engine.stories.records import DOCUMENT, Arrivals
from tdt_app.engine.terms import LANGUAGES, Bags


class Detection(NamedTuple):
    """A value per document of a batch, as things stand at its end."""

    story: NDArray[np.int64]
    is_new: NDArray[np.bool_]
    novelty: NDArray[np.float32]  # the probability, on arrival, of being the first report of an event
    copy_of: NDArray[np.int64]  # the row of the first copy, or -1
    merges: list[tuple[int, int]]  # (absorbed, survivor), in order, of stories that were there before the batch


class Links(NamedTuple):
    probability: NDArray[np.float64]
    evidence: NDArray[np.float32]


class StoryDetector:
    """Documents are rows 0, 1, 2... in order of arrival, and a story's id is the row that opened it.

    Times are seconds since 1970, NaN when unknown. One thread may use a detector at a time.
    """

    def __init__(self, networks: NDArray | None = None) -> None:
        self._networks = fitted_networks() if networks is None else networks
        self._memory = empty_memory()

    def __len__(self) -> int:
        return int(self._memory.totals["rows"][0])

    def detect(self, bags: Bags, times: ArrayLike) -> Detection:
        start = len(self)
        outcomes = self.take_in(arrivals(bags, times))
        story, merges = outcomes["story"].copy(), outcomes["merges"].reshape(-1, 2)
        into = self._memory.stories["merged_into"]
        while (into[story] != story).any():
            story[:] = into[story]
        return Detection(
            story,
            story == np.arange(start, len(self)),
            outcomes["novelty"].astype(np.float32),
            outcomes["copy_of"].copy(),
            list(map(tuple, merges[(merges[:, 0] >= 0) & (merges[:, 0] < start)].tolist())),
        )

    def replay(self, bags: Bags, times: ArrayLike, story: NDArray[np.int64]) -> None:
        """Take in documents whose stories are already decided."""
        resolved(self._memory)  # so that no document still points at an id that is about to be used again
        self.take_in(arrivals(bags, times), story)

    def take_in(self, new: Arrivals, story: ArrayLike = -1, traced: tuple[NDArray, NDArray] | None = None) -> NDArray:
        """The raw `OUTCOME` of each document. Fitting passes room for a `TRACE` and SLOTS × INPUTS floats for each."""
        outcomes = np.full(len(new.days), -1, OUTCOME)
        outcomes["story"] = story
        self._memory = with_room(self._memory, len(outcomes), int(outcomes["story"].max(initial=0)))
        traces, inputs = traced or (np.zeros(1, TRACE), np.zeros((1, SLOTS, INPUTS), np.float32))
        take_in(self._memory, self._networks, new, outcomes, traces, _named(inputs))
        return outcomes

    def follow(self, story: NDArray[np.int64], pinned: ArrayLike = ()) -> None:
        """Adopt this story for every document seen so far. No two pinned stories are merged, and none is absorbed."""
        pinned, own = np.asarray(pinned, np.int64), resolved(self._memory)
        self._rebuild(np.union1d(own[own != story], story[own != story]), story)
        self._memory = with_room(self._memory, 0, int(pinned.max(initial=0)))
        self._memory.stories["pinned"] = 0
        self._memory.stories["pinned"][pinned] = 1

    def forget(self, rows: NDArray[np.int64], bags: Bags) -> None:
        """Keep no trace of these documents' terms, which were seen as `bags`. The rows stay in their stories."""
        story = resolved(self._memory)
        blank_documents(self._memory, rows, arrivals(bags, np.zeros(len(bags))))
        self._rebuild(np.unique(story[rows]), story)
        blank_leftovers(self._memory)

    def link(self, documents: Arrivals, pairs: ArrayLike, is_unseen: ArrayLike = False) -> Links:
        """For pairs of places in `documents`, the probability that both report one event, the same either way round.

        `is_unseen` marks those that are not among the documents seen.
        """
        pairs = np.asarray(pairs, np.int64).reshape(-1, 2)
        both_ways = np.concatenate([pairs, pairs[:, ::-1]])
        inputs, odds = np.zeros((len(both_ways), INPUTS), np.float32), np.zeros(len(both_ways))
        unseen, two = np.flatnonzero(np.full(len(documents.days), is_unseen)), np.zeros(2, DOCUMENT)
        weigh_links(self._memory, self._networks, documents, unseen, both_ways, two, _named(inputs), odds)
        return Links(1 / (1 + np.exp(-odds.reshape(2, -1).mean(axis=0))), inputs[: len(pairs)])

    def neighbours(self, document: Arrivals) -> list[int]:
        """The rows that share most with one document, in terms or in meaning."""
        return sorted(set(find_neighbours(self._memory, document)))

    def state(self) -> dict[str, NDArray]:
        return to_state(self._memory)

    def restore(self, state: dict[str, NDArray]) -> None:
        self._memory = from_state(state)

    def _rebuild(self, changed: NDArray[np.int64], story: NDArray[np.int64]) -> None:
        """Make these stories again from what is remembered of their documents. `story` is that of every row."""
        rows = np.flatnonzero(np.isin(story, changed))
        memory = self._memory = with_room(self._memory, min(len(rows), len(changed)), int(changed.max(initial=0)))
        memory.strands["documents"].reshape(-1, len(LANGUAGES))[changed] = 0
        memory.profiles["documents"][np.isin(memory.profiles["strand"] // len(LANGUAGES), changed)] = 0
        enter_again(rows, story[rows].astype(np.int64), memory, np.zeros(1, EVIDENCE))


def _named(inputs: NDArray[np.float32]) -> NDArray:
    """The same memory, with each row of INPUTS floats as one EVIDENCE."""
    return inputs.view(EVIDENCE).reshape(inputs.shape[:-1])

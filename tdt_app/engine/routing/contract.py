"""What a project gives a live filter, and what it gets back."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.terms import Bags

State = dict[str, NDArray]  # plain arrays: what is saved in a project


class Collection(Protocol):
    """The stored documents, as rows 0 to len - 1 in order of arrival. A deleted document is an empty bag."""

    def __len__(self) -> int: ...

    @property
    def revised(self) -> NDArray[np.int64]:
        """A row for each time that a text was changed in place, in order of time."""
        return np.zeros(0, np.int64)

    def bags(self, rows: NDArray[np.int64]) -> Bags:
        """Recent and recently used rows come from memory; the others are read and counted again."""
        ...

    def encode(self, texts: list[str]) -> Bags:
        """Bags for texts that are not stored, such as a topic's keywords."""
        ...


class Model(Protocol):
    """A fitted filter. It never changes, so threads share it, and it pickles, so that workers can have it."""

    @property
    def topics(self) -> NDArray[np.int64]:
        """Those with an example or keywords, ascending: the columns of all that follows."""

    @property
    def thresholds(self) -> NDArray[np.float32]:
        """A document is accepted from this probability on."""

    @property
    def provisional(self) -> NDArray[np.bool_]:
        """Too few verdicts to vouch for the probabilities."""

    @property
    def version(self) -> str:
        """It differs whenever the probabilities may."""

    def probabilities(self, bags: Bags) -> NDArray[np.float32]:
        """Documents × topics. Each row depends on its own document alone, to the last bit."""
        ...

    def evidence(self, bag: Bags, topic: int) -> NDArray[np.float32]:
        """For one document, how much each of its terms counted for (positive) or against the topic."""
        ...


class Router(Protocol):
    """Keeps a model up to date. One thread at a time uses it."""

    def fit(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> Model:
        """The model for these documents and labels, redoing only what has changed since the last call.

        It is called before every batch of decisions, so it must cost next to nothing when no topic's digest has
        changed and the collection has grown only a little.
        """
        ...

    def is_current(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> bool:
        """Whether `fit` has nothing to learn."""
        ...

    def prepare(self) -> None:
        """After `fit`: load what the next correction would wait for. It changes no later result."""

    def doubts(self, topic: int) -> NDArray[np.float32]:
        """After `fit`, for a topic of the model: each judged row's probability, had its own verdict been held out."""
        ...

    def state(self) -> State:
        """All that `restore` needs for the next `fit` to refit nothing, and to go on just as this router would."""
        ...

    def restore(self, state: State) -> None: ...

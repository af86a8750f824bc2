"""The filter's present decisions on all stored documents, or in a large project on a weighted sample of them."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.quality.audit import GOLDEN
from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import quality as stored

MOST_SURVEYED = 10_000  # taken evenly from the project; and at most as many again from the topics' lists


class Survey:
    """The sample depends on the project alone, so every program that opens it shows the same figures."""

    def __init__(self, workspace: Workspace, decider: Decider, documents: int) -> None:
        self._decider = decider
        chances = np.full(documents, min(MOST_SURVEYED / max(documents, 1), 1))
        if documents > MOST_SURVEYED:  # an even sample would hold too little of a rare topic
            workspace.settle()
            for topic in decider.topics:
                rows = np.array(stored.assigned(workspace.db, topic.id), np.int64)
                rows = rows[rows < documents]
                share = min(MOST_SURVEYED / max(len(decider.topics), 5) / max(len(rows), 1), 1)
                chances[rows] = np.maximum(chances[rows], share)
        self._rows = np.flatnonzero(np.arange(documents) * GOLDEN % 1 < chances)
        self._weights = 1 / chances[self._rows]
        self._outcome = workspace.rescorer.predict(decider, self._rows.tolist())

    def of(self, topic: int, rows: NDArray[np.int64]) -> tuple[NDArray, NDArray[np.bool_], NDArray]:
        """For those of these rows that are in the sample: probabilities, decisions, and how many each stands for."""
        chosen, column = np.isin(self._rows, rows), column_of(self._decider, topic)
        weights = self._weights[chosen]
        weights = weights * len(rows) / weights.sum() if len(weights) else weights
        return self._outcome.probabilities[chosen, column], self._outcome.accepted[chosen, column], weights


def column_of(decider: Decider, topic: int) -> int:
    if topic not in decider.ids:
        raise NotFoundError(tr("The topic has just been deleted."))
    return decider.ids.tolist().index(topic)

"""The unjudged documents of a topic as the filter sees them now: what teaching picks from, and the audit draws from."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.quality import audit
from tdt_app.engine.quality.teaching import teaching_order
from tdt_app.project.quality.ledger import Ledger
from tdt_app.project.quality.survey import column_of
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.teaching import Topic
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import quality as stored
from tdt_app.store import stories

MOST_SCORED = 20_000  # of a larger project, a random part, taken afresh for each draw


class Candidates:
    def __init__(self, workspace: Workspace, ledger: Ledger, topic: Topic) -> None:
        self._workspace, self._ledger, self._topic = workspace, ledger, topic
        self._turn = len(ledger.draws(topic.id))
        self._random = np.random.default_rng([topic.id, self._turn, len(ledger.present)])
        self.rows = ledger.unjudged(topic.id)
        if len(self.rows) > MOST_SCORED:
            self.rows = np.sort(self._random.choice(self.rows, MOST_SCORED, replace=False))

    @property
    def can_audit(self) -> bool:
        return len(self.rows) > 0 and bool(self._decider.modelled[self._column])

    def for_teaching(self) -> NDArray[np.int64]:
        story = np.array(stories.of_rows(self._workspace.db, self.rows.tolist()), np.int64)
        return self.rows[teaching_order(self._decided[0], self._decider.thresholds[self._column], story)]

    def draw(self, count: int) -> list[stored.Audit]:
        """Make and store more draws. Each keeps the decision of this moment, whatever the filter learns later."""
        topic, (probabilities, accepted) = self._topic.id, self._decided
        drawn, is_left = [], ~np.isin(self.rows, [draw.row for draw in self._ledger.draws(topic)])
        for turn in range(self._turn, self._turn + min(count, is_left.sum())):
            at = np.flatnonzero(is_left)[audit.draw(probabilities[is_left], accepted[is_left], turn, self._random)]
            is_left[at], decision = False, (probabilities.item(at), accepted.item(at))
            drawn.append(stored.Audit(topic, turn, self.rows.item(at), self._ledger.moment, *decision))
        stored.add_audits(self._workspace.db, drawn)
        return drawn

    @cached_property
    def _decider(self) -> Decider:
        """Not before it is needed, since it may wait for a refit."""
        return self._workspace.filter.current()

    @property
    def _column(self) -> int:
        return column_of(self._decider, self._topic.id)

    @cached_property
    def _decided(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        outcome = self._workspace.rescorer.predict(self._decider, self.rows.tolist())
        return outcome.probabilities[:, self._column], outcome.accepted[:, self._column]

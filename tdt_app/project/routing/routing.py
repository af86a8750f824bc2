"""Questions to the filter about stored documents, and the choice of filter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tdt_app.document import Decision
from tdt_app.engine.pairs import choose_pair
from tdt_app.engine.policy import NO, UNJUDGED, YES, expected_quality, leaned
from tdt_app.engine.rules import Rules
from tdt_app.progress import Progress, silent
from tdt_app.project.labels.topics import tidy_rules
from tdt_app.project.routing import excerpts, explaining
from tdt_app.project.state.rescorer import PAGE
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents

PREVIEW_ROWS = 20_000  # previews look at the most recent documents


@dataclass(frozen=True)
class LeanEffect:
    """What a lean would do to the recent documents not yet judged, going by the model's own probabilities."""

    lean: float
    routed: int
    precision: float | None
    recall: float | None
    provisional: bool


@dataclass(frozen=True)
class RuleEffect:
    """Among the `tried` most recent documents, the rows that the rules would add to a topic and take out of it."""

    tried: int
    added: list[int]
    removed: list[int]


class Routing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def method(self) -> tuple[str, str]:
        """The project's reduction and filter."""
        return self._workspace.filter.method

    def choose(self, filter: str | None = None, reducer: str | None = None) -> None:
        """Route with this pair from now on; with neither, `auto`. One that cannot work is refused."""
        self._workspace.filter.choose(*choose_pair(reducer, filter))

    def decisions(self, ids: Iterable[str] | None = None) -> Iterator[Decision]:
        """As they stand now: for these documents, or for all in order of arrival."""
        workspace = self._workspace
        if ids is not None:
            rows = workspace.rows_of(ids)
            distinct = list(dict.fromkeys(rows))
            yield from map(dict(zip(distinct, stored_decisions(workspace, distinct), strict=True)).__getitem__, rows)
            return
        for start in range(0, documents.count(workspace.db), PAGE):
            yield from stored_decisions(workspace, documents.current(workspace.db, start, start + PAGE))

    def ranked(self, topic: str, count: int) -> list[str]:
        workspace = self._workspace
        best = workspace.review_order.suggestions(topic)[: max(count, 0)]
        return [fields.id for fields in documents.fields(workspace.db, best.tolist()) if fields.id is not None]

    def explain(self, id: str, topic: str) -> explaining.Explanation:
        """Why a document is, or is not, in a topic."""
        return explaining.explain(self._workspace, id, topic)

    def excerpts(self, rows: Sequence[int], topic: str | None = None) -> dict[int, str]:
        """By row, the sentences that put each long document in this topic, or in its likeliest."""
        return excerpts.of_rows(self._workspace, rows, topic)

    def doubts(self, count: int = 20, topic: str | None = None) -> list[explaining.Doubt]:
        """The verdicts that the filter disagrees with most, where slips are likeliest."""
        return explaining.doubts(self._workspace, count, topic)

    def try_leans(self, topic: str, leans: Iterable[float]) -> list[LeanEffect]:
        workspace, rows = self._workspace, self._recent_rows()
        chosen, decider = workspace.teaching.topic(topic), workspace.filter.current()
        column = decider.column[chosen.name]
        unjudged = said_of(workspace.db, rows, [chosen])[:, 0] == UNJUDGED
        probabilities = workspace.rescorer.predict(decider, rows).probabilities[unjudged, column]
        effects = []
        for lean in leans:
            accepted = probabilities >= leaned(decider.neutral_thresholds[column], lean)
            quality = expected_quality(probabilities, accepted)
            effects.append(LeanEffect(lean, int(accepted.sum()), *quality, bool(decider.provisional[column])))
        return effects

    def try_rules(self, topic: str, rules: Rules) -> RuleEffect:
        """What these rules would change, in place of the topic's own. Nothing is saved."""
        workspace, recent = self._workspace, self._recent_rows()
        chosen, decider = workspace.teaching.topic(topic), workspace.filter.current()
        column = decider.column[chosen.name]
        effect = RuleEffect(len(recent), [], [])
        for at in range(0, len(recent), PAGE):
            rows = recent[at : at + PAGE]
            now = workspace.rescorer.predict(decider, rows)
            ruled = workspace.rescorer.batch(rows).ruled(tidy_rules(rules))
            then = (ruled == YES) | ((ruled != NO) & (now.probabilities[:, column] >= decider.thresholds[column]))
            changed = (then != now.accepted[:, column]) & (said_of(workspace.db, rows, [chosen])[:, 0] == UNJUDGED)
            effect.added.extend(np.array(rows)[changed & then].tolist())
            effect.removed.extend(np.array(rows)[changed & ~then].tolist())
        return effect

    def prepare(self) -> None:
        """In a live project, load what the first correction would wait for. Opening any other has done so."""
        self._workspace.prepare()

    def stale_rows(self) -> int:
        """In a live project, the rows below this one may not have been re-routed yet."""
        return self._workspace.rescorer.stale_rows()

    def refresh(self, rows: Sequence[int]) -> set[int]:
        """Re-route these rows, such as the visible ones, now. Returns those that joined or left a topic."""
        return self._workspace.rescorer.refresh(list(dict.fromkeys(rows)))

    def reroute(self, limit: int | None = None, progress: Progress = silent) -> set[int]:
        """Re-route the stale rows, newest first: all, or about `limit`. Returns those that joined or left a topic."""
        return self._workspace.rescorer.reroute(limit, progress)

    def _recent_rows(self) -> list[int]:
        stored = documents.count(self._workspace.db)
        return documents.current(self._workspace.db, stored - PREVIEW_ROWS, stored)[::-1]


def stored_decisions(workspace: Workspace, rows: Sequence[int]) -> list[Decision]:
    """The current decisions on distinct stored documents."""
    decider, fields = workspace.filter.current(), documents.fields(workspace.db, rows)
    stories = ([f.story for f in fields], [bool(f.is_new) for f in fields], [f.novelty for f in fields])
    return decider.decisions([f.id or "" for f in fields], workspace.rescorer.outcome(decider, rows), stories)

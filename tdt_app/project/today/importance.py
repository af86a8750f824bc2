"""How much each story among some documents matters: its reach, times its growth, times its relevance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.trends import DAY
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories.reading import Coverage
from tdt_app.store import stories, today

_COPY_WEIGHT = 0.2
_OLDEST = 6  # half-lives. An archive's stories stay comparable, and undated backlog counts as this old.
_UNTRACKED = 0.4  # the relevance of a story outside every topic
_TRACKED_SHARE = 1 / 3  # of its reports, which a topic must have for a story to be listed under it


class Importance:
    """`story`, `score`, `size`, `reports`, `topic` and `certainty` are by story, the most important first.

    `topic` is the id of the one that has most of its reports, or -1. `certainty` is their mean probability in it, with
    0 for each that is not routed there. `size` is the score without relevance.
    A report counts half after each `half_life`.
    """

    def __init__(self, workspace: Workspace, rows: Sequence[int], half_life: float = DAY) -> None:
        self.coverage = coverage = Coverage(workspace.db, stories.reports(workspace.db, rows))
        ids, place, reports = np.unique(coverage.story, return_inverse=True, return_counts=True)
        growth = 0.5 + 0.5 * reports / np.array(today.story_sizes(workspace.db, ids.tolist()))
        topic, certainty = self._topics(workspace, place, reports)
        size = _reach(coverage, place, half_life) * growth
        score = size * (_UNTRACKED + (1 - _UNTRACKED) * certainty)
        order = np.lexsort((-ids, -score))
        self.story, self.score, self.reports, self.topic = ids[order], score[order], reports[order], topic[order]
        self.certainty, self.size = certainty[order], size[order]

    def _topics(self, workspace: Workspace, place: NDArray, reports: NDArray) -> tuple[NDArray, NDArray]:
        """For each story, its chief topic and the mean probability of its reports in that one."""
        rows, topics, probabilities = today.routed(workspace.db, self.coverage.row.tolist())
        is_unmuted = np.isin(topics, [topic.id for topic in workspace.teaching.topics() if not topic.muted])
        by_row = np.argsort(self.coverage.row)
        # Of each routing: the document's place in the coverage, the topic and the probability.
        self.routed = (
            by_row[np.searchsorted(self.coverage.row, rows, sorter=by_row)][is_unmuted],
            np.array(topics, np.int64)[is_unmuted],
            np.array(probabilities, float)[is_unmuted],
        )
        width = max(topics, default=0) + 1
        pairs, pair, counts = np.unique(
            place[self.routed[0]] * width + self.routed[1], return_inverse=True, return_counts=True
        )
        story, sums = pairs // width, np.bincount(pair, self.routed[2], len(pairs))
        tracked = np.flatnonzero(counts >= _TRACKED_SHARE * reports[story])
        tracked = tracked[np.argsort(sums[tracked], kind="stable")]  # so that each story's best is assigned last
        topic, certainty = np.full(len(reports), -1), np.zeros(len(reports))
        topic[story[tracked]], certainty[story[tracked]] = pairs[tracked] % width, (sums / reports[story])[tracked]
        return topic, certainty


def _reach(coverage: Coverage, place: NDArray, half_life: float) -> NDArray:
    """Each independent outlet adds 1 for its first report, and the square root of their number for several."""
    if not len(place):
        return np.zeros(0)
    ages = coverage.time[coverage.is_dated].max(initial=-np.inf) - coverage.time
    halvings = np.where(coverage.is_dated, np.minimum(ages / half_life, _OLDEST), _OLDEST * coverage.is_dated.any())
    weight = 0.5**halvings * np.where(coverage.copy_of < 0, 1, _COPY_WEIGHT)
    outlets = coverage.outlet.max() + 1
    pairs, pair = np.unique(place * outlets + coverage.outlet, return_inverse=True)  # of a story and an outlet
    reports = np.bincount(pair, weight)
    return np.bincount(pairs // outlets, np.minimum(reports, np.sqrt(reports)))

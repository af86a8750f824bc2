"""The order in which to read a topic's unjudged documents, so as to find all of it soonest."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.routing.labels import Lesson
from tdt_app.engine.terms import spaced, wording
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents, search

_READ_AT_ONCE = 2000
_EXAMPLES, _CHARACTERS = 100, 3000  # the latest examples, and how much of each, that telling words are taken from
_WORDS = 32


def ranked_rows(workspace: Workspace, topic: int) -> NDArray[np.int64]:
    """The rows not yet judged for the topic with this number, best to read first."""
    with workspace.filter.fitted_router() as (router, lessons):
        lesson, stored = lessons[topic], documents.count(workspace.db)
        scorer = router.scorer(topic) if lesson.teaches else None

    scores = np.zeros(stored, np.float32)
    if scorer:  # with the filter let go, so that no correction waits for the reading

        def score(rows: NDArray[np.int64]) -> NDArray[np.float32]:
            parts = np.array_split(rows, len(rows) // _READ_AT_ONCE + 1)
            return np.concatenate(parallel_map(lambda part: scorer(workspace.terms.bags(part, keep=False)), parts))

        with workspace.filter.shortlist(topic) as shortlist:
            stored = documents.count(workspace.db)
            scores = shortlist.ranking(stored, lesson.rows, score, lambda: _mentions(workspace, topic, lesson, stored))
    unread = np.ones(stored, bool)
    unread[lesson.rows] = unread[[row for row in documents.retired(workspace.db) if row < stored]] = False
    rows = np.flatnonzero(unread)
    return rows[np.argsort(-scores[rows], kind="stable")]


def _mentions(workspace: Workspace, topic: int, lesson: Lesson, stored: int) -> NDArray[np.float32]:
    """For every row, the weight of the topic's telling words in it. The word index knows that without any reading."""
    examples = documents.texts(workspace.db, lesson.rows[lesson.relevant][-_EXAMPLES:].tolist())
    text = "\n\n".join([lesson.seed, *(f"{title}\n\n{text[:_CHARACTERS]}" for title, text in examples)])
    model, bag = workspace.filter.last().model, workspace.terms.encode([text])
    mentions = np.zeros(stored, np.float32)
    if model and topic in model.topics:
        weights = zip(bag.terms.tolist(), model.evidence(bag, topic).tolist(), strict=True)
        for word, weight in wording([text], {term: weight for term, weight in weights if weight > 0}, _WORDS):
            mentions[search.rows_with(workspace.db, spaced(word), stored)] += weight
    return mentions

"""The passages by which a long document is in a topic, and the sentences of them to quote."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tdt_app.engine.passages import allowed, best_apart
from tdt_app.engine.stories.sentences import whole_sentences
from tdt_app.engine.terms import COMMON, Bags, count_terms
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import assignments, documents, stories

_MOST_MATCHES = 20
_TELLING = 0.6  # of the evidence in the passage's most telling sentence
_FOLLOWING = 2  # sentences kept after the last telling one, since they may qualify or deny it


class Match(NamedTuple):
    start: int
    stop: int
    bag: Bags


def decider_for_reading(workspace: Workspace) -> Decider:
    """A window shows what the filter in force says, and does not wait for a refit."""
    return workspace.filter.in_force() if workspace.live else workspace.filter.current()


def matches(workspace: Workspace, decider: Decider, row: int, column: int) -> list[Match]:
    """The deciding passage, then the others that would each route the document. A short document has none."""
    if not decider.modelled[column] or not workspace.terms.long_among([row]):
        return []
    spans, bags = workspace.terms.cut(row)
    chances = allowed(decider.probabilities(bags)[:, column])
    best, *others = best_apart(chances, _MOST_MATCHES)
    found = [best, *(passage for passage in others if chances[passage] >= decider.thresholds[column])]
    return [Match(spans.item(passage, 0), spans.item(passage, 1), bags.take([passage])) for passage in found]


def term_weights(decider: Decider, bag: Bags, column: int) -> dict[int, float]:
    """How much each term, function words aside, counts for or against a topic."""
    if decider.model is None or not decider.modelled[column]:
        return {}
    weights = zip(bag.terms.tolist(), decider.model.evidence(bag, decider.ids.item(column)).tolist(), strict=True)
    return {term: weight for (term, weight), flags in zip(weights, bag.flags, strict=True) if not flags & COMMON}


def leads(
    workspace: Workspace, rows: Sequence[int], characters: int, topic: str | None = None
) -> list[tuple[str, str]]:
    """Title and opening; but of a long document in this topic, or in any, what puts it there."""
    found = stories.leads(workspace.db, rows, characters)
    quoted = of_rows(workspace, rows, topic)
    return [(title, quoted.get(row, opening)[:characters]) for row, (title, opening) in zip(rows, found, strict=True)]


def of_rows(workspace: Workspace, rows: Sequence[int], topic: str | None) -> dict[int, str]:
    """For the long documents among these rows, the sentences that put each in this topic, or in its likeliest."""
    long = (rows[place] for place in workspace.terms.long_among(rows))
    return {row: excerpt for row in long if (excerpt := _excerpt(workspace, row, topic))}


def _excerpt(workspace: Workspace, row: int, name: str | None) -> str:
    if name is not None:
        topics = [workspace.teaching.topic(name).id]
    else:
        assigned = sorted(assignments.of_rows(workspace.db, [row]), key=lambda assignment: -assignment[2])
        topics = [topic for _, topic, _, accepted in assigned if accepted]
    if not topics or topics[0] not in (decider := decider_for_reading(workspace)).ids:
        return ""
    column = decider.ids.tolist().index(topics[0])
    if not (found := matches(workspace, decider, row, column)):
        return ""
    ((_, text),), (start, stop, bag) = documents.texts(workspace.db, [row]), found[0]
    if not (sentences := whole_sentences(text[start:stop])):
        return ""
    weights, bags = term_weights(decider, bag, column), count_terms([""] * len(sentences), sentences)
    evidence = np.array([sum(weights.get(t, 0) for t in bags.take([at]).terms.tolist()) for at in range(len(bags))])
    if evidence.max() <= 0:
        return ""
    telling = np.flatnonzero(evidence >= _TELLING * evidence.max())
    return "\n\n".join(sentences[telling[0] : telling[-1] + 1 + _FOLLOWING])

"""Why the filter decided as it did, and which of the analyst's verdicts it doubts."""

from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from tdt_app.engine.embedding import embed
from tdt_app.engine.policy import UNJUDGED, YES
from tdt_app.engine.terms import Bags, Frequencies, languages, tokenise, wording
from tdt_app.project.documents.captions import headlines
from tdt_app.project.routing.excerpts import Match, decider_for_reading, matches, term_weights
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents

_WORDS = 8
_NEIGHBOURS = 3  # of each verdict
_COMPARED = 1000  # the most recent examples, and as many counterexamples
_HIGHLIGHTED_TERMS = 16
_UNRELATED = 0.3  # a cosine between embeddings


@dataclass(frozen=True)
class Neighbour:
    row: int
    id: str
    title: str
    relevant: bool
    similarity: float


@dataclass(frozen=True)
class Explanation:
    probability: float
    threshold: float
    provisional: bool
    verdict: bool | None  # the analyst's, which outranks all else
    rule: bool | None  # what the topic's rules say, which outranks the model
    words_for: list[tuple[str, float]]
    words_against: list[tuple[str, float]]
    highlights: list[tuple[int, int, float]]  # start, stop and weight, as places in the Python string of the text
    neighbours: list[Neighbour]  # the most similar documents judged for this topic
    passages: list[tuple[int, int]]  # of a long document: the one that decides, then any others that would route it


@dataclass(frozen=True)
class Doubt:
    row: int
    id: str
    title: str
    topic: str
    relevant: bool  # what the analyst said
    probability: float  # of the topic, had the filter not been told


def explain(workspace: Workspace, id_: str, name: str) -> Explanation:
    topic, (row,) = workspace.teaching.topic(name), workspace.rows_of([id_])
    decider, batch = decider_for_reading(workspace), workspace.rescorer.batch([row])
    column, text = decider.column[topic.name], batch.texts[0]
    passages = matches(workspace, decider, row, column)
    parts = passages or [Match(0, len(text), workspace.terms.bags([row]))]
    evidence = [term_weights(decider, part.bag, column) for part in parts]
    (start, stop, bag), weights = parts[0], evidence[0]
    texts = [text[start:stop], batch.titles[0]]
    against = wording(texts, {term: -weight for term, weight in weights.items() if weight < 0}, _WORDS)
    return Explanation(
        probability=workspace.rescorer.probabilities(decider, [row]).item(0, column),
        threshold=decider.thresholds.item(column),
        provisional=bool(decider.provisional[column]),
        verdict=_word(said_of(workspace.db, [row], [topic]).item()),
        rule=_word(batch.ruled(topic.rules).item()),
        words_for=wording(texts, {term: weight for term, weight in weights.items() if weight > 0}, _WORDS),
        words_against=[(word, -weight) for word, weight in against],
        highlights=sorted(chain.from_iterable(map(_highlights, repeat(text), parts, evidence))),
        neighbours=_neighbours(workspace, row, bag, topic.id),
        passages=[(passage.start, passage.stop) for passage in passages],
    )


def doubts(workspace: Workspace, count: int, name: str | None) -> list[Doubt]:
    topics = workspace.teaching.topics() if name is None else [workspace.teaching.topic(name)]
    found = []
    with workspace.filter.fitted_router() as (router, by_topic):
        for topic in topics:
            labels = by_topic.get(topic.id)
            # With one example held out, nothing is left to judge it by.
            if labels is not None and labels.relevant.sum() > 1:
                held_out = router.doubts(topic.id)
                error = np.abs(held_out - labels.relevant)
                worst = [i for i in np.argsort(-error, kind="stable")[:count] if error[i] > 0.5]
                found += [
                    (error[i], int(labels.rows[i]), topic.name, bool(labels.relevant[i]), float(held_out[i]))
                    for i in worst
                ]
    found.sort(key=lambda doubt: -doubt[0])
    fields = documents.fields(workspace.db, [doubt[1] for doubt in found])
    listed = zip(fields, headlines(workspace.db, [f.row for f in fields]), found, strict=True)
    return [Doubt(f.row, f.id, title, *doubt[2:]) for f, title, doubt in listed if f.id][:count]


def _word(said: int) -> bool | None:
    return None if said == UNJUDGED else said == YES


def _highlights(text: str, part: Match, weights: dict[int, float]) -> list[tuple[int, int, float]]:
    heaviest = sorted((term for term in weights if weights[term]), key=lambda term: -abs(weights[term]))
    tokens = tokenise([text[part.start : part.stop]])
    places = np.flatnonzero(np.isin(tokens.terms, heaviest[:_HIGHLIGHTED_TERMS]))
    starts, stops = tokens.starts + part.start, tokens.stops + part.start
    return [(int(starts[i]), int(stops[i]), weights[int(tokens.terms[i])]) for i in places]


def _neighbours(workspace: Workspace, row: int, bag: Bags, topic: int) -> list[Neighbour]:
    labels = workspace.teaching.labels()[topic]
    yes, no = (labels.rows[(labels.relevant == said) & (labels.rows != row)][-_COMPARED:] for said in (True, False))
    rows = np.concatenate([yes, no])
    bags = Bags.stack([bag, workspace.terms.bags(rows)])
    spoken, embeddings = languages(bags), embed(bags)
    # Across the languages no terms are shared. Unrelated texts are a little alike in meaning, which is discounted.
    in_meaning = (embeddings @ embeddings[0] - _UNRELATED) / (1 - _UNRELATED)
    similarity = np.where(spoken == spoken[0], Frequencies(bags).cosines(bags), in_meaning)[1:]
    sides = (np.arange(len(yes)), np.arange(len(yes), len(rows)))
    nearest = [i for side in sides for i in side[np.argsort(-similarity[side])[:_NEIGHBOURS]] if similarity[i] > 0]
    nearest.sort(key=lambda i: -similarity[i])
    fields = documents.fields(workspace.db, rows[nearest].tolist())
    return [
        Neighbour(f.row, f.id, title, bool(i < len(yes)), float(similarity[i]))
        for i, f, title in zip(nearest, fields, headlines(workspace.db, [f.row for f in fields]), strict=True)
        if f.id
    ]

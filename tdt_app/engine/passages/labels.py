"""A topic's labels, with each verdict on a long document moved to the passages that it is about."""

import numpy as np

from tdt_app.engine.passages.choosing import best_apart, is_near_best, likeness
from tdt_app.engine.passages.rows import Documents, PassageRows, Rows
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.terms import Bags, count_terms

_TAUGHT = 3  # of a document's passages, beside those in the background
_SHORT_COMPARED = 200  # the latest short documents of each verdict
_PASSAGES_COMPARED = 10_000  # likewise, of the latest long ones
_IMPLIED_COMPARED = 8  # long documents whose no is only implied by a full label


def telling(rows: PassageRows, labels: TopicLabels) -> tuple[TopicLabels, Rows]:
    """The verdicts that `choose` is given, and their places. A full label on another subject then changes no choice.

    The noes that full labels imply are left out, but for those on the latest few long documents.
    """
    is_kept = labels.relevant | ~labels.complete
    is_kept[np.flatnonzero(~is_kept & are_long(rows, labels))[-_IMPLIED_COMPARED:]] = True
    kept, relevant, complete, representative = (array[is_kept] for array in labels.arrays)
    return TopicLabels(kept, relevant, complete, representative, labels.seed, labels.revisions), np.flatnonzero(is_kept)


def choose(documents: Documents, rows: PassageRows, labels: TopicLabels) -> Rows:
    """A row of (the verdict's place, passage) for each passage to learn from. Only the labels and texts decide.

    A yes goes to the passages most like the other examples. A no is true of every passage, and goes to those most
    like the examples, which are the ones that mislead, and to those in the background. Where there are too many
    long examples to compare, the older ones teach from their opening.
    """
    is_long = are_long(rows, labels)
    numbers = np.searchsorted(rows.long[:, 0], labels.rows)
    short, compared = [], []
    for said in (True, False):
        short.append(documents.bags(labels.rows[~is_long & (labels.relevant == said)][-_SHORT_COMPARED:]))
        latest = np.flatnonzero(is_long & (labels.relevant == said))[::-1]
        compared += latest[np.cumsum(rows.passages[numbers[latest]]) <= _PASSAGES_COMPARED].tolist()
    keywords = count_terms([""], [labels.seed]).take([0] if labels.seed else [])
    long = [documents.cut(row).bags for row in labels.rows[compared].tolist()]
    found = likeness(Bags.stack([short[0], keywords]), short[1], long, labels.relevant[compared])
    scores_of, chosen = dict(zip(compared, found, strict=True)), []
    for place in np.flatnonzero(is_long).tolist():
        scores = scores_of.get(place, np.ones(1))
        passages = np.union1d(best_apart(scores, _TAUGHT), rows.sampled(numbers[place]))
        if labels.relevant[place]:
            passages = np.intersect1d(passages, np.flatnonzero(is_near_best(scores)))
        chosen += [(place, passage) for passage in passages.tolist()]
    return np.array(chosen, np.int64)


def moved(rows: PassageRows, labels: TopicLabels, chosen: Rows) -> tuple[TopicLabels, Rows]:
    """The labels in these rows, and for each verdict the place of the one that it comes from.

    A long document with no chosen passage teaches from those that are in the background.
    """
    rest = np.setdiff1d(np.flatnonzero(are_long(rows, labels)), chosen[:, 0])
    numbers = np.searchsorted(rows.long[:, 0], labels.rows[rest])
    sampled = [
        (place, passage) for place, number in zip(rest, numbers, strict=True) for passage in rows.sampled(number)
    ]
    chosen = np.vstack([chosen, np.array(sampled, np.int64).reshape(-1, 2)])
    short = np.delete(np.arange(len(labels.rows)), chosen[:, 0])
    passages = rows.of_passages(np.searchsorted(rows.long[:, 0], labels.rows[chosen[:, 0]]), chosen[:, 1])
    taught = np.r_[rows.of_documents(labels.rows[short]), passages]
    order = np.argsort(taught, kind="stable")
    origins = np.r_[short, chosen[:, 0]][order]
    marks = labels.relevant[origins], labels.complete[origins], labels.representative[origins]
    return TopicLabels(taught[order], *marks, labels.seed, labels.revisions), origins


def are_long(rows: PassageRows, labels: TopicLabels) -> np.ndarray:
    """Which of the verdicts are on long documents."""
    return np.isin(labels.rows, rows.long[:, 0])

"""Mutual exclusion: what the labels say of whether a document can be in two topics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.routing.vectors import Floats, Rows

_SLIPS = 0.02  # of the smaller topic: this much overlap may be mistakes
_PROOF = 5  # fully labelled examples on each side, before two topics are taken to exclude each other
FEATURES = ("topics.exclusive", "topics.any_separate", "topics.any_overlapping", "topics.in_none", "topics.in_several")


class Members(NamedTuple):
    """A topic's examples."""

    digest: str  # of the labels that they come from
    rows: Rows
    complete: NDArray[np.bool_]
    labelled: int  # documents, examples or not, that were labelled for every topic at once

    @staticmethod
    def of(labels: TopicLabels) -> "Members":
        examples = np.flatnonzero(labels.relevant)
        labelled = int(np.count_nonzero(labels.complete))
        return Members(labels.digest, labels.rows[examples], labels.complete[examples], labelled)


class Exclusion(NamedTuple):
    exclusive: Floats  # topics × topics: 1 where the labels show that a document is never in both
    separate: Floats  # 1 where none has been in both so far
    features: Floats  # topics × FEATURES


def exclusion(topics: Sequence[Members]) -> Exclusion:
    sizes = np.array([len(topic.rows) for topic in topics])
    rows, complete = np.concatenate([t.rows for t in topics]), np.concatenate([t.complete for t in topics])
    owners = np.repeat(np.arange(len(topics)), sizes)
    together, is_first = _together(rows, owners, len(topics))
    separate = together <= _SLIPS * np.minimum.outer(sizes, sizes)
    np.fill_diagonal(separate, False)
    proven = np.bincount(owners[complete], minlength=len(topics)) >= _PROOF
    exclusive = separate & proven & proven[:, None]
    labelled, claimed = max(topic.labelled for topic in topics), int(np.count_nonzero(is_first & complete))
    features = np.broadcast_arrays(
        np.log1p(exclusive.sum(0)),
        separate.any(0),
        (~separate).sum(0) > 1,
        np.log((max(labelled - claimed, 0) + 1) / (labelled + 1) + 0.003),
        np.log((np.count_nonzero(~is_first) + 0.5) / (len(rows) + 10) + 0.003),
    )
    return Exclusion(
        exclusive.astype(np.float32), separate.astype(np.float32), np.stack(features, 1).astype(np.float32)
    )


@kernel
def _together(rows: NDArray, owners: NDArray, topics: int) -> tuple:
    """How many rows each two topics share, and which entries are the first of their row."""
    together = np.zeros((topics, topics), np.int64)
    latest = np.full(rows.max() + 1 if len(rows) else 0, -1, np.int32)
    earlier = np.empty(len(rows), np.int32)
    for entry, row in enumerate(rows):
        other = earlier[entry] = latest[row]
        latest[row] = entry
        while other >= 0:
            together[owners[entry], owners[other]] += 1
            together[owners[other], owners[entry]] += 1
            other = earlier[other]
    return together, earlier < 0

"""Which topics need no refit after a full label.

A full label says no to every topic that it does not name. Where a topic was already sure of that, the document lies
far outside its margin and would hardly move it, so such noes may pile up to a seventh of its verdicts.
"""

from collections.abc import Mapping

import numpy as np

from tdt_app.engine.routing.contract import Collection, Model
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.routing.topic_model import TopicModel
from tdt_app.engine.routing.vectors import Rows

_SURE = 0.01  # a probability
_FEW = 100  # verdicts. With no more than these, each one counts


def unmoved(
    fitted: Mapping[int, TopicModel],
    model: Model,
    collection: Collection,
    before: Mapping[int, TopicLabels],
    now: Mapping[int, TopicLabels],
) -> list[int]:
    """The topics whose labels have changed only by such noes. `fitted` and `model` stand for the labels `before`."""
    noes = {}
    for topic in before.keys() & now.keys():
        learned, verdicts = fitted[topic].verdicts, len(now[topic].rows)
        if 0 <= verdicts - learned <= (learned - _FEW) // 7 and len(rows := _implied_noes(before[topic], now[topic])):
            noes[topic] = rows
    if not noes:
        return []
    rows = np.unique(np.concatenate(list(noes.values())))
    is_sure = model.probabilities(collection.bags(rows)) < _SURE
    return [t for t, own in noes.items() if is_sure[rows.searchsorted(own), model.topics.searchsorted(t)].all()]


def _implied_noes(one: TopicLabels, other: TopicLabels) -> Rows:
    """The rows that only one of the two has, if they are implied noes and all else is the same. Otherwise none."""
    fewer, more = sorted((one, other), key=lambda labels: len(labels.rows))
    if len(fewer.rows) == len(more.rows) or (one.seed, one.revisions) != (other.seed, other.revisions):
        return more.rows[:0]
    shared, is_extra = more.rows[:-1].searchsorted(fewer.rows), np.ones(len(more.rows), bool)
    is_extra[shared] = False
    is_same = all(np.array_equal(small, large[shared]) for small, large in zip(fewer.arrays, more.arrays, strict=True))
    return more.rows[is_extra] if is_same and (more.complete & ~more.relevant)[is_extra].all() else more.rows[:0]

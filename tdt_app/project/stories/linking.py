"""Link detection and "more like this", for stored documents and for others."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import Document, timestamp
from tdt_app.engine.stories import arrivals
from tdt_app.engine.terms import Bags
from tdt_app.project.documents import incoming
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories.reading import spread
from tdt_app.store import documents, stories

_STORY_MATES = 60


def link(workspace: Workspace, one: str | Document, other: str | Document) -> float:
    bags, times = zip(*(_encoded(workspace, each) for each in (one, other)), strict=True)
    is_unseen = [isinstance(each, Document) for each in (one, other)]
    with workspace.intake_lock:
        linked = workspace.stories.detector().link(arrivals(Bags.stack(bags), times), [(0, 1)], is_unseen)
    return linked.probability.item()


def similar(workspace: Workspace, document: str | Document, count: int) -> list[tuple[str, float]]:
    db, (bag, time) = workspace.db, _encoded(workspace, document)
    own = [] if isinstance(document, Document) else workspace.rows_of([document])
    with workspace.intake_lock:
        detector = workspace.stories.detector()
        near = detector.neighbours(arrivals(bag, [time]))
        # The indexes hold only the latest documents; stories reach further back.
        commonest = [story for story, _ in Counter(stories.of_rows(db, near)).most_common(2)]
        for story in {*stories.of_rows(db, own), *commonest}:
            near += spread(stories.members(db, story), max(_STORY_MATES, count))
        found = [f for f in documents.fields(db, sorted(set(near) - set(own))) if f.id is not None]
        if not found:
            return []
        bags = Bags.stack([bag, workspace.terms.bags([f.row for f in found], keep=False)])
        is_unseen = np.r_[not own, np.zeros(len(found), bool)]
        times = _seconds([time, *(f.date for f in found)])
        pairs = [(0, at + 1) for at in range(len(found))]
        linked = detector.link(arrivals(bags, times), pairs, is_unseen).probability
    return [(found[at].id or "", linked.item(at)) for at in np.argsort(-linked, kind="stable")[: max(count, 0)]]


def _encoded(workspace: Workspace, document: str | Document) -> tuple[Bags, float]:
    if isinstance(document, Document):
        given = incoming.storable(next(incoming.batches([document], 0))[0])
        return workspace.terms.encoder([given.title or ""], [given.text]), _seconds([timestamp(given.date)])[0]
    rows = workspace.rows_of([document])
    return workspace.terms.bags(rows), _seconds([documents.fields(workspace.db, rows)[0].date])[0]


def _seconds(times: Sequence[float | None]) -> NDArray[np.float64]:
    return np.array(times, float)

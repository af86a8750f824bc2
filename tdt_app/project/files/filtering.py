"""Routing documents without storing them. The API, a file and a cluster all go through one `Sieve`."""

from collections.abc import Iterable, Sequence

import numpy as np

from tdt_app.document import Decision, Document
from tdt_app.engine import parallel
from tdt_app.engine.passages import long_texts, passages_of
from tdt_app.engine.policy import UNJUDGED, Outcome
from tdt_app.project.documents import incoming
from tdt_app.project.state.garbage import uncollected
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents, labels

BATCH_CHARACTERS = 500_000


class Sieve:
    """All that it takes to route, with no need of the project file. It pickles."""

    def __init__(self, workspace: Workspace, ids: Sequence[str] | None = None) -> None:
        """A stored document that comes again, id and text, keeps its verdicts. `ids` are the only ones to come."""
        db = workspace.db
        self.decider, self._encoder = workspace.filter.current(), workspace.terms.encoder
        if ids is None:
            self._stored = {f.id: (f.row, f.digest) for f in documents.fields(db, labels.judged_rows(db)) if f.id}
        else:
            self._stored = documents.find(db, ids)
        rows = [row for row, _ in self._stored.values()]
        self._said = dict(zip(rows, said_of(db, rows, self.decider.topics), strict=True))

    def sift(self, batch: Sequence[Document], ids: Sequence[str]) -> Outcome:
        parts = incoming.batch_of(batch)
        long = ((place, passages_of(parts.titles[place], parts.texts[place])) for place in long_texts(parts.texts))
        outcome = self.decider.decide(self.decider.probabilities(self._encoder(parts.titles, parts.texts), long), parts)
        if self._stored.keys().isdisjoint(ids):
            return outcome
        said = np.full(outcome.accepted.shape, UNJUDGED, np.int8)
        for place, id_ in enumerate(ids):
            row, digest = self._stored.get(id_, (-1, None))
            if digest is not None and digest == incoming.digest(parts.titles[place], parts.texts[place]):
                said[place] = self._said[row]
        return outcome.overruled(said)


def classify(workspace: Workspace, new: Iterable[Document]) -> list[Decision]:
    batches = [(batch, incoming.ids_of(batch)) for batch in incoming.batches(new, BATCH_CHARACTERS)]
    sieve = Sieve(workspace, [id_ for _, ids in batches for id_ in ids])

    def decide(batch: list[Document], ids: list[str]) -> list[Decision]:
        return sieve.decider.decisions(ids, sieve.sift(batch, ids))

    with uncollected():
        return [decision for part in parallel.parallel_map(lambda pair: decide(*pair), batches) for decision in part]

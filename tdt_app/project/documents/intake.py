"""Adding documents: each batch is counted, routed, put in its story, stored and indexed in one short transaction."""

import time
from collections.abc import Iterable, Iterator, Sized
from concurrent.futures import wait
from functools import cache
from itertools import repeat, starmap
from typing import TypeVar

import numpy as np

from tdt_app.document import Decision, Document, is_zoneless, timestamp
from tdt_app.engine import parallel
from tdt_app.engine.terms import spaced
from tdt_app.progress import Progress, silent
from tdt_app.project.documents import incoming, revisions
from tdt_app.project.routing.routing import stored_decisions
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.garbage import uncollected
from tdt_app.project.state.rescorer import as_stored
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, assignments, documents, identity, journal, search, variants
from tdt_app.store.database import as_json
from tdt_app.wording import wording_digest

Item = TypeVar("Item")

_BATCH_CHARACTERS = 2_000_000
_LIVE_BATCH_CHARACTERS = 250_000  # a label waits for one batch's transaction at most


class Pace:
    """The filter of one import. Left alone it would refit each time that the project grew by a seventh, although the
    import's end overtakes all those models. So it refits only when the project has doubled, or for a label.
    """

    def __init__(self) -> None:
        self._decider: Decider | None = None
        self._action = self._rows = 0

    def decider(self, workspace: Workspace) -> Decider:
        action, rows = journal.last_action(workspace.db), len(workspace.terms)
        # A window refits as it re-routes, whatever the import does.
        if self._decider is None or workspace.live or action != self._action or rows >= 2 * self._rows:
            self._decider, self._action, self._rows = workspace.filter.current(), action, rows
        return self._decider


def add(
    workspace: Workspace,
    new: Iterable[Document],
    *,
    backlog: bool = False,
    revive: bool = True,
    pace: Pace | None = None,
    progress: Progress = silent,
) -> list[Decision]:
    """`backlog` marks what is not news. Without `revive`, what the analyst deleted is left out, with no decision.

    An import that takes several calls gives them all one `pace`.
    """
    pace = pace or Pace()
    workspace.db.require_writable()
    decisions: list[Decision] = []
    for batch in incoming.batches(new, _LIVE_BATCH_CHARACTERS if workspace.live else _BATCH_CHARACTERS):
        batch = list(map(incoming.storable, batch))
        with workspace.intake_lock, uncollected():
            for run in runs_of_distinct_ids(incoming.ids_of(batch), batch):
                decisions += _add_run(workspace, run if revive else _not_deleted(workspace, run), backlog, pace)
        progress(len(decisions), len(new) if isinstance(new, Sized) else None)
    return decisions


def runs_of_distinct_ids(ids: Iterable[str], items: Iterable[Item]) -> Iterator[dict[str, Item]]:
    run: dict[str, Item] = {}
    for id_, item in zip(ids, items, strict=True):
        if id_ in run:
            yield run
            run = {}
        run[id_] = item
    yield run


def _not_deleted(workspace: Workspace, run: dict[str, Document]) -> dict[str, Document]:
    digests = {id_: incoming.digest(id_) for id_ in run}
    deleted = identity.deleted_ids(workspace.db, digests.values())
    return {id_: document for id_, document in run.items() if digests[id_] not in deleted}


def _add_run(workspace: Workspace, run: dict[str, Document], backlog: bool, pace: Pace) -> list[Decision]:
    digests = {id_: incoming.text_digest(document) for id_, document in run.items()}
    known = documents.find(workspace.db, list(run))
    changed = {id_: row for id_, (row, digest) in known.items() if digest != digests[id_]}
    replaced = {id_: row for id_, row in changed.items() if not revisions.is_alike(workspace.db, row, run[id_])}
    if revised := {row: run[id_] for id_, row in changed.items() if id_ not in replaced}:
        revisions.revise(workspace, revised)
    kept = {id_: row for id_, (row, _) in known.items() if id_ not in replaced}
    fresh = {id_: document for id_, document in run.items() if id_ not in kept}
    made = _store(workspace, fresh, digests, replaced, backlog, pace) if fresh else []
    if not kept:
        return made
    by_id = {decision.id: decision for decision in [*made, *stored_decisions(workspace, list(kept.values()))]}
    return [by_id[id_] for id_ in run]


def _store(
    workspace: Workspace,
    fresh: dict[str, Document],
    digests: dict[str, int],
    replaced: dict[str, int],
    backlog: bool,
    pace: Pace,
) -> list[Decision]:
    db, ids, new = workspace.db, list(fresh), list(fresh.values())
    batch = incoming.batch_of(new)
    metas = list(map(incoming.stored_meta, new))
    dates = [timestamp(document.date) for document in new]
    bags = workspace.terms.encoder(batch.titles, batch.texts)
    detector = workspace.stories.detector()
    first = documents.count(db)
    rows = range(first, first + len(new))
    workspace.terms.arriving(first, bags, batch)
    # Stories are found on one core while SQLite indexes on the other.
    detecting = parallel.start(lambda: detector.detect(bags, np.array(dates, float)))
    try:
        decider = pace.decider(workspace)
        outcome = decider.decide(decider.probabilities(bags, workspace.terms.cut_among(rows)), batch)
        entries = list(zip(rows, map(spaced, batch.titles), map(spaced, batch.texts), strict=True))
        if workspace.live:
            wait([detecting])  # before the transaction, where labels would wait too
        with db.write():
            workspace.rescorer.written_by(decider)
            successors = {replaced[id_]: row for id_, row in zip(ids, rows, strict=True) if id_ in replaced}
            revisions.retire(workspace, successors)
            documents.insert_texts(db, zip(rows, batch.texts, metas, strict=True))
            workspace.terms.store_embeddings(rows, bags)
            search.index(db, entries)
            search.flush(db)
            found = detecting.result()
            stories = (found.story.tolist(), found.is_new.tolist(), found.novelty.tolist())
            assigned, summaries = as_stored(decider, np.array(rows), outcome, found.is_new)
            columns = (
                rows,
                ids,
                map(digests.__getitem__, ids),
                batch.titles,
                dates,
                repeat(time.time()),
                batch.sources,
                [document.url for document in new],
                repeat(backlog),
                *stories,
                repeat(None),
                _arrivals(assigned, rows),
                [is_zoneless(document.date) for document in new],
                *list(zip(*summaries, strict=True))[1:],
            )
            documents.insert(db, zip(*columns, strict=False))
            _fold_copies(db, rows, found.copy_of.tolist())
            assignments.insert(db, assigned)
            documents.inherit_marks(db, successors)
            workspace.stories.record(found)
    except BaseException:
        # The engine has seen documents that were not stored after all.
        wait([detecting])
        workspace.terms.arrived()
        workspace.invalidate()
        raise
    workspace.terms.arrived()
    return decider.decisions(ids, outcome, stories)


def _fold_copies(db: Database, rows: range, originals: list[int]) -> None:
    """The detector names the earlier document that each resembles, or -1. Only the words show a copy."""
    pairs = [(row, original) for row, original in zip(rows, originals, strict=True) if original >= 0]
    involved = [each.row for each in identity.by_row(db, list({row for pair in pairs for row in pair}))]
    wording = dict(zip(involved, starmap(cache(wording_digest), documents.texts(db, involved)), strict=True))
    for row, original in pairs:
        if original in wording:  # else it has been deleted or replaced
            variants.add(db, row, original, wording[row], wording[row] == wording[original])


def _arrivals(assigned: list[assignments.Assignment], rows: range) -> list[str]:
    by_row: dict[int, list] = {}
    for row, *assignment in assigned:
        by_row.setdefault(row, []).append(assignment)
    return [as_json(by_row[row]) if row in by_row else "[]" for row in rows]

"""Keeping the stored decisions in step with the filter, newest documents first."""

import threading
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.policy import Outcome
from tdt_app.engine.rules import Batch
from tdt_app.progress import Progress, silent
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.live_filter import LiveFilter
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.term_cache import TermCache
from tdt_app.store import Database, assignments, documents, journal

PAGE = 2000


class Rescorer:
    def __init__(self, db: Database, terms: TermCache, filter_: LiveFilter) -> None:
        self._db, self._terms, self._filter = db, terms, filter_
        self._one_pass = threading.Lock()
        self._seen_by_reader: tuple[int, int] | None = None

    def predict(self, decider: Decider, rows: Sequence[int]) -> Outcome:
        """What the filter says of stored documents, before any verdict."""
        if decider.model is None:
            probabilities = np.zeros((len(rows), len(decider.topics)), np.float32)
        else:
            parts = [rows[at : at + PAGE // 2] for at in range(0, len(rows) or 1, PAGE // 2)]
            probabilities = np.concatenate(parallel_map(partial(self.probabilities, decider), parts))
        return decider.decide(probabilities, self.batch(rows) if decider.has_rules else None, np.array(rows, np.int64))

    def probabilities(self, decider: Decider, rows: Sequence[int]) -> NDArray[np.float32]:
        return decider.probabilities(self._terms.bags(rows, keep=False), self._terms.cut_among(rows))

    def outcome(self, decider: Decider, rows: Sequence[int]) -> Outcome:
        """The decisions on distinct stored documents."""
        return self.predict(decider, rows).overruled(said_of(self._db, rows, decider.topics))

    def batch(self, rows: Sequence[int]) -> Batch:
        contents = documents.contents(self._db, rows)
        return Batch(*zip(*contents, strict=True)) if contents else Batch((), (), ())

    def stale_rows(self) -> int:
        """The rows below this one may show an older decision. It never waits."""
        return self._stale_below(self._filter.last()) if self._filter.is_current() else documents.count(self._db)

    def reroute(self, limit: int | None = None, progress: Progress = silent) -> set[int]:
        """Refit if due, and bring all rows, or about `limit` more, up to date. Returns those that changed topics."""
        moved: set[int] = set()
        done = 0
        with self._one_pass:
            decider = self._filter.current()
            while (stop := self._stale_below(decider)) and (limit is None or done < limit):
                start = max(0, stop - min(PAGE, limit or PAGE))
                moved |= self._store(decider, documents.current(self._db, start, stop), finishes=range(start, stop))
                done += stop - start
                progress(done, done + start)
                decider = self._filter.current()
        return moved

    def reroute_privately(self) -> None:
        """For a read-only project whose stored decisions are stale: compute current ones in temporary tables."""
        if not self._db.has_overlay:
            if not self._stale_below(self._filter.current()):
                return
            assignments.keep_privately(self._db)
        seen = (documents.count(self._db), journal.last_action(self._db))
        if seen != self._seen_by_reader:
            self._seen_by_reader = seen
            assignments.set_routed(self._db, None, 0)
        self.reroute()

    def refresh(self, rows: Sequence[int]) -> set[int]:
        """Refit if due, and bring these rows up to date. Returns those that changed topics."""
        return self._store(self._filter.current(), rows)

    def show_verdicts(self, rows: Sequence[int]) -> None:
        """Inside the transaction of a label: make it show at once, without waiting for the refit."""
        for at in range(0, len(rows), PAGE):
            self._store(self._filter.last(), rows[at : at + PAGE])

    def written_by(self, decider: Decider) -> None:
        """Call before storing a decision. If another decider made the stored ones, they are all marked stale."""
        if assignments.routed(self._db)[0] != decider.signature:
            assignments.set_routed(self._db, decider.signature, documents.count(self._db))

    def _stale_below(self, decider: Decider) -> int:
        signature, row = assignments.routed(self._db)
        return row if signature == decider.signature else documents.count(self._db)

    def _store(self, decider: Decider, rows: Sequence[int], finishes: range | None = None) -> set[int]:
        predicted = self.predict(decider, rows)
        with self._db.write():
            # Read inside the transaction, or a label or a deletion made meanwhile would be overwritten.
            outcome = predicted.overruled(said_of(self._db, rows, decider.topics))
            present, is_new = np.array(documents.present_and_new(self._db, rows), bool).reshape(-1, 2).T
            outcome = Outcome(outcome.probabilities[present], outcome.accepted[present], outcome.unsure[present])
            self.written_by(decider)
            moved = assignments.update(self._db, *as_stored(decider, np.array(rows)[present], outcome, is_new[present]))
            if finishes and self._stale_below(decider) == finishes.stop:
                assignments.set_routed(self._db, decider.signature, finishes.start)
        return moved


def as_stored(
    decider: Decider, rows: NDArray, outcome: Outcome, is_new: NDArray
) -> tuple[list[assignments.Assignment], list[assignments.Summary]]:
    """Probabilities are rounded, so that a small change of the model rewrites few rows."""
    assigned = outcome.accepted | outcome.unsure
    places, columns = np.nonzero(assigned)
    rounded = outcome.probabilities[places, columns].astype(float).round(2)
    accepted = outcome.accepted[places, columns]
    confidence = np.zeros(len(rows))
    np.maximum.at(confidence, places, rounded)
    heard = np.array([not topic.muted for topic in decider.topics], bool)
    muted = outcome.accepted.any(axis=1) & ~(assigned & heard).any(axis=1)
    return (
        list(
            zip(
                rows[places].tolist(),
                decider.ids[columns].tolist(),
                rounded.tolist(),
                accepted.view(np.int8).tolist(),
                strict=True,
            )
        ),
        list(
            zip(rows.tolist(), outcome.statuses(is_new), muted.view(np.int8).tolist(), confidence.tolist(), strict=True)
        ),
    )

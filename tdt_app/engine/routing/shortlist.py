"""Ranking a whole collection for review, again and again, reading only a bounded part of it each time."""

from collections.abc import Callable

import numpy as np

from tdt_app.engine.routing.vectors import Floats, Rows

_SHORTLIST = 20_000
_SWEEP = 30_000
_UNREAD = -1e5  # below the score of any document that has a word


class Shortlist:
    """Each ranking scores the best rows afresh, and sweeps on through those that are due.

    A row is due when it arrives, and again whenever the verdicts have doubled.
    """

    def __init__(self) -> None:
        self._scores, self._is_due = np.zeros(0, np.float32), np.zeros(0, bool)
        self._promise = np.zeros(0, np.float32)
        self._verdicts = 0

    def ranking(
        self, documents: int, judged: Rows, score: Callable[[Rows], Floats], promise: Callable[[], Floats]
    ) -> Floats:
        """A score for every row. `promise` is a quick guess at them all, which orders a sweep too long for one go."""
        arrived = (0, documents - len(self._scores))
        self._scores = np.pad(self._scores, arrived, constant_values=_UNREAD)
        self._is_due = np.pad(self._is_due, arrived, constant_values=True)
        if not self._verdicts // 2 <= len(judged) <= 2 * self._verdicts:
            self._is_due[:], self._promise, self._verdicts = True, self._promise[:0], len(judged)
        due = np.flatnonzero(self._is_due)
        if len(due) > _SWEEP:
            if len(self._promise) != documents:
                self._promise = promise()
            due = _best(due, self._promise, _SWEEP)
        is_listed = self._scores != _UNREAD
        is_listed[judged] = False
        rows = np.union1d(due, _best(np.flatnonzero(is_listed), self._scores, _SHORTLIST))
        self._scores[rows], self._is_due[rows] = score(rows), False
        return self._scores.copy()


def _best(rows: Rows, scores: Floats, count: int) -> Rows:
    return rows[np.argpartition(-scores[rows], count)[:count]] if len(rows) > count else rows

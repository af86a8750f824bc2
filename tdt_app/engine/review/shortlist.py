"""The best part of a collection that is too large to hold, found by reading a bounded part of it at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.review.pool import Floats, Rows

SHORTLIST = 7000
SWEEP = 30_000
_UNREAD = -1e5  # below the score of any document that has a word


class Shortlist:
    """A row is due to be scored when it arrives, and again whenever the verdicts have doubled or grown by many."""

    def __init__(self) -> None:
        self.rows, self.scores = np.zeros(0, np.int64), np.zeros(0, np.float32)
        self._is_due, self._languages = np.zeros(0, bool), np.zeros(0, np.uint8)
        self._rough_scores = np.zeros(0, np.float32)
        self._verdicts = 0

    def due(self, documents: int, judged: Rows, rough_scores: Callable[[], Floats]) -> Rows:
        """The rows to score next. `rough_scores` orders them where too many are due for one round."""
        arrived = (0, documents - len(self.scores))
        self.scores = np.pad(self.scores, arrived, constant_values=_UNREAD)
        self._is_due, self._languages = (
            np.pad(self._is_due, arrived, constant_values=True),
            np.pad(self._languages, arrived),
        )
        if abs(len(judged) - self._verdicts) > min(len(judged), self._verdicts, SHORTLIST // 4):
            self._rough_scores, self._verdicts = self._rough_scores[:0], len(judged)
            self._is_due |= not self._is_due.any()  # a sweep is finished first, or the last rows might never be read
        due = np.flatnonzero(self._is_due)
        if len(due) > SWEEP and len(self._rough_scores) != documents:
            self._rough_scores = rough_scores()
        return np.union1d(_best(due, self._rough_scores, SWEEP), self.rows) if len(due) else due

    def update(self, rows: Rows, scores: Floats, languages: NDArray[np.uint8], judged: Rows, shares: NDArray) -> None:
        """Choose `rows` afresh. Each language gets its share of them, since its scores are on a scale of their own."""
        self.scores[rows], self._languages[rows], self._is_due[rows] = scores, languages, False
        is_open = self.scores != _UNREAD
        is_open[judged] = False
        candidates = (np.flatnonzero(is_open & (self._languages == language)) for language in range(len(shares)))
        quotas = np.ceil(SHORTLIST * shares**0.5 / (shares**0.5).sum()).astype(int)
        self.rows = np.concatenate(
            [_best(own, self.scores, quota) for own, quota in zip(candidates, quotas, strict=True)]
        )


def _best(rows: Rows, scores: Floats, count: int) -> Rows:
    return rows[np.argpartition(-scores[rows], count)[:count]] if len(rows) > count else rows

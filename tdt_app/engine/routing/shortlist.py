"""Ranking a whole collection for review, again and again, without reading all of it each time."""

from collections.abc import Callable

import numpy as np

from tdt_app.engine.routing.vectors import Floats, Rows

_SHORTLIST = 20_000
_READ_AT_ONCE = 4096


class Shortlist:
    """Scores only the best rows and the new ones afresh, and all of them whenever the verdicts have doubled."""

    def __init__(self) -> None:
        self._scores = np.zeros(0, np.float32)
        self._verdicts = 0

    def ranking(self, documents: int, judged: Rows, score: Callable[[Rows], Floats]) -> Floats:
        if not self._verdicts // 2 <= len(judged) <= 2 * self._verdicts or len(self._scores) <= _SHORTLIST:
            self._scores, self._verdicts = self._scores[:0], len(judged)
        scores = np.append(self._scores, np.zeros(documents - len(self._scores), np.float32))
        rows = np.arange(len(self._scores), documents)
        if len(self._scores):
            self._scores[judged[judged < len(self._scores)]] = -np.inf
            rows = np.append(np.sort(np.argpartition(-self._scores, _SHORTLIST)[:_SHORTLIST]), rows)
        for start in range(0, len(rows), _READ_AT_ONCE):
            scores[rows[start : start + _READ_AT_ONCE]] = score(rows[start : start + _READ_AT_ONCE])
        self._scores = scores.copy()
        return scores

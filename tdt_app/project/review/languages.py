"""Giving each language its turn in ranked reading.

English and Chinese share no words, so examples in one drown the keywords of the other. Without turns, the curve can
flatten before the other language has been looked at.
"""

import numpy as np
from numpy.typing import NDArray

from tdt_app.store import Database
from tdt_app.store import quality as stored

_EVERY = 3  # questions
_DRY_SPELL = 20  # misses in a row, after which a language goes by its rank alone


class Languages:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._is_chinese = np.zeros(0, bool)

    def in_turn(
        self, ranked: NDArray[np.int64], read: NDArray[np.int64], finds: NDArray[np.bool_]
    ) -> NDArray[np.int64]:
        """`ranked`, with the best of the less read language moved up. `read` and `finds` are in order of reading."""
        is_chinese = self._of_rows()
        neglected = 2 * is_chinese[read].sum() < len(read)
        latest = finds[is_chinese[read] == neglected][-_DRY_SPELL:]
        if len(latest) == _DRY_SPELL and not latest.any():
            return ranked
        places = np.arange(len(ranked), dtype=float)
        waiting = np.flatnonzero(is_chinese[ranked] == neglected)[:_DRY_SPELL]
        turns = (-len(read) - 1) % _EVERY + (_EVERY - 1) * np.arange(len(waiting))
        places[waiting] = np.minimum(waiting, turns - 0.5)
        return ranked[np.argsort(places, kind="stable")]

    def have_finds(self, read: NDArray[np.int64], finds: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each document read, whether anything has been found in its language."""
        is_chinese = self._of_rows()[read]
        return np.isin(is_chinese, is_chinese[finds])

    def _of_rows(self) -> NDArray[np.bool_]:
        known = self._is_chinese
        self._is_chinese = known = np.append(known, np.array(stored.in_chinese(self._db, len(known)), bool))
        return known

"""Which stored documents are long, and the passages of those that were used last."""

import threading
from collections import OrderedDict

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.passages import Passages, long_texts, passages_of
from tdt_app.engine.rules import Batch
from tdt_app.store import Database, documents
from tdt_app.store import long_texts as stored

_ENTRIES = 10_000_000  # 60 MB, for about 45 MB of English


class PassageCache:
    _long: tuple[int, NDArray[np.int64]]  # how many rows have been looked at, and the long ones among them

    def __init__(self, db: Database) -> None:
        self._db, self._lock = db, threading.Lock()
        self._arriving: dict[int, tuple[int, Passages]] = {}
        self.clear()

    def long(self) -> NDArray[np.int64]:
        """(row, size) of every long document, in order of row."""
        arriving, known = self._arriving, self._long  # read before the count, which includes arrivals once stored
        seen, table = known
        if (count := documents.count(self._db)) > seen:
            seen, table = count, _extended(table, stored.between(self._db, seen, count))
            with self._lock:
                if self._long is known:
                    self._long = seen, table
        return _extended(table, [(row, size) for row, (size, _) in arriving.items() if row >= seen])

    def of(self, row: int) -> Passages:
        if arriving := self._arriving.get(row):
            return arriving[1]
        with self._lock:
            if row in (held := self._held):
                held.move_to_end(row)
                return held[row]
        passages = passages_of(*documents.texts(self._db, [row])[0])
        with self._lock:
            if held is self._held:  # else its text may have changed meanwhile
                self._keep(row, passages)
        return passages

    def arriving(self, first_row: int, batch: Batch) -> None:
        """Make these documents visible to a fit before the transaction that stores them."""
        self._arriving = {
            first_row + place: (size, passages_of(batch.titles[place], batch.texts[place]))
            for place, size in long_texts(batch.texts).items()
        }

    def arrived(self) -> None:
        with self._lock:
            for row, (_, passages) in self._arriving.items():
                self._keep(row, passages)
            self._arriving = {}

    def clear(self) -> None:
        with self._lock:
            self._long = 0, np.zeros((0, 2), np.int64)
            self._held: OrderedDict[int, Passages] = OrderedDict()
            self._entries = 0

    def _keep(self, row: int, passages: Passages) -> None:
        if row not in self._held:
            self._held[row] = passages
            self._entries += len(passages.bags.terms)
        while self._entries > _ENTRIES:
            self._entries -= len(self._held.popitem(last=False)[1].bags.terms)


def _extended(table: NDArray[np.int64], more: list[tuple[int, int]]) -> NDArray[np.int64]:
    return np.vstack([table, more]) if more else table

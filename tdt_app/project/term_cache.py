"""The stored documents as bags of terms. Counting is quicker than reading counts, so none are kept on disk."""

import threading
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdt_app.engine.terms import Bags, count_terms
from tdt_app.store import Database, documents

Encoder = Callable[[Sequence[str], Sequence[str]], Bags]  # titles and texts to bags; it must pickle

_ENTRIES = 24_000_000  # 144 MB when full; the system gives the memory only as it is used
_DOCUMENTS = 400_000
_READ_AT_ONCE = 4000


class TermCache:
    """The engine's `Collection`. It remembers bags until it is full, and then starts afresh."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.RLock()
        self.encoder: Encoder = count_terms
        self._arriving: tuple[int, Bags] | None = None
        self.clear()

    def __len__(self) -> int:
        arriving = self._arriving
        return arriving[0] + len(arriving[1]) if arriving else documents.count(self._db)

    def encode(self, texts: list[str]) -> Bags:
        return self.encoder([""] * len(texts), texts)

    def bags(self, rows: ArrayLike, keep: bool = True) -> Bags:
        """Without `keep`, as in a pass over everything, they displace no others."""
        rows = np.asarray(rows, np.int64)
        with self._lock:
            slots = self._slots(rows)
            held = self._held.take(slots[slots >= 0])
        if len(held) == len(rows):
            return held
        missing = rows[slots < 0]
        counted = self._count(missing)
        with self._lock:
            if keep and not self._has_room(counted):
                self.clear()
            self._keep(missing, counted)
        return (
            Bags.stack([held, counted]).take(np.argsort(np.argsort(slots < 0, kind="stable"))) if len(held) else counted
        )

    def arriving(self, first_row: int, bags: Bags) -> None:
        """Count these documents in, ahead of the transaction that stores them."""
        with self._lock:
            self._arriving = (first_row, bags)
            if not self._has_room(bags):
                self.clear()
            else:
                self._keep(first_row + np.arange(len(bags)), bags)

    def arrived(self) -> None:
        self._arriving = None

    def forget(self, rows: ArrayLike) -> None:
        """These documents' texts have changed."""
        rows = np.asarray(rows, np.int64)
        with self._lock:
            self._slot_of[rows[self._slots(rows) >= 0]] = -1

    def clear(self) -> None:
        with self._lock:
            self._slot_of = np.zeros(0, np.int32)
            self._used = 0
            counts, flags = np.empty((2, _ENTRIES), np.uint8)
            self._held = Bags(np.zeros(_DOCUMENTS + 1, np.int64), np.empty(_ENTRIES, np.int32), counts, flags)
            if self._arriving:
                first_row, bags = self._arriving
                self._keep(first_row + np.arange(len(bags)), bags)

    def _count(self, rows: NDArray[np.int64]) -> Bags:
        pages = (
            documents.texts(self._db, rows[at : at + _READ_AT_ONCE].tolist())
            for at in range(0, len(rows), _READ_AT_ONCE)
        )
        return Bags.stack([self.encoder(*zip(*page, strict=True)) for page in pages])

    def _slots(self, rows: NDArray[np.int64]) -> NDArray[np.int32]:
        if (needed := rows.max(initial=-1) + 1) > len(self._slot_of):
            self._slot_of = np.concatenate([self._slot_of, np.full(2 * needed - len(self._slot_of), -1, np.int32)])
        return self._slot_of[rows]

    def _has_room(self, bags: Bags) -> bool:
        return self._used + len(bags) <= _DOCUMENTS and self._held.indptr[self._used] + len(bags.terms) <= _ENTRIES

    def _keep(self, rows: NDArray[np.int64], bags: Bags) -> None:
        if not self._has_room(bags):
            return
        held, first = self._held, self._used
        self._used += len(bags)
        start = held.indptr[first]
        entries = slice(start, start + len(bags.terms))
        held.indptr[first : self._used + 1] = start + bags.indptr
        held.terms[entries], held.counts[entries], held.flags[entries] = bags.terms, bags.counts, bags.flags
        self._slots(rows)
        self._slot_of[rows] = np.arange(first, self._used)

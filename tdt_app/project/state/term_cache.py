"""The stored documents as bags of terms. Counting is quicker than reading counts, so none are kept on disk."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdt_app.engine.passages import Passages
from tdt_app.engine.rules import Batch
from tdt_app.engine.terms import TERMS, Bags, count_terms
from tdt_app.project.routing.sentence_model import SentenceModel
from tdt_app.project.state.passage_cache import PassageCache
from tdt_app.store import Database, borrowed, documents, embeddings, settings

Encoder = Callable[[Sequence[str], Sequence[str]], Bags]  # titles and texts to bags; it must pickle

MODEL_SETTING = "sentence_model"
_ENTRIES = 24_000_000  # 144 MB when full; the system gives the memory only as it is used
_DOCUMENTS = 400_000
_READ_AT_ONCE = 4000
_ENTRY = np.dtype([("term", "<i4"), ("count", "u1"), ("flags", "u1")])


class TermCache:
    """The engine's `Collection`. It remembers bags until it is full, and then starts afresh."""

    _revised: NDArray[np.int64]

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.RLock()
        chosen = settings.get(db, MODEL_SETTING)
        self.model = SentenceModel(**chosen) if chosen else None
        self.edition = 0  # rises whenever a stored row's bag may have changed: key on it whatever is made from bags
        self._arriving: tuple[int, Bags] | None = None
        self._passages = PassageCache(db)
        self.reset()

    def __len__(self) -> int:
        arriving = self._arriving
        return arriving[0] + len(arriving[1]) if arriving else documents.count(self._db)

    @property
    def revised(self) -> NDArray[np.int64]:
        return self._revised

    @property
    def encoder(self) -> Encoder:
        return self.model or count_terms

    def encode(self, texts: list[str]) -> Bags:
        return self.encoder([""] * len(texts), texts)

    def bags(self, rows: ArrayLike, keep: bool = True) -> Bags:
        """A bag for each row. Without `keep`, as in a pass over all rows, nothing is evicted to cache them."""
        rows, model = np.asarray(rows, np.int64), self.model
        bags = self._terms(rows, keep)
        return replace(bags, embeddings=self.embeddings(model, rows.tolist())) if model else bags

    def long(self) -> NDArray[np.int64]:
        return self._passages.long()

    def long_among(self, rows: Sequence[int]) -> list[int]:
        """The indices in `rows` of the long documents, which are judged by their passages."""
        long = self.long()[:, 0]
        return np.flatnonzero(np.isin(rows, long)).tolist() if len(long) else []

    def cut(self, row: int) -> Passages:
        passages = self._passages.of(row)
        return passages.sharing(self.bags([row], keep=False)) if self.model else passages

    def cut_among(self, rows: Sequence[int]) -> Iterator[tuple[int, Passages]]:
        return ((place, self._passages.of(rows[place])) for place in self.long_among(rows))

    def embeddings(self, model: SentenceModel, rows: list[int]) -> NDArray[np.float32]:
        """(rows, dimensions). Missing ones are computed but not stored: a transaction may be waiting on this."""
        arriving = self._arriving
        found = embeddings.find(self._db, model.fingerprint, model.dimensions, rows)
        if arriving and arriving[1].embeddings is not None:
            found.update(enumerate(model.to_bytes(arriving[1].embeddings), arriving[0]))
        found |= self._embedded(model, sorted(set(rows) - found.keys()))
        return model.from_bytes([found[row] for row in rows])

    def embed(self, rows: list[int], model: SentenceModel | None = None) -> None:
        """Store the embeddings that these rows lack, by this model or the one in use. Hold the `intake_lock`."""
        if model := model or self.model:
            stored = embeddings.find(self._db, model.fingerprint, model.dimensions, rows)
            if made := self._embedded(model, [row for row in rows if row not in stored]):
                embeddings.put(self._db, model.fingerprint, made.items())

    def store_embeddings(self, rows: range, bags: Bags) -> None:
        """Inside the transaction that stores these documents."""
        if self.model and bags.embeddings is not None:
            vectors = self.model.to_bytes(bags.embeddings)
            embeddings.put(self._db, self.model.fingerprint, zip(rows, vectors, strict=True))

    def arriving(self, first_row: int, bags: Bags, batch: Batch) -> None:
        """Make these documents visible to a fit before the transaction that stores them."""
        self._passages.arriving(first_row, batch)
        with self._lock:
            self._arriving = (first_row, bags)
            if not self._has_room(bags):
                self._clear()
            else:
                self._keep(first_row + np.arange(len(bags)), bags)

    def arrived(self) -> None:
        self._arriving = None
        self._passages.arrived()

    def note_revisions(self, rows: list[int]) -> None:
        """These documents' texts have changed."""
        changed = np.array(rows, np.int64)
        with self._lock:
            self._passages.clear()
            self._slots(changed)
            self._slot_of[changed] = -1
            self._revised = np.append(self._revised, changed)
            self.edition += 1

    def reset(self) -> None:
        """Read everything again when next asked."""
        self._clear()
        self.edition += 1
        self._revised = np.array(documents.revised(self._db), np.int64)

    def _clear(self) -> None:
        with self._lock:
            self._passages.clear()
            self._slot_of = np.zeros(0, np.int32)
            self._used = 0
            counts, flags = np.empty((2, _ENTRIES), np.uint8)
            self._held = Bags(np.zeros(_DOCUMENTS + 1, np.int64), np.empty(_ENTRIES, np.int32), counts, flags)
            if self._arriving:
                first_row, bags = self._arriving
                self._keep(first_row + np.arange(len(bags)), bags)

    def _embedded(self, model: SentenceModel, rows: list[int]) -> dict[int, bytes]:
        made = model.embed(*zip(*documents.texts(self._db, rows), strict=True)) if rows else []
        return dict(zip(rows, made, strict=True))

    def _terms(self, rows: NDArray[np.int64], keep: bool) -> Bags:
        with self._lock:
            slots = self._slots(rows)
            held = self._held.take(slots[slots >= 0])
        if len(held) == len(rows):
            return held
        missing = rows[slots < 0]
        counted = self._count(missing)
        with self._lock:
            if keep and not self._has_room(counted):
                self._clear()
            self._keep(missing, counted)
        return (
            Bags.stack([held, counted]).take(np.argsort(np.argsort(slots < 0, kind="stable"))) if len(held) else counted
        )

    def _count(self, rows: NDArray[np.int64]) -> Bags:
        pages = (
            documents.texts(self._db, rows[at : at + _READ_AT_ONCE].tolist())
            for at in range(0, len(rows), _READ_AT_ONCE)
        )
        counted = Bags.stack([count_terms(*zip(*page, strict=True)) for page in pages])
        if not (lent := borrowed.find(self._db, rows.tolist())):
            return counted
        places = dict(zip(lent, range(len(rows), len(rows) + len(lent)), strict=True))
        both = Bags.stack([counted, *map(_unpacked, lent.values())])
        return both.take([places.get(row, place) for place, row in enumerate(rows.tolist())])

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


def packed(bag: Bags) -> bytes:
    """One document's terms. They are sorted within blocks of positions, so that no sentence can be rebuilt."""
    entries = np.array(list(zip(bag.terms, bag.counts, bag.flags, strict=True)), _ENTRY)
    blocks = np.log2(1 + np.arange(len(entries)) // 24).astype(int)
    return entries[np.lexsort((entries["term"], blocks))].tobytes()


def _unpacked(data: bytes) -> Bags:
    entries = np.frombuffer(data, _ENTRY, len(data) // _ENTRY.itemsize)
    entries = entries[(entries["term"] >= 0) & (entries["term"] < TERMS)]  # compiled loops check no index
    return Bags(
        np.array([0, len(entries)]), entries["term"].astype(np.int32), entries["count"].copy(), entries["flags"].copy()
    )

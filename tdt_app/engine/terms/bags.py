"""Documents as bags of terms: the form in which the rest of the engine sees them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.terms.replies import weighted
from tdt_app.engine.terms.tokens import HAN, IN_TITLE, NAME, tokenise

TITLE_WEIGHT = 2
MAX_COUNT = 255
ENGLISH, CHINESE = LANGUAGES = range(2)
_HAN_SHARE = (
    0.3  # of a Chinese document's terms, at least: it may quote much English, while English quotes little Chinese
)
_CHUNK_CHARACTERS = 400_000  # small enough for the processor's cache, large enough to hide the Python around it


@dataclass(frozen=True, slots=True)
class Bags:
    """Sparse rows, a document each. Row i is `indptr[i]:indptr[i + 1]`, its terms in order of first appearance."""

    indptr: NDArray[np.int64]
    terms: NDArray[np.int32]
    counts: NDArray[np.uint8]  # a title's word counts TITLE_WEIGHT times
    flags: NDArray[np.uint8]
    embeddings: NDArray[np.float32] | None = None  # unit rows, in a project that uses a sentence model

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def take(self, rows: ArrayLike) -> Bags:
        rows = np.asarray(rows, np.int64)
        indptr = _bounds(self.indptr[rows + 1] - self.indptr[rows])
        embeddings = None if self.embeddings is None else self.embeddings[rows]
        return Bags(indptr, *_copy_rows(self.indptr[rows], indptr, self.terms, self.counts, self.flags), embeddings)

    @staticmethod
    def stack(parts: Sequence[Bags]) -> Bags:
        if len(parts) < 2:
            return parts[0] if parts else _count([], [])
        embeddings = [part.embeddings for part in parts if part.embeddings is not None]
        return Bags(
            _bounds(np.concatenate([np.diff(part.indptr) for part in parts])),
            np.concatenate([part.terms for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.flags for part in parts]),
            np.concatenate(embeddings) if embeddings else None,
        )


def count_terms(titles: Sequence[str], texts: Sequence[str]) -> Bags:
    """One bag per document. It depends on that document alone."""
    return Bags.stack(parallel_map(lambda chunk: _count(titles[chunk], texts[chunk]), chunks(texts)))


def languages(bags: Bags) -> NDArray[np.uint8]:
    """CHINESE or ENGLISH for each document. Other alphabets count as English."""
    return _languages(bags.indptr, bags.flags)


def chunks(texts: Sequence[str], characters: int = _CHUNK_CHARACTERS) -> list[slice]:
    """Consecutive runs of texts of about this many characters each."""
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 40)
    cuts = np.flatnonzero(np.diff(ends // characters)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(texts)]) if stop > start]


def _bounds(lengths: NDArray) -> NDArray[np.int64]:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths)])


def _count(titles: Sequence[str], texts: Sequence[str]) -> Bags:
    fields = [""] * (2 * len(texts))
    fields[::2], fields[1::2] = titles, weighted(titles, texts)
    tokens = tokenise(fields)
    return Bags(*_gather(tokens.terms, tokens.flags, tokens.bounds))


@kernel
def _languages(indptr: NDArray, flags: NDArray) -> NDArray:
    found = np.zeros(len(indptr) - 1, np.uint8)
    for row in range(len(found)):
        own, han = flags[indptr[row] : indptr[row + 1]], 0
        for entry in range(len(own)):
            han += own[entry] & HAN
        found[row] = CHINESE if han > _HAN_SHARE * HAN * len(own) else ENGLISH
    return found


@kernel
def _copy_rows(
    starts: NDArray, indptr: NDArray, terms: NDArray, counts: NDArray, flags: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    size = indptr[-1]
    new_terms, new_counts, new_flags = np.empty(size, np.int32), np.empty(size, np.uint8), np.empty(size, np.uint8)
    for row in range(len(starts)):
        for step in range(indptr[row + 1] - indptr[row]):
            old, new = np.uint64(starts[row] + step), np.uint64(indptr[row] + step)
            new_terms[new], new_counts[new], new_flags[new] = terms[old], counts[old], flags[old]
    return new_terms, new_counts, new_flags


@kernel
def _gather(tokens: NDArray, token_flags: NDArray, bounds: NDArray) -> tuple:
    """Count each document's tokens; `bounds` alternates between titles and texts."""
    documents = len(bounds) // 2
    indptr = np.zeros(documents + 1, np.int64)
    terms, counts = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.uint8)
    flags = np.empty(len(tokens), np.uint8)
    slots = 8192
    for document in range(documents):
        while slots < 4 * (bounds[2 * document + 2] - bounds[2 * document]):
            slots *= 2
    entry_of = np.full(slots, -1, np.int32)  # an entry below the document's first is a free slot
    size = 0
    for document in range(documents):
        first = size
        for token in range(bounds[2 * document], bounds[2 * document + 2]):
            term, flag, weight = tokens[token], np.int64(token_flags[token]), 1
            if token < bounds[2 * document + 1]:
                flag, weight = (flag & ~NAME) | IN_TITLE, TITLE_WEIGHT  # titles capitalise ordinary words
            slot = term & (slots - 1)
            while entry_of[slot] >= first and terms[entry_of[slot]] != term:
                slot = (slot + 1) & (slots - 1)
            entry = entry_of[slot]
            if entry < first:
                entry_of[slot] = size
                terms[size], counts[size], flags[size] = term, weight, flag
                size += 1
            else:
                counts[entry] = min(counts[entry] + weight, MAX_COUNT)
                flags[entry] |= flag
        indptr[document + 1] = size
    return indptr, terms[:size].copy(), counts[:size].copy(), flags[:size].copy()

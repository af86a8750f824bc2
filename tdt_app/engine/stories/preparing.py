"""From bags to what the detector compares: Chinese gains names, and names and numbers a spelling common to both.

A Chinese name that CC-CEDICT knows adds its English words to the bag. A number adds its significant digits, since
Chinese counts in ten thousands: "143 million" and "1.43亿" then share a term.
"""

import lzma
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdt_app.engine import embedding
from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.records import DIMENSIONS, Arrivals
from tdt_app.engine.terms import COMMON, HAN, IN_TITLE, NAME, NUMBER, TERMS, Bags, count_terms, languages
from tdt_app.engine.terms.bags import TITLE_WEIGHT
from tdt_app.resources import RESOURCES

_NAMES_FILE = RESOURCES / "names" / "names.tsv.xz"  # lines of a kind, a Chinese spelling and any English ones
_KINDS = ("person", "organisation", "place", "name")
_DAY = 86_400
_MOST_ADDED = 3  # terms for one alias, and so for one term of a bag
_SAMPLED = 64
_BLOCK = 16


class _Aliases(NamedTuple):
    """Alias i applies to a bag with all its `needed` terms. They are in order of their first, the longest first."""

    begins: NDArray[np.uint8]  # a bit for every term: whether any alias begins with it
    blocks: NDArray[np.int32]  # for every _BLOCK terms, the first alias that begins with one of them or a later term
    firsts: NDArray[np.int32]
    needed_bounds: NDArray[np.int64]
    needed: NDArray[np.int32]
    added_bounds: NDArray[np.int64]
    added: NDArray[np.int32]
    kinds: NDArray[np.uint8]  # NAME or NUMBER


def arrivals(bags: Bags, times: ArrayLike) -> Arrivals:
    """Times are seconds since 1970, NaN when unknown."""
    days = np.asarray(times, np.float64) / _DAY
    if days.shape != (len(bags),):
        raise ValueError(f"{len(bags)} documents need as many times, not {days.size}")
    columns = bags.indptr, bags.terms, bags.counts, bags.flags
    *aliased, known = _with_aliases(*columns, _aliases(), embedding.table().row_of_key)
    return Arrivals(*aliased, days, languages(bags), _resized(embedding.embed(bags)), known)  # type: ignore[call-arg]


def _resized(embeddings: NDArray[np.float32]) -> NDArray[np.float32]:
    """With DIMENSIONS columns. Further ones are added onto the first, which keeps cosines on average."""
    if embeddings.shape[1] == DIMENSIONS:
        return np.ascontiguousarray(embeddings)
    blocks = -(-embeddings.shape[1] // DIMENSIONS)
    padded = np.pad(embeddings, [(0, 0), (0, blocks * DIMENSIONS - embeddings.shape[1])])
    folded = padded.reshape(len(padded), blocks, DIMENSIONS).sum(axis=1, dtype=np.float32)
    return folded / np.maximum(np.linalg.norm(folded, axis=1, keepdims=True), np.float32(1e-9))


@cache
def _aliases() -> _Aliases:
    with lzma.open(_NAMES_FILE, "rt", encoding="utf-8") as lines:
        entries = [line.rstrip("\n").split("\t") for line in lines]
    names = {
        chinese: english[0] if english else ""
        for kind, chinese, *english in entries
        if kind in _KINDS and len(chinese) > 1
    }
    digits = [number for number in range(11, 1000) if number % 10]
    numbers = {f"{Decimal(n).scaleb(power):f}": str(n) for n in digits for power in (-2, -1, 1, 2, 3, 4)}
    both = names | numbers
    needed, added = (count_terms([""] * len(both), list(texts)) for texts in (both, both.values()))
    needed, added = (
        _without(needed, (needed.flags & (NUMBER | COMMON)) == NUMBER | COMMON),
        _without(added, added.flags & COMMON > 0),
    )
    lengths = np.diff(needed.indptr)
    usable = np.flatnonzero((lengths > 0) & (np.diff(added.indptr) <= _MOST_ADDED))
    order = usable[np.lexsort((-lengths[usable], needed.terms[needed.indptr[usable]]))]
    needed, added = needed.take(order), added.take(order)
    firsts = needed.terms[needed.indptr[:-1]]
    begins = np.packbits(np.bincount(firsts, minlength=TERMS) > 0, bitorder="little")
    kinds = np.where(order < len(names), NAME, NUMBER).astype(np.uint8)
    blocks = np.searchsorted(firsts, np.arange(0, TERMS, _BLOCK)).astype(np.int32)
    return _Aliases(begins, blocks, firsts, needed.indptr, needed.terms, added.indptr, added.terms, kinds)


def _without(bags: Bags, dropped: NDArray[np.bool_]) -> Bags:
    kept = ~dropped
    return Bags(np.r_[0, np.cumsum(kept)][bags.indptr], bags.terms[kept], bags.counts[kept], bags.flags[kept])


@kernel
def _with_aliases(
    indptr: NDArray, terms: NDArray, counts: NDArray, flags: NDArray, aliases: _Aliases, row_of_key: NDArray
) -> tuple:
    """The columns of the new bags, and each document's share of terms that have word vectors."""
    room = (1 + _MOST_ADDED) * len(terms)
    new_terms, new_counts, new_flags = np.empty(room, np.int32), np.empty(room, np.uint8), np.empty(room, np.uint8)
    new_indptr, known = np.zeros(len(indptr), np.int64), np.zeros(len(indptr) - 1, np.float32)
    in_bag, in_name = np.zeros(TERMS // 8, np.uint8), np.zeros(TERMS // 8, np.uint8)  # a bit for every term
    begins, size = aliases.begins, 0
    for document in range(len(known)):
        first, last = indptr[document], indptr[document + 1]
        known[document] = _share_known(terms[first:last], flags[first:last], row_of_key)
        for at in range(first, last):
            _set(in_bag, terms[at])
        for at in range(first, last):
            term, flag, own = terms[at], flags[at], size
            new_terms[own], new_counts[own], new_flags[own] = term, counts[at], flag
            size += 1
            # A pair of characters that is no word, yet recurs, is mostly part of a name.
            recurs = flag & HAN and counts[at] > (TITLE_WEIGHT if flag & IN_TITLE else 1)
            if recurs and not flag & COMMON and row_of_key[term + TERMS] == 0:
                new_flags[own] |= NAME
            if not (flag & (HAN | NUMBER) and _has(begins, term)) or _has(in_name, term):
                continue
            alias = _match(term, aliases.blocks, aliases.firsts, aliases.needed_bounds, aliases.needed, in_bag)
            if alias >= 0 and (aliases.kinds[alias] == NAME) == (flag & HAN != 0):  # or else two hashes collided
                for needed in aliases.needed[aliases.needed_bounds[alias] : aliases.needed_bounds[alias + 1]]:
                    _set(in_name, needed)
                for added in aliases.added[aliases.added_bounds[alias] : aliases.added_bounds[alias + 1]]:
                    if not _has(in_bag, added):
                        _set(in_bag, added)
                        new_terms[size], new_counts[size] = added, counts[at]
                        new_flags[size] = aliases.kinds[alias] | flag & IN_TITLE
                        size += 1
        for at in range(new_indptr[document], size):
            new_flags[at] |= NAME * (_has(in_name, new_terms[at]) & (new_flags[at] & HAN != 0))
        for at in range(new_indptr[document], size):
            in_bag[new_terms[at] >> 3] = in_name[new_terms[at] >> 3] = 0
        new_indptr[document + 1] = size
    return new_indptr, new_terms[:size].copy(), new_counts[:size].copy(), new_flags[:size].copy(), known


@kernel
def _share_known(terms: NDArray, flags: NDArray, row_of_key: NDArray) -> float:
    """Of a bag's first words, which is enough to tell a language that the word vectors do not cover."""
    known = words = 0
    for at in range(min(len(terms), _SAMPLED)):
        is_word = flags[at] & (COMMON | NUMBER) == 0
        known += is_word & (row_of_key[terms[at] + TERMS * (flags[at] & HAN != 0)] > 0)
        words += is_word
    return known / max(words, 1)


@kernel
def _match(term: int, blocks: NDArray, firsts: NDArray, bounds: NDArray, needed: NDArray, in_bag: NDArray) -> int:
    """The longest alias that begins with this term and has all its terms in the bag, or -1."""
    for alias in range(blocks[term // _BLOCK], len(firsts)):
        if firsts[alias] > term:
            break
        at = bounds[alias]
        while firsts[alias] == term and at < bounds[alias + 1] and _has(in_bag, needed[at]):
            at += 1
        if at == bounds[alias + 1]:
            return alias
    return -1


@kernel
def _has(bits: NDArray, term: int) -> bool:
    return bits[term >> 3] >> (term & 7) & 1 != 0


@kernel
def _set(bits: NDArray, term: int) -> None:
    bits[term >> 3] |= 1 << (term & 7)

"""Two indexes that find a document's neighbours at a flat cost: by its terms, and by the signs of its embedding."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.profiles import heaviest
from tdt_app.engine.stories.records import (
    DIMENSIONS,
    EMBEDDED_NEIGHBOURS,
    NEIGHBOURS,
    POSTINGS,
    RECENT,
    SIGN_WORDS,
    Record,
    as_int,
)

POSTED_TERMS = 32
_QUERY_TERMS = 48
_FAR = 66  # signs that differ: from here on, two embeddings have a cosine under about 0.3
_ROW_MASK = (1 << 24) - 1  # a posting holds a row's low bits, which tell its age


@kernel
def post(row: int, document: Record, vocabulary: NDArray, postings: NDArray, totals: Record, work: Record) -> None:
    """List a document under its heaviest terms."""
    for at in range(document.length):
        work.values[at] = document.entries[at] & 255
    count = heaviest(work.values[:], document.length, POSTED_TERMS, work.chosen)
    for choice in range(count):  # loops of their own, so that the cache misses overlap
        work.lists[choice] = vocabulary[document.entries[work.chosen[choice]] >> 11].listed
    for choice in range(count):
        work.values[choice] = postings[work.lists[choice], 0] | postings[work.lists[choice], POSTINGS - 1]
    for choice in range(count):
        entry, listed = document.entries[work.chosen[choice]], as_int(work.lists[choice])
        if listed == 0:
            totals.lists += 1
            listed = vocabulary[entry >> 11].listed = totals.lists
        for at in range(POSTINGS - 1, 0, -1):
            postings[listed, at] = postings[listed, at - 1]
        postings[listed, 0] = (row & _ROW_MASK) << 8 | entry & 255


@kernel
def neighbours(rows: int, reach: int, vocabulary: NDArray, postings: NDArray, work: Record) -> int:
    """Find the documents most like the query among the `reach` latest of `rows`. Returns how many.

    `work.chosen` then gives their places in `work.touched` (rows) and `work.tallies` (partial cosines).
    """
    query, touched = work.query, 0
    for place in range(query.length):
        work.values[place] = query.weights[place] * (work.frequencies[place] > 1)
    keys = heaviest(work.values[:], query.length, _QUERY_TERMS, work.chosen)
    for key in range(keys):
        work.lists[key] = vocabulary[query.terms[work.chosen[key]]].listed
    for key in range(keys):
        listed, weight = work.lists[key], query.weights[work.chosen[key]] / np.float32(255)
        for at in range(POSTINGS):
            posting = as_int(postings[listed, at])
            age = (rows - 1 - (posting >> 8)) & _ROW_MASK
            if posting == 0 or age >= reach:
                break
            work.touched[touched] = age
            touched += work.sums_by_age[age] == 0  # no branch, since it could not be predicted
            work.sums_by_age[age] += weight * np.float32(posting & 255)
    for at in range(touched):
        age = as_int(work.touched[at])
        work.touched[at], work.tallies[at], work.sums_by_age[age] = rows - 1 - age, work.sums_by_age[age], 0
    return heaviest(work.tallies[:], touched, NEIGHBOURS, work.chosen)


@kernel
def post_signs(row: int, document: Record, signs: Record, work: Record) -> None:
    """Add a document to its language's ring."""
    if _pack_signs(document.embedding, work):
        place = signs.count & (RECENT - 1)
        signs.rows[place] = row
        for word in range(SIGN_WORDS):
            signs.words[word, place] = work.signs[word]
        signs.count += 1


@kernel
def embedded_neighbours(rows: int, reach: int, signs: Record, work: Record) -> int:
    """Find one language's documents nearest the query, by Hamming distance (Charikar, 2002). Returns how many.

    `work.near` then gives their rows.
    """
    if signs.count == 0 or not _pack_signs(work.query.embedding, work):
        return 0
    size, found, limit = min(signs.count, RECENT), 0, _FAR
    a, b, c = work.signs[0], work.signs[1], work.signs[2]
    for at in range(size):
        work.distances[at] = (
            _ones(signs.words[0, at] ^ a) + _ones(signs.words[1, at] ^ b) + _ones(signs.words[2, at] ^ c)
        )
    for back in range(size):  # the latest first, so that they win ties
        place = (signs.count - 1 - back) & (RECENT - 1)
        if work.distances[place] < limit and rows - signs.rows[place] <= reach:
            found = min(found + 1, EMBEDDED_NEIGHBOURS)
            at = found - 1
            while at > 0 and work.distances[work.near[at - 1]] > work.distances[place]:
                work.near[at] = work.near[at - 1]
                at -= 1
            work.near[at] = place
            if found == EMBEDDED_NEIGHBOURS:
                limit = as_int(work.distances[work.near[found - 1]])
    for at in range(found):
        work.near[at] = signs.rows[work.near[at]]
    return found


@kernel
def _pack_signs(embedding: NDArray, work: Record) -> bool:
    """Returns False for a zero embedding."""
    for word in range(SIGN_WORDS):
        bits = 0
        for bit in range(min(64, DIMENSIONS - 64 * word)):
            bits |= as_int(embedding[64 * word + bit] > 0) << bit
        work.signs[word] = bits
    return work.signs[0] != 0


@kernel
def _ones(word: np.uint64) -> np.uint64:
    """The compiler recognises this as the processor's count of bits."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)

"""What the detector remembers, as flat records that compiled loops can read and that save as plain arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Record = Any  # one element of a structured array; compiled code reads its fields as attributes
as_int: Any = np.int64  # compiled code widens what it reads from records, so that each loop has one signature

WIDTH = 128  # terms in a profile
KEPT = 64  # terms remembered of a document
SKETCH = 64  # bins of a document's MinHash sketch
MEANING = 48  # bytes for the signs of its embedding
POSTINGS = 32  # the latest documents listed under a term: this is what keeps the cost per document flat
CANDIDATES = 8  # stories weighed for a document
RIVALS = 3  # runners-up compared with the story that it joins
NEIGHBOURS = 64  # documents that nominate the candidates
HIDDEN = 32  # units in a layer of a network
PLACES = 1 << 15
TALLIES = 1 << 13

MAX_DOCUMENTS = 1 << 18  # older documents are no longer found by their terms
MAX_PROFILES = 1 << 16  # a story that loses its profile starts another from its latest document


def _record(**fields: Any) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# Documents that have a term, those that capitalise it, and its list of postings: 0, an empty one, at first.
TERM = _record(documents="i4", as_name="i4", listed="i4")
# The heaviest terms of one document, or the sum of those of several.
PROFILE = _record(
    story="i4",
    length="i4",
    documents="f4",
    mass="f4",  # `documents`, with older ones faded as their weights are
    terms=("i4", WIDTH),
    weights=("f4", WIDTH),
    counts=("u2", WIDTH),  # documents with the term
    kinds=("u1", WIDTH),  # NAME, NUMBER, IN_LEAD
)
DOCUMENT = _record(
    day="f8",
    row="i4",
    length="i4",
    first_copy="i4",
    is_guest="i4",  # it joined its story for want of a better one
    entries=("u4", KEPT),  # term, kinds and weight in one word
    sketch=("u1", SKETCH),
    meaning=("u1", MEANING),
)
# Row r holds both the story that document r was put in, and the story whose id is r.
STORY = _record(
    of_document="i4",
    merged_into="i4",  # its own id until it is absorbed
    documents="i4",
    profile="i4",
    first="i4",
    latest="i4",
    fit="f4",  # the sum of its documents' cosines to it, as each joined
    pinned="i4",  # the analyst has edited it
)
TOTALS = _record(
    rows="i8",
    counted="i8",  # rows that are in the vocabulary
    profiles="i8",
    lists="i8",
    embedded="i8",
    usual_surplus="f8",  # see meanings.py
)
CANDIDATE = _record(story="i8", nearest="i8", votes="f8", cosine="f8", closest="f8", surplus="f8", odds="f8")
# Scratch space. `query` is the profile being compared with others, and `places` finds a term in it.
WORK = _record(
    query=PROFILE,
    single=PROFILE,  # a remembered document, unpacked
    frequencies=("f4", WIDTH),
    rarities=("f4", WIDTH),
    shared=("u1", WIDTH),
    places=("u1", PLACES),
    unseen="f8",  # the share of the query's weight that is in terms never seen before
    values=("f4", 2 * WIDTH),
    chosen=("i4", 2 * WIDTH),
    lists=("i4", WIDTH),
    tally_places=("i4", TALLIES),
    tally_slots=("i4", TALLIES),
    touched=("i4", TALLIES),
    tallies=("f4", TALLIES),
    minima=("i8", SKETCH),
    first_layer=("f4", HIDDEN),
    second_layer=("f4", HIDDEN),
)


class Memory(NamedTuple):
    totals: NDArray  # one TOTALS
    vocabulary: NDArray  # a TERM for every hash
    documents: NDArray  # a ring, by row
    stories: NDArray
    profiles: NDArray  # a ring; only stories of two documents or more have one
    postings: NDArray[np.uint32]  # lists × POSTINGS, latest first: a row and a weight in one word
    work: NDArray  # one WORK
    candidates: NDArray

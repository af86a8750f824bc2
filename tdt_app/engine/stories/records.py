"""What the detector remembers, as flat records that compiled loops can read and that save as plain arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.terms import LANGUAGES

Record = Any  # one element of a structured array; compiled code reads its fields as attributes
as_int: Any = np.int64  # compiled code widens what it reads from records, so that each loop has one signature

WIDTH = 128  # terms in a profile
KEPT = 64  # terms remembered of a document
SKETCH = 64  # bins of a document's MinHash sketch
DIMENSIONS = 160  # of an embedding
SIGN_WORDS = 3  # machine words that hold their signs
POSTINGS = 32  # the latest documents listed under a term: this is what keeps the cost per document flat
RECENT = 2048  # the latest documents of each language that are searched by embedding, which keeps that flat too
BY_TERMS, BY_EMBEDDING = 6, 2  # the stories that terms nominate, and those that each language's embeddings add
CANDIDATES = BY_TERMS + len(LANGUAGES) * BY_EMBEDDING  # stories weighed for a document
RIVALS = 3  # runners-up compared with the story that it joins
NEIGHBOURS, EMBEDDED_NEIGHBOURS = 64, 8  # documents that nominate them: by terms, and by embedding in each language
HIDDEN = 32  # units in a layer of a network
PLACES = 1 << 15

MAX_DOCUMENTS = 1 << 18  # older documents are no longer found by their terms
MAX_PROFILES = 1 << 16  # a strand that loses its profile starts another from its latest document


def _record(**fields: Any) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# A term's documents in each language, those that spell it as a name, and its list of postings (0 is an empty one).
TERM = _record(documents=("i4", len(LANGUAGES)), as_name="i4", listed="i4")
# The heaviest terms and the embedding of one document, or their sums over several of one language.
PROFILE = _record(
    strand="i4",
    language="i4",
    length="i4",
    documents="f4",
    mass="f4",  # `documents`, with older ones faded as their weights are
    square_mass="f4",  # the sum of the squares of the same fading factors
    embedding=("f4", DIMENSIONS),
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
    language="i4",
    known="f4",  # the share of its terms that have word vectors
    is_weak="i4",  # it joined its story on weak evidence, being unlikely to open one
    entries=("u4", KEPT),  # term, kinds and weight in one word
    sketch=("u1", SKETCH),
    embedding=("i1", DIMENSIONS),
)
# Row r holds both the story that document r was put in, and the story whose id is r.
STORY = _record(
    of_document="i4",
    language_of_document="i4",
    merged_into="i4",  # its own id until it is absorbed
    pinned="i4",  # the analyst has edited it
)
# A story's documents in one language, at `2 * story + language`. Mixing the two would dilute the terms of both.
STRAND = _record(
    documents="i4",
    profile="i4",
    first="i4",
    latest="i4",
    fit="f4",  # the sum of its documents' cosines to it, as each joined
)
# Moving averages of what is usual in this stream. None depends on how its documents were grouped.
AVERAGES = _record(
    cosine="f8",  # of a document to its nearest neighbour
    meaning="f8",
    crowd="f8",  # the log of the number of neighbours that are about as near
    unseen="f8",
    # The gaps to the nearest neighbour, on a log scale. Close pairs weigh most, so each sum comes with its weight.
    rows="f8",
    rows_weight="f8",
    days="f8",
    days_weight="f8",
)
TOTALS = _record(
    rows="i8",
    counted=("i8", len(LANGUAGES)),  # rows that are in the vocabulary
    profiles="i8",
    lists="i8",
    background=("f4", (len(LANGUAGES), DIMENSIONS)),  # the moving average of each language's embeddings
    averages=AVERAGES,
)
# One language's latest documents, as a ring.
SIGNS = _record(count="i8", words=("u8", (SIGN_WORDS, RECENT)), rows=("i4", RECENT))
CANDIDATE = _record(
    story="i8",
    strand="i8",  # in the document's language if the story has one
    nearest="i8",  # the strand's document that is most like it
    votes="f8",
    closest="f8",
    embedded_votes="f8",
    embedded_closest="f8",
    odds="f8",
)
# Scratch space. `query` is the profile being compared with others, and `places` finds a term in it.
WORK = _record(
    query=PROFILE,
    single=PROFILE,  # a remembered document, unpacked
    frequencies=("f4", WIDTH),
    rarities=("f4", WIDTH),
    shared=("u1", WIDTH),
    matches=("u1", WIDTH),  # the places, in the profile being compared, of the terms that the query has too
    places=("u1", PLACES),
    unseen="f8",  # the share of the query's weight that is in terms never seen before
    values=("f4", 2 * WIDTH),
    chosen=("i4", 2 * WIDTH),
    lists=("i4", WIDTH),
    sums_by_age=("f4", MAX_DOCUMENTS),  # partial cosines, by how many rows back; all zero between searches
    touched=("i4", WIDTH * POSTINGS),
    tallies=("f4", WIDTH * POSTINGS),
    signs=("u8", SIGN_WORDS),
    distances=("u1", RECENT),
    near=("i8", EMBEDDED_NEIGHBOURS),
    minima=("i8", SKETCH),
    first_layer=("f4", HIDDEN),
    second_layer=("f4", HIDDEN),
)


class Memory(NamedTuple):
    totals: NDArray  # one TOTALS
    vocabulary: NDArray  # a TERM for every hash
    documents: NDArray  # a ring, by row
    stories: NDArray
    strands: NDArray
    profiles: NDArray  # a ring; only strands of two documents or more have one
    postings: NDArray[np.uint32]  # lists × POSTINGS, latest first: a row and a weight in one word
    signs: NDArray  # a SIGNS for each language
    work: NDArray  # one WORK
    candidates: NDArray


class Arrivals(NamedTuple):
    """Documents as the compiled loops take them: the columns of `Bags`, then a value or a row for each document."""

    indptr: NDArray[np.int64]
    terms: NDArray[np.int32]
    counts: NDArray[np.uint8]
    flags: NDArray[np.uint8]
    days: NDArray[np.float64]  # NaN when unknown
    languages: NDArray[np.uint8]
    embeddings: NDArray[np.float32]  # of unit length, or zero
    known: NDArray[np.float32]  # the share of its terms that have word vectors

"""Keeping the strands' records and profiles in step with their documents."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.evidence import about_terms
from tdt_app.engine.stories.index import post, post_signs
from tdt_app.engine.stories.profiles import absorb, look_up, recall
from tdt_app.engine.stories.records import Memory, Record, as_int


@kernel
def profile_of(strand: int, documents: NDArray, strands: NDArray, profiles: NDArray, work: Record) -> Record:
    """A strand's profile; or if it has none, its latest document, in scratch space."""
    profile = profiles[strands[strand].profile]
    if profile.strand == strand and profile.documents > 0:
        return profile
    _unpack(as_int(strands[strand].latest), documents, work.single)
    work.single.language = strand & 1
    return work.single


@kernel
def _unpack(row: int, documents: NDArray, profile: Record) -> None:
    document = documents[row & (len(documents) - 1)]
    recall(document, profile)
    profile.strand = -1
    if document.row != row:  # the ring has come round
        profile.length = 0
        for at in range(len(profile.embedding)):
            profile.embedding[at] = 0


@kernel
def _grow(strand: int, documents: NDArray, strands: NDArray, profiles: NDArray, totals: Record, work: Record) -> None:
    """Add the query to a strand's profile."""
    if profile_of(strand, documents, strands, profiles, work).strand < 0:
        strands[strand].profile = totals.profiles & (len(profiles) - 1)
        totals.profiles += 1
        work.single.strand = strand
        profiles[strands[strand].profile] = work.single
    absorb(profiles[strands[strand].profile], work)


@kernel
def enter(row: int, story: int, fit: float, memory: Memory) -> None:
    """Put the query, which is the document of this row, in a story."""
    work = memory.work[0]
    strand = 2 * story + work.query.language
    record = memory.strands[strand]
    if record.documents == 0:
        memory.stories[story].merged_into, record.first, record.fit = story, row, 0
    else:
        _grow(strand, memory.documents, memory.strands, memory.profiles, memory.totals[0], work)
        record.fit += fit
    memory.stories[row].of_document, memory.stories[row].language_of_document = story, work.query.language
    record.latest = row
    record.documents += 1


@kernel
def query_strand(strand: int, memory: Memory) -> None:
    """Make a strand the query."""
    work = memory.work[0]
    work.query = profile_of(strand, memory.documents, memory.strands, memory.profiles, work)
    look_up(memory.vocabulary, memory.totals[0], work)


@kernel
def merge(absorbed: int, survivor: int, cosine: float, memory: Memory) -> None:
    memory.stories[absorbed].merged_into = survivor
    for language in range(2):
        old, new = 2 * absorbed + language, 2 * survivor + language
        gone, kept = memory.strands[old], memory.strands[new]
        profile = memory.profiles[gone.profile]
        if gone.documents and kept.documents:
            query_strand(old, memory)
            _grow(new, memory.documents, memory.strands, memory.profiles, memory.totals[0], memory.work[0])
            kept.documents += gone.documents
            kept.fit += gone.fit + cosine
            kept.first, kept.latest = min(kept.first, gone.first), max(kept.latest, gone.latest)
            if profile.strand == old:
                profile.documents = 0
        elif gone.documents:
            memory.strands[new] = gone
            if profile.strand == old:
                profile.strand = new
        gone.documents = 0


@kernel
def enter_again(rows: NDArray, story: NDArray, memory: Memory, evidence: NDArray) -> None:
    """Put remembered documents, in order, in stories that have been emptied. `evidence` is room for one record."""
    work = memory.work[0]
    for at in range(len(rows)):
        _unpack(rows[at], memory.documents, work.query)
        work.query.language = memory.stories[rows[at]].language_of_document
        look_up(memory.vocabulary, memory.totals[0], work)
        strand = 2 * story[at] + work.query.language
        about_terms(profile_of(strand, memory.documents, memory.strands, memory.profiles, work), work, evidence[0])
        enter(rows[at], story[at], np.float64(evidence[0].cosine), memory)


@kernel
def index(row: int, memory: Memory) -> None:
    """Let later documents find a remembered one."""
    document, work = memory.documents[row & (len(memory.documents) - 1)], memory.work[0]
    post(row, document, memory.vocabulary, memory.postings, memory.totals[0], work)
    post_signs(row, document, memory.signs[document.language], work)


@kernel
def index_again(memory: Memory) -> None:
    """Rebuild the indexes, which are never saved."""
    rows = memory.totals[0].rows
    for row in range(max(0, rows - len(memory.documents)), rows):
        index(row, memory)

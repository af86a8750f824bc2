"""The few stories that a document is weighed against, however many there are: those of its neighbours."""

from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.index import embedded_neighbours, neighbours
from tdt_app.engine.stories.profiles import EMBEDDING_LEVELS, dot, heaviest
from tdt_app.engine.stories.records import BY_EMBEDDING, BY_TERMS, Memory, Record, as_int


@kernel
def story_of(row: int, stories: NDArray) -> int:
    story = as_int(stories[row].of_document)
    while stories[story].merged_into != story:
        story = as_int(stories[story].merged_into)
    stories[row].of_document = story
    return story


@kernel
def nominate(row: int, memory: Memory) -> int:
    """Put the likeliest stories for the query, which is this row, first in `memory.candidates`. Returns how many."""
    work, candidates, ring = memory.work[0], memory.candidates, len(memory.documents) - 1
    found = neighbours(row, ring, memory.vocabulary, memory.postings, work)
    count = _by_terms(found, memory.stories, memory.strands, candidates, work)
    for language in range(len(memory.signs)):
        found = embedded_neighbours(row, ring, memory.signs[language], work)
        count = _by_embedding(found, count, memory.documents, memory.stories, memory.strands, candidates, work)
    return count


@kernel
def _by_terms(found: int, stories: NDArray, strands: NDArray, candidates: NDArray, work: Record) -> int:
    count = 0
    for neighbour in range(found):
        row, tally = as_int(work.touched[work.chosen[neighbour]]), work.tallies[work.chosen[neighbour]]
        at = _place(story_of(row, stories), count, strands, candidates, work)
        candidate, count = candidates[at], max(count, at + 1)
        if stories[row].language_of_document == candidate.strand & 1 and tally > candidate.closest:
            candidate.nearest, candidate.closest = row, tally
        candidate.votes += tally * tally
    for at in range(count):
        work.values[at] = candidates[at].closest * candidates[at].votes ** 0.25
    count = heaviest(work.values[:], count, BY_TERMS, work.chosen)
    for at in range(count):
        candidates[at] = candidates[work.chosen[at]]
    return count


@kernel
def _by_embedding(
    found: int, count: int, documents: NDArray, stories: NDArray, strands: NDArray, candidates: NDArray, work: Record
) -> int:
    """Add the stories of the closest of these neighbours, and the votes of them all."""
    most = count + BY_EMBEDDING
    for at in range(found):
        work.values[at] = dot(work.query.embedding, documents[work.near[at] & (len(documents) - 1)].embedding)
    for _ in range(found):
        best = 0
        for at in range(found):
            best = at if work.values[at] > work.values[best] else best
        row, cosine = work.near[best], work.values[best] / EMBEDDING_LEVELS
        if cosine <= 0:
            break
        work.values[best] = 0
        at = _place(story_of(row, stories), count, strands, candidates, work)
        if at < most:
            candidate, count = candidates[at], max(count, at + 1)
            if stories[row].language_of_document == candidate.strand & 1 and cosine > candidate.embedded_closest:
                candidate.embedded_closest = cosine
                if candidate.closest == 0 or candidate.strand & 1 != work.query.language:
                    candidate.nearest = row
            candidate.embedded_votes += cosine**4
    return count


@kernel
def _place(story: int, count: int, strands: NDArray, candidates: NDArray, work: Record) -> int:
    """Of a story among the first `count` candidates; or `count`, where it is then set up."""
    for at in range(count):
        if candidates[at].story == story:
            return at
    candidate, strand = candidates[count], 2 * story + work.query.language
    candidate.story, candidate.strand = story, strand if strands[strand].documents else strand ^ 1
    candidate.nearest = strands[candidate.strand].latest
    candidate.votes = candidate.closest = candidate.embedded_votes = candidate.embedded_closest = 0
    return count

"""Keeping the stories' records and profiles in step with their documents."""

from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.evidence import overlap
from tdt_app.engine.stories.index import post
from tdt_app.engine.stories.profiles import absorb, look_up, recall
from tdt_app.engine.stories.records import Memory, Record


@kernel
def profile_of(story: int, documents: NDArray, stories: NDArray, profiles: NDArray, work: Record) -> Record:
    """A story's profile; or if it has none, its latest document, in scratch space."""
    profile = profiles[stories[story].profile]
    if profile.story == story and profile.documents > 0:
        return profile
    _unpack(stories[story].latest + 0, documents, work.single)
    return work.single


@kernel
def _unpack(row: int, documents: NDArray, profile: Record) -> None:
    document = documents[row & (len(documents) - 1)]
    recall(document, profile)
    profile.story = -1
    if document.row != row:  # the ring has come round
        profile.length = 0


@kernel
def _grow(story: int, documents: NDArray, stories: NDArray, profiles: NDArray, totals: Record, work: Record) -> None:
    """Add the query to a story's profile."""
    if profile_of(story, documents, stories, profiles, work).story < 0:
        stories[story].profile = totals.profiles & (len(profiles) - 1)
        totals.profiles += 1
        work.single.story = story
        profiles[stories[story].profile] = work.single
    absorb(profiles[stories[story].profile], work)


@kernel
def enter(row: int, story: int, fit: float, memory: Memory) -> None:
    """Put the query, which is the document of this row, in a story."""
    record = memory.stories[story]
    if record.documents == 0:
        record.merged_into, record.first, record.fit = story, row, 0
    else:
        _grow(story, memory.documents, memory.stories, memory.profiles, memory.totals[0], memory.work[0])
        record.fit += fit
    memory.stories[row].of_document, record.latest = story, row
    record.documents += 1


@kernel
def ask_about(story: int, memory: Memory) -> None:
    """Make a story the query."""
    work = memory.work[0]
    work.query = profile_of(story, memory.documents, memory.stories, memory.profiles, work)
    look_up(memory.vocabulary, memory.totals[0].counted, work)


@kernel
def merge(absorbed: int, survivor: int, cosine: float, memory: Memory) -> None:
    ask_about(absorbed, memory)
    _grow(survivor, memory.documents, memory.stories, memory.profiles, memory.totals[0], memory.work[0])
    kept, gone = memory.stories[survivor], memory.stories[absorbed]
    kept.documents += gone.documents
    kept.fit += gone.fit + cosine
    kept.first, kept.latest = min(kept.first, gone.first), max(kept.latest, gone.latest)
    gone.merged_into, gone.documents = survivor, 0
    if memory.profiles[gone.profile].story == absorbed:
        memory.profiles[gone.profile].documents = 0


@kernel
def enter_again(rows: NDArray, story: NDArray, memory: Memory, evidence: NDArray) -> None:
    """Put remembered documents, in order, in stories that have been emptied."""
    work = memory.work[0]
    for at in range(len(rows)):
        _unpack(rows[at], memory.documents, work.query)
        look_up(memory.vocabulary, memory.totals[0].counted, work)
        fit = overlap(profile_of(story[at], memory.documents, memory.stories, memory.profiles, work), work, evidence)
        enter(rows[at], story[at], fit, memory)


@kernel
def post_again(memory: Memory) -> None:
    """Rebuild the index, which is never saved."""
    totals, documents = memory.totals[0], memory.documents
    for row in range(max(0, totals.rows - len(documents)), totals.rows):
        post(row, documents[row & (len(documents) - 1)], memory.vocabulary, memory.postings, totals, memory.work[0])

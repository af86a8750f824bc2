"""The loop over arriving documents: join a story or open one, then see whether two stories have become one."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.evidence import (
    about_merge,
    about_pair,
    about_rivals,
    about_story,
    is_loose,
    names_differ,
    overlap,
)
from tdt_app.engine.stories.index import neighbours, nominate, post
from tdt_app.engine.stories.meanings import extra_odds, note_surplus, surplus
from tdt_app.engine.stories.membership import ask_about, enter, merge, profile_of
from tdt_app.engine.stories.network import DECIDE, INPUTS, MERGE, RANK, log_odds
from tdt_app.engine.stories.profiles import observe, remember, resemblance, weigh
from tdt_app.engine.stories.records import CANDIDATES, MEANING, RIVALS, Memory, Record, as_int

WARM_UP = 100  # so many first documents are counted ahead of their turn, or no term would yet look common
_COPY = 0.8  # the share of their terms that near-duplicates have in common
# Guards against runaway stories, whatever the networks say.
_LEAST_COSINE = 0.04
_LEAST_MERGE_COSINE = 0.1
_SURE_COSINE = 0.5  # needed to join a loose story, or one with quite other names: two fires in two towns
# In log odds. A stray document costs a story little, and a wrong merge costs it much.
_JOIN_ABOVE = -0.4
_GUEST_ABOVE = -0.2
_MERGE_ABOVE = 0.3
_RIVAL_ABOVE = -4.0

OUTCOME = np.dtype([("story", "i8"), ("novelty", "f8"), ("copy_of", "i8"), ("merges", "i8", (RIVALS, 2))])
# The evidence behind one outcome: on each candidate, then on each merge. Fitting keeps one for every document.
TRACE = np.dtype(
    [("best", "i8"), ("stories", "i8", CANDIDATES + RIVALS), ("evidence", "f4", (CANDIDATES + RIVALS, INPUTS))],
    align=True,
)


@kernel
def take_in(
    memory: Memory,
    networks: NDArray,
    indptr: NDArray,
    terms: NDArray,
    counts: NDArray,
    flags: NDArray,
    days: NDArray,
    meanings: NDArray,
    outcomes: NDArray,
    traces: NDArray,
) -> None:
    """Fill in an outcome for each bag. Outcomes come filled with -1, except for stories that are already decided."""
    totals, work, vocabulary, candidates = memory.totals[0], memory.work[0], memory.vocabulary, memory.candidates
    start, ring, values = totals.rows, len(memory.documents) - 1, np.empty(len(terms), np.float32)
    for at in range(len(days)):
        row, outcome, trace = start + at, outcomes[at], traces[at % len(traces)]
        while totals.counted < min(max(row + 1, WARM_UP), start + len(days)):
            first, last = indptr[totals.counted - start], indptr[totals.counted - start + 1]
            observe(terms[first:last], flags[first:last], vocabulary, as_int(1))
            totals.counted += 1
        first, last = indptr[at], indptr[at + 1]
        weigh(terms[first:last], counts[first:last], flags[first:last], vocabulary, totals.counted, values, work)
        document = memory.documents[row & ring]
        document.day, document.row, document.first_copy, document.is_guest = days[at], row, row, 0
        for byte in range(MEANING):
            document.meaning[byte] = meanings[at, byte]
        remember(terms[first:last], work, document)

        count = nominate(neighbours(row, ring, vocabulary, memory.postings, work), memory.stories, candidates, work)
        _rank(row, count, memory, networks[RANK], trace)
        story, outcome.novelty = _choose(row, count, memory, networks[DECIDE], trace)
        is_given = outcome.story >= 0
        story = outcome.story = outcome.story if is_given else story
        fit = 0.0
        for place in range(count):
            if candidates[place].story == story:
                nearest, fit = memory.documents[candidates[place].nearest & ring], candidates[place].cosine
                if resemblance(document, nearest) >= _COPY:
                    outcome.copy_of = document.first_copy = nearest.first_copy
        enter(row, story, fit, memory)
        post(row, document, vocabulary, memory.postings, totals, work)
        totals.rows += 1
        if not is_given and count and story == candidates[trace.best].story:
            _try_merges(story, count, memory, networks[MERGE], outcome, trace)


@kernel
def _rank(row: int, count: int, memory: Memory, network: Record, trace: Record) -> None:
    documents, stories, candidates, work = memory.documents, memory.stories, memory.candidates, memory.work[0]
    ring, totals = len(documents) - 1, memory.totals[0]
    for place in range(count):
        candidate, evidence = candidates[place], trace.evidence[place]
        trace.stories[place], nearest = candidate.story, documents[candidate.nearest & ring]
        profile = profile_of(candidate.story, documents, stories, memory.profiles, work)
        candidate.cosine = overlap(profile, work, evidence)
        candidate.closest = about_pair(documents[row & ring], nearest, totals.counted, work, evidence)
        candidate.surplus = surplus(row, candidate, stories[candidate.story], documents)
        about_story(row, candidate, stories[candidate.story], documents, work, evidence)
    for place in range(count):
        about_rivals(place, candidates, count, trace.evidence[place])
        candidates[place].odds = log_odds(network, trace.evidence[place], work)[0] + extra_odds(
            candidates[place], totals
        )
    trace.best = _likeliest(candidates, count)


@kernel
def _likeliest(candidates: NDArray, count: int) -> int:
    best = 0
    for place in range(count):
        best = place if candidates[place].odds > candidates[best].odds else best
    return best


@kernel
def _choose(row: int, count: int, memory: Memory, network: Record, trace: Record) -> tuple[int, float]:
    """The document's story, and the probability that it is the first on its event."""
    if count == 0:
        return row, 1.0
    documents, ring = memory.documents, len(memory.documents) - 1
    for candidate in memory.candidates[:count]:
        if resemblance(documents[row & ring], documents[candidate.nearest & ring]) == 1:
            return candidate.story, 0.0
    best, evidence = memory.candidates[trace.best], trace.evidence[trace.best]
    belongs, is_first = log_odds(network, evidence, memory.work[0])
    extra = extra_odds(best, memory.totals[0])
    note_surplus(best, memory.totals[0])
    belongs, is_first = belongs + extra, is_first - extra
    # What is no first story should join something, if only as a guest; but one guest does not bring another.
    # It may be the first report of an event after all, and then the second opens that event's story.
    is_invited = (belongs - is_first) / 2 > _GUEST_ABOVE and not documents[best.nearest & ring].is_guest
    is_possible = best.cosine > (_SURE_COSINE if is_loose(evidence) or names_differ(evidence) else _LEAST_COSINE)
    joins = is_possible and (belongs > _JOIN_ABOVE or is_invited)
    documents[row & ring].is_guest = joins and belongs <= _JOIN_ABOVE
    return best.story if joins else row, 1 / (1 + np.exp(-is_first))


@kernel
def _try_merges(story: int, count: int, memory: Memory, network: Record, outcome: Record, trace: Record) -> None:
    """A document that suits other stories too is a reason to compare them with the one that it joined."""
    stories, candidates, work = memory.stories, memory.candidates, memory.work[0]
    place = trace.best
    for attempt in range(RIVALS):
        candidates[place].odds = -np.inf
        place = _likeliest(candidates, count)
        rival, evidence = candidates[place].story, trace.evidence[CANDIDATES + attempt]
        if candidates[place].odds < _RIVAL_ABOVE:
            return
        if stories[story].pinned and stories[rival].pinned:
            continue
        for at in range(INPUTS):
            evidence[at] = trace.evidence[place, at]
        ask_about(story, memory)
        cosine = overlap(profile_of(rival, memory.documents, stories, memory.profiles, work), work, evidence)
        about_merge(stories[story], stories[rival], trace.evidence[trace.best], evidence)
        trace.stories[CANDIDATES + attempt] = rival
        least = _SURE_COSINE if is_loose(evidence) or is_loose(trace.evidence[trace.best]) else _LEAST_MERGE_COSINE
        if cosine > least and log_odds(network, evidence, work)[0] > _MERGE_ABOVE:
            story, absorbed = min(story, rival), max(story, rival)
            if stories[absorbed].pinned:
                story, absorbed = absorbed, story
            merge(absorbed, story, cosine, memory)
            outcome.merges[attempt, 0], outcome.merges[attempt, 1] = absorbed, story

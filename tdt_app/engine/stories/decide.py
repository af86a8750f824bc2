"""The loop over arriving documents: join a story or open one, then see whether two stories have become one."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.candidates import nominate
from tdt_app.engine.stories.evidence import (
    COPY,
    MEMORY,
    about_meaning,
    about_merge,
    about_pair,
    about_rivals,
    about_story,
    about_stream,
    about_terms,
    update_averages,
)
from tdt_app.engine.stories.inputs import INPUTS
from tdt_app.engine.stories.membership import enter, index, merge, profile_of, query_strand
from tdt_app.engine.stories.network import DECIDE, MERGE, RANK, log_odds
from tdt_app.engine.stories.profiles import observe, remember, weigh
from tdt_app.engine.stories.records import CANDIDATES, DIMENSIONS, RIVALS, Arrivals, Memory, Record, as_int

WARM_UP = 100  # so many first documents are counted ahead of their turn, or no term would yet look common
SLOTS = CANDIDATES + RIVALS  # comparisons for one document: with each candidate, then for each merge
# In log odds. A stray document costs a story little, and a wrong merge costs it much.
_JOIN_ABOVE = -0.2
_DOUBTFUL_ABOVE = 0.5  # across the languages, or with quite other names, where a wrong join misleads the most
_WEAK_ABOVE = -0.1
_MERGE_ABOVE = 0.3
_RIVAL_ABOVE = -4.0
# Guards against runaway stories, whatever the networks say.
_LEAST_COSINE, _LEAST_MEANING = 0.04, 0.4  # either will do
_LOOSE_TIGHTNESS, _LOOSE_COHESION = 0.3, 0.25  # real stories stay above one or the other
_SURE_COSINE = 0.5  # needed to join a loose story
_WELL_NAMED = 0.4  # the share of a profile that is names
_YOUNG = 300  # documents, before which looseness cannot be told

OUTCOME = np.dtype([("story", "i8"), ("novelty", "f8"), ("copy_of", "i8"), ("merges", "i8", (RIVALS, 2))])
# Which strand each comparison was with, and which candidate was the best. Fitting keeps one for every document.
TRACE = np.dtype([("best", "i8"), ("strands", "i8", SLOTS)])


@kernel
def take_in(
    memory: Memory, networks: NDArray, arrivals: Arrivals, outcomes: NDArray, traces: NDArray, evidences: NDArray
) -> None:
    """Fill in each arrival's outcome. Outcomes come filled with -1, except for stories that are already decided.

    `traces` and `evidences` (× SLOTS) have a row for each arrival, or one that is used over and over.
    """
    totals, work, candidates = memory.totals[0], memory.work[0], memory.candidates
    start, ring, values = totals.rows, len(memory.documents) - 1, np.empty(len(arrivals.terms), np.float32)
    counted = 0
    for at in range(len(outcomes)):
        row, outcome, trace, evidence = start + at, outcomes[at], traces[at % len(traces)], evidences[at % len(traces)]
        while counted < min(max(at + 1, WARM_UP - start), len(outcomes)):
            _count(arrivals, counted, memory.vocabulary, totals)
            counted += 1
        weigh(arrivals, at, memory.vocabulary, totals, values, work)
        document = memory.documents[row & ring]
        document.row, document.first_copy, document.is_weak = row, row, 0
        remember(arrivals, at, work, document)

        count = nominate(row, memory)
        _rank(row, count, memory, networks, trace, evidence)
        story, outcome.novelty = _choose(row, count, memory, networks, trace.best, evidence[trace.best])
        is_given = outcome.story >= 0
        story = outcome.story = outcome.story if is_given else story
        fit = 0.0
        for place in range(count):
            if candidates[place].story == story:
                fit = evidence[place].cosine
                if evidence[place].resemblance >= COPY:
                    original = memory.documents[candidates[place].nearest & ring].first_copy
                    outcome.copy_of = document.first_copy = original
        enter(row, story, fit, memory)
        index(row, memory)
        totals.rows += 1
        if not is_given and count and story == candidates[trace.best].story:
            _try_merges(story, as_int(document.language), count, memory, networks, outcome, trace, evidence)


@kernel
def _count(arrivals: Arrivals, at: int, vocabulary: NDArray, totals: Record) -> None:
    observe(arrivals, at, vocabulary, totals, as_int(1))
    language = arrivals.languages[at]
    rate = np.float32(1 / min(totals.counted[language] + 20, MEMORY))  # it starts from zero, as if after 20 documents
    for k in range(DIMENSIONS):
        totals.background[language, k] += rate * (arrivals.embeddings[at, k] - totals.background[language, k])


@kernel
def _rank(row: int, count: int, memory: Memory, networks: NDArray, trace: Record, evidences: NDArray) -> None:
    documents, strands, candidates, work = memory.documents, memory.strands, memory.candidates, memory.work[0]
    ring, totals = len(documents) - 1, memory.totals[0]
    for place in range(count):
        candidate, evidence = candidates[place], evidences[place]
        trace.strands[place] = candidate.strand
        profile = profile_of(candidate.strand, documents, strands, memory.profiles, work)
        about_terms(profile, work, evidence)
        about_meaning(profile, totals, work, evidence)
        about_pair(documents[row & ring], documents[candidate.nearest & ring], totals, work, evidence)
        about_story(row, candidate, strands[candidate.strand], documents, work, evidence)
    update_averages(row, count, candidates, evidences, totals.averages, work)
    for place in range(count):
        about_rivals(place, count, candidates, evidences)
        about_stream(totals.averages, evidences[place])
        network = networks[RANK, (candidates[place].strand ^ work.query.language) & 1]
        candidates[place].odds = log_odds(network, evidences[place], work)[0]
    trace.best = _likeliest(candidates, count)
    for place in range(count):
        if evidences[place].resemblance == 1:  # the same terms
            trace.best = place


@kernel
def _likeliest(candidates: NDArray, count: int) -> int:
    best = 0
    for place in range(count):
        best = place if candidates[place].odds > candidates[best].odds else best
    return best


@kernel
def _choose(row: int, count: int, memory: Memory, networks: NDArray, place: int, evidence: Record) -> tuple[int, float]:
    """The document's story, and the probability that it is the first on its event."""
    if count == 0:
        return row, 1.0
    best, document = memory.candidates[place], memory.documents[row & (len(memory.documents) - 1)]
    if evidence.resemblance == 1:
        return best.story, 0.0
    is_across = (best.strand ^ document.language) & 1
    belongs, is_first = log_odds(networks[DECIDE, is_across], evidence, memory.work[0])
    # A document that is probably no first report joins its best story even on weak evidence, and is marked.
    # A marked document cannot be the ground for another such match, or a story would drift from one to the next.
    is_doubtful = is_across or _names_differ(evidence)
    is_member = belongs > (_DOUBTFUL_ABOVE if is_doubtful else _JOIN_ABOVE)
    is_weak_match = (belongs - is_first) / 2 > _WEAK_ABOVE and not evidence.nearest_is_weak and not is_doubtful
    joins = _is_possible(evidence) and (is_member or is_weak_match)
    document.is_weak = joins and not is_member
    return best.story if joins else row, 1 / (1 + np.exp(-is_first))


@kernel
def _names_differ(evidence: Record) -> bool:
    """Both sides name people or places, and share next to none: two fires in two towns."""
    apart = min(evidence.names_missed, evidence.names_unmet)
    return apart > _WELL_NAMED and evidence.names_met < apart / 2


@kernel
def _is_possible(evidence: Record) -> bool:
    is_loose = evidence.tightness < _LOOSE_TIGHTNESS and evidence.other_cohesion < _LOOSE_COHESION
    if is_loose and evidence.counted > np.log1p(_YOUNG):
        return evidence.cosine > _SURE_COSINE
    return evidence.cosine > _LEAST_COSINE or evidence.meaning > _LEAST_MEANING


@kernel
def _try_merges(
    story: int,
    language: int,
    count: int,
    memory: Memory,
    networks: NDArray,
    outcome: Record,
    trace: Record,
    evidences: NDArray,
) -> None:
    """A document that suits other stories too is a reason to compare them with the one that it joined."""
    stories, strands, candidates, work = memory.stories, memory.strands, memory.candidates, memory.work[0]
    place, is_query = trace.best, False
    for attempt in range(RIVALS):
        candidates[place].odds = -np.inf
        place = _likeliest(candidates, count)
        rival, evidence = candidates[place], evidences[CANDIDATES + attempt]
        if rival.odds < _RIVAL_ABOVE:
            return
        if stories[story].pinned and stories[rival.story].pinned:
            continue
        for at in range(INPUTS):
            evidence.inputs[at] = evidences[place].inputs[at]
        if not is_query:
            query_strand(2 * story + language, memory)
        is_query, is_across = True, (rival.strand ^ language) & 1
        profile = profile_of(rival.strand, memory.documents, strands, memory.profiles, work)
        about_terms(profile, work, evidence)
        about_meaning(profile, memory.totals[0], work, evidence)
        about_merge(strands[2 * story + language], strands[rival.strand], evidences[trace.best], evidence)
        trace.strands[CANDIDATES + attempt] = rival.strand
        if _is_possible(evidence) and log_odds(networks[MERGE, is_across], evidence, work)[0] > _MERGE_ABOVE:
            story, absorbed = min(story, rival.story), max(story, rival.story)
            if stories[absorbed].pinned:
                story, absorbed = absorbed, story
            merge(absorbed, story, np.float64(evidence.cosine), memory)
            outcome.merges[attempt, 0], outcome.merges[attempt, 1], is_query = absorbed, story, False

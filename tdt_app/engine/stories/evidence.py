"""What the networks are told. Each function fills its own run of one row of evidence.

Changing anything here calls for a new fit: see tools/fit_stories.py.
"""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.profiles import IN_LEAD, cosine_to, place_of, resemblance
from tdt_app.engine.stories.records import Record
from tdt_app.engine.terms import NAME, NUMBER

# Where each run starts.
_OVERLAP, _PAIR, _STORY, _RIVALS, MERGING = 0, 26, 34, 44, 55
_NAMES_MISSED, _NAMES_MET, _NAMES_UNMET, _TIGHTNESS = 14, 15, 16, 25  # places in the first run
_COUNTED = _PAIR + 4
_YOUNG = 300  # documents
_LOOSE = 0.3  # the length of the mean of a story's unit profiles; real stories stay above it
_WELL_NAMED = 0.4  # the length of the part of a unit profile that is names
_SETTLED = 2000  # documents, after which frequencies are as good as they will get
_TINY = 1e-9


@kernel
def overlap(other: Record, work: Record, evidence: NDArray) -> float:
    """What the query and another profile share, and what each has that the other lacks. Returns their cosine."""
    query = work.query
    for place in range(query.length):
        work.shared[place] = 0
    dot = square = covered = names = names_covered = lead = lead_covered = missed = missed_name = 0.0
    shared = typical = own = owned = surprise = sharpest = numbers = shared_names = core = core_covered = 0.0
    for at in range(other.length):
        weight, kinds = np.float64(other.weights[at]), other.kinds[at]
        mass, share = weight * weight, other.counts[at] / other.documents
        is_name, in_lead = kinds & NAME != 0, kinds & IN_LEAD != 0
        square += mass
        names += mass * is_name
        lead += mass * in_lead
        core += mass * (share > 0.7)
        place = place_of(other.terms[at], work)
        if place < 0:
            missed, missed_name = max(missed, mass * share), max(missed_name, mass * share * is_name)
            continue
        work.shared[place] = 1
        dot += weight * query.weights[place]
        covered += mass
        names_covered += mass * is_name
        lead_covered += mass * in_lead
        core_covered += mass * (share > 0.7)
        # Of all the documents that have the term, the share that is in these two profiles.
        inside = min(1.0, (other.counts[at] + query.counts[place] - 1) / max(work.frequencies[place] - 1, 1))
        both = share * query.counts[place] / query.documents
        shared += 1
        typical += query.weights[place] ** 2 * share
        own += query.weights[place] ** 2 * inside
        owned += inside * inside * both
        surprise += work.rarities[place] * both
        sharpest = max(sharpest, inside * both)
        numbers += (kinds & NUMBER != 0) * inside * both
        shared_names += ((kinds | query.kinds[place]) & NAME != 0) * inside * both

    total = met = its_names = names_met = its_lead = lead_met = unmet = unmet_name = unmet_known = 0.0
    for place in range(query.length):
        mass, is_met = np.float64(query.weights[place]) ** 2, work.shared[place]
        is_name, in_lead = query.kinds[place] & NAME != 0, query.kinds[place] & IN_LEAD != 0
        total += mass
        met += mass * is_met
        its_names += mass * is_name
        names_met += mass * is_name * is_met
        its_lead += mass * in_lead
        lead_met += mass * in_lead * is_met
        unmet, unmet_name = max(unmet, mass * (1 - is_met)), max(unmet_name, mass * is_name * (1 - is_met))
        unmet_known += mass * (1 - is_met) * (work.frequencies[place] > query.counts[place] + 1)

    square, total = square + _TINY, total + _TINY
    cosine = dot / np.sqrt(square * total)
    values = (
        cosine,
        np.log(cosine + 0.02),
        np.sqrt(dot / (other.mass * query.mass)),
        np.sqrt(covered / square),
        np.sqrt(met / total),
        np.sqrt(typical / total),
        np.sqrt(own / total),
        np.log1p(shared),
        np.log1p(owned),
        np.log1p(surprise),
        sharpest,
        np.log1p(numbers),
        np.log1p(shared_names),
        np.sqrt(names_covered / square),
        np.sqrt((names - names_covered + _TINY) / square),
        np.sqrt(names_met / total),
        np.sqrt((its_names - names_met + _TINY) / total),
        np.sqrt(lead_covered / (lead + _TINY)),
        np.sqrt(lead_met / (its_lead + _TINY)),
        np.sqrt(core_covered / (core + _TINY)),
        np.sqrt(missed / square),
        np.sqrt(missed_name / square),
        np.sqrt(unmet / total),
        np.sqrt(unmet_name / total),
        np.sqrt(unmet_known / total),
        np.sqrt(square) / other.mass,  # how tight the other is: a runaway story is loose
    )
    for at in range(len(values)):
        evidence[_OVERLAP + at] = values[at]
    return cosine


@kernel
def is_loose(evidence: NDArray) -> bool:
    """The story's documents have little in common: it is running away. A young project cannot tell yet."""
    return evidence[_TIGHTNESS] < _LOOSE and evidence[_COUNTED] > np.log1p(_YOUNG)


@kernel
def names_differ(evidence: NDArray) -> bool:
    """Both sides name people or places, and share next to none: a weekday, say."""
    apart = min(evidence[_NAMES_MISSED], evidence[_NAMES_UNMET])
    return apart > _WELL_NAMED and evidence[_NAMES_MET] < apart / 2


@kernel
def _days_apart(one: Record, other: Record) -> float:
    """On a log scale, and in either direction, since documents come late. Undated is -1."""
    return -1.0 if np.isnan(one.day - other.day) else np.log1p(abs(one.day - other.day))


@kernel
def about_pair(document: Record, other: Record, counted: int, work: Record, evidence: NDArray) -> float:
    """The query's document beside one other. Returns their cosine."""
    cosine, days = cosine_to(other, work), _days_apart(document, other)
    values = (
        cosine,
        np.log(cosine + 0.02),
        resemblance(document, other),
        work.unseen,
        np.log1p(np.float64(min(counted, _SETTLED))),
        np.float64(days >= 0),
        max(days, 0.0),
        np.exp(-days) * (days >= 0),
    )
    for at in range(len(values)):
        evidence[_PAIR + at] = values[at]
    return cosine


@kernel
def about_story(
    row: int, candidate: Record, story: Record, documents: NDArray, work: Record, evidence: NDArray
) -> None:
    """A candidate story's cohesion, pace and recency. Its size is left out: that varies too much between streams."""
    ring = len(documents) - 1
    document, latest = documents[row & ring], documents[story.latest & ring]
    days, size = _days_apart(document, latest), np.float64(story.documents)
    pace = (row - story.first) / size
    values = (
        story.fit / max(size - 1, 1),
        cosine_to(latest, work),
        np.float64(days >= 0),
        max(days, 0.0),
        max(_days_apart(latest, documents[max(story.first, row - ring) & ring]), 0.0),
        np.log(np.float64(row - story.latest)),
        np.log(np.float64(row - candidate.nearest)),
        np.log((row - story.latest) / (row + 1)),
        np.log(pace),
        np.float64(documents[candidate.nearest & ring].is_guest),
    )
    for at in range(len(values)):
        evidence[_STORY + at] = values[at]


@kernel
def about_rivals(place: int, candidates: NDArray, count: int, evidence: NDArray) -> None:
    """How a candidate stands out from the others."""
    this = candidates[place]
    best = second = closest = mean = better = 0.0
    votes = this.votes
    for at in range(count):
        if at != place:
            rival = candidates[at]
            best, second = max(best, rival.cosine), max(second, min(best, rival.cosine))
            closest = max(closest, rival.closest)
            mean += rival.cosine / (count - 1)
            better += rival.cosine > this.cosine
            votes += rival.votes
    values = (
        best,
        second,
        mean,
        closest,
        np.log((this.cosine + 0.02) / (best + 0.02)),
        np.log((this.cosine + 0.02) / (mean + 0.02)),
        np.log((this.closest + 0.02) / (closest + 0.02)),
        np.log1p(better),
        this.votes / votes,
        np.sqrt(this.votes),
        np.float64(count),
    )
    for at in range(len(values)):
        evidence[_RIVALS + at] = values[at]


@kernel
def about_merge(one: Record, other: Record, joining: NDArray, evidence: NDArray) -> None:
    """Two stories side by side. `joining` is the evidence on which the first has just been joined."""
    together = min(one.latest, other.latest) - max(one.first, other.first)
    values = (
        one.fit / max(one.documents - 1.0, 1.0),
        np.float64(joining[_TIGHTNESS]),
        np.sign(together) * np.log1p(np.float64(abs(together))),
        np.log1p(np.float64(abs(one.first - other.first))),
        np.float64(one.first < other.first),
    )
    for at in range(len(values)):
        evidence[MERGING + at] = values[at]

"""Profiles: the heaviest terms of a document or a story."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.records import KEPT, PLACES, SKETCH, WIDTH, Record, as_int
from tdt_app.engine.terms import COMMON, IN_TITLE, NAME, NUMBER
from tdt_app.engine.terms.weights import SUBLINEAR

IN_LEAD = COMMON  # function words are left out of profiles, which frees their flag
_LEAD = 12  # distinct terms that stand in for a missing title
_NAME_BOOST = 0.7
_LEAD_BOOST = 2.0  # news says who, what and where first; pages end in boilerplate
_LEAD_REACH = 40.0
_FADE = 0.98  # per document, so that a long story's profile follows it
_UNSEEN_DOCUMENTS = 50  # so that the names in a project's first documents, all on one affair, still count as rare
_LEVELS = 255
_EMPTY = 1 << 62


@kernel
def heaviest(values: NDArray, length: int, count: int, chosen: NDArray) -> int:
    """Write the places of the `count` largest values, all positive, in their own order. Returns how many."""
    low, high = np.float32(0), np.float32(0)
    if length > count:
        for at in range(length):
            high = max(high, values[at])
        for _ in range(12):  # counting is vectorised, so bisection beats a partial sort
            middle, above = np.float32(0.5) * (low + high), 0
            for at in range(length):
                above += values[at] > middle
            if above > count:
                low = middle
            else:
                high = middle
    spare, found = count, 0
    for at in range(length):
        spare -= values[at] > high
    for at in range(length):
        if values[at] > high or (values[at] > low and spare > 0):
            spare -= values[at] <= high
            chosen[found] = at
            found += 1
    return found


@kernel
def rarity(frequency: float, documents: int) -> float:
    return np.log(np.float32(documents + _UNSEEN_DOCUMENTS) / np.float32(frequency + 1))


@kernel
def observe(terms: NDArray, flags: NDArray, vocabulary: NDArray, step: int) -> None:
    """Count a bag into the vocabulary, or with a step of -1 out of it."""
    for at in range(len(terms)):
        term = vocabulary[terms[at]]
        term.documents += step
        term.as_name += step * (flags[at] & NAME != 0)


@kernel
def weigh(
    terms: NDArray, counts: NDArray, flags: NDArray, vocabulary: NDArray, documents: int, values: NDArray, work: Record
) -> None:
    """Make one bag the query. `values` is scratch space as long as the bag."""
    for at in range(len(terms)):  # a loop of its own, so that the cache misses overlap
        values[at] = max(vocabulary[terms[at]].documents, 1)
    unseen = total = 0.0
    for at in range(len(terms)):
        frequency = values[at]
        early = 1 + _LEAD_BOOST * _LEAD_REACH / (_LEAD_REACH + at)
        named = 1 + _NAME_BOOST * vocabulary[terms[at]].as_name / frequency
        values[at] = 0 if flags[at] & COMMON else SUBLINEAR[counts[at]] * early * named * rarity(frequency, documents)
        total += values[at] ** 2
        unseen += (frequency == 1) * values[at] ** 2
    work.unseen = unseen / max(total, 1e-9)
    query = work.query
    query.length, query.documents, query.mass = heaviest(values, len(terms), WIDTH, work.chosen), 1, 1
    square = 0.0
    for place in range(query.length):
        square += values[work.chosen[place]] ** 2
    for place in range(query.length):
        at = work.chosen[place]
        query.terms[place], query.weights[place], query.counts[place] = terms[at], values[at] / np.sqrt(square), 1
        term = vocabulary[terms[at]]
        is_name = 3 * term.as_name > term.documents  # also where it opens a sentence or stands in a title
        in_lead = at < _LEAD or flags[at] & IN_TITLE != 0
        query.kinds[place] = flags[at] & NUMBER | is_name * NAME | in_lead * IN_LEAD
    look_up(vocabulary, documents, work)


@kernel
def look_up(vocabulary: NDArray, documents: int, work: Record) -> None:
    """Prepare the query for comparisons."""
    query = work.query
    for place in range(query.length):
        work.places[query.terms[place] & (PLACES - 1)] = place
        work.frequencies[place] = vocabulary[query.terms[place]].documents
        work.rarities[place] = rarity(work.frequencies[place], documents)


@kernel
def place_of(term: int, work: Record) -> int:
    """Where the query has this term, or -1. Of two terms that collide in `places`, the earlier goes unmatched."""
    place = as_int(work.places[term & (PLACES - 1)])
    return place if (work.query.terms[place] == term) & (place < work.query.length) else -1


@kernel
def remember(terms: NDArray, work: Record, document: Record) -> None:
    """Keep the query, which was made from these terms, as a document."""
    _sketch(terms, work, document)
    for at in range(KEPT):
        document.entries[at] = 0
    query = work.query
    for place in range(query.length):
        work.values[place] = query.weights[place]
    document.length = heaviest(work.values[:], query.length, KEPT, work.chosen)
    for at in range(document.length):
        place = work.chosen[at]
        level = max(1, int(query.weights[place] * _LEVELS + 0.5))
        document.entries[at] = query.terms[place] << 11 | query.kinds[place] << 8 | level


@kernel
def recall(document: Record, profile: Record) -> None:
    """A remembered document as a profile."""
    profile.length, profile.documents, profile.mass = document.length, 1, 1
    for at in range(document.length):
        entry = document.entries[at]
        profile.terms[at], profile.kinds[at] = entry >> 11, entry >> 8 & 7
        profile.weights[at], profile.counts[at] = (entry & _LEVELS) / _LEVELS, 1


@kernel
def cosine_to(document: Record, work: Record) -> float:
    """Between a remembered document and a query that is one document."""
    dot, square = 0.0, 1
    for at in range(document.length):
        entry = as_int(document.entries[at])
        place, level = place_of(entry >> 11, work), entry & _LEVELS
        square += level * level
        if place >= 0:
            dot += level * work.query.weights[place]
    return dot / np.sqrt(square)


@kernel
def absorb(profile: Record, work: Record) -> None:
    """Add the query to a profile, and keep the heaviest terms of both."""
    query, values, length = work.query, work.values[:], profile.length
    fade = _FADE if query.documents == 1 else 1.0
    for place in range(query.length):
        values[length + place] = query.weights[place]
    for at in range(length):
        values[at] = profile.weights[at] * fade
        place = place_of(profile.terms[at], work)
        if place >= 0:
            values[at] += values[length + place]
            values[length + place] = 0
            profile.counts[at] = min(profile.counts[at] + query.counts[place], 0xFFFF)
            profile.kinds[at] |= query.kinds[place]
    profile.length = heaviest(values, length + query.length, WIDTH, work.chosen)
    for at in range(profile.length):
        source = work.chosen[at]
        origin, place = (profile, source + 0) if source < length else (query, source - length)
        profile.terms[at], profile.weights[at] = origin.terms[place], values[source]
        profile.counts[at], profile.kinds[at] = origin.counts[place], origin.kinds[place]
    profile.documents += query.documents
    profile.mass = profile.mass * fade + query.mass


@kernel
def _sketch(terms: NDArray, work: Record, document: Record) -> None:
    """One-permutation MinHash of all a document's terms, a byte a bin; 0 is an empty bin."""
    for at in range(SKETCH):
        work.minima[at] = _EMPTY
    for term in terms:
        work.minima[term % SKETCH] = min(work.minima[term % SKETCH], term // SKETCH)
    for at in range(SKETCH):
        document.sketch[at] = 0 if work.minima[at] == _EMPTY else 1 + work.minima[at] % 255


@kernel
def resemblance(one: Record, other: Record) -> float:
    """An estimate of the share of two documents' terms that both have."""
    same = used = 0
    for at in range(SKETCH):
        used += (one.sketch[at] | other.sketch[at]) != 0
        same += (one.sketch[at] == other.sketch[at]) & (one.sketch[at] != 0)
    return same / max(used, 1)

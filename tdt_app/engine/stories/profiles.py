"""Profiles: the heaviest terms and the embedding of a document or a strand."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel, summing_kernel
from tdt_app.engine.stories.records import DIMENSIONS, KEPT, PLACES, SKETCH, WIDTH, Arrivals, Record, as_int
from tdt_app.engine.terms import COMMON, IN_TITLE, NAME, NUMBER
from tdt_app.engine.terms.weights import SUBLINEAR

IN_LEAD = COMMON  # function words are left out of profiles, which frees their flag
_LEAD = 12  # distinct terms that stand in for a missing title
_NAME_BOOST = 0.7
_LEAD_BOOST = 2.0  # news says who, what and where first; pages end in boilerplate
_LEAD_REACH = 40.0
_FADE = 0.98  # per document, so that a long story's profile follows it
_UNSEEN_DOCUMENTS = 50  # so that the names in a project's first documents, all on one affair, still count as rare
_LOGS = np.log(np.arange(4096).clip(1)).astype(np.float32)
_LEVELS = 255
EMBEDDING_LEVELS = 254  # to a unit; few components exceed a half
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
def _log(count: int) -> float:
    return _LOGS[count] if count < len(_LOGS) else np.log(np.float32(count))


@summing_kernel
def dot(one: NDArray, other: NDArray) -> Any:
    """Of two embeddings, in single precision."""
    total = np.float32(0)
    for at in range(DIMENSIONS):
        total += np.float32(one[at]) * np.float32(other[at])
    return total


@kernel
def observe(arrivals: Arrivals, document: int, vocabulary: NDArray, totals: Record, step: int) -> None:
    """Count a document into the vocabulary, or with a step of -1 out of it."""
    language = arrivals.languages[document]
    totals.counted[language] += step
    for at in range(arrivals.indptr[document], arrivals.indptr[document + 1]):
        term = vocabulary[arrivals.terms[at]]
        term.documents[language] += step
        term.as_name += step * (arrivals.flags[at] & NAME != 0)


@kernel
def weigh(
    arrivals: Arrivals, document: int, vocabulary: NDArray, totals: Record, values: NDArray, work: Record
) -> None:
    """Make one document the query. `values` is scratch space as long as its bag.

    A term is rare or not within the document's language, or all the words of the lesser language would look rare.
    """
    first, last, language = arrivals.indptr[document], arrivals.indptr[document + 1], arrivals.languages[document]
    terms, counts, flags = arrivals.terms[first:last], arrivals.counts[first:last], arrivals.flags[first:last]
    log_documents = _log(totals.counted[language] + _UNSEEN_DOCUMENTS)
    for at in range(len(terms)):  # a loop of its own, so that the cache misses overlap
        values[at] = max(vocabulary[terms[at]].documents[language], 1)
    unseen = total = 0.0
    for at in range(len(terms)):
        frequency, term = values[at], vocabulary[terms[at]]
        early = 1 + _LEAD_BOOST * _LEAD_REACH / (_LEAD_REACH + at)
        named = 1 + _NAME_BOOST * term.as_name / (frequency + term.documents[1 - language])
        rare = log_documents - _log(int(frequency) + 1)
        values[at] = SUBLINEAR[counts[at]] * early * named * rare * (flags[at] & COMMON == 0)
        total += values[at] ** 2
        unseen += (frequency == 1) * values[at] ** 2
    work.unseen = unseen / max(total, 1e-9)
    query = work.query
    query.length, query.language = heaviest(values, len(terms), WIDTH, work.chosen), language
    query.documents = query.mass = query.square_mass = 1
    for at in range(DIMENSIONS):
        query.embedding[at] = arrivals.embeddings[document, at]
    square = 0.0
    for place in range(query.length):
        square += values[work.chosen[place]] ** 2
    for place in range(query.length):
        at = work.chosen[place]
        query.terms[place], query.weights[place], query.counts[place] = terms[at], values[at] / np.sqrt(square), 1
        term = vocabulary[terms[at]]
        is_name = 3 * term.as_name > term.documents[0] + term.documents[1]  # also where it opens a sentence
        in_lead = at < _LEAD or flags[at] & IN_TITLE != 0
        query.kinds[place] = flags[at] & NUMBER | is_name * NAME | in_lead * IN_LEAD
    look_up(vocabulary, totals, work)


@kernel
def look_up(vocabulary: NDArray, totals: Record, work: Record) -> None:
    """Prepare the query for comparisons."""
    query = work.query
    log_documents = _log(totals.counted[query.language] + _UNSEEN_DOCUMENTS)
    for place in range(query.length):
        work.places[query.terms[place] & (PLACES - 1)] = place
        documents = vocabulary[query.terms[place]].documents
        work.frequencies[place] = documents[0] + documents[1]
        work.rarities[place] = log_documents - _log(documents[query.language] + 1)


@kernel
def place_of(term: int, work: Record) -> int:
    """Where the query has this term, or -1. Of two terms that collide in `places`, the earlier goes unmatched."""
    place = as_int(work.places[term & (PLACES - 1)])
    return place | (as_int((work.query.terms[place] == term) & (place < work.query.length)) - 1)  # with no branch


@kernel
def remember(arrivals: Arrivals, at: int, work: Record, document: Record) -> None:
    """Keep the query, which was made from this arrival, as a document."""
    _sketch(arrivals.terms[arrivals.indptr[at] : arrivals.indptr[at + 1]], work, document)
    query = work.query
    document.day, document.language, document.known = arrivals.days[at], query.language, arrivals.known[at]
    for at in range(DIMENSIONS):
        document.embedding[at] = min(max(np.rint(query.embedding[at] * np.float32(EMBEDDING_LEVELS)), -127), 127)
    for at in range(KEPT):
        document.entries[at] = 0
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
    profile.length, profile.language = document.length, document.language
    profile.documents = profile.mass = profile.square_mass = 1
    for at in range(DIMENSIONS):
        profile.embedding[at] = np.float32(document.embedding[at]) * np.float32(1 / EMBEDDING_LEVELS)
    for at in range(document.length):
        entry = document.entries[at]
        profile.terms[at], profile.kinds[at] = entry >> 11, entry >> 8 & 7
        profile.weights[at], profile.counts[at] = (entry & _LEVELS) / _LEVELS, 1


@kernel
def cosine_to(document: Record, work: Record) -> float:
    """Between a remembered document and a query that is one document."""
    product, square = 0.0, 1
    for at in range(document.length):
        entry = as_int(document.entries[at])
        place, level = place_of(entry >> 11, work), entry & _LEVELS
        square += level * level
        product += level * (place >= 0) * work.query.weights[max(place, 0)]
    return product / np.sqrt(square)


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
    profile.square_mass = profile.square_mass * fade * fade + query.square_mass
    for at in range(DIMENSIONS):
        profile.embedding[at] = profile.embedding[at] * np.float32(fade) + query.embedding[at]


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

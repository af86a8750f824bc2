"""What the networks are told. Each function fills one group of the fields that `inputs.py` describes.

Changing anything here calls for a new fit: `python -m research.stories.fit`.
"""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel, summing_kernel
from tdt_app.engine.stories.profiles import EMBEDDING_LEVELS, IN_LEAD, cosine_to, dot, place_of, resemblance
from tdt_app.engine.stories.records import DIMENSIONS, NEIGHBOURS, Record
from tdt_app.engine.terms import NAME, NUMBER

COPY = 0.8  # the share of their terms that near-duplicates have in common
MEMORY = 500  # documents in a moving average
_SETTLED = 2000  # documents, after which frequencies are as good as they will get
_USUAL_COSINE, _USUAL_MEANING = 0.2, 0.5  # between two reports of one event: the prior for a small story
_BACKGROUND_REMOVED = 0.8  # not all, or nothing would be left of a project that is on one affair
_TINY = 1e-9


@kernel
def about_terms(other: Record, work: Record, evidence: Record) -> None:
    """What the query and another profile share, and what each has that the other lacks."""
    query = work.query
    for place in range(query.length):
        work.shared[place] = 0
    product = square = covered = names = names_covered = lead = lead_covered = missed = missed_name = 0.0
    shared = 0
    typical = own = owned = surprise = sharpest = numbers = shared_names = core = core_covered = 0.0
    for at in range(other.length):
        weight, kinds = np.float64(other.weights[at]), other.kinds[at]
        mass, share = weight * weight, other.counts[at] / other.documents
        is_name, in_lead = kinds & NAME != 0, kinds & IN_LEAD != 0
        square += mass
        names += mass * is_name
        lead += mass * in_lead
        core += mass * (share > 0.7)
        is_missed = place_of(other.terms[at], work) < 0
        missed, missed_name = (
            max(missed, mass * share * is_missed),
            max(missed_name, mass * share * (is_missed & is_name)),
        )
        work.matches[shared] = at
        shared += not is_missed
    for match in range(shared):  # a loop of its own, since a branch on each term could not be predicted
        at = work.matches[match]
        weight, kinds, place = np.float64(other.weights[at]), other.kinds[at], place_of(other.terms[at], work)
        mass, share = weight * weight, other.counts[at] / other.documents
        is_name, in_lead = kinds & NAME != 0, kinds & IN_LEAD != 0
        work.shared[place] = 1
        product += weight * query.weights[place]
        covered += mass
        names_covered += mass * is_name
        lead_covered += mass * in_lead
        core_covered += mass * (share > 0.7)
        # Of all the documents that have the term, the share that is in these two profiles.
        inside = min(1.0, (other.counts[at] + query.counts[place] - 1) / max(work.frequencies[place] - 1, 1))
        both = share * query.counts[place] / query.documents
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
    mean = product / (other.mass * query.mass)
    evidence.cosine = product / np.sqrt(square * total)
    evidence.log_cosine = np.log(evidence.cosine + np.float32(0.02))
    evidence.mean_cosine = np.sqrt(mean)
    within = _cohesion(square, other, _USUAL_COSINE) * _cohesion(total, query, _USUAL_COSINE)
    evidence.relative_cosine = np.sqrt(mean / np.sqrt(within))
    evidence.covered = np.sqrt(covered / square)
    evidence.met = np.sqrt(met / total)
    evidence.typical = np.sqrt(typical / total)
    evidence.exclusive = np.sqrt(own / total)
    evidence.shared_terms = _log1p(np.float64(shared))
    evidence.exclusive_terms = _log1p(owned)
    evidence.surprise = _log1p(surprise)
    evidence.most_exclusive = sharpest
    evidence.shared_numbers = _log1p(numbers)
    evidence.shared_names = _log1p(shared_names)
    evidence.names_covered = np.sqrt(names_covered / square)
    evidence.names_missed = np.sqrt((names - names_covered + _TINY) / square)
    evidence.names_met = np.sqrt(names_met / total)
    evidence.names_unmet = np.sqrt((its_names - names_met + _TINY) / total)
    evidence.lead_covered = np.sqrt(lead_covered / (lead + _TINY))
    evidence.lead_met = np.sqrt(lead_met / (its_lead + _TINY))
    evidence.core_covered = np.sqrt(core_covered / (core + _TINY))
    evidence.heaviest_missed = np.sqrt(missed / square)
    evidence.heaviest_name_missed = np.sqrt(missed_name / square)
    evidence.heaviest_unmet = np.sqrt(unmet / total)
    evidence.heaviest_name_unmet = np.sqrt(unmet_name / total)
    evidence.familiar_unmet = np.sqrt(unmet_known / total)
    evidence.tightness = np.sqrt(square) / other.mass
    evidence.query_terms = _log1p(np.float64(query.length))
    evidence.other_terms = _log1p(np.float64(other.length))
    evidence.other_size = np.log(other.mass)


@kernel
def _log1p(value: float) -> float:
    """In single precision, which is several times quicker."""
    return np.log(np.float32(1 + value))


@kernel
def _cohesion(square: float, profile: Record, usual: float) -> float:
    """The mean cosine between a profile's documents, from the square of the length of their sum."""
    pairs = profile.mass * profile.mass - profile.square_mass
    return max((max(square - profile.square_mass, 0.0) * (pairs > 0) + usual) / (pairs + 1), 0.02)


@kernel
def about_meaning(other: Record, totals: Record, work: Record, evidence: Record) -> None:
    """The embeddings of the query and another profile."""
    query = work.query
    ours, theirs = totals.background[query.language], totals.background[other.language]
    one, two = 1 / query.mass, 1 / other.mass
    own, its = dot(query.embedding, query.embedding), dot(other.embedding, other.embedding)
    mean = dot(query.embedding, other.embedding) * one * two
    evidence.meaning = mean / (np.sqrt(own * its) * one * two + _TINY)
    evidence.mean_meaning = mean
    evidence.other_cohesion = _cohesion(np.float64(its), other, _USUAL_MEANING)
    evidence.query_cohesion = _cohesion(np.float64(own), query, _USUAL_MEANING)
    evidence.relative_meaning = mean / np.sqrt(evidence.other_cohesion * evidence.query_cohesion)
    evidence.query_background = dot(query.embedding, theirs) * one
    evidence.other_background = dot(other.embedding, theirs) * two
    evidence.centred_meaning = _centred_cosine(query, ours, other, theirs)


@summing_kernel
def _centred_cosine(one: Record, ours: NDArray, other: Record, theirs: NDArray) -> float:
    product = own = its = np.float32(0)
    here, there = np.float32(_BACKGROUND_REMOVED * one.mass), np.float32(_BACKGROUND_REMOVED * other.mass)
    for at in range(DIMENSIONS):
        a, b = one.embedding[at] - here * ours[at], other.embedding[at] - there * theirs[at]
        product, own, its = product + a * b, own + a * a, its + b * b
    return product / (np.sqrt(own * its) + _TINY)


@kernel
def _days_apart(one: Record, other: Record) -> float:
    """On a log scale, and in either direction, since documents come late. Undated is -1."""
    return -1.0 if np.isnan(one.day - other.day) else _log1p(abs(one.day - other.day))


@kernel
def about_pair(document: Record, other: Record, totals: Record, work: Record, evidence: Record) -> None:
    """The query's document beside one other."""
    days = _days_apart(document, other)
    evidence.nearest_cosine = cosine_to(other, work)
    evidence.log_nearest_cosine = np.log(evidence.nearest_cosine + np.float32(0.02))
    evidence.nearest_meaning = dot(work.query.embedding, other.embedding) / EMBEDDING_LEVELS
    evidence.resemblance = resemblance(document, other)
    evidence.unseen = work.unseen
    evidence.known = min(document.known, other.known)
    evidence.counted = _log1p(np.float64(min(totals.counted[document.language], _SETTLED)))
    evidence.nearest_is_dated = days >= 0
    evidence.days_from_nearest = max(days, 0.0)
    evidence.same_day = np.exp(np.float32(-days)) * (days >= 0)


@kernel
def about_story(
    row: int, candidate: Record, strand: Record, documents: NDArray, work: Record, evidence: Record
) -> None:
    """A candidate's cohesion, pace and recency."""
    ring = len(documents) - 1
    document, latest = documents[row & ring], documents[strand.latest & ring]
    days, size = _days_apart(document, latest), np.float64(strand.documents)
    evidence.fit = strand.fit / max(size - 1, 1)
    evidence.latest_cosine = evidence.nearest_cosine if strand.latest == candidate.nearest else cosine_to(latest, work)
    evidence.latest_is_dated = days >= 0
    evidence.days_from_latest = max(days, 0.0)
    evidence.days_running = max(_days_apart(latest, documents[max(strand.first, row - ring) & ring]), 0.0)
    evidence.rows_from_latest = np.log(np.float32(row - strand.latest))
    evidence.rows_from_nearest = np.log(np.float32(row - candidate.nearest))
    evidence.share_of_rows_from_latest = np.log(np.float32((row - strand.latest) / (row + 1)))
    evidence.pace = np.log(np.float32((row - strand.first) / size))
    evidence.nearest_is_weak = documents[candidate.nearest & ring].is_weak
    evidence.nearest_meaning = max(evidence.nearest_meaning, candidate.embedded_closest)


@kernel
def about_rivals(place: int, count: int, candidates: NDArray, evidences: NDArray) -> None:
    """How a candidate stands out from the others."""
    this, evidence = candidates[place], evidences[place]
    best = second = closest = mean = better = best_meaning = nearest_meaning = meanings = peers = 0.0
    votes, embedded_votes = this.votes + _TINY, this.embedded_votes + _TINY
    for at in range(count):
        if at != place:
            rival = evidences[at]
            best, second = max(best, rival.cosine), max(second, min(best, rival.cosine))
            closest = max(closest, rival.nearest_cosine)
            mean += rival.cosine / (count - 1)
            better += rival.cosine > evidence.cosine
            votes += candidates[at].votes
            if candidates[at].strand & 1 == this.strand & 1:
                best_meaning, nearest_meaning = (
                    max(best_meaning, rival.meaning),
                    max(nearest_meaning, rival.nearest_meaning),
                )
                meanings, peers = meanings + rival.meaning, peers + 1
                embedded_votes += candidates[at].embedded_votes
    evidence.best_rival = best
    evidence.second_rival = second
    evidence.mean_rival = mean
    evidence.closest_rival = closest
    evidence.lead_over_best = evidence.log_cosine - np.log(np.float32(best + 0.02))
    evidence.lead_over_mean = evidence.log_cosine - np.log(np.float32(mean + 0.02))
    evidence.lead_over_closest = evidence.log_nearest_cosine - np.log(np.float32(closest + 0.02))
    evidence.better_rivals = _log1p(better)
    evidence.share_of_votes = this.votes / votes
    evidence.votes = np.sqrt(this.votes)
    evidence.candidates = count
    evidence.best_rival_meaning = best_meaning
    evidence.mean_rival_meaning = meanings / max(peers, 1)
    evidence.meaning_lead = evidence.meaning - best_meaning
    evidence.nearest_meaning_lead = evidence.nearest_meaning - nearest_meaning
    evidence.share_of_embedded_votes = this.embedded_votes / embedded_votes


@kernel
def update_averages(
    row: int, count: int, candidates: NDArray, evidences: NDArray, averages: Record, work: Record
) -> None:
    """Add the document of this row to the stream's moving averages."""
    nearest, cosine, meaning, votes, closest = 0, 0.0, 0.0, 0.0, _TINY
    for at in range(count):
        if evidences[at].nearest_cosine > cosine:
            nearest, cosine = at, evidences[at].nearest_cosine
        meaning = max(meaning, evidences[at].nearest_meaning)
        votes, closest = votes + candidates[at].votes, max(closest, candidates[at].closest)
    rate = 1 / min(row + 1, MEMORY)
    averages.cosine += rate * (cosine - averages.cosine)
    averages.meaning += rate * (meaning - averages.meaning)
    averages.crowd += rate * (_log1p(min(votes / closest**2, NEIGHBOURS)) - averages.crowd)
    averages.unseen += rate * (work.unseen - averages.unseen)
    if cosine > 0:
        pair, weight = evidences[nearest], min(cosine, 0.5) ** 3 * (evidences[nearest].resemblance < COPY)
        averages.rows += rate * (weight * pair.rows_from_nearest - averages.rows)
        averages.rows_weight += rate * (weight - averages.rows_weight)
        averages.days += rate * (weight * pair.days_from_nearest - averages.days)
        averages.days_weight += rate * (weight * pair.nearest_is_dated - averages.days_weight)


@kernel
def about_stream(averages: Record, evidence: Record) -> None:
    evidence.usual_cosine = averages.cosine
    evidence.usual_meaning = averages.meaning
    evidence.usual_crowd = averages.crowd
    evidence.usual_unseen = averages.unseen
    evidence.usual_rows = averages.rows / (averages.rows_weight + _TINY)
    evidence.usual_days = averages.days / (averages.days_weight + _TINY)
    evidence.rows_beyond_usual = evidence.rows_from_latest - evidence.usual_rows
    days = (evidence.days_from_latest + 0.2) / (evidence.usual_days + 0.2)
    evidence.days_beyond_usual = np.log(np.float32(days)) * evidence.latest_is_dated


@kernel
def about_merge(one: Record, other: Record, joining: Record, evidence: Record) -> None:
    """Two strands side by side. `joining` is the evidence on which the first has just been joined."""
    together = min(one.latest, other.latest) - max(one.first, other.first)
    evidence.query_fit = one.fit / max(one.documents - 1.0, 1.0)
    evidence.query_tightness = joining.tightness
    evidence.query_size = np.log(np.float32(min(one.documents, 50)))
    evidence.rows_together = np.sign(together) * _log1p(np.float64(abs(together)))
    evidence.rows_apart = _log1p(np.float64(abs(one.first - other.first)))
    evidence.is_older = one.first < other.first

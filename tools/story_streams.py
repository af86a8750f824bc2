"""Labelled streams for fitting and measuring story detection, and many variations on them.

A handful of corpora is too few to learn from: a network soon tells them apart, and then fails on any other. So each
is thinned, shuffled, shortened, stripped of dates or capitals, and mixed with others.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tdt_app.document import timestamp
from tdt_app.engine.terms import COMMON, IN_TITLE, NAME, NUMBER, TERMS, Bags, count_terms

EVENT_CORPORA = ["dtels-zh", "incidents", "current-events", "giveme5w", "headlines"]
EVENTLESS_CORPORA = ["sms", "reuters"]
_EVENTLESS_SIZES = [2000, 500, 200, 30]
_SIZES = [4000] * 2 + [1000] * 4 + [200] * 4 + [30] * 8
_TWINNED = 0.4
_FEW_EVENTS = 12
_ECHO_SIZES = [3000, 1000, 300]


class Stream(NamedTuple):
    bags: Bags
    times: NDArray[np.float64]
    events: NDArray[np.int64]

    def take(self, rows: NDArray) -> "Stream":
        return Stream(self.bags.take(rows), self.times[rows], self.events[rows])

    def is_first(self) -> NDArray[np.bool_]:
        return np.isin(np.arange(len(self.events)), np.unique(self.events, return_index=True)[1])


def as_stream(rows: list[dict]) -> Stream:
    """A document's event is the first of its `labels`."""
    return Stream(
        count_terms([row["title"] for row in rows], [row["text"] for row in rows]),
        np.array([row["date"] and timestamp(datetime.fromisoformat(row["date"])) for row in rows], float),
        np.unique([(row["labels"] or [""])[0] for row in rows], return_inverse=True)[1],
    )


def variations(corpora: list[Stream], random: Generator) -> Iterator[Stream]:
    for corpus in corpora:
        yield corpus
        for size in _SIZES:
            stream = _varied(corpus, size, random)
            if random.random() < _TWINNED:
                stream = _twinned(stream, random)
            if random.random() < 0.35:  # where a kind of event is rare, its ordinary words look like an event's own
                other = corpora[random.integers(len(corpora))]
                stream = _mixed(stream, _varied(other, min(size, 300) * random.choice([1, 4]), random), random)
            yield stream
        yield from (_few_events(corpus, random) for _ in range(_FEW_EVENTS))
        if np.median(np.diff(corpus.bags.indptr)) > 20:
            yield from (_echoed(corpus, size, random) for size in _ECHO_SIZES)


def without_events(corpora: list[Stream], random: Generator) -> Iterator[Stream]:
    """Chat, and formulaic notices. In a thin sample few share more than wording, so each counts as its own event."""
    for corpus in corpora:
        for size in _EVENTLESS_SIZES:
            bags = corpus.bags.take(random.permutation(len(corpus.events))[:size])
            days = np.cumsum(random.exponential(np.exp(random.uniform(-5, 0)), len(bags)))
            yield Stream(_shortened(bags, random), _misdated(days * 86_400, random), np.arange(len(bags)))


def _varied(corpus: Stream, size: int, random: Generator) -> Stream:
    rows = _thinned(corpus.events, random)
    rows = rows[random.integers(max(1, len(rows) - size)) :][:size]
    bags, times, events = corpus.take(random.permutation(rows) if random.random() < 0.15 else rows)
    return Stream(_shortened(bags, random), _misdated(times, random), events)


def _few_events(corpus: Stream, random: Generator) -> Stream:
    """As when a folder on one affair is imported: its names are in most documents, and so look like common words."""
    rows = np.flatnonzero(np.isin(corpus.events, random.choice(corpus.events, random.integers(1, 5))))
    bags, times, events = corpus.take(np.union1d(rows[:150], random.integers(len(corpus.events), size=3)))
    stream = Stream(_shortened(bags, random), _misdated(times, random), events)
    return _twinned(stream, random, 0.6) if random.random() < _TWINNED else stream


def _thinned(events: NDArray, random: Generator) -> NDArray:
    """Rows with fewer events, fewer reports of each, or both."""
    sizes, chance, way = np.bincount(events), random.random(len(events)), random.random()
    kept = (random.random(len(sizes)) < (random.uniform(0.1, 1) if random.random() < 0.5 else 1))[events]
    if way < 0.3:
        kept &= chance < random.uniform(0.2, 1)
    elif way < 0.5:
        kept &= chance < (random.choice([1, 1, 2, 5, 20] if way < 0.45 else [1], len(sizes)) / sizes)[events]
    elif way < 0.65:
        kept &= sizes[events] >= random.choice([2, 4, 8])
    return np.flatnonzero(kept) if kept.sum() >= 10 else np.arange(len(events))


def _misdated(times: NDArray, random: Generator) -> NDArray:
    way, chance = random.random(), random.random(len(times))
    if way < 0.25:
        return times * np.nan
    if way < 0.4:  # some missing, and some a year or so out
        return np.where(chance < 0.1, np.nan, times + (chance > 0.92) * random.normal(0, 3e7, len(times)))
    return times * random.choice([0.03, 0.2, 3]) if way < 0.55 else times


def _shortened(bags: Bags, random: Generator) -> Bags:
    in_title = bags.flags & IN_TITLE > 0
    way = random.random() if in_title.any() else 1
    if way < 0.15:
        bags = _kept(bags, in_title, 1)
    elif way < 0.35:
        lead = _places(bags) < _each(bags, random.integers(15, 60, len(bags)))
        bags = _kept(bags, lead, np.where(in_title, 3, 1))
    elif way < 0.45:
        bags = _kept(bags, _places(bags) < _each(bags, random.choice([10, 30, 1000], len(bags))), 255)
    return _without(bags, NAME) if random.random() < 0.15 else bags


def _echoed(corpus: Stream, size: int, random: Generator) -> Stream:
    """A few events, each told many times in a few words drawn from its reports, as on social media."""
    sizes = np.bincount(corpus.events)
    eligible = np.flatnonzero(sizes >= random.choice([1, 3, 6]))
    events = random.permutation(eligible)[: max(2, int(size / np.exp(random.uniform(1.5, 4.5))))]
    rate = np.zeros(len(sizes))
    rate[events] = random.lognormal(size=len(events)) / sizes[events]
    rows, way = (
        random.choice(len(corpus.events), size, p=rate[corpus.events] / rate[corpus.events].sum()),
        random.random(),
    )
    bags, times, events = corpus.take(np.sort(rows) if way < 0.4 else rows)
    salience = bags.counts**1.5 / (_places(bags) + 5) * (bags.flags & COMMON == 0)
    share = salience / _each(bags, np.bincount(_each(bags, np.arange(size)), salience, size) + 1e-9)
    bags = _kept(bags, random.random(len(share)) < np.minimum(0.6, share * random.choice([7, 10, 16, 30])), 1)
    bags = _without(bags, IN_TITLE | NAME if random.random() < 0.5 else IN_TITLE)
    return Stream(bags, times if way < 0.25 else times * np.nan, events)


def _twinned(stream: Stream, random: Generator, share: float = 0.2) -> Stream:
    """Some events happen again to other people in another town: their reports recur with other names and numbers."""
    bags, times, events = stream
    named = np.bincount(_each(bags, np.arange(len(bags))), bags.flags & NAME > 0, len(bags)) >= 2
    chosen = (random.random(events.max() + 1) < share)[events]
    rows = np.flatnonzero(chosen & named & (random.random(len(events)) < 0.7))
    twins = bags.take(rows)
    is_name = 3 * np.bincount(bags.terms, bags.flags & NAME > 0)[twins.terms] > np.bincount(bags.terms)[twins.terms]
    renamed = (twins.terms + 7919 * (1 + _each(twins, events[rows]))) % TERMS
    terms = np.where(is_name | (twins.flags & NUMBER > 0), renamed, twins.terms).astype(np.int32)
    both = Stream(
        Bags.stack([bags, replace(twins, terms=terms)]),
        np.r_[times, times[rows]],
        np.r_[events, events[rows] + events.max() + 1],
    )
    return both.take(np.argsort(np.r_[np.arange(len(events)), rows + random.uniform(0, 10, len(rows))]))


def _mixed(one: Stream, other: Stream, random: Generator) -> Stream:
    both = Stream(
        Bags.stack([one.bags, other.bags]),
        np.concatenate([one.times, other.times]),
        np.concatenate([one.events, other.events + one.events.max() + 1]),
    )
    return both.take(np.argsort(np.concatenate([np.sort(random.random(len(s.events))) for s in (one, other)])))


def _each(bags: Bags, by_document: NDArray) -> NDArray:
    return np.repeat(by_document, np.diff(bags.indptr))


def _places(bags: Bags) -> NDArray:
    return np.arange(len(bags.terms)) - _each(bags, bags.indptr[:-1])


def _kept(bags: Bags, kept: NDArray, highest_count: int | NDArray) -> Bags:
    counts = np.minimum(bags.counts, highest_count).astype(np.uint8)
    return Bags(np.r_[0, np.cumsum(kept)][bags.indptr], bags.terms[kept], counts[kept], bags.flags[kept])


def _without(bags: Bags, flags: int) -> Bags:
    return replace(bags, flags=bags.flags & ~np.uint8(flags))

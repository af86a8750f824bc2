"""Labelled streams for fitting and measuring story detection, and many variations on them.

A handful of corpora is too few to learn from: a network soon tells them apart, and then fails on any other. So each
is thinned, shuffled, shortened, stripped of dates or capitals, mixed with others, and in part given a made-up
translation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from research.corpora import corpus as read_rows
from tdt_app.document import timestamp
from tdt_app.engine.stories import arrivals
from tdt_app.engine.stories.records import DIMENSIONS, Arrivals
from tdt_app.engine.terms import COMMON, HAN, IN_TITLE, NAME, NUMBER, TERMS, Bags, count_terms, languages

EVENT_CORPORA = ["dtels-zh", "ecob-zh", "incidents", "giveme5w", "ecbplus", "allsides", "current-events", "headlines"]
EVENT_CORPORA += ["uci-news", "ntrex-xl"]
EVENTLESS_CORPORA = ["sms", "reuters"]
_EVENTLESS_SIZES = [2000, 500, 200, 30]
_SIZES = [4000] * 1 + [1000] * 4 + [200] * 4 + [30] * 6
_BILINGUAL_SIZES = [1000, 500, 200]
_FEW_EVENTS = 8
_ECHO_SIZES = [2000, 300]
# Shares of the streams.
_TWINNED, _MIXED, _TRANSLATED, _FOREIGN, _OFF_CENTRE = 0.4, 0.35, 0.35, 0.08, 0.15


class Corpus(NamedTuple):
    bags: Bags
    times: NDArray[np.float64]
    events: NDArray[np.int64]

    def take(self, rows: NDArray) -> "Corpus":
        return Corpus(self.bags.take(rows), self.times[rows], self.events[rows])


class Stream(NamedTuple):
    """As the detector takes it."""

    arrivals: Arrivals
    events: NDArray[np.int64]


def read_corpus(folder: Path, name: str) -> Corpus:
    """A document's event is the first of its `labels`."""
    rows = read_rows(folder, name)
    return Corpus(
        count_terms([row["title"] for row in rows], [row["text"] for row in rows]),
        np.array([row["date"] and timestamp(datetime.fromisoformat(row["date"])) for row in rows], float),
        np.unique([(row["labels"] or [""])[0] for row in rows], return_inverse=True)[1],
    )


def is_first(events: NDArray) -> NDArray[np.bool_]:
    return np.isin(np.arange(len(events)), np.unique(events, return_index=True)[1])


def part(whole: Arrivals, start: int, stop: int) -> Arrivals:
    by_document = {name: getattr(whole, name)[start:stop] for name in ("days", "languages", "embeddings", "known")}
    return whole._replace(indptr=whole.indptr[start : stop + 1], **by_document)


def variations(corpora: Sequence[Corpus], random: Generator) -> Iterator[Stream]:
    for corpus in corpora:
        yield Stream(arrivals(*corpus[:2]), corpus.events)
        is_bilingual = 0.1 < languages(corpus.bags).mean() < 0.9
        for varied in _variations(corpus, corpora, random):
            yield _in_other_words(varied, random, 0 if is_bilingual else _TRANSLATED)


def without_events(corpora: Sequence[Corpus], random: Generator) -> Iterator[Stream]:
    """Chat, and formulaic notices. In a thin sample few share more than wording, so each counts as its own event."""
    for corpus in corpora:
        for size in _EVENTLESS_SIZES:
            bags = corpus.bags.take(random.permutation(len(corpus.events))[:size])
            days = np.cumsum(random.exponential(np.exp(random.uniform(-5, 0)), len(bags)))
            varied = Corpus(_shortened(bags, random), _misdated(days * 86_400, random), np.arange(len(bags)))
            yield _in_other_words(varied, random, _TRANSLATED)


def _variations(corpus: Corpus, corpora: Sequence[Corpus], random: Generator) -> Iterator[Corpus]:
    for size in _SIZES:
        stream = _varied(corpus, size, random)
        if random.random() < _TWINNED:
            stream = _twinned(stream, random)
        # Where a kind of event is rare, its ordinary words look like an event's own.
        if random.random() < _MIXED and (other := corpora[random.integers(len(corpora))]) is not corpus:
            stream = _mixed(stream, _varied(other, min(size, 300) * random.choice([1, 4]), random), random)
        yield stream
    if foreign := [
        other for other in corpora if abs(languages(other.bags).mean() - languages(corpus.bags).mean()) > 0.4
    ]:
        for size in _BILINGUAL_SIZES:
            parts = (_varied(each, size, random) for each in (corpus, foreign[random.integers(len(foreign))]))
            yield _on_the_same_days(*parts)
    yield from (_few_events(corpus, random) for _ in range(_FEW_EVENTS))
    if not np.isnan(corpus.times).any() and np.ptp(corpus.times) > 30 * 86_400:
        yield _episodic(corpus, random)
    if np.median(np.diff(corpus.bags.indptr)) > 20:
        yield from (_echoed(corpus, min(size, 2 * len(corpus.events)), random) for size in _ECHO_SIZES)


def _in_other_words(corpus: Corpus, random: Generator, translated: float) -> Stream:
    """Perhaps in a language with no word vectors, with a sentence model's embeddings, or half translated."""
    bags, way = corpus.bags, random.random()
    if way < _FOREIGN:
        bags = replace(bags, terms=_respelt(bags.terms))
    made = arrivals(bags, corpus.times)
    if way > 1 - _OFF_CENTRE:  # a sentence model's embeddings all lean one way
        lean = random.normal(0, random.uniform(0, 0.7) / DIMENSIONS**0.5, DIMENSIONS)
        made = made._replace(embeddings=_unit(made.embeddings + lean))
    return Stream(_translated(made, corpus.events, random) if random.random() < translated else made, corpus.events)


def _translated(made: Arrivals, events: NDArray, random: Generator) -> Arrivals:
    """Some documents as if in the other language: only some names and numbers stay, and embeddings turn a little."""
    share = random.beta(*random.choice([[0.5, 0.5], [1, 3], [5, 5]]), events.max() + 1)
    is_chosen, lengths = random.random(len(events)) < share[events], np.diff(made.indptr)
    place = np.unique(made.terms, return_inverse=True)[1]
    is_name = 3 * np.bincount(place, made.flags & NAME > 0)[place] > np.bincount(place)[place]
    of_names = np.where(made.flags & HAN, 0, random.uniform(0.3, 0.95))
    kept = np.where(made.flags & NUMBER, random.uniform(0.4, 0.9), is_name * of_names)
    stays = (random.random(len(place))[place] < kept) & (random.random(len(place)) < 0.85)
    terms = np.where(is_chosen.repeat(lengths) & ~stays, _respelt(made.terms), made.terms)
    rotation = np.linalg.qr(random.normal(size=(DIMENSIONS, DIMENSIONS)).astype(np.float32))[0]
    turn = random.uniform(0.3, 0.9) * random.lognormal(0, 0.2, (len(events), 1)) * is_chosen[:, None]
    language = made.languages ^ is_chosen
    leans = random.normal(0, random.uniform(0.1, 0.45) / DIMENSIONS**0.5, (2, DIMENSIONS))  # each language has its own
    embeddings = _unit(_unit(made.embeddings + turn * (made.embeddings @ rotation)) + leans[language])
    return made._replace(terms=terms, languages=language, embeddings=embeddings)


def _respelt(terms: NDArray[np.int32]) -> NDArray[np.int32]:
    return (terms + np.int32(104_729)) % np.int32(TERMS)


def _unit(rows: NDArray) -> NDArray[np.float32]:
    return (rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def _varied(corpus: Corpus, size: int, random: Generator) -> Corpus:
    rows = _thinned(corpus.events, random)
    rows = rows[random.integers(max(1, len(rows) - size)) :][:size]
    bags, times, events = corpus.take(random.permutation(rows) if random.random() < 0.15 else rows)
    return Corpus(_shortened(bags, random), _misdated(times, random), events)


def _few_events(corpus: Corpus, random: Generator) -> Corpus:
    """As when a folder on one affair is imported: its names are in most documents, and so look like common words."""
    rows = np.flatnonzero(np.isin(corpus.events, random.choice(corpus.events, random.integers(1, 5))))
    bags, times, events = corpus.take(np.union1d(rows[:150], random.integers(len(corpus.events), size=3)))
    stream = Corpus(_shortened(bags, random), _misdated(times, random), events)
    return _twinned(stream, random, 0.6) if random.random() < _TWINNED else stream


def _episodic(corpus: Corpus, random: Generator) -> Corpus:
    """A digest, which gives a few reports of each development on its day, and counts the next one as a new event."""
    episodes = np.unique(np.c_[corpus.events, corpus.times // 86_400], axis=0, return_inverse=True)[1].ravel()
    sizes = np.bincount(episodes)[episodes]
    rows = np.flatnonzero((sizes >= min(2, sizes.max())) & (random.random(len(sizes)) < 4 / sizes))[-1500:]
    bags, times, _ = corpus.take(rows)
    return Corpus(_shortened(bags, random), times, episodes[rows])


def _thinned(events: NDArray, random: Generator) -> NDArray:
    """Rows with fewer events, fewer reports of each, or both."""
    sizes, chance, way = np.bincount(events), random.random(len(events)), random.random()
    kept = (random.random(len(sizes)) < (random.uniform(0.1, 1) if random.random() < 0.5 else 1))[events]
    if way < 0.3:
        kept &= chance < random.uniform(0.2, 1)
    elif way < 0.5:
        kept &= chance < (random.choice([1, 1, 2, 5, 20] if way < 0.45 else [1], len(sizes))[events] / sizes[events])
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


def _echoed(corpus: Corpus, size: int, random: Generator) -> Corpus:
    """A few events, each told many times in a few words drawn from its reports, as on social media."""
    sizes = np.bincount(corpus.events)
    eligible = np.flatnonzero(sizes >= min(random.choice([1, 3, 6]), sizes.max()))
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
    return Corpus(bags, times if way < 0.25 else times * np.nan, events)


def _twinned(stream: Corpus, random: Generator, share: float = 0.2) -> Corpus:
    """Some events happen again to other people in another town: their reports recur with other names and numbers."""
    bags, times, events = stream
    named = np.bincount(_each(bags, np.arange(len(bags))), bags.flags & NAME > 0, len(bags)) >= 2
    chosen = (random.random(events.max() + 1) < share)[events]
    rows = np.flatnonzero(chosen & named & (random.random(len(events)) < 0.7))
    twins = bags.take(rows)
    is_name = 3 * np.bincount(bags.terms, bags.flags & NAME > 0)[twins.terms] > np.bincount(bags.terms)[twins.terms]
    renamed = (twins.terms + 7919 * (1 + _each(twins, events[rows]))) % TERMS
    terms = np.where(is_name | (twins.flags & NUMBER > 0), renamed, twins.terms).astype(np.int32)
    both = Corpus(
        Bags.stack([bags, replace(twins, terms=terms)]),
        np.r_[times, times[rows]],
        np.r_[events, events[rows] + events.max() + 1],
    )
    return both.take(np.argsort(np.r_[np.arange(len(events)), rows + random.uniform(0, 10, len(rows))]))


def _mixed(one: Corpus, other: Corpus, random: Generator) -> Corpus:
    both = Corpus(
        Bags.stack([one.bags, other.bags]),
        np.concatenate([one.times, other.times]),
        np.concatenate([one.events, other.events + one.events.max() + 1]),
    )
    return both.take(np.argsort(np.concatenate([np.sort(random.random(len(s.events))) for s in (one, other)])))


def _on_the_same_days(one: Corpus, other: Corpus) -> Corpus:
    """Two streams side by side, on the first one's dates. In two languages, they give real pairs that must not join."""
    places = [np.linspace(0, len(one.events) - 1, len(each.events)) for each in (one, other)]
    both = Corpus(
        Bags.stack([one.bags, other.bags]),
        np.r_[one.times, one.times[places[1].astype(int)]],
        np.r_[one.events, other.events + one.events.max() + 1],
    )
    return both.take(np.argsort(np.concatenate(places), kind="stable"))


def _each(bags: Bags, by_document: NDArray) -> NDArray:
    return np.repeat(by_document, np.diff(bags.indptr))


def _places(bags: Bags) -> NDArray:
    return np.arange(len(bags.terms)) - _each(bags, bags.indptr[:-1])


def _kept(bags: Bags, kept: NDArray, highest_count: int | NDArray) -> Bags:
    counts = np.minimum(bags.counts, highest_count).astype(np.uint8)
    return Bags(np.r_[0, np.cumsum(kept)][bags.indptr], bags.terms[kept], counts[kept], bags.flags[kept])


def _without(bags: Bags, flags: int) -> Bags:
    return replace(bags, flags=bags.flags & ~np.uint8(flags))

"""Simulated analysts, who teach in every way that the window and the commands offer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from research.routing.episodes import Episode, Stored
from research.routing.keywords import keywords
from research.routing.variations import Corpus, between, drifting, strangers, topic_sizes, variation
from tdt_app.engine.embedding import embed
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.routing.meta_model import MetaModel
from tdt_app.engine.terms import Bags, languages

# An episode has at most so many topics, and keeps so many documents.
SHAPES = [(3, 256), (6, 512), (12, 640), (24, 1024), (60, 1024)]
_FUTURE = 2000
# How often each kind of project comes, the chance that it is in two languages, and how much likelier a corpus of
# lasting subjects is than one of events.
_KINDS = {"week": (0.19, 0.6, 3), "stream": (0.23, 0.2, 4), "crossing": (0.1, 1, 4), "feedback": (0.04, 0.15, 3)}
_KINDS |= {"news": (0.18, 0.08, 0.25), "archive": (0.1, 0.2, 6), "folders": (0.125, 0.15, 6), "drift": (0.035, 0.1, 2)}
# How much each way of teaching counts in the fit.
_SHARES = {"week": 25, "examples": 11, "names": 11, "crossing": 10, "first": 1, "some": 3, "feedback": 8, "news": 16}
_SHARES |= {"archive": 10, "folders": 11, "drift": 3}


class Run(NamedTuple):
    """One episode, or the steps of a week, which all face the same documents."""

    corpora: tuple[str, ...]
    way: str
    steps: list[Episode]


def simulate(corpora: list[Corpus], names: dict[str, str], seed: int, meta: MetaModel | None) -> list[Run]:
    """One project. Without a meta-model, the analyst is led by a rough ranking cut at about the right length."""
    random = np.random.default_rng(seed)
    kind = str(random.choice(list(_KINDS), p=[share for share, *_ in _KINDS.values()]))
    analyst = Analyst(variation(corpora, random, *_KINDS[kind][1:]), names, meta, random)
    return list(getattr(analyst, kind)()) if analyst.sizes else []


class Analyst:
    """Each public method plays one kind of project, on a stretch of the corpus, and faces what follows it."""

    def __init__(
        self, corpus: Corpus, names: dict[str, str], meta: MetaModel | None, random: np.random.Generator
    ) -> None:
        self.corpus, self.names, self.meta, self.random = corpus, names, meta, random
        self.sizes, self.spoken = topic_sizes(corpus.labels, 5), languages(corpus.bags)
        self.eagerness = random.normal(0, 0.4)  # the analyst's lean towards recall, in log-odds

    def week(self) -> Iterator[Run]:
        """Topics are started, their suggestions answered, and then each day's arrivals corrected."""
        past, future = self._divided(between(self.random, 300, 3500), 0.6)
        half, day = int(len(past) * self.random.uniform(0.3, 0.6)), len(past) // 7
        topics = self._topics(past[:half], future, self.random.choice([2, 4, 6, 6]), self.random.choice([1, 2]))
        if not topics:
            return
        stored, gold, steps = Stored(self.corpus, past[:half]), self._gold(past, topics), []
        named = self.random.random() < 0.7
        count = self.random.choice([0, 0, 0, 0, 3]) if named else self.random.integers(2, 6)
        by_topic = [self._labels_of(self._some(c[:half], stored, count), c) for c in gold.T]
        by_topic = self._named(stored, topics, by_topic) if named else by_topic
        most = {"alarms": self.random.choice([2, 5, 5, 5, 10]), "misses": self.random.choice([1, 2, 2, 2, 4])}
        plan = ["", "suggestions", *["alarms", "misses"] * 3]
        for step, action in enumerate(plan):
            if step in (2, 4, 6):
                stored.rows = past[: half + (len(past) - half) * step // 6 if day else half]
            if step and self.random.random() < (0.2 if named else 0.4):
                action = self.random.choice(["audit", "suggestions", "examples", "examples", "nothing"])
            if action and action != "nothing":
                seen = stored.episode(by_topic, self.corpus.bags.take(stored.rows), gold[: len(stored)])
                leads = self._leads(seen).T
                by_topic = [
                    self._more(labels, self._answered(action, most, labels, lead, column, seen.languages), column)
                    for labels, lead, column in zip(by_topic, leads, seen.gold.T, strict=True)
                ]
            steps.append(stored.episode(by_topic, self.corpus.bags.take(future), self._gold(future, topics)))
        yield self._run("week", steps)

    def stream(self) -> Iterator[Run]:
        past, future = self._divided(self._size())
        stored = Stored(self.corpus, past)
        for _ in range(5):
            if topics := self._topics(past, future):
                gold = self._gold(past, topics)
                way = self.random.choice(["examples", "names", "first", "some"], p=[0.45, 0.38, 0.05, 0.12])
                if way == "examples":
                    count = self.random.choice([1, 2, 3, 5, 8, 20, 60], p=[0.12, 0.12, 0.18, 0.35, 0.11, 0.07, 0.05])
                    by_topic = [self._labels_of(self._some(column, stored, count), column) for column in gold.T]
                elif way == "names":
                    count = self.random.choice([0, 0, 0, 0, 0, 1, 3])
                    by_topic = self._named(
                        stored, topics, [self._labels_of(self._some(c, stored, count), c) for c in gold.T]
                    )
                else:
                    by_topic = self._first_reports(gold) if way == "first" else self._some_labelled(gold)
                yield from self._faced(str(way), stored, topics, by_topic, future)

    def crossing(self) -> Iterator[Run]:
        """Every example is in one language, and the future is in the other."""
        past, future = self._divided(between(self.random, 300, 4000), 0.6)
        stored = Stored(self.corpus, past)
        for language in self.random.permutation([0, 1] * 3)[:5]:
            is_taught, faced = self.spoken[past] == language, future[self.spoken[future] != language]
            if topics := self._topics(past[is_taught], faced, self.random.choice([1, 2, 3, 6])):
                count, gold = self.random.choice([2, 3, 5, 5, 8, 25]), self._gold(past, topics)
                by_topic = [
                    self._labels_of(self.random.permutation(np.flatnonzero(c & is_taught))[:count], c) for c in gold.T
                ]
                yield from self._faced("crossing", stored, topics, by_topic, faced)

    def feedback(self) -> Iterator[Run]:
        """A few examples, then verdicts on what the filter delivers: on all of it, on some, or on its mistakes."""
        past, future = self._divided(between(self.random, 400, 9000), 0.15)
        start = int(len(past) * self.random.uniform(0.15, 0.6))
        if not (topics := self._topics(past[:start], past[start:])):
            return
        style = self.random.choice(["all", "some", "mistakes"], p=[0.7, 0.15, 0.15])
        attention, count = 1 if style == "all" else between(self.random, 0.05, 1), self.random.choice([1, 2, 3, 3, 5])
        stored, gold, whole = Stored(self.corpus, past[:start]), self._gold(past, topics), np.append(past, future)
        by_topic = [self._labels_of(np.flatnonzero(column[:start])[-count:], column) for column in gold.T]
        cuts = start + ((len(past) - start) * np.linspace(0, 1, 7) ** 2.3).astype(int)
        for round_, (first, last) in enumerate(pairwise(cuts)):
            if last == first:
                continue
            seen = stored.episode(by_topic, self.corpus.bags.take(past[first:last]), gold[first:last])
            delivered = self._leads(seen) > 0
            noticed = (delivered != seen.gold if style == "mistakes" else delivered) & (
                self.random.random(delivered.shape) < attention
            )
            by_topic = [
                self._more(own, first + np.flatnonzero(rows), column)
                for own, rows, column in zip(by_topic, noticed.T, gold.T, strict=True)
            ]
            stored.rows = past[:last]
            if round_ % 2 or round_ == 2:
                yield from self._faced("feedback", stored, topics, by_topic, whole[last : last + 1200])

    def news(self) -> Iterator[Run]:
        """The past ends soon after some topic's first reports, and the future follows at once."""
        labels, topics, sizes = self.corpus.labels, list(self.sizes), np.sqrt(list(self.sizes.values()))
        topic = topics[self.random.choice(len(topics), p=sizes / sizes.sum())]
        reports = [row for row, own in enumerate(labels) if topic in own]
        cut = min(
            reports[min(len(reports) - 2, int(between(self.random, 1, 8)))] + self.random.integers(1, 4), len(labels)
        )
        past = np.arange(max(0, cut - 7000), cut)
        future = np.arange(cut, min(len(labels), cut + 30 + int(min(_FUTURE, cut * between(self.random, 0.1, 1)))))
        stored = Stored(self.corpus, past)
        for _ in range(2):
            if topics := self._topics(past, future):
                yield from self._faced("news", stored, topics, self._first_reports(self._gold(past, topics)), future)

    def archive(self) -> Iterator[Run]:
        """Every document is labelled, and they are a fair sample."""
        past, future = self._divided(self._size())
        for _ in range(2):
            if topics := self._topics(past, future, self.random.choice([1, 2, 5, 10, 12, 24, 24, 60])):
                is_closed = self.random.random() < 0.5
                rows, faced = (part[self._gold(part, topics).any(1)] if is_closed else part for part in (past, future))
                by_topic = self._labelled(self._gold(rows, topics), np.arange(len(rows)), True)
                yield from self._faced("archive", Stored(self.corpus, rows), topics, by_topic, faced)

    def folders(self) -> Iterator[Run]:
        """The project holds only its topics' documents, and must refuse the subjects that it has never seen."""
        past, future = self._divided(len(self.corpus.labels) if self.random.random() < 0.6 else self._size())
        for _ in range(2):
            count = min(self.random.choice([1, 2, 3, 5, 10, 12, 12]), (len(self.sizes) + 1) // 2)
            if topics := self._topics(past, future, count):
                rows = past[self._gold(past, topics).any(1)]
                if self.random.random() < 0.2:  # as folders are read: a topic at a time
                    rows = np.array(sorted(rows, key=lambda row: self.corpus.labels[row]))
                by_topic = self._labelled(self._gold(rows, topics), np.arange(len(rows)), False)
                yield from self._faced("folders", Stored(self.corpus, rows), topics, by_topic, future)

    def drift(self) -> Iterator[Run]:
        """The analyst has confirmed much of each topic all along, while its words moved on."""
        size = int(min(between(self.random, 100, 4000), 0.8 * len(self.corpus.labels)))
        lifetime = size * between(self.random, 0.25, 2)
        self.corpus = drifting(self.corpus, lifetime, self.random)
        past, future = np.arange(size), np.arange(size, len(self.corpus.labels))[: int(lifetime / 5) + 10]
        if topics := self._topics(past, future):
            gold, attention = self._gold(past, topics), between(self.random, 0.3, 1)
            is_seen = self.random.random((size, 1)) < np.where(gold, attention, self.random.choice([0, 0.005, 0.03]))
            by_topic = [self._labels_of(np.flatnonzero(seen), own) for seen, own in zip(is_seen.T, gold.T, strict=True)]
            by_topic = [
                labels if len(labels.rows) > 15 else self._labels_of([], labels.relevant) for labels in by_topic
            ]
            yield from self._faced("drift", Stored(self.corpus, past), topics, by_topic, future)

    def _size(self) -> float:
        return between(self.random, *[(2, 60), (60, 1000), (1000, 12_000)][self.random.choice(3, p=[0.16, 0.3, 0.54])])

    def _divided(self, wanted: float, shuffling: float = 0.3) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the past, about as many as wanted, and of the future."""
        rows = np.arange(len(self.corpus.labels))
        rows = self.random.permutation(rows) if self.random.random() < shuffling else rows
        size = int(min(wanted, len(rows) * self.random.uniform(0.5, 0.8)))
        cut = self.random.integers(size, max(size + 1, int(0.8 * len(rows))))
        past = (
            np.sort(self.random.choice(cut, size, replace=False))
            if self.random.random() < 0.5
            else np.arange(cut - size, cut)
        )
        if len(past) and self.random.random() < 0.1:  # the other language has yet to arrive
            past = past[self.spoken[rows[past]] == self.spoken[rows[past[0]]]]
        reach = max(400, int(len(rows) * self.random.uniform(0.15, 0.4)))
        return rows[past], self.random.permutation(rows[cut : cut + reach])[:_FUTURE]

    def _topics(self, past: np.ndarray, future: np.ndarray, count: int = 0, greed: float = 0.0) -> list[str]:
        """People track what goes on, so a topic with more to come is likelier."""
        present = sorted(self.sizes.keys() & {topic for row in past for topic in self.corpus.labels[row]})
        count = min(count or self.random.choice([1, 2, 3, 6, 10], p=[0.14, 0.08, 0.18, 0.35, 0.25]), len(present))
        to_come = topic_sizes([self.corpus.labels[row] for row in future], 1)
        chances = np.array([to_come.get(topic, 0.1) for topic in present]) ** (greed or self.random.uniform(0.4, 1.1))
        return (
            [present[k] for k in self.random.choice(len(present), count, False, chances / chances.sum())]
            if count
            else []
        )

    def _some(self, column: np.ndarray, stored: Stored, count: int) -> np.ndarray:
        """A few examples: any or the latest, and often all in one language."""
        rows = np.flatnonzero(column)
        if self.random.random() < 0.6:
            spoken = self.spoken[stored.rows[rows]]
            rows = rows[spoken == self.random.choice(np.unique(spoken))]
        return (self.random.permutation if self.random.random() < 0.8 else np.flip)(rows)[:count]

    def _named(self, stored: Stored, topics: list[str], by_topic: list[TopicLabels]) -> list[TopicLabels]:
        named = []
        for topic, labels in zip(topics, by_topic, strict=True):
            members = np.flatnonzero([topic in own for own in self.corpus.labels])
            key = str(len(stored.keywords))
            stored.keywords[key] = keywords(self.corpus, members, self.names.get(topic), self.random)
            named.append(replace(labels, seed=key))
        return named

    def _first_reports(self, gold: np.ndarray) -> list[TopicLabels]:
        count = self.random.choice([1, 2, 3, 4], p=[0.2, 0.55, 0.15, 0.1])
        return [self._labels_of(np.flatnonzero(column)[:count], column) for column in gold.T]

    def _some_labelled(self, gold: np.ndarray) -> list[TopicLabels]:
        """Full labels on the first documents, on a fair sample, or on a few documents of each topic."""
        if self.random.random() < 0.3:
            rows, is_archive = np.arange(int(len(gold) * self.random.uniform(0.1, 0.9))), self.random.random() < 0.5
            return self._labelled(gold, rows if is_archive else rows[gold[rows].any(1)], is_archive)
        if self.random.random() < 0.4:
            rows = self.random.permutation(len(gold))[: int(len(gold) * between(self.random, 0.03, 0.8)) + 1]
            return self._labelled(gold, np.sort(rows), self.random.random() < 0.5)
        some = [self.random.permutation(np.flatnonzero(c))[: int(between(self.random, 2, 40))] for c in gold.T]
        return self._labelled(gold, np.unique(np.concatenate(some)), False)

    def _labelled(self, gold: np.ndarray, rows: np.ndarray, representative: bool) -> list[TopicLabels]:
        said = gold[rows]
        if self.random.random() < 0.05:
            slips = self.random.random(len(rows)) < self.random.uniform(0, 0.08)
            said[slips] = self.random.permutation(said[slips])
        flags = np.ones(len(rows), bool), np.full(len(rows), representative)
        return [TopicLabels(rows, column.copy(), *flags, "") for column in said.T]

    def _leads(self, seen: Episode) -> np.ndarray:
        if self.meta:
            return seen.lead(self.meta) + self.eagerness
        rough = seen.rough()
        wanted = self.random.poisson(np.exp(self.random.normal(-0.1, 0.6, rough.shape[1])) * seen.gold.sum(0))
        return rough - np.sort(rough, 0)[::-1][wanted.clip(max=len(rough) - 1), np.arange(rough.shape[1])]

    def _answered(
        self,
        action: str,
        most: dict[str, int],
        labels: TopicLabels,
        lead: np.ndarray,
        gold: np.ndarray,
        spoken: np.ndarray,
    ) -> np.ndarray:
        """The rows that the analyst gives a verdict on."""
        rows = np.setdiff1d(np.arange(len(gold)), labels.rows)
        if action == "suggestions":  # the best of each language by turns, and some from further down
            rows = rows[np.argsort(-lead[rows])]
            turn = np.where(spoken[rows], np.cumsum(spoken[rows]), np.cumsum(1 - spoken[rows]))
            rows = rows[np.argsort(turn + self.random.choice([0.1, 0.5, 5]) * np.arange(len(rows)), kind="stable")]
            far = self.random.choice([0, 2, 3])
            return np.append(rows[: 10 - far], self.random.permutation(rows[10 : 20 + len(rows) // 25])[:far])
        if action == "examples":  # any, in the language that has fewer
            is_scarce = spoken[rows] == np.bincount(spoken[labels.rows[labels.relevant]], minlength=2).argmin()
            found = gold[rows] & is_scarce
            return self.random.permutation(rows[found if found.any() else gold[rows]])[:3]
        if action == "audit":
            chances = 1 / (1 + np.exp(-lead[rows].clip(-20, 20) / 2)) + 0.02
            return rows[np.argsort(self.random.exponential(1 / chances))[:12]]
        is_wrong = (lead[rows] > 0) & ~gold[rows] if action == "alarms" else (lead[rows] <= 0) & gold[rows]
        return self.random.permutation(rows[is_wrong])[: most[action]]

    def _more(self, labels: TopicLabels, rows: np.ndarray, column: np.ndarray) -> TopicLabels:
        return replace(self._labels_of(np.union1d(labels.rows, rows), column), seed=labels.seed)

    @staticmethod
    def _labels_of(rows: np.ndarray | list, column: np.ndarray) -> TopicLabels:
        rows = np.sort(np.array(rows, np.int64))
        return TopicLabels(rows, column[rows], np.zeros(len(rows), bool), np.zeros(len(rows), bool), "")

    def _gold(self, rows: np.ndarray, topics: list[str]) -> np.ndarray:
        table = [[topic in self.corpus.labels[row] for topic in topics] for row in rows]
        return np.array(table, bool).reshape(-1, len(topics))

    def _faced(
        self, way: str, stored: Stored, topics: list[str], by_topic: list[TopicLabels], future: np.ndarray
    ) -> Iterator[Run]:
        taught = [k for k, labels in enumerate(by_topic) if labels.teaches]
        if taught and len(future) >= 10:
            faced, gold = self.corpus.bags.take(future), self._gold(future, topics)[:, taught]
            count = len(future) // 200 if way == "archive" else 4 + len(future) // 18
            odd = strangers(count, [embed(faced)[column] for column in gold.T], self.random)
            bags = Bags.stack([faced, odd])
            episode = stored.episode([by_topic[k] for k in taught], bags, np.pad(gold, [(0, len(odd)), (0, 0)]))
            yield self._run(way, [episode])

    def _run(self, way: str, steps: list[Episode]) -> Run:
        """Keep the documents that are in a topic or near one, and let a few of the rest stand for all."""
        gold = steps[0].gold
        ranks = np.min([np.argsort(np.argsort(-step.rough(), 0), 0) for step in steps], 0)
        interest = np.maximum(gold * 15 / (gold.sum(0) + 1), 15 / (ranks + gold.sum(0) + 1)).max(1) + 0.03
        priority = interest / self.random.random(len(gold))  # priority sampling: Duffield, Lund and Thorup, 2007
        order, (_, height) = np.argsort(-priority), shape_of(way, gold.shape[1])
        kept, bar = order[:height], priority[order[height]] if len(order) > height else 0
        return Run(self.corpus.names, way, [step.compact(kept, np.maximum(1, bar / interest[kept])) for step in steps])


def shape_of(way: str, topics: int) -> tuple[int, int]:
    return SHAPES[1] if way == "week" else next(shape for shape in SHAPES if shape[0] >= topics)


def importances(runs: list[Run]) -> np.ndarray:
    """A weight for each run, so that each way of teaching has its share however many runs it gave."""
    counts = Counter(run.way for run in runs)
    return np.array([_SHARES[run.way] / counts[run.way] for run in runs])

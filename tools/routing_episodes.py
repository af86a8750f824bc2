"""Simulated projects, taught in the ways that analysts teach, from which the `auto` filter's constants are fitted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from routing_corpora import Corpus, between, drifting, topic_sizes, variation, with_digests

from tdt_app.engine.routing.calibration import is_provisional, log_odds, read_constants, response
from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.labels import Lesson
from tdt_app.engine.routing.material import Material
from tdt_app.engine.routing.profile import Profile
from tdt_app.engine.routing.rivalry import Members, rivalry
from tdt_app.engine.routing.study import Study, study
from tdt_app.engine.routing.vectors import Vectors
from tdt_app.engine.routing.views import View
from tdt_app.engine.routing.workbench import Workbench, horizon_of, needs_components
from tdt_app.engine.terms import COMMON, NUMBER, Bags

Episode = dict[str, NDArray]  # a taught project, and how its views score the documents that come next
_SIZES = [(3, 256), (10, 640), (24, 1024)]  # an episode is padded or sampled to so many topics and documents
_FUTURE = 2500


@dataclass(frozen=True)
class Stored(Collection):
    """A collection of some of a corpus's documents. Its keywords are written as term numbers."""

    corpus: Corpus
    rows: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.rows)

    def bags(self, rows: NDArray[np.int64]) -> Bags:
        return self.corpus.bags.take(self.rows[rows])

    def encode(self, texts: list[str]) -> Bags:
        terms = np.array(texts[0].split(), np.int32)
        return Bags(np.array([0, len(terms)]), terms, np.ones(len(terms), np.uint8), np.zeros(len(terms), np.uint8))


def episodes(corpora: list[Corpus], seeds: range) -> Iterator[Episode]:
    for seed in seeds:
        random = np.random.default_rng(seed)
        yield from Simulation(variation(corpora, random), random).run()


def hard_episodes(corpora: list[Corpus], seeds: range) -> Iterator[Episode]:
    """What the corpora show too little of: topics whose words move on, and documents on two subjects."""
    for seed in seeds:
        random = np.random.default_rng([seed, 1])
        corpus = variation(corpora, random)
        if seed % 2:
            yield from Simulation(with_digests(corpus, random), random).run()
        else:
            yield from Drift(corpus, random).run()


class Simulation:
    """A stretch of a corpus as the project's past, and what follows it as the future to be routed."""

    def __init__(self, corpus: Corpus, random: np.random.Generator) -> None:
        self.corpus, self.random = corpus, random
        self.sizes = topic_sizes(corpus.labels, 5)
        self.kind = random.choice(["stream", "news", "archive", "folders"], p=[0.38, 0.28, 0.14, 0.2])
        rows = np.arange(len(corpus.labels))
        if random.random() < 0.25:
            rows = random.permutation(rows)
        size = int(between(self.random, *[(4, 60), (60, 1000), (1000, 14000)][random.choice(3, p=[0.1, 0.25, 0.65])]))
        if self.kind == "folders" and random.random() < 0.6:
            size = len(rows)
        size = min(size, int(len(rows) * random.uniform(0.3, 0.85)))
        cut = random.integers(size, max(size + 1, int(0.85 * len(rows))))
        self.past = (
            np.sort(random.choice(cut, size, replace=False)) if random.random() < 0.5 else np.arange(cut - size, cut)
        )
        reach = max(200, int(len(rows) * random.uniform(0.1, 0.4)))
        self.past, self.future = rows[self.past], random.permutation(rows[cut : cut + reach])[:_FUTURE]
        if self.kind == "news" and self.sizes:
            self._begin_with_a_topic()
        elif random.random() < 0.12:  # as folders are read: a topic at a time
            self.past = np.array(sorted(self.past, key=lambda row: corpus.labels[row]))
        self._all_future = self.future
        self._benches: dict[bool, Workbench] = {}

    def _begin_with_a_topic(self) -> None:
        """The past ends soon after some topic's first reports, and the future follows at once."""
        labels = self.corpus.labels
        topics, sizes = list(self.sizes), np.sqrt(list(self.sizes.values()))
        topic = topics[self.random.choice(len(topics), p=sizes / sizes.sum())]
        reports = [row for row, own in enumerate(labels) if topic in own]
        cut = reports[min(len(reports) - 2, int(between(self.random, 1, 8)))] + self.random.integers(1, 4)
        self.past = np.arange(max(0, cut - 9000), min(cut, len(labels)))
        self.future = np.arange(cut, min(len(labels), cut + 30 + int(min(_FUTURE, cut * between(self.random, 0.1, 1)))))

    def run(self) -> Iterator[Episode]:
        past, future = self.past, self.future
        for _ in range({"stream": 5, "news": 2}.get(self.kind, 3)):
            topics = self._topics(past)
            if not topics:
                return
            if self.kind in ("archive", "folders"):
                self._benches, self.past, self.future = {}, past, future
                is_closed = self.kind == "archive" and self.random.random() < 0.45
                if self.kind == "folders" or is_closed:
                    self.past = past[self._gold(past, topics).any(1)]
                if is_closed:
                    self.future = future[self._gold(future, topics).any(1)]
            if len(self.future) < 10:
                continue
            self.collection = Stored(self.corpus, self.past)
            gold = self._gold(self.past, topics)
            if self.kind == "stream":
                ways = [self._examples, self._first_reports, self._feedback, self._some_labelled, self._keywords]
                way = ways[self.random.choice(len(ways), p=[0.27, 0.15, 0.32, 0.13, 0.13])]
                lessons, name = way(gold), way.__name__
            elif self.kind == "news":
                lessons, name = self._first_reports(gold), self.kind
            else:
                lessons, name = self._labelled(gold, np.arange(len(gold)), self.kind == "archive"), self.kind
            taught = [k for k, lesson in enumerate(lessons) if lesson.teaches]
            if taught:
                yield self._episode([topics[k] for k in taught], [lessons[k] for k in taught]) | {"way": np.array(name)}

    def _topics(self, past: NDArray) -> list[str]:
        present = sorted(self.sizes.keys() & {topic for row in past for topic in self.corpus.labels[row]})
        if not present:
            return []
        count = self.random.choice([1, 2, 3, 5, 10], p=[0.12, 0.08, 0.08, 0.12, 0.6])
        if self.kind in ("archive", "folders") and self.random.random() < 0.3:
            count = self.random.integers(11, 25)
        count = min(count, len(present))
        if self.kind == "folders":
            count = min(count, (len(present) + 1) // 2)
        # People track what goes on.
        to_come = topic_sizes([self.corpus.labels[row] for row in self._all_future], 1)
        chances = np.array([to_come.get(topic, 0.2) for topic in present]) ** self.random.uniform(0.4, 1.1)
        return [present[k] for k in self.random.choice(len(present), count, False, chances / chances.sum())]

    def _examples(self, gold: NDArray) -> list[Lesson]:
        count = self.random.choice([1, 2, 3, 5, 8, 20, 60], p=[0.15, 0.15, 0.2, 0.25, 0.12, 0.08, 0.05])
        choose = self.random.permutation if self.random.random() < 0.7 else np.flip  # any, or the latest
        return [_lesson(choose(np.flatnonzero(column))[:count], column) for column in gold.T]

    def _first_reports(self, gold: NDArray) -> list[Lesson]:
        count = self.random.choice([1, 2, 3, 4], p=[0.2, 0.5, 0.15, 0.15])
        return [_lesson(np.flatnonzero(column)[:count], column) for column in gold.T]

    def _keywords(self, gold: NDArray) -> list[Lesson]:
        """A few of the words that mark the topic out, and perhaps an example or two."""
        bags, lessons = self.collection.bags(np.arange(len(gold))), []
        terms, which, overall = np.unique(bags.terms, return_inverse=True, return_counts=True)
        is_word = bags.flags & (COMMON | NUMBER) == 0
        for column in gold.T:
            inside = np.bincount(which, is_word & np.repeat(column, np.diff(bags.indptr)))
            telling = terms[np.argsort(-inside / (overall + column.sum()))[:12]]
            seed = " ".join(map(str, self.random.permutation(telling)[: self.random.integers(1, 7)]))
            examples = self.random.permutation(np.flatnonzero(column))[: self.random.choice([0, 0, 0, 1, 3])]
            lesson = replace(_lesson(examples, column), seed=seed)
            if self.random.random() < 0.6:  # and verdicts on the best matches, which are narrower than the topic
                bench = self._bench(True)
                found, places = self._study(bench, lesson), bench.places(self.collection, np.arange(len(gold)))
                scores = (found.views.scores(bench.vectors, places) / found.spreads) @ _ROUGH_BLEND
                read = np.argsort(-scores)[: int(between(self.random, 3, 25))]
                lesson = replace(_lesson(np.union1d(examples, read), column), seed=seed)
            lessons.append(lesson)
        return lessons

    def _some_labelled(self, gold: NDArray) -> list[Lesson]:
        """Full labels on a fair sample, or on a few documents of each topic."""
        if self.random.random() < 0.3:  # an archive or some folders, and then a stream
            rows, is_archive = np.arange(int(len(gold) * self.random.uniform(0.1, 0.9))), self.random.random() < 0.5
            return self._labelled(gold, rows if is_archive else rows[gold[rows].any(1)], is_archive)
        if self.random.random() < 0.4:
            rows = self.random.permutation(len(gold))[: int(len(gold) * between(self.random, 0.03, 0.8)) + 1]
            return self._labelled(gold, np.sort(rows), self.random.random() < 0.5)
        rows = [self.random.permutation(np.flatnonzero(c))[: int(between(self.random, 2, 40))] for c in gold.T]
        return self._labelled(gold, np.unique(np.concatenate(rows)), False)

    def _labelled(self, gold: NDArray, rows: NDArray, representative: bool) -> list[Lesson]:
        labels = gold[rows]
        if self.random.random() < 0.15:
            slips = self.random.random(len(rows)) < self.random.uniform(0, 0.1)
            labels[slips] = self.random.permutation(labels[slips])
        flags = np.ones(len(rows), bool), np.full(len(rows), representative)
        return [Lesson(rows, column.copy(), *flags, "") for column in labels.T]

    def _feedback(self, gold: NDArray) -> list[Lesson]:
        """Examples, then verdicts on what a filter delivers: on all of it, on some, or only on its mistakes."""
        style = self.random.choice(["all", "some", "mistakes"], p=[0.6, 0.2, 0.2])
        rounds, count = self.random.choice([1, 2, 3, 5]), self.random.integers(1, 6)
        is_shipped = self.random.random() < 0.75  # the filter has to learn to get out of the corners that it gets into
        attention = 1 if style == "all" else between(self.random, 0.05, 1)
        bench, lessons = self._bench(True), []
        places = bench.places(self.collection, np.arange(len(gold)))
        start = int(len(gold) * between(self.random, 0.1, 0.95))
        cuts = start + ((len(gold) - start) * np.linspace(0, 1, rounds + 1) ** 2).astype(int)
        for column in gold.T:
            rows = np.flatnonzero(column)
            rows = rows[: max(count, np.count_nonzero(rows < start))][-count:]
            eagerness = np.exp(self.random.normal(-0.3, 0.65))
            for first, last in pairwise(cuts):
                lesson = _lesson(rows, column)
                found = self._study(bench, lesson)
                if is_shipped:
                    delivered = _lead(found, bench.vectors, places[first:last], lesson) > -np.log(eagerness)
                else:
                    scores = (found.views.scores(bench.vectors, places[first:last]) / found.spreads) @ _ROUGH_BLEND
                    wanted = self.random.poisson(eagerness * (column[first:last].sum() + (last - first) / 2000))
                    delivered = np.argsort(np.argsort(-scores)) < wanted
                seen = delivered != column[first:last] if style == "mistakes" else delivered
                rows = np.union1d(rows, first + np.flatnonzero(seen & (self.random.random(len(seen)) < attention)))
            lessons.append(_lesson(rows, column))
        return lessons

    def _episode(self, topics: list[str], lessons: list[Lesson]) -> Episode:
        bench = self._bench(needs_components(horizon_of(len(self.past)), lessons))
        studies = [self._study(bench, lesson) for lesson in lessons]
        vectors, gold = bench.space.vectors(self.corpus.bags.take(self.future)), self._gold(self.future, topics)
        raw = np.stack([found.views.scores(vectors, np.arange(len(gold))) for found in studies], 1)
        if self.kind != "archive":  # texts that share no word with anything taught must be refused
            strangers = 1 + len(gold) // 40
            raw, gold = np.pad(raw, [(0, strangers), (0, 0), (0, 0)]), np.pad(gold, [(0, strangers), (0, 0)])
        views = (raw - [found.centres for found in studies]) / [found.spreads for found in studies]
        odds = np.array([found.odds for found in studies])

        # Keep the documents that matter, those in a topic or near one, and let a few of the rest stand for all.
        ranks = np.argsort(np.argsort(-(views @ _ROUGH_BLEND), 0), 0)
        interest = np.maximum(gold * 15 / (gold.sum(0) + 1), 15 / (ranks + gold.sum(0) + 1)).max(1) + 0.02
        priority = interest / self.random.random(len(gold))
        order = np.argsort(-priority)
        width, height = next(size for size in _SIZES if size[0] >= len(topics))
        kept, bar = order[:height], priority[order[height]] if len(order) > height else 0
        rivals = rivalry([Members.of(lesson) for lesson in lessons])
        counts = np.array([(lesson.relevant.sum(), len(lesson.rows)) for lesson in lessons])
        usual = np.array([self.sizes[topic] for topic in topics]) * len(gold) / len(self.corpus.labels)
        return {
            "corpora": np.array(self.corpus.names),
            "views": np.moveaxis(_padded(views[kept].clip(-1e3, 1e3), height, width), 0, -1).astype(np.float16, "C"),
            "is_learning": np.array(self.kind in ("stream", "news") and not lessons[0].representative.any()),
            "is_provisional": _padded(is_provisional(*counts.T), width) > 0,
            "margin_odds": _padded(raw[kept, :, 0] * odds[:, 0] + odds[:, 1], height, width),
            "gold": _padded(gold[kept], height, width).astype(bool),
            "stands_for": _padded(np.maximum(1, bar / interest[kept]), height),
            "size": _padded((usual + gold.sum(0)) / 2, width),
            "traits": _padded(np.array([found.traits for found in studies]), width),
            "setting": _padded(rivals.setting, width),
            "exclusive": _padded(rivals.exclusive, width, width),
            "separate": _padded(rivals.separate, width, width),
        }

    def _bench(self, reduce: bool) -> Workbench:
        if reduce not in self._benches:
            self._benches[reduce] = Workbench(self.collection, horizon_of(len(self.past)), reduce)
        return self._benches[reduce]

    def _study(self, bench: Workbench, lesson: Lesson) -> Study:
        return study(bench, Material.gather(bench, self.collection, lesson))

    def _gold(self, rows: NDArray, topics: list[str]) -> NDArray[np.bool_]:
        return np.array([[topic in self.corpus.labels[row] for topic in topics] for row in rows], bool).reshape(
            -1, len(topics)
        )


class Drift(Simulation):
    """The analyst has confirmed much of each topic all along, and the future is only the next few documents."""

    def __init__(self, corpus: Corpus, random: np.random.Generator) -> None:
        size = int(min(between(random, 100, 5000), 0.8 * len(corpus.labels)))
        lifetime = size * between(random, 0.25, 2)
        super().__init__(drifting(corpus, lifetime, random), random)
        cut = random.integers(size, max(size + 1, int(0.85 * len(corpus.labels))))
        self.past, self.future = (
            np.arange(cut - size, cut),
            np.arange(cut, len(corpus.labels))[: int(lifetime / 5) + 10],
        )
        self._all_future = self.future
        self.kind = "stream"

    def run(self) -> Iterator[Episode]:
        self.collection = Stored(self.corpus, self.past)
        for _ in range(3):
            if topics := self._topics(self.past):
                gold, attention = self._gold(self.past, topics), between(self.random, 0.2, 1)
                lots, noticed = self.random.random(len(gold)), self.random.choice([0, 0.005, 0.03])
                is_seen = (lots[:, None] < np.where(gold, attention, noticed)) | (gold & (gold.cumsum(0) == 1))
                lessons = [_lesson(np.flatnonzero(seen), own) for seen, own in zip(is_seen.T, gold.T, strict=True)]
                episode = self._episode(topics, lessons)
                episode["size"] *= episode["traits"][:, 0] < 0.3  # with few verdicts there is no drift to follow
                if episode["size"].any():
                    yield episode | {"way": np.array("drift")}


# A decent filter that needs no fitted constants.
_ROUGH = {View.MARGIN: 2, View.SHARED: 0.7, View.RARE: 0.3, View.NAMES: 0.3, View.SUBJECT: 0.5, View.WIDE_SUBJECT: 0.3}
_ROUGH_BLEND = np.array([_ROUGH.get(view, 0) for view in View])


def _lead(found: Study, vectors: Vectors, places: NDArray, lesson: Lesson) -> NDArray:
    """By how much, in log-odds, the shipped filter would accept these documents if this were its only topic."""
    constants, rivals = read_constants(), rivalry([Members.of(lesson)])
    scores = Profile.of(found, "", constants).scores(vectors, places)[:, None]
    shape = response(constants, found.traits[None], rivals.setting)
    return log_odds(scores, shape, rivals.exclusive, rivals.separate, np.matmul)[:, 0] - np.log(
        shape[-1] / (1 - shape[-1])
    )


def _lesson(rows: NDArray, column: NDArray) -> Lesson:
    rows = np.sort(rows)
    return Lesson(rows, column[rows], np.zeros(len(rows), bool), np.zeros(len(rows), bool), "")


def _padded(array: NDArray, *shape: int) -> NDArray[np.float32]:
    padding = [(0, size - now) for size, now in zip(shape, array.shape, strict=False)]
    return np.pad(array, padding + [(0, 0)] * (array.ndim - len(shape))).astype(np.float32)

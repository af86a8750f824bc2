"""The `auto` filter on labelled corpora, taught in the five ways that analysts teach, and in archive review.

    python benchmarks/routing.py quality FOLDER [TASK ...]
    python benchmarks/routing.py quality FOLDER --constants LEFT_OUT    # from tools/fit_routing.py --leave-out
    python benchmarks/routing.py quality FOLDER --model NAME --every 5  # with a sentence model, on every fifth document
    python benchmarks/routing.py scale [DOCUMENTS]                      # the filter alone, with 100 topics

FOLDER holds NAME.jsonl.xz: an object a line, in order of time, with `title`, `text`, `labels` and `split`.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
from measuring import corpus, seconds
from numpy.typing import NDArray
from synthetic import stream

from tdt_app.engine.routing.auto import AutoRouter
from tdt_app.engine.routing.calibration import Constants, read_constants
from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.labels import Labels
from tdt_app.engine.terms import Bags, count_terms
from tdt_app.project.routing.sentence_model import SentenceModel

Figures = dict[str, float]


@dataclass
class Corpus:
    bags: Bags
    gold: NDArray[np.bool_]  # documents × topics, the largest topic first
    is_test: NDArray[np.bool_]
    constants: Constants | None

    def alternate_topics(self) -> NDArray:
        topics = np.flatnonzero(self.gold[~self.is_test].sum(0) >= 40)[1::2]
        return topics[self.gold[self.is_test][:, topics].any(0)]


class Desk(Collection):
    """A router with its collection: these rows of the corpus, or as many of them as have `arrived`."""

    def __init__(self, data: Corpus, rows: NDArray, topics: NDArray) -> None:
        self.data, self.rows, self.arrived, self.topics = data, rows, len(rows), topics
        self.gold, self.labels, self.router = data.gold[rows][:, topics], Labels(), AutoRouter(data.constants)
        self.labels.set_topics(dict.fromkeys(range(len(topics)), ""))

    def __len__(self) -> int:
        return self.arrived

    def bags(self, rows: NDArray) -> Bags:
        return self.data.bags.take(self.rows[rows])

    def encode(self, texts: list[str]) -> Bags:
        return count_terms([""] * len(texts), texts)

    def judge(self, asked: NDArray[np.bool_], first: int = 0) -> None:
        pairs = (np.argwhere(asked) + np.array([first, 0])).tolist()
        self.labels.set_verdicts((topic, row, self.gold[row, topic]) for row, topic in pairs)

    def label_all(self, representative: bool) -> None:
        self.judge(self.gold)
        self.labels.set_complete((row, len(self.topics), representative) for row in range(len(self)))

    def route(self, rows: NDArray) -> tuple[NDArray[np.bool_], NDArray]:
        """For rows of the corpus: what is accepted, and the probabilities."""
        model, table = self.router.fit(self, self.labels.lessons()), np.zeros((2, len(rows), len(self.topics)))
        table[1][:, model.topics] = probabilities = model.probabilities(self.data.bags.take(rows))
        table[0][:, model.topics] = probabilities >= model.thresholds
        return table[0] > 0, table[1]

    def test(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray]:
        rows = np.flatnonzero(self.data.is_test)
        return self.data.gold[rows][:, self.topics], *self.route(rows)


def macro_f1(gold: NDArray, accepted: NDArray) -> float:
    return (2 * (gold & accepted).sum(0) / (gold.sum(0) + accepted.sum(0)).clip(1))[gold.any(0)].mean()


def archive(data: Corpus) -> Figures:
    desk = Desk(data, np.flatnonzero(~data.is_test), np.flatnonzero(data.gold[~data.is_test].any(0)))
    desk.label_all(representative=True)
    gold, accepted, probabilities = desk.test()
    shown = probabilities >= 0.1
    gaps = np.bincount((probabilities[shown] * 9.999).astype(int), (probabilities - gold)[shown])
    return {
        "micro F1": macro_f1(gold.reshape(-1, 1), accepted.reshape(-1, 1)),
        "macro F1": macro_f1(gold, accepted),
        "calibration error": np.abs(gaps).sum() / shown.sum(),
    }


def folders(data: Corpus) -> Figures:
    topics = data.alternate_topics()
    desk = Desk(data, np.flatnonzero(~data.is_test & data.gold[:, topics].any(1)), topics)
    desk.label_all(representative=False)
    gold, accepted, _ = desk.test()
    return {"macro F1": macro_f1(gold, accepted), "others refused": (~accepted.any(1))[~gold.any(1)].mean()}


def examples(data: Corpus) -> Figures:
    scores = []
    for seed in range(5):
        desk = Desk(data, np.flatnonzero(~data.is_test), data.alternate_topics())
        lots = np.random.default_rng(seed).random(desk.gold.shape) * desk.gold
        desk.judge(lots >= np.sort(lots, 0)[-5])
        scores.append(macro_f1(*desk.test()[:2]))
    return {"macro F1": float(np.mean(scores))}


def feedback(data: Corpus) -> Figures:
    start = len(data.gold) // 5
    topics = np.flatnonzero((data.gold[:start].sum(0) >= 3) & (data.gold[start:].sum(0) >= 20))[:40]
    desk = Desk(data, np.arange(len(data.gold)), topics)
    desk.judge(desk.gold[:start] & (np.cumsum(desk.gold[:start][::-1], 0)[::-1] <= 3))
    accepted = np.zeros_like(desk.gold)
    for first in range(start, len(accepted), 100):
        desk.arrived = min(first + 100, len(accepted))
        accepted[first : desk.arrived] = desk.route(np.arange(first, desk.arrived))[0]
        desk.judge(accepted[first : desk.arrived], first)
    return {"macro F1": macro_f1(desk.gold[start:], accepted[start:])}


def events(data: Corpus) -> Figures:
    desk = Desk(data, np.arange(len(data.gold)), np.flatnonzero(data.gold.sum(0) >= 8)[:50])
    is_example, step = desk.gold & (np.cumsum(desk.gold, 0) <= 2), int(np.clip(len(desk) // 200, 1, 25))
    accepted, is_scored = np.zeros((2, *desk.gold.shape), bool)
    for first in range(0, len(accepted), step):
        desk.arrived = last = min(first + step, len(accepted))
        accepted[first:last], is_scored[first:last] = (
            desk.route(np.arange(first, last))[0],
            is_example[:first].sum(0) > 1,
        )
        desk.judge(is_example[first:last], first)
    return {"macro F1": macro_f1(desk.gold & is_scored, accepted & is_scored)}


def review(data: Corpus) -> Figures:
    sizes, wasted = data.gold.sum(0), []
    rare = np.flatnonzero((sizes >= 30) & (sizes <= 300))
    for topic in rare[np.linspace(0, len(rare) - 1, 8).astype(int)]:
        desk = Desk(data, np.arange(len(data.gold)), np.array([topic]))
        read = np.zeros_like(desk.gold)
        read[np.random.default_rng(0).choice(np.flatnonzero(desk.gold))] = True
        while (read & desk.gold).sum() < 0.95 * sizes[topic] and read.sum() < 2000:
            desk.judge(read)
            desk.router.fit(desk, desk.labels.lessons())
            scores = desk.router.scorer(0)(data.bags)
            read[np.argsort(np.where(read[:, 0], np.inf, -scores))[:10]] = True
        wasted.append((read & ~desk.gold).sum())
    return {"wasted reads": np.expm1(np.log1p(wasted).mean())}


_SUBJECTS = ["reuters", "newsgroups", "fudan-zh"]
TASKS: dict[Callable[[Corpus], Figures], list[str]] = {
    archive: [*_SUBJECTS, "spamassassin", "sms"],
    folders: _SUBJECTS,
    examples: _SUBJECTS,
    feedback: _SUBJECTS[:2],
    events: ["dtels-zh", "current-events", "giveme5w"],
    review: ["reuters", "dtels-zh"],
}


def quality(arguments: argparse.Namespace) -> None:
    encode = SentenceModel.find(arguments.model, download=False) if arguments.model else count_terms
    chosen = {task: names for task, names in TASKS.items() if task.__name__ in arguments.tasks or not arguments.tasks}
    for name in arguments.corpora or dict.fromkeys(name for names in chosen.values() for name in names):
        rows = corpus(arguments.folder, name)[:: arguments.every]
        column = {topic: k for k, topic in enumerate(sorted({topic for row in rows for topic in row["labels"]}))}
        gold = np.zeros((len(rows), len(column)), bool)
        for place, row in enumerate(rows):
            gold[place, [column[topic] for topic in row["labels"]]] = True
        data = Corpus(
            encode([row["title"] for row in rows], [row["text"] for row in rows]),
            gold[:, np.argsort(-gold.sum(0), kind="stable")],
            np.array([row.get("split") == "test" for row in rows]),
            read_constants(arguments.constants / f"{name}.json") if arguments.constants else None,
        )
        for task in (task for task, names in chosen.items() if name in names):
            print(
                name, task.__name__, *(f"{key} {value:.3f}" for key, value in task(data).items()), sep="\t", flush=True
            )


def scale(arguments: argparse.Namespace) -> None:
    """The collection repeats 50,000 made-up documents, so that the memory measured is the filter's own."""
    documents, subjects = zip(*islice(stream(50_000), 50_000), strict=True)
    bags = count_terms([d.title for d in documents], [d.text for d in documents])
    gold = np.array(subjects)[:, None] == np.unique(subjects)[:100]
    desk = Desk(
        Corpus(bags, gold, gold[:, 0], None), np.arange(arguments.documents) % len(bags), np.arange(gold.shape[1])
    )
    random, before = np.random.default_rng(0), psutil.Process().memory_info().rss
    verdicts = zip(random.integers(gold.shape[1], size=10_000), random.integers(len(desk), size=10_000), strict=True)
    desk.labels.set_verdicts((topic, row, desk.gold[row, topic]) for topic, row in verdicts)
    desk.judge(desk.gold[:50_000] & (np.cumsum(gold, 0) <= 100)[: len(desk)])
    print(f"first fit {seconds(desk.route, np.arange(1)):.1f} s")
    times = []
    for row in range(40):
        desk.labels.set_verdicts([(row, row, not desk.gold[row, row])])
        times.append(1000 * seconds(desk.route, np.arange(1)))
    print(f"a correction: median {np.median(times):.0f} ms, longest {max(times):.0f} ms")
    print(f"memory {(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB")
    print(
        f"routing {len(bags) / seconds(desk.router.fit(desk, desk.labels.lessons()).probabilities, bags):,.0f} a second"
    )
    state, desk.router, began = desk.router.state(), AutoRouter(), time.perf_counter()
    desk.router.restore(state)
    desk.route(np.arange(1))
    print(
        f"state {sum(a.nbytes for a in state.values()) / 1e6:.0f} MB, restored in {time.perf_counter() - began:.2f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("quality")
    command.add_argument("folder", type=Path)
    command.add_argument("tasks", nargs="*", help=", ".join(task.__name__ for task in TASKS))
    command.add_argument("--corpora", nargs="+")
    command.add_argument("--constants", type=Path)
    command.add_argument("--model")
    command.add_argument("--every", type=int, default=1)
    command.set_defaults(run=quality)
    command = commands.add_parser("scale")
    command.add_argument("documents", type=int, nargs="?", default=1_000_000)
    command.set_defaults(run=scale)
    given = parser.parse_args()
    given.run(given)

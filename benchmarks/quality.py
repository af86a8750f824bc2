"""Do the quality figures, the stopping test and the teaching queue keep their promises?

    python -m benchmarks.quality CORPORA [stopping] [teach] [--cache FOLDER]

CORPORA holds NAME.jsonl.xz, as research/corpora.py describes. `teach` drives a real project throughout.
For `stopping`, a real project gives its decisions and its reading order once for each corpus; the
simulated analysts then run over those arrays, through the same engine functions that a project calls.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from research import corpora
from tdt_app import Document, Project
from tdt_app.engine.evaluation.measures import micro
from tdt_app.engine.quality import remaining, stopping

DOCUMENTS, TOPICS, PROOFS = 5000, 5, 1000
Arrays = dict[str, np.ndarray]


class Corpus:
    """A shuffled sample, and topics from common to rare."""

    def __init__(self, folder: Path, name: str) -> None:
        self.name, items = name, corpora.corpus(folder, name)
        self._items = [items[i] for i in np.random.default_rng(0).permutation(len(items))[:DOCUMENTS]]
        sizes = Counter(label for item in self._items for label in item["labels"])
        usable = [label for label, size in sizes.most_common() if size >= 40]
        self.topics = [usable[i] for i in np.linspace(0, len(usable) - 1, min(TOPICS, len(usable))).astype(int)]
        self.truth = np.array([[topic in item["labels"] for topic in self.topics] for item in self._items])

    @cached_property
    def documents(self) -> list[Document]:
        return [Document(item["text"], str(row), item["title"]) for row, item in enumerate(self._items)]


@contextmanager
def project_of(documents: list[Document]) -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as folder, Project.open(Path(folder) / "benchmark.tdt") as project:
        project.add(documents)
        yield project


def recorded(record: Callable[[Corpus], Arrays], corpus: Corpus, cache: Path | None) -> Arrays:
    if cache is None:
        return record(corpus)
    if not (path := cache / f"{corpus.name}-{record.__name__}.npz").exists():
        np.savez(path, **record(corpus))
    return dict(np.load(path))


def ranked_reading(corpus: Corpus) -> Arrays:
    """For each topic, what "find all" turns up from one example, until well after it has stopped paying."""
    finds = {}
    with project_of(corpus.documents) as project:
        for topic, truth in zip(corpus.topics, corpus.truth.T, strict=True):
            project.topics.create(topic, examples=[str(truth.argmax())])
            read = [int(truth.argmax())]
            while len(read) < min(truth.sum() + 700, len(truth)):
                rows = list(map(int, project.review_queue(topic, max(10, len(read) // 10))))
                project.judge([(str(row), topic, bool(truth[row])) for row in rows])
                read += rows
            finds[topic] = truth[read]
            project.topics.delete(topic)
    return finds


def prove(found: int, left: int, pool: int, recall: float, rng: np.random.Generator) -> tuple[bool, bool, int]:
    """Looking after every document: was the recall met when the test said so, was every bound true, and the cost."""
    always = True
    # Between finds the bound only rises and the truth stands still, so the look just before each is the boldest.
    for hits, read in enumerate([*np.sort(rng.choice(pool, left, replace=False)), pool]):
        most = stopping.most_left([stopping.Stage(pool, read, hits, hits)], pool - read, 0.95)
        if stopping.least_recall(found + hits, most) >= recall:
            more = stopping.cost([stopping.Stage(pool, hits, hits, hits)], pool - hits, found + hits, recall, 0.95)
            met = stopping.least_recall(found + hits, left - hits) >= recall
            return met, always and met, hits + more
        always &= most >= left - hits
    raise AssertionError("reading everything proves any recall")


def stops(corpus: Corpus, cache: Path | None) -> None:
    finds, size, rng = recorded(ranked_reading, corpus, cache), len(corpus.truth), np.random.default_rng(2)
    runs, totals, advised = [finds[t] for t in corpus.topics], corpus.truth.sum(axis=0), []
    for run in runs:
        forecasts = ((read, remaining.forecast(run[:read], size - read)) for read in range(30, len(run), 10))
        advised.append(next((read for read, forecast in forecasts if forecast and not forecast.pays), len(run)))
    for recall in (0.8, 0.95):
        # The hardest case for the promise: ranked reading stops just short of the recall.
        hasty = [int(np.searchsorted(run.cumsum(), recall * total)) for run, total in zip(runs, totals, strict=True)]
        for analyst, reads in (("as advised", advised), ("too early", hasty)):
            starts = [
                (run[:n].sum(), total - run[:n].sum(), size - n)
                for run, n, total in zip(runs, reads, totals, strict=True)
            ]
            met, always, cost = np.mean(
                [prove(*starts[run % len(starts)], recall, rng) for run in range(PROOFS)], axis=0
            )
            print(
                f"{corpus.name:11}recall {recall:.2f}, begun {analyst:11} met {met:.1%}  "
                f"every bound true {always:.1%}  "
                f"sample read {cost:.0f}"
            )


def teaches(corpus: Corpus, cache: Path | None) -> None:
    """Each topic alone, from three examples. The questions include the audit's."""
    split, marks, rng, scores = len(corpus.truth) * 3 // 5, (50, 100, 200), np.random.default_rng(3), []
    with project_of(corpus.documents[:split]) as project:

        def f1(topic: str, truth: np.ndarray) -> float:
            return micro(truth[split:], [topic in d.topics for d in project.classify(corpus.documents[split:])]).f

        for topic, truth in zip(corpus.topics, corpus.truth.T, strict=True):
            project.topics.create(topic, examples=map(str, np.flatnonzero(truth)[:3]))
            at_random, taught = [], []
            for _ in range(3):
                project.label(
                    {str(r): [topic] if truth[r] else [] for r in rng.choice(split, 400, replace=False)}, True
                )
                at_random.append(f1(topic, truth))
                project.history.undo()
            for asked in range(10, marks[-1] + 1, 10):
                for question in project.review.queue(topic, "teach", 10):
                    project.review.answer(question, bool(truth[int(question.id)]), together=False)
                if asked in marks:
                    taught.append(f1(topic, truth))
            scores.append([np.mean(at_random), *taught])
            project.topics.delete(topic)
    baseline, *means = np.mean(scores, axis=0)
    after = ", ".join(f"{mean:.3f} after {mark}" for mean, mark in zip(means, marks, strict=True))
    ahead = sum(row[-1] >= row[0] for row in scores)
    print(
        f"{corpus.name:11}F1 {baseline:.3f} with 400 random labels; teach {after}; "
        f"level or ahead on {ahead} of {len(scores)} topics"
    )


def main() -> None:
    parts = {"stopping": stops, "teach": teaches}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--names", nargs="+", default=["reuters", "newsgroups", "dtels-zh"])
    parser.add_argument("--cache", type=Path, help="a folder that keeps what the project gave, for the next run")
    arguments = parser.parse_args()
    corpora = [Corpus(arguments.corpora, name) for name in arguments.names]
    for part in arguments.parts or parts:
        for corpus in corpora:
            parts[part](corpus, arguments.cache)


if __name__ == "__main__":
    main()

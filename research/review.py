"""How soon does ranked reading find a topic, and can its advice to stop be trusted?

    python -m research.review CORPORA [settings] [stopping]

`settings` moves each of the ranking's settings up and down, and then chooses among those trials with each corpus left
out. `stopping` follows the advice to stop, and checks the range of what is left. Both run in memory.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np

from research.corpora import corpus
from tdt_app.engine.quality import remaining
from tdt_app.engine.review import profile
from tdt_app.engine.review.ranker import Ranker, Ranking
from tdt_app.engine.routing.labels import Labels
from tdt_app.engine.terms import count_terms

REVIEWS = ("review-ace", "review-nudging", "review-kitchenham", "cohen-adhd", "cohen-estrogens", "cohen-triptans")
SUBJECTS = ("reuters", "dtels-zh", "ohsumed", "desk-xl", "groups-fudan-xl")
DOCUMENTS, RUNS = 5000, 6


class Archive:
    """A corpus with its topics: the one of a review, or up to six of 30 to 400."""

    def __init__(self, name: str, items: list[dict]) -> None:
        self.name, self._bags = name, count_terms([each["title"] for each in items], [each["text"] for each in items])
        sizes = Counter(label for item in items for label in item["labels"])
        usable = [label for label, size in sizes.most_common() if name in REVIEWS or 30 <= size <= 400]
        self.topics = (usable[:: max(len(usable) // RUNS, 1)] * RUNS)[:RUNS]
        self.truth = {topic: np.array([topic in item["labels"] for item in items]) for topic in self.topics}
        self.ranker = Ranker(self._bags.take, lambda texts: count_terms([""] * len(texts), texts))

    def __len__(self) -> int:
        return len(self._bags)


class Round(NamedTuple):
    finds: np.ndarray  # the verdicts so far, in order of reading
    ranking: Ranking


def review(archive: Archive, run: int, choose: Callable[[Round], np.ndarray | None]) -> np.ndarray:
    """The verdicts in order of reading, from one example, until `choose` gives nothing more to read."""
    truth, labels = archive.truth[archive.topics[run]], Labels()
    labels.set_topics({run: ""})
    read = batch = np.random.default_rng(run).choice(np.flatnonzero(truth), 1)
    while True:
        labels.set_verdicts((run, row, truth[row]) for row in batch.tolist())
        ranking = archive.ranker.ranking(
            run, labels.by_topic()[run], read, np.ones(len(archive), bool), lambda _: np.zeros(0)
        )
        if (rows := choose(Round(truth[read], ranking))) is None or not len(rows):
            return truth[read]
        read = np.r_[read, batch := rows[: max(10, len(read) // 15)]]


def loss(archive: Archive) -> float:
    """The share of the irrelevant documents that is read before a find, on average: a geometric mean over the runs."""
    losses = []
    for run, topic in enumerate(archive.topics):
        total = archive.truth[topic].sum()
        wanted = total if archive.name in REVIEWS else int(np.ceil(0.95 * total))
        finds = review(archive, run, lambda now, wanted=wanted: now.ranking.rows if now.finds.sum() < wanted else None)
        losses.append(((np.flatnonzero(finds)[:wanted] - np.arange(wanted)).mean() + 1) / (len(archive) - total))
    return float(np.exp(np.log(losses).mean()))


def _trials() -> Iterator[profile.Settings]:
    yield profile.SETTINGS
    for name, value in profile.SETTINGS._asdict().items():
        yield from (profile.SETTINGS._replace(**{name: value * factor}) for factor in (0.4, 2.5))


def settings(archives: list[Archive]) -> None:
    table = []
    for trial in _trials():
        with mock.patch.object(profile, "SETTINGS", trial):
            table.append([loss(archive) for archive in archives])
        print(*(f"{value:g}" for value in trial), "|", *(f"{value:.4f}" for value in table[-1]), flush=True)
    logs = np.log(table)
    for place, archive in enumerate(archives):
        chosen = np.delete(logs, place, axis=1).mean(axis=1).argmin()
        print(f"{archive.name:18} shipped {table[0][place]:.4f}  chosen without it {table[chosen][place]:.4f}")


def stopping(archives: list[Archive]) -> None:
    for archive in archives:
        held, ends = [], []
        for run, topic in enumerate(archive.topics):
            total = archive.truth[topic].sum()

            def as_advised(now: Round, total: int = total, held: list = held) -> np.ndarray | None:
                forecast = remaining.forecast(now.finds, len(now.ranking.rows))
                is_spent = forecast is not None and not forecast.pays
                rows = now.ranking.untried(now.ranking.rows) if is_spent else now.ranking.rows
                if forecast and not forecast.is_open_ended and not (is_spent and len(rows)):
                    held.append(forecast.low - 0.5 <= total - now.finds.sum() <= forecast.high + 0.5)
                return rows

            finds = review(archive, run, as_advised)
            ends.append((len(finds), finds.sum() / total))
        (read, recall), least = np.mean(ends, axis=0), min(recall for _, recall in ends)
        print(
            f"{archive.name:18} stops after {read:.0f} of {len(archive)}, at recall {recall:.3f} (least {least:.3f}); "
            f"the range held {np.mean(held):.0%} of the time",
            flush=True,
        )


def load(folder: Path, name: str) -> Archive:
    items = corpus(folder, name)
    return Archive(
        name, [items[place] for place in np.sort(np.random.default_rng(0).permutation(len(items))[:DOCUMENTS])]
    )


def main() -> None:
    parts = {"settings": settings, "stopping": stopping}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--names", nargs="+", default=[*REVIEWS, *SUBJECTS])
    arguments = parser.parse_args()
    archives = [load(arguments.corpora, name) for name in arguments.names]
    for part in arguments.parts or parts:
        parts[part](archives)


if __name__ == "__main__":
    main()

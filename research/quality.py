"""Does the live chart tell the truth? Fits its prior, and measures it leaving each corpus out.

    python -m research.quality CORPORA [--names NAME ...] [--cache FOLDER]

A simulated analyst works through a first week or a systematic review, once without spot checks and once with.
Only training splits are used. Copy the prior that is printed last into `engine/quality/estimates.py`.
"""

import argparse
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from scipy import optimize, special

from research.corpora import corpus
from research.review import REVIEWS
from tdt_app import Document, Project
from tdt_app.engine.quality import estimates
from tdt_app.engine.quality.estimates import Evidence, Miscalibration, Prior
from tdt_app.project.quality import quality
from tdt_app.project.review import Aim

CORPORA = ("desk-xl", "groups-fudan-xl", "reuters", "ohsumed", "tnews-zh", *REVIEWS)
DOCUMENTS, TOPICS, DAYS, SPOT_CHECKS_A_DAY = 2400, 6, 3, 10
SMOOTHING = 0.25  # of the likelihood, in log-odds, since the draws lie further apart than a large count varies
SHRINKAGE = 0.01  # towards a calibrated filter, since there are few corpora
WIDENING = 1.3  # a new corpus lies further out than those in the fit, and errors have heavier tails than the model's


class Moment(NamedTuple):
    """One topic after one step of the week: what the chart knew, and the truth."""

    evidence: Evidence
    hits: int  # among the unjudged documents, like the misses
    misses: int


class Analyst:
    """Works in a real project, and knows the truth. A document's id is its row."""

    def __init__(self, project: Project, items: list[dict], topics: list[str]) -> None:
        self.project, self._items, self.rng = project, items, np.random.default_rng(0)
        self.truth = {topic: np.array([topic in item["labels"] for item in items]) for topic in topics}
        self._judged = {topic: np.zeros(len(items), bool) for topic in topics}

    def add(self, rows: np.ndarray) -> None:
        self.project.add(Document(self._items[row]["text"], str(row), self._items[row]["title"]) for row in rows)

    def judge(self, rows: dict[str, Iterable]) -> None:
        verdicts = [(str(row), topic, bool(self.truth[topic][int(row)])) for topic in rows for row in rows[topic]]
        self.project.judge(verdicts)
        for row, topic, _ in verdicts:
            self._judged[topic][int(row)] = True

    def answer(self, aim: Aim, count: int) -> None:
        self.judge({topic: [q.id for q in self.project.review.queue(topic, aim, count)] for topic in self.truth})

    def correct(self, missed: bool, most: int) -> None:
        wrong = {}
        for topic, accepted in self._listed().items():
            belongs, is_open = self.truth[topic][: len(accepted)], ~self._judged[topic][: len(accepted)]
            rows = np.flatnonzero(is_open & (belongs == missed) & (accepted != missed))
            wrong[topic] = self.rng.permutation(rows)[:most]
        self.judge(wrong)

    def moments(self) -> Iterator[Moment]:
        with mock.patch.object(quality, "posterior", wraps=estimates.posterior) as spy:
            self.project.quality.estimate()
        seen = {call.args[1]: call.args[0] for call in spy.call_args_list}
        ledger = quality.Ledger(self.project._workspace)
        for topic, accepted in self._listed().items():
            unjudged = ledger.unjudged(number := self.project.topics[topic].id)
            belongs, taken = self.truth[topic][unjudged], accepted[unjudged]
            if number in seen:
                yield Moment(seen[number], int((belongs & taken).sum()), int((belongs & ~taken).sum()))

    def _listed(self) -> dict[str, np.ndarray]:
        decisions = list(self.project.decisions())
        return {topic: np.array([topic in each.topics for each in decisions]) for topic in self.truth}


def week(project: Project, items: list[dict], at_random: bool) -> Iterator[Moment]:
    """Topics start from a name, or from three examples where the label is only a code.

    Ten suggestions follow, and then each day up to five false alarms and two misses are corrected.
    """
    sizes = Counter(label for item in items for label in item["labels"])
    usable = [label for label, size in sizes.most_common() if size >= 15]
    analyst = Analyst(project, items, topics := usable[:: max(len(usable) // TOPICS, 1)][:TOPICS])
    first, *days = np.split(np.arange(len(items)), np.linspace(len(items) / 2, len(items), DAYS + 1)[:-1].astype(int))
    analyst.add(first)
    for topic in topics:
        is_code = any(map(str.isdigit, topic)) or (topic.isascii() and len(topic) < 3)
        project.topics.create(topic, "" if is_code else topic.replace(".", " ").replace("_", " "))
        if is_code:
            analyst.judge({topic: analyst.rng.permutation(np.flatnonzero(analyst.truth[topic][first]))[:3]})
    yield from analyst.moments()
    analyst.judge({topic: project.review_queue(topic, 10) for topic in topics})
    yield from analyst.moments()
    for day in days:
        analyst.add(day)
        analyst.correct(missed=False, most=5)
        yield from analyst.moments()
        if at_random:
            analyst.answer("audit", SPOT_CHECKS_A_DAY)
        analyst.correct(missed=True, most=2)
        yield from analyst.moments()


def screening(project: Project, items: list[dict], at_random: bool) -> Iterator[Moment]:
    """A systematic review from one example: ranked reading, with or without spot checks after each stretch."""
    (topic,) = {label for item in items for label in item["labels"]}
    analyst = Analyst(project, items, [topic])
    analyst.add(np.arange(len(items)))
    analyst.judge({topic: analyst.rng.choice(np.flatnonzero(analyst.truth[topic]), 1)})
    for count in (5, 10, 20, 40, 60):
        for _ in range(2):
            analyst.judge({topic: project.review_queue(topic, count)})
        if at_random:
            analyst.answer("audit", count)
        yield from analyst.moments()


def simulate(folder: Path, name: str, at_random: bool) -> list[Moment]:
    items = [item for item in corpus(folder, name) if item.get("split") != "test"]
    items = [items[place] for place in np.sort(np.random.default_rng(0).permutation(len(items))[:DOCUMENTS])]
    with tempfile.TemporaryDirectory() as scratch, Project.open(Path(scratch, "week.tdt")) as project:
        return list((screening if name in REVIEWS else week)(project, items, at_random))


def fit(moments: list[Moment]) -> Prior:
    """By the likelihood of the hits and misses, simulated from fixed draws. Spot checks are not used."""
    sizes = np.array([estimates.cell_sizes(moment.evidence) for moment in moments], np.float32)
    sides = np.array([estimates.IS_ACCEPTED, ~estimates.IS_ACCEPTED])[:, None] * sizes  # 2 × moments × cells
    counts, wholes = np.array([moment[1:] for moment in moments]).T[..., None], sides.sum(axis=2, keepdims=True)
    rounded = [round(1.5 ** round(np.log(moment.evidence.corrections + 1) / np.log(1.5))) - 1 for moment in moments]
    half = np.random.default_rng(0).standard_normal((estimates.recalibration(estimates.PRIOR, 0)[1].shape[1], 150))
    draws, start = np.hstack([half, -half]), np.tile([0, 0, 1, 1.5, 0.3], 2)

    def prior(values: np.ndarray) -> Prior:
        return Prior(*map(Miscalibration._make, values.reshape(2, -1).tolist()))

    def loss(values: np.ndarray) -> float:
        expected = np.empty((*counts.shape[:2], draws.shape[1]))
        for corrections in set(rounded):
            centre, basis = estimates.recalibration(prior(values), corrections)
            chosen = np.equal(rounded, corrections)
            expected[:, chosen] = sides[:, chosen] @ special.expit(centre[:, None] + basis @ draws)
        found, likely = (special.logit((each + 0.5) / (wholes + 1)) for each in (counts, expected))
        variance = 1 / (expected + 0.5) + 1 / (wholes - expected + 0.5) + SMOOTHING**2
        fits = np.exp(-((found - likely) ** 2 / variance).sum(axis=0) / 2) / np.sqrt(variance.prod(axis=0))
        return -np.log(fits.mean(axis=1) + 1e-6).mean() + SHRINKAGE * ((values - start) ** 2).sum()

    limits = [(None, None), (None, None), (0.5, 3), (0.5, None), (0.1, None)] * 2
    values = optimize.minimize(loss, start, bounds=limits, options={"ftol": 1e-3, "eps": 1e-3}).x
    return prior((values * np.tile([1, 1, 1, WIDENING, 1], 2)).round(2))


def measure(moments: list[Moment], prior: Prior) -> np.ndarray:
    """The mean error, how often the range holds the truth, and its mean width; each of precision and of recall."""
    rows: tuple[list, list] = [], []
    for seed, (evidence, hits, misses) in enumerate(moments):
        right = evidence.found + hits
        wholes = evidence.found + evidence.accepted.sum(), right + misses
        for found, (value, low, high), whole in zip(
            rows, estimates.posterior(evidence, seed, prior).figures(), wholes, strict=False
        ):
            if whole and not np.isnan(value):
                found.append((abs(value - right / whole), low - 1e-6 <= right / whole <= high + 1e-6, high - low))
    return np.array([np.mean(found, axis=0) for found in rows]).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--names", nargs="+", default=CORPORA)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the weeks, for the next run")
    arguments = parser.parse_args()

    def weeks(name: str) -> list[list[Moment]]:
        path = arguments.cache and arguments.cache / f"{name}.pickle"
        if path and path.exists():
            return pickle.loads(path.read_bytes())
        made = [simulate(arguments.corpora, name, at_random) for at_random in (False, True)]
        if path:
            path.write_bytes(pickle.dumps(made))
        return made

    runs = {name: weeks(name) for name in arguments.names}
    if reviews := [runs.pop(name) for name in REVIEWS if name in runs]:
        runs["reviews"] = [list(chain(*kind)) for kind in zip(*reviews, strict=True)]
    for name, (plain, audited) in runs.items():
        prior = fit([moment for other in runs if other != name for moment in chain(*runs[other])])
        for label, moments in (("none", plain), ("some", [each for each in audited if len(each.evidence.answers)])):
            error, held, width = (" ".join(f"{value:.2f}" for value in pair) for pair in measure(moments, prior))
            print(f"{name:16} spot checks: {label}  error {error}  held {held}  width {width}", flush=True)
    print(fit([moment for run in runs.values() for moment in chain(*run)]))


if __name__ == "__main__":
    main()

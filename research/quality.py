"""Does the live chart tell the truth? Fits its prior, and measures it leaving each corpus out.

    python -m research.quality CORPORA [--names NAME ...] [--cache FOLDER]

A simulated analyst works through a first week in a real project, once without spot checks and once with. Only
training splits are used. Copy the prior that is printed last into `engine/quality/estimates.py`.
"""

import argparse
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from scipy import optimize, special, stats

from research.corpora import corpus
from tdt_app import Document, Project
from tdt_app.engine.quality import estimates
from tdt_app.engine.quality.estimates import Evidence, Prior
from tdt_app.project.quality import quality

CORPORA = ("desk-xl", "groups-fudan-xl", "reuters", "ohsumed", "tnews-zh")
DOCUMENTS, TOPICS, DAYS, SPOT_CHECKS_A_DAY = 2400, 6, 3, 10
WIDENING = 1.5  # a new corpus lies further out than those in the fit, and errors have heavier tails than the model's


class Moment(NamedTuple):
    """One topic after one step of the week: what the chart knew, and the truth."""

    evidence: Evidence
    hits: int  # among the unjudged documents, like the misses
    misses: int


def week(items: list[dict], spot_checks: int) -> Iterator[Moment]:
    """Topics start from a name, or from three examples where the label is only a code. Ten suggestions follow, and
    then each day up to five false alarms and two misses are corrected."""
    rng = np.random.default_rng(spot_checks)
    items = [item for item in items if item.get("split") != "test"]
    items = [items[place] for place in np.sort(rng.permutation(len(items))[:DOCUMENTS])]
    sizes = Counter(label for item in items for label in item["labels"])
    usable = [label for label, size in sizes.most_common() if size >= 15]
    topics = usable[:: max(len(usable) // TOPICS, 1)][:TOPICS]
    truth = {topic: np.array([topic in item["labels"] for item in items]) for topic in topics}
    documents = [Document(item["text"], str(row), item["title"]) for row, item in enumerate(items)]
    judged = {topic: np.zeros(len(items), bool) for topic in topics}
    with tempfile.TemporaryDirectory() as folder, Project.open(Path(folder, "week.tdt")) as project:

        def listed() -> dict[str, np.ndarray]:
            decisions = list(project.decisions())
            return {topic: np.array([topic in each.topics for each in decisions]) for topic in topics}

        def step(rows: dict[str, Iterable]) -> Iterator[Moment]:
            verdicts = [(str(row), topic, bool(truth[topic][int(row)])) for topic in rows for row in rows[topic]]
            project.judge(verdicts)
            for row, topic, _ in verdicts:
                judged[topic][int(row)] = True
            with mock.patch.object(quality, "posterior", wraps=estimates.posterior) as spy:
                project.quality.estimate()
            seen = {call.args[1]: call.args[0] for call in spy.call_args_list}
            ledger = quality.Ledger(project._workspace)
            for topic, accepted in listed().items():
                unjudged = ledger.unjudged(number := project.topics[topic].id)
                belongs, taken = truth[topic][unjudged], accepted[unjudged]
                if number in seen:
                    yield Moment(seen[number], int((belongs & taken).sum()), int((belongs & ~taken).sum()))

        def mistakes(missed: bool, most: int) -> dict[str, Iterable]:
            found = {}
            for topic, accepted in listed().items():
                belongs, is_open = truth[topic][: len(accepted)], ~judged[topic][: len(accepted)]
                found[topic] = rng.permutation(np.flatnonzero(is_open & (belongs == missed) & (accepted != missed)))[
                    :most
                ]
            return found

        first, *days = np.split(
            np.arange(len(items)), np.linspace(len(items) / 2, len(items), DAYS + 1)[:-1].astype(int)
        )
        project.add(documents[row] for row in first)
        is_code = {topic: any(map(str.isdigit, topic)) or (topic.isascii() and len(topic) < 4) for topic in topics}
        for topic in topics:
            project.topics.create(topic, "" if is_code[topic] else topic.replace(".", " ").replace("_", " "))
        yield from step({t: rng.permutation(np.flatnonzero(truth[t][first]))[:3] for t in topics if is_code[t]})
        yield from step({topic: project.review_queue(topic, 10) for topic in topics})
        for day in days:
            project.add(documents[row] for row in day)
            yield from step(mistakes(missed=False, most=5))
            drawn = {t: [q.id for q in project.review.queue(t, "audit", spot_checks)] for t in topics if spot_checks}
            yield from step(
                {t: {*map(int, drawn.get(t, ())), *rows} for t, rows in mistakes(missed=True, most=2).items()}
            )


def fit(moments: list[Moment]) -> Prior:
    """By the marginal likelihood of the relevant documents on each side of the threshold, without spot checks."""
    sizes = np.array([estimates.posterior(moment.evidence, 1).sizes for moment in moments])
    nodes, weights = np.polynomial.hermite_e.hermegauss(41)
    counts = np.array([moment[1:] for moment in moments]).T
    distinct, which = np.unique([moment.evidence.corrections for moment in moments], return_inverse=True)

    def loss(values: np.ndarray) -> float:
        centre, basis = map(np.array, zip(*(estimates.recalibration(Prior(*values), n) for n in distinct), strict=True))
        centre, basis, total = centre[which], basis[which], 0.0
        for side, count in zip((estimates.IS_ACCEPTED, ~estimates.IS_ACCEPTED), counts, strict=True):
            size, mean = sizes[:, side], centre[:, side]
            # The cells' errors add up to about one shift of the whole side, weighted by what each has at stake.
            stake = size * special.expit(mean) * special.expit(-mean) + 1e-12
            spread = np.linalg.norm(np.einsum("mc,mck->mk", stake, basis[:, side]), axis=1) / stake.sum(axis=1)
            expected = np.einsum(
                "mc,mcn->mn", size, special.expit(mean[..., None] + (spread[:, None] * nodes)[:, None])
            )
            whole = size.sum(axis=1, keepdims=True)
            # Smoothed, since the nodes lie further apart than a large count varies.
            found, likely = (special.logit((each + 0.5) / (whole + 1)) for each in (count[:, None], expected))
            noise = np.sqrt(1 / (expected + 0.5) + 1 / (whole - expected + 0.5) + (0.3 * spread[:, None]) ** 2)
            total -= np.log(stats.norm.pdf(found, likely, noise) @ weights + 1e-6).sum()
        return total

    start = estimates.PRIOR[:4]  # two counts a topic say too little of the others
    prior = Prior(*optimize.minimize(loss, start, method="L-BFGS-B", options={"ftol": 1e-4}).x.round(2).tolist())
    return prior._replace(untaught_spread=round(WIDENING * prior.untaught_spread, 2))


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
        items = corpus(arguments.corpora, name)
        made = [list(week(items, spot_checks)) for spot_checks in (0, SPOT_CHECKS_A_DAY)]
        if path:
            path.write_bytes(pickle.dumps(made))
        return made

    runs = {name: weeks(name) for name in arguments.names}
    for name, (plain, audited) in runs.items():
        prior = fit([moment for other in runs if other != name for moment in runs[other][0]])
        for label, moments in (("none", plain), ("some", [each for each in audited if len(each.evidence.answers)])):
            error, held, width = (" ".join(f"{value:.2f}" for value in pair) for pair in measure(moments, prior))
            print(f"{name:16} spot checks: {label}  error {error}  held {held}  width {width}", flush=True)
    print(fit([moment for plain, _ in runs.values() for moment in plain]))


if __name__ == "__main__":
    main()

"""One function per job that an analyst does. Each drives a system through the public API only."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score

from research.scoreboard import measures
from research.scoreboard.items import Item, topics_by_size, train_test

Opener = Callable[[], AbstractContextManager[Any]]
Figures = dict[str, float]
BATCH = 100
NAMES = json.loads(Path(__file__).with_name("names.json").read_text("utf-8"))


def classify(open_system: Opener, items: list[Item]) -> Figures:
    """Learn from a fully labelled archive, then route an unseen one."""
    train, test = train_test(items)
    topics = sorted(set(topics_by_size(train)) & set(topics_by_size(test)))
    with open_system() as system:
        system.add(train)
        system.label(_labels(train), representative=True)
        decisions = system.classify(test)
    gold, (said, probability) = _gold(test, topics), _tables(decisions, topics)
    return {
        "micro_f1": measures.f1(gold, said),
        "macro_f1": measures.f1(gold, said, axis=0),
        "calibration_error": measures.calibration_error(gold, probability),
        "brier": measures.brier(gold, probability),
    }


def openset(open_system: Opener, items: list[Item]) -> Figures:
    """Learn from the folders of every second topic, seeing nothing else. The test holds the other subjects too."""
    train, test = train_test(items)
    topics = _every_second_topic(train, test)
    taught = [item for item in train if set(item.labels) & set(topics)]
    with open_system() as system:
        system.add(taught)
        system.label({item.id: tuple(t for t in item.labels if t in topics) for item in taught})
        said = _tables(system.classify(test), topics)[0]
    gold = _gold(test, topics)
    return {"macro_f1": measures.f1(gold, said, axis=0), "strangers_rejected": 1 - said[~gold.any(1)].any(1).mean()}


def coldstart(open_system: Opener, items: list[Item]) -> Figures:
    """Five examples for every second topic, and no other label. The other topics must be rejected."""
    train, test = train_test(items)
    topics, runs = _every_second_topic(train, test), []
    for seed in range(3):
        pick = random.Random(seed).sample
        with open_system() as system:
            system.add(train)
            system.judge([(i.id, t, True) for t in topics for i in pick([i for i in train if t in i.labels], 5)])
            runs.append(_few_label_figures(system, test, topics))
    return _mean(runs)


def named(open_system: Opener, items: list[Item]) -> Figures:
    """Every second topic is given by its name alone, with no label at all. The other topics must be rejected."""
    train, test = train_test([replace(i, labels=tuple(NAMES.get(t, t) for t in i.labels)) for i in items])
    test = random.Random(0).sample(test, min(len(test), 1500))
    topics = topics_by_size(test, at_least=10)[::2]
    with open_system() as system:
        system.add(train)
        for topic in topics:
            system.name(topic)
        return _few_label_figures(system, test, topics)


def crosslingual(open_system: Opener, items: list[Item]) -> Figures:
    """Five examples a topic, all in one language. Only documents in the other language are scored."""
    train, test = train_test(items)
    in_both = set.intersection(*({t for i in test if i.language == one for t in i.labels} for one in ("en", "zh")))
    topics, runs = sorted(in_both), []
    for seed, language in enumerate(["en", "zh"] * 2):
        taught, pick = topics[seed // 2 :: 2], random.Random(seed).sample
        pool = [i for i in train if i.language == language]
        with open_system() as system:
            system.add(train)
            system.judge([(i.id, t, True) for t in taught for i in pick([i for i in pool if t in i.labels], 5)])
            runs.append(_few_label_figures(system, [i for i in test if i.language != language], taught))
    return _mean(runs)


def desk(open_system: Opener, items: list[Item], chart_errors: list[float] | None = None) -> Figures:
    """A first week, as the window leads it: name the topics, answer ten suggestions each, then correct for three days.

    Each day, for each topic, up to five false alarms are rejected and up to two misses are put in. Every verdict is
    true. After each of these eight steps the filter is scored on unseen documents. A topic's setback is its deepest
    fall in F1 from an earlier step.
    """
    stream, test = train_test([replace(i, labels=tuple(NAMES.get(t, t) for t in i.labels)) for i in items])
    stream, topics, rng = stream[:3000], topics_by_size(test, at_least=8)[:6], random.Random(0)
    half, day = len(stream) // 2, len(stream) // 6
    stored, judged = {item.id: item for item in stream[:half]}, set[tuple[str, str]]()
    gold, scores = _gold(test, topics), []
    with open_system() as system:

        def step(pairs: list[tuple[str, str]]) -> None:
            judged.update(pairs)
            system.judge([(id_, topic, topic in stored[id_].labels) for id_, topic in pairs])
            said = _tables(system.classify(test), topics)[0]
            scores.append([measures.f1(g, s) for g, s in zip(gold.T, said.T, strict=True)])
            if chart_errors is not None and judged:
                chart_errors.extend(_chart_errors(system, stored, topics))

        def mistakes(missed: bool, most: int) -> list[tuple[str, str]]:
            said, found = {d.id: d.topics for d in system.decisions()}, []
            for t in topics:
                wrong = [(i, t) for i in stored if (t in stored[i].labels) == missed != (t in said[i])]
                found += rng.sample(wrong := [pair for pair in wrong if pair not in judged], min(most, len(wrong)))
            return found

        system.add(list(stored.values()))
        for topic in topics:
            system.name(topic)
        step([])
        step([(id_, topic) for topic in topics for id_ in system.review_queue(topic, 10)])
        for start in range(half, half + 3 * day, day):
            stored.update({item.id: item for item in stream[start : start + day]})
            system.add(stream[start : start + day])
            step(mistakes(missed=False, most=5))
            step(mistakes(missed=True, most=2))
    f1 = np.array(scores)
    return {"macro_f1": f1.mean(), "last_f1": f1[-1].mean(), "setback": (np.maximum.accumulate(f1) - f1).max(0).mean()}


def chart(open_system: Opener, items: list[Item]) -> Figures:
    """Through the same week, the live chart against the true precision and recall of the stored decisions."""
    errors: list[float] = []
    desk(open_system, items, errors)
    return {"chart_error": float(np.mean(errors))}


def adaptive(open_system: Opener, items: list[Item]) -> Figures:
    """TREC-11 adaptive filtering: three examples a topic, then verdicts only on what was delivered."""
    past, stream = items[: len(items) // 5], items[len(items) // 5 :]
    known = set(topics_by_size(past, at_least=3))
    topics = [t for t in topics_by_size(stream, at_least=20) if t in known][:40]
    decisions = []
    with open_system() as system:
        system.add(past)
        system.judge([(i.id, t, True) for t in topics for i in [i for i in past if t in i.labels][-3:]])
        for batch in _batches(stream):
            routed = system.add(batch)
            system.judge([(i.id, t, t in i.labels) for i, d in zip(batch, routed, strict=True) for t in d.topics])
            decisions += routed
    gold, said = _gold(stream, topics), _tables(decisions, topics)[0]
    return {"t11su": measures.t11su(gold, said), "macro_f1": measures.f1(gold, said, axis=0)}


def track(open_system: Opener, items: list[Item]) -> Figures:
    """TDT tracking: an event is known by its first two reports, and no feedback follows."""
    topics = topics_by_size(items, at_least=8)[:50]
    gold = _gold(items, topics)
    is_example = gold & (np.cumsum(gold, axis=0) <= 2)
    scored = np.zeros_like(gold)
    decisions: list[Any] = []
    with open_system() as system:
        for batch in _batches(items, max(1, min(BATCH // 4, len(items) // 200))):
            start = len(decisions)
            decisions += system.add(batch)
            scored[start : len(decisions)] = is_example[:start].sum(0) == 2
            rows, columns = np.nonzero(is_example[start : len(decisions)])
            system.judge([(batch[r].id, topics[c], True) for r, c in zip(rows, columns, strict=True)])
    said, probability = _tables(decisions, topics)
    live = (gold & scored).any(0)
    return {
        "macro_f1": measures.f1((gold & scored)[:, live], (said & scored)[:, live], axis=0),
        "min_cost": measures.min_detection_cost(gold[scored], probability[scored]),
    }


def stories(open_system: Opener, items: list[Item]) -> Figures:
    """TDT detection, with no labels: novelty is scored on arrival, the grouping then and at the end."""
    with open_system() as system:
        live, novelty = zip(*((d.story, d.novelty) for b in _batches(items) for d in system.add(b)), strict=True)
        story = {d.id: d.story for d in system.decisions()}
    gold = [item.labels[0] for item in items]
    is_first = np.zeros(len(items), dtype=bool)
    is_first[np.unique(gold, return_index=True)[1]] = True
    return {
        "bcubed_f1": measures.bcubed_f1(gold, [story[item.id] for item in items]),
        "live_bcubed_f1": measures.bcubed_f1(gold, live),
        "first_story_min_cost": measures.min_detection_cost(is_first, np.array(novelty)),
        "stories_per_true_story": len(set(story.values())) / len(set(gold)),
    }


def bilingual(open_system: Opener, items: list[Item]) -> Figures:
    """Each event has one English and one Chinese report. They should end in one story, and with no other."""
    with open_system() as system:
        for batch in _batches(items):
            system.add(batch)
        story = {d.id: d.story for d in system.decisions()}
    gold = [item.labels[0] for item in items]
    stories_of = [{story[item.id] for item in items if item.labels[0] == event} for event in set(gold)]
    return {
        "bcubed_f1": measures.bcubed_f1(gold, [story[item.id] for item in items]),
        "bridged": float(np.mean([len(found) == 1 for found in stories_of])),
    }


def review(open_system: Opener, items: list[Item]) -> Figures:
    """Archive review from one example, ten documents a round, until 95% of the topic is found."""
    rare = [t for t in topics_by_size(items, at_least=30) if sum(t in i.labels for i in items) <= 300]
    wasted = []
    for topic in rare[:: max(1, len(rare) // 6)][:6]:
        relevant = {item.id for item in items if topic in item.labels}
        first = random.Random(0).choice(sorted(relevant))
        read = {first}
        with open_system() as system:
            system.add(items)
            system.judge([(first, topic, True)])
            while len(read & relevant) < 0.95 * len(relevant) and len(read) < 2000:
                queue = system.review_queue(topic, 10)
                if not len(queue) == len(set(queue) - read) == min(10, len(items) - len(read)):
                    raise ValueError(f"review_queue({topic!r}, 10) must give ten documents not yet judged")
                read.update(queue)
                system.judge([(id_, topic, id_ in relevant) for id_ in queue])
        wasted.append(len(read - relevant))
    return {"wasted_reads": float(np.exp(np.mean(np.log1p(wasted))) - 1)}


def screen(open_system: Opener, items: list[Item]) -> Figures:
    """A real systematic review, begun from one included and one excluded record, and read until all are found."""
    relevant, runs = {item.id for item in items if item.labels}, []
    for seed in range(3):
        pick = random.Random(seed).choice
        read = [pick(sorted(relevant)), pick(sorted({item.id for item in items} - relevant))]
        with open_system() as system:
            system.add(items)
            system.judge([(id_, "included", id_ in relevant) for id_ in read])
            while not relevant <= set(read):
                queue = system.review_queue("included", max(10, len(read) // 20))
                if not queue or len(set(queue) - set(read)) < len(queue):
                    raise ValueError("review_queue must give documents not yet judged")
                read += queue
                system.judge([(id_, "included", id_ in relevant) for id_ in queue])
        runs.append(measures.screening(np.array([id_ in relevant for id_ in read]), len(items)))
    return _mean(runs)


def speed(open_system: Opener, items: list[Item]) -> Figures:
    """Wall time to learn an archive, to filter 30,000 unseen documents, and to apply one correction."""
    train, test = train_test(items)
    archive = [replace(i, id=f"{n}-{i.id}", text=f"{i.text} {n}") for n in range(30_000 // len(test) + 1) for i in test]
    with open_system() as system:  # compilation and lazy imports are not what is timed here
        system.add(train[:200])
        system.label(_labels(train[:200]), representative=True)
        system.classify(test[:10])
    with open_system() as system:
        learn = _seconds(lambda: system.add(train))
        learn += _seconds(lambda: system.label(_labels(train), representative=True))
        learn += _seconds(lambda: _read(system.classify(test[:1])))
        filtering = min(_seconds(lambda n=n: _read(system.classify(archive[n:30_000:2]))) for n in (0, 1))
        figures = {"learn_seconds": learn, "filter_docs_per_second": 15_000 / filtering}
        if system.learns_online:
            wrong = [i for i in train if i.labels][:: len(train) // 20]
            figures["correction_ms"] = 1000 * float(
                np.median(
                    [
                        _seconds(lambda i=i: (system.judge([(i.id, i.labels[0], False)]), _read(system.classify([i]))))
                        for i in wrong
                    ]
                )
            )
    return figures


def teaching(open_system: Opener, items: list[Item]) -> Figures:
    """Wall time of the other ways to teach, on 4,000 documents: a full label, a round of review, a taught stream."""
    items = [item for item in items if item.labels][:4000]
    topic = topics_by_size(items)[5]
    with open_system() as system:
        system.add(items)
        system.label(_labels(items[:2000]))
        system.classify(items[:1])
        label = [_seconds(lambda i=i: (system.label(_labels([i])), _read(system.classify([i])))) for i in items[-7:]]
    with open_system() as system:
        labels = _labels(items)
        system.add(items)
        system.judge([(next(item.id for item in items if topic in item.labels), topic, True)])
        rounds = [
            _seconds(lambda: system.judge([(i, topic, topic in labels[i]) for i in system.review_queue(topic, 10)]))
            for _ in range(20)
        ]
    return {
        "label_ms": 1000 * float(np.median(label)),
        "review_round_ms": 1000 * float(np.median(rounds)),
        "adaptive_seconds": _seconds(lambda: adaptive(open_system, items)),
    }


def stream(open_system: Opener, items: list[Item]) -> Figures:
    """Documents a second through live story detection; the product also stores and indexes them."""
    with open_system() as system:
        system.add(items[:BATCH])
        seconds = _seconds(
            lambda: [(d.story, d.novelty, d.topics) for b in _batches(items[BATCH:]) for d in system.add(b)]
        )
    return {"docs_per_second": (len(items) - BATCH) / seconds}


def _few_label_figures(system: Any, test: list[Item], topics: list[str]) -> Figures:
    gold, (said, probability) = _gold(test, topics), _tables(system.classify(test), topics)
    precision = [average_precision_score(g, p) for g, p in zip(gold.T, probability.T, strict=True)]
    return {"macro_f1": measures.f1(gold, said, axis=0), "mean_average_precision": float(np.mean(precision))}


def _chart_errors(system: Any, stored: dict[str, Item], topics: list[str]) -> Iterator[float]:
    """How far the precision and recall on show are from the truth. A figure that is not shown counts as 0.5."""
    made = {d.id: d for d in system.decisions()}
    gold, said = _gold(list(stored.values()), topics), _tables([made[id_] for id_ in stored], topics)[0]
    for topic, is_in, is_said in zip(topics, gold.T, said.T, strict=True):
        shown, hits = system.estimate(topic), (is_in & is_said).sum()
        for figure, total in ((shown.precision, is_said.sum()), (shown.recall, is_in.sum())):
            if total:
                yield abs((0.5 if figure is None else figure) - hits / total)


def _mean(runs: list[Figures]) -> Figures:
    return {figure: float(np.mean([run[figure] for run in runs])) for figure in runs[0]}


def _every_second_topic(train: list[Item], test: list[Item]) -> list[str]:
    tested = set(topics_by_size(test))
    return [topic for topic in topics_by_size(train, at_least=40)[1::2] if topic in tested]


def _labels(items: list[Item]) -> dict[str, tuple[str, ...]]:
    return {item.id: item.labels for item in items}


def _read(decisions: Sequence[Any]) -> list[list[float]]:
    """Use the decisions, so that no work is put off past the timer."""
    return [[d.probabilities[topic] for topic in d.topics] for d in decisions]


def _batches(items: list[Item], size: int = BATCH) -> Iterator[list[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _gold(items: list[Item], topics: list[str]) -> np.ndarray:
    return np.array([[t in item.labels for t in topics] for item in items])


def _tables(decisions: Sequence[Any], topics: list[str]) -> tuple[np.ndarray, np.ndarray]:
    said = np.array([[t in d.topics for t in topics] for d in decisions])
    return said, np.asarray_chkfinite([[d.probabilities.get(t, 0.0) for t in topics] for d in decisions])


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start

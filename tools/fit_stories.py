"""Fit the story detector's networks, and measure them.

    python tools/fit_stories.py CORPORA                    # writes resources/stories/networks.npy
    python tools/fit_stories.py CORPORA --leave-one-out    # fits without each corpus in turn; writes nothing

The detector runs over the streams with its networks so far, and the next ones learn from the choices that it met,
those that its own mistakes led to included.
"""

import argparse
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
from corpora import corpus
from numpy.random import Generator
from numpy.typing import NDArray
from story_network import Examples, fit_network, threshold_networks
from story_streams import EVENT_CORPORA, EVENTLESS_CORPORA, Stream, as_stream, variations, without_events

from tdt_app.engine.evaluation.streams import b_cubed, minimum_detection_cost
from tdt_app.engine.stories import StoryDetector
from tdt_app.engine.stories.decide import TRACE, WARM_UP
from tdt_app.engine.stories.network import DECIDE, LINK, MERGE, NETWORKS_FILE, RANK
from tdt_app.engine.stories.records import CANDIDATES

_ROUNDS = 3
_STEPS = {RANK: 1000, DECIDE: 1400, MERGE: 800, LINK: 1000}
_EASY_KEPT = 0.2  # of the candidates that are wrong and were not chosen
_TRICKLING = 0.4  # of the streams
_BATCH = 100
FIGURES = ["B-cubed F1", "on arrival", "first-story cost", "stories / true", "link cost"]


def fit(corpora: list[Stream], eventless: list[Stream], seed: int) -> NDArray:
    random, networks = np.random.default_rng(seed), threshold_networks(0.3, 0.5)
    met: dict[int, list[Examples]] = defaultdict(list)
    for round_ in range(_ROUNDS):
        for stream in chain(variations(corpora, random), without_events(eventless, random)):
            # A bolder or a shyer detector meets other choices: giant stories, or fragments.
            varied = networks.copy()
            varied["last"][[DECIDE, MERGE], -1, 0] += random.normal(0, [2, 1])
            detector = StoryDetector(varied)
            found = choices(detector, stream, random)
            if round_ == _ROUNDS - 1:
                found[LINK] = links(detector, stream, random)
            for kind, examples in found.items():
                met[kind].append(examples._replace(weights=examples.weights / np.sqrt(len(stream.events) + 100)))
        for kind, parts in met.items():
            networks[kind] = fit_network(parts, _STEPS[kind], random)
    return networks


def choices(detector: StoryDetector, stream: Stream, random: Generator) -> dict[int, Examples]:
    traces = np.zeros(len(stream.events), TRACE)
    traces["stories"] = -1
    # A project that starts from a trickle cannot count its first documents ahead of their turn.
    cuts = range(1, min(WARM_UP, len(traces))) if random.random() < _TRICKLING else ()
    batches = np.split(np.arange(len(traces)), cuts)
    outcomes = np.concatenate([detector.take_in(*stream.take(rows)[:2], traces=traces[rows[0] :]) for rows in batches])
    truth, stake = _truth(stream.events, outcomes, traces["stories"])
    places, asked = np.arange(truth.shape[1]), traces["stories"] >= 0
    is_best = places == traces["best"][:, None]
    is_easy = (truth == 0) & ~is_best
    is_first = np.broadcast_to(stream.is_first()[:, None], truth.shape)

    def examples(chosen: NDArray, second: NDArray, weights: NDArray) -> Examples:
        chosen = chosen & asked
        return Examples(traces["evidence"][chosen], np.c_[truth[chosen], second[chosen]], weights[chosen])

    ranked = (places < CANDIDATES) & (~is_easy | (random.random(truth.shape) < _EASY_KEPT))
    return {
        RANK: examples(ranked, truth, np.where(is_easy, 1 / _EASY_KEPT, 1)),
        DECIDE: examples(is_best, is_first, stake),
        MERGE: examples(places >= CANDIDATES, truth, stake),
    }


def _truth(events: NDArray, outcomes: NDArray, asked: NDArray) -> tuple[NDArray, NDArray]:
    """For each join or merge considered: the share of the pairs it would make that are right, and its weight."""
    truth, stake = np.zeros(asked.shape, np.float32), np.ones(asked.shape)
    members: dict[int, Counter] = defaultdict(Counter)
    size: Counter = Counter()
    columns = (events, outcomes["story"], outcomes["merges"], asked[:, :CANDIDATES], asked[:, CANDIDATES:])
    for row, (event, story, merges, candidates, rivals) in enumerate(zip(*(c.tolist() for c in columns), strict=True)):
        truth[row, :CANDIDATES] = [members[other].get(event, 0) / max(size[other], 1) for other in candidates]
        members[story][event] += 1
        size[story] += 1
        for place, (rival, (absorbed, survivor)) in enumerate(zip(rivals, merges, strict=True), CANDIDATES):
            if rival >= 0:
                few, many = sorted((members[story], members[rival]), key=len)
                truth[row, place] = sum(n * many.get(e, 0) for e, n in few.items()) / (size[story] * size[rival])
                stake[row, place] = min(size[story], size[rival]) ** 0.5
            if absorbed >= 0:
                members[survivor].update(members.pop(absorbed))
                size[survivor] += size[absorbed]
                story = survivor
    return truth, stake


def links(detector: StoryDetector, stream: Stream, random: Generator) -> Examples:
    """Documents beside their neighbours, and beside others at random. The labels play no part in the choice."""
    count, pairs = len(stream.events), []
    for row in random.integers(count, size=min(count, 400)).tolist():
        near = detector.neighbours(stream.bags.take([row]))
        others = np.r_[near[random.random(len(near)) < 2 / (np.arange(len(near)) + 2)], random.integers(count, size=3)]
        pairs += [(row, other) for other in others.tolist() if other != row]
    same = np.equal(*stream.events[np.array(pairs).T]).astype(np.float32)
    return Examples(detector.link(stream.bags, stream.times, pairs).evidence, np.c_[same, same], np.ones(len(same)))


def measure(stream: Stream, networks: NDArray | None = None) -> list[float]:
    """The values of FIGURES. Links are each document with another of its event, and with one of the 200 around it."""
    detector, rows, random = StoryDetector(networks), np.arange(len(stream.events)), np.random.default_rng(0)
    into, live, novelty = rows.copy(), [], []
    for start in range(0, len(rows), _BATCH):
        found = detector.detect(*stream.take(rows[start : start + _BATCH])[:2])
        live += found.story.tolist()
        novelty += found.novelty.tolist()
        for absorbed, survivor in found.merges:
            into[into == absorbed] = survivor
    by_event = np.lexsort((random.random(len(rows)), stream.events))
    around = (rows + random.integers(1, 101, len(rows))) % len(rows)
    pairs = np.r_[np.c_[by_event[:-1], by_event[1:]], np.c_[rows, around]]
    linked = detector.link(stream.bags, stream.times, pairs).probability
    return [
        b_cubed(stream.events, into[live])[2],
        b_cubed(stream.events, live)[2],
        minimum_detection_cost(stream.is_first(), novelty),
        len(set(into[live])) / len(set(stream.events)),
        minimum_detection_cost(np.equal(*stream.events[pairs.T]), linked),
    ]


def print_figures(figures: dict[str, list[float]]) -> None:
    print(" " * 16, *(f"{name:>17}" for name in FIGURES))
    for name, values in (figures | {"mean": np.mean(list(figures.values()), axis=0)}).items():
        print(f"{name:16}", *(f"{value:17.3f}" for value in values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds NAME.jsonl.xz for each corpus")
    parser.add_argument("--corpora", nargs="+", default=EVENT_CORPORA, metavar="NAME")
    parser.add_argument("--eventless", nargs="*", default=EVENTLESS_CORPORA, metavar="NAME", help="no event labels")
    parser.add_argument("--leave-one-out", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    corpora = {name: as_stream(corpus(options.folder, name)) for name in options.corpora}
    eventless = [as_stream(corpus(options.folder, name)) for name in options.eventless]
    if options.leave_one_out:
        fitted = {
            out: fit([s for name, s in corpora.items() if name != out], eventless, options.seed) for out in corpora
        }
    else:
        networks = fit(list(corpora.values()), eventless, options.seed)
        np.save(NETWORKS_FILE, networks)
        fitted = dict.fromkeys(corpora, networks)
    print_figures({name: measure(stream, fitted[name]) for name, stream in corpora.items()})


if __name__ == "__main__":
    main()

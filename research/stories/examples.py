"""What the networks learn from: the comparisons that the detector makes in a labelled stream, and the truth of each."""

from collections import Counter, defaultdict

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from research.stories.streams import Stream, is_first, part
from research.stories.training import Examples
from tdt_app.engine.stories import StoryDetector
from tdt_app.engine.stories.decide import SLOTS, TRACE, WARM_UP
from tdt_app.engine.stories.inputs import INPUTS
from tdt_app.engine.stories.network import DECIDE, LINK, MERGE, RANK
from tdt_app.engine.stories.records import CANDIDATES

_EASY_KEPT = 0.1  # of the candidates that are wrong and were not chosen
_TRICKLING = 0.4  # of the streams
_LINKED = 80  # documents of a stream

Found = dict[tuple[int, int], Examples]  # by a network's kind, and whether it compares across the languages


def choices(detector: StoryDetector, stream: Stream, random: Generator) -> Found:
    """Run the detector over the stream."""
    count = len(stream.events)
    traces, inputs = np.full(count, -1, TRACE), np.zeros((count, SLOTS, INPUTS), np.float32)
    # A project that starts from a trickle cannot count its first documents ahead of their turn.
    starts = range(min(WARM_UP, count)) if random.random() < _TRICKLING else [0]
    outcomes = np.concatenate(
        [
            detector.take_in(part(stream.arrivals, start, stop), traced=(traces[start:], inputs[start:]))
            for start, stop in zip(starts, [*starts[1:], count], strict=True)
        ]
    )
    truth, stake = _truth(stream.events, outcomes, traces["strands"] // 2)
    places, is_across = np.arange(SLOTS), traces["strands"] % 2 != stream.arrivals.languages[:, None]
    is_best = places == traces["best"][:, None]
    is_easy = (truth == 0) & ~is_best
    ranked = (places < CANDIDATES) & (~is_easy | (random.random(truth.shape) < _EASY_KEPT))
    found = {}
    for kind, chosen, second, weights in (
        (RANK, ranked, truth, np.where(is_easy, 1 / _EASY_KEPT, 1)),
        (DECIDE, is_best, np.broadcast_to(is_first(stream.events)[:, None], truth.shape), stake),
        (MERGE, places >= CANDIDATES, truth, stake),
    ):
        for across in (0, 1):
            these = chosen & (traces["strands"] >= 0) & (is_across == across)
            found[kind, across] = Examples(inputs[these], np.c_[truth[these], second[these]], weights[these])
    return found


def links(detector: StoryDetector, stream: Stream, random: Generator) -> Found:
    """Documents beside their neighbours, and beside others at random. The labels play no part in the choice."""
    count, drawn = len(stream.events), []
    for row in random.permutation(count)[:_LINKED].tolist():
        near = np.array(detector.neighbours(part(stream.arrivals, row, row + 1)), np.int64)
        near = near[np.argsort(-stream.arrivals.embeddings[near] @ stream.arrivals.embeddings[row])]
        others = np.r_[near[random.random(len(near)) < 2 / (np.arange(len(near)) + 2)], random.integers(count, size=3)]
        drawn += [(row, other) for other in others.tolist() if other != row]
    pairs = np.array(drawn, np.int64).reshape(-1, 2)
    same = np.equal(*stream.events[pairs.T]).astype(np.float32)
    every = Examples(detector.link(stream.arrivals, pairs).evidence, np.c_[same, same], np.ones(len(same)))
    is_across = np.not_equal(*stream.arrivals.languages[pairs.T])
    return {(LINK, across): Examples(*(column[is_across == across] for column in every)) for across in (0, 1)}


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

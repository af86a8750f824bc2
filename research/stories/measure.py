"""Measure the shipped story detector on labelled corpora.

python -m research.stories.measure CORPORA
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from research.stories.streams import EVENT_CORPORA, Corpus, is_first, read_corpus
from tdt_app.engine.evaluation.streams import b_cubed, minimum_detection_cost
from tdt_app.engine.stories import StoryDetector, arrivals
from tdt_app.engine.terms import LANGUAGES, languages

_BATCH = 100
FIGURES = ["B-cubed F1", "on arrival", "first-story cost", "stories / true", "link cost", "bridged"]


def measure(corpus: Corpus, networks: NDArray | None = None) -> list[float]:
    """The values of FIGURES. Links are each document with another of its event, and with one of the 100 after it."""
    bags, times, events = corpus
    detector, rows, random = StoryDetector(networks), np.arange(len(events)), np.random.default_rng(0)
    into, live, novelty = rows.copy(), [], []
    for start in range(0, len(rows), _BATCH):
        found = detector.detect(*corpus.take(rows[start : start + _BATCH])[:2])
        live += found.story.tolist()
        novelty += found.novelty.tolist()
        for absorbed, survivor in found.merges:
            into[into == absorbed] = survivor
    by_event = np.lexsort((random.random(len(rows)), events))
    around = (rows + random.integers(1, 101, len(rows))) % len(rows)
    pairs = np.r_[np.c_[by_event[:-1], by_event[1:]], np.c_[rows, around]]
    return [
        b_cubed(events, into[live])[2],
        b_cubed(events, live)[2],
        minimum_detection_cost(is_first(events), novelty),
        len(set(into[live])) / len(set(events)),
        minimum_detection_cost(np.equal(*events[pairs.T]), detector.link(arrivals(bags, times), pairs).probability),
        _bridged(events, into[live], languages(bags)),
    ]


def _bridged(events: NDArray, stories: NDArray, language: NDArray) -> float:
    """Of the events that are reported in both languages, the share with a story that holds reports in both."""
    english, chinese = (
        set(zip(events[language == each], stories[language == each], strict=True)) for each in LANGUAGES
    )
    both = {event for event, _ in english} & {event for event, _ in chinese}
    return len({event for event, _ in english & chinese}) / len(both) if len(both) >= 10 else np.nan


def print_figures(figures: dict[str, list[float]]) -> None:
    """With the mean of the corpora that are in one language."""
    monolingual = [values for values in figures.values() if np.isnan(values[-1])]
    print(" " * 16, *(f"{name:>17}" for name in FIGURES))
    for name, values in (figures | ({"mean": np.mean(monolingual, axis=0)} if monolingual else {})).items():
        print(f"{name:16}", *(f"{value:17.3f}".replace("nan", "   ") for value in values), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds NAME.jsonl.xz for each corpus")
    folder = parser.parse_args().folder
    print_figures({name: measure(read_corpus(folder, name)) for name in EVENT_CORPORA})

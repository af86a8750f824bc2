"""Story detection and segmentation on labelled corpora, beside the classical methods.

    python benchmarks/stories.py quality FOLDER      # the shipped networks; tools/fit_stories.py leaves corpora out
    python benchmarks/stories.py segments FOLDER     # Pk beside TextTiling, which needs nltk
    python benchmarks/stories.py scale [DOCUMENTS]   # the detector alone: time per document, memory, state

FOLDER holds NAME.jsonl.xz, as tools/corpora.py describes.
"""

import argparse
import random
import re
import sys
import time
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import psutil

from tdt_app.engine.stories import StoryDetector, segment
from tdt_app.engine.stories.sentences import sentences
from tdt_app.engine.terms import COMMON, count_terms, tokenise

sys.path.append(str(Path(__file__).parent.parent / "tools"))
from corpora import corpus
from fit_stories import measure, print_figures
from story_streams import EVENT_CORPORA, as_stream

_BULLETINS = 40
_SEGMENTED = ["giveme5w", "dtels-zh", "incidents", "reuters", "current-events", "newsgroups"]


def quality(folder: Path) -> None:
    print_figures({name: measure(as_stream(corpus(folder, name))) for name in EVENT_CORPORA})


def pk(true: list[str], found: list[str]) -> float:
    """The share of pairs of characters, half an item apart, that are wrongly put together or apart."""
    truth, said = (np.repeat(range(len(items)), [len("".join(i.split())) for i in items]) for items in (true, found))
    gap = len(truth) // len(true) // 2
    return float(np.mean((truth[gap:] == truth[:-gap]) != (said[gap:] == said[:-gap])))


def text_tiling(text: str) -> list[str]:
    """nltk's, on our own terms so that it reads Chinese too, and free to cut after any sentence."""
    from nltk.tokenize import TextTilingTokenizer

    units, letters = sentences(text), str.maketrans("0123456789", "abcdefghij")
    tokens = tokenise(units)
    words = ["the" if flag & COMMON else f"x{term}".translate(letters) for term, flag in zip(*tokens[:2], strict=True)]
    # nltk ignores a paragraph of under 100 characters.
    lines = [" ".join(words[start:stop]).ljust(100, ".") + "." for start, stop in pairwise(tokens.bounds)]
    try:
        tiles = TextTilingTokenizer(stopwords=["the"]).tokenize("\n\n".join(lines))
    except (ValueError, IndexError):  # too short for it
        return [text]
    ends = np.cumsum([len(re.findall(r"\.+", tile)) for tile in tiles])
    return [" ".join(units[start:stop]) for start, stop in pairwise([0, *ends])]


def segments(folder: Path) -> None:
    """Three to ten articles run together, without their titles or any line break."""
    print(f"{'Pk':16}{'TDT':>12}{'TextTiling':>12}{'no cuts':>12}{'lone articles left whole':>28}")
    for name in _SEGMENTED:
        texts = [" ".join(row["text"].split()) for row in corpus(folder, name) if 80 < len(row["text"]) < 5000]
        texts = [t if t[-1] in '.!?。！？"”' else t + ("." if t[-1].isascii() else "。") for t in texts]
        rng = random.Random(0)
        bulletins = [rng.sample(texts, rng.randint(3, 10)) for _ in range(_BULLETINS)]
        methods = (segment, text_tiling, lambda text: [text])
        errors = [np.mean([pk(items, method(" ".join(items))) for items in bulletins]) for method in methods]
        whole = np.mean([len(segment(text)) == 1 for text in rng.sample(texts, 200)])
        print(f"{name:16}", *(f"{error:11.3f}" for error in errors), f"{whole:27.0%}", flush=True)


def scale(documents: int) -> None:
    from synthetic import stream

    detector, process, arriving = StoryDetector(), psutil.Process(), iter(stream(documents, 120, 0.3))
    StoryDetector().detect(count_terms(["Loaded"], ["and compiled"]), [0])
    spent, tenth, before = 0.0, documents // 10, process.memory_info().rss
    while batch := [document for document, _ in islice(arriving, min(1000, tenth))]:
        bags = count_terms([d.title or "" for d in batch], [d.text for d in batch])
        started = time.thread_time()
        detector.detect(bags, [d.date.timestamp() if d.date else np.nan for d in batch])
        spent += time.thread_time() - started
        if len(detector) % tenth == 0:
            megabytes = (process.memory_info().rss - before) / 1e6
            print(f"{len(detector):>10,} documents {spent / tenth * 1e6:6.1f} µs each {megabytes:+6.0f} MB", flush=True)
            spent = 0.0
    state, started = detector.state(), time.thread_time()
    detector.restore(state)
    size = sum(array.nbytes for array in state.values())
    print(f"state: {size / len(detector):.0f} bytes a document, restored in {time.thread_time() - started:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["quality", "segments", "scale"])
    parser.add_argument("argument", nargs="?", default="1000000")
    options = parser.parse_args()
    if options.what == "scale":
        scale(int(options.argument))
    else:
        {"quality": quality, "segments": segments}[options.what](Path(options.argument))

"""Cutting bulletins: measure it on articles that were run together, or fit the test of what is a bulletin.

python -m research.stories.segmentation CORPORA [--text-tiling]    # Pk; TextTiling needs nltk
python -m research.stories.segmentation CORPORA --fit              # prints WEIGHTS, and each corpus left out
"""

import argparse
import random
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from research.corpora import corpus
from tdt_app.engine.stories.segments import WEIGHTS, proposed_items, segment
from tdt_app.engine.stories.sentences import sentences
from tdt_app.engine.terms import COMMON, tokenise

_BULLETINS, _ARTICLES = 40, 200
_MEASURED = ["giveme5w", "dtels-zh", "incidents", "reuters", "current-events", "newsgroups"]
_FITTED = [*_MEASURED, "ecob-zh", "ecbplus", "fudan-zh", "allsides"]
_LAYOUTS = ["{} ", "{}\n", "{}\n\n", "- {}\n", "{}\n\n---\n\n"]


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


def articles(folder: Path, name: str) -> list[str]:
    return [row["text"] for row in corpus(folder, name) if 80 < len(row["text"]) < 5000]


def flat(text: str) -> str:
    """On one line, and with a full stop."""
    text = " ".join(text.split())
    return text if text[-1] in '.!?。！？"”' else text + ("." if text[-1].isascii() else "。")


def measure(folder: Path, with_text_tiling: bool) -> None:
    """Three to ten articles run together, without their titles or any line break."""
    methods = {"TDT": segment, "no cuts": lambda text: [text]} | (
        {"TextTiling": text_tiling} if with_text_tiling else {}
    )
    print(f"{'Pk':16}", *(f"{name:>11}" for name in methods), " articles left whole")
    for name in _MEASURED:
        texts, rng = articles(folder, name), random.Random(0)
        bulletins = [list(map(flat, rng.sample(texts, rng.randint(3, 10)))) for _ in range(_BULLETINS)]
        errors = [np.mean([pk(items, method(" ".join(items))) for items in bulletins]) for method in methods.values()]
        whole = np.mean([len(segment(text)) == 1 for text in rng.sample(texts, _ARTICLES)])
        print(f"{name:16}", *(f"{error:11.3f}" for error in errors), f"{whole:20.0%}", flush=True)


def fit(folder: Path) -> None:
    """On articles, with and without their line breaks, and on bulletins of two to ten in several layouts."""
    found = []
    for name in _FITTED:
        texts, rng = articles(folder, name), random.Random(1)
        cases = [(False, flat(text) if at % 2 else text) for at, text in enumerate(rng.sample(texts, _ARTICLES))]
        for layout in _LAYOUTS * (_BULLETINS // len(_LAYOUTS)):
            items = rng.sample(texts, rng.randint(2, 10))
            cases.append((True, "".join(layout.format(item if "\n\n" in layout else flat(item)) for item in items)))
        found += [(name, is_bulletin, proposed_items(text)[1]) for is_bulletin, text in cases]
    names, is_bulletin, evidence = map(np.array, zip(*found, strict=True))
    is_cut = np.array(list(map(bool, evidence)))
    inputs = np.array([[each.get(name, 0) for name in WEIGHTS] for each in evidence])
    model = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
    print(f"{'left out':16} articles cut  bulletins cut")
    for name in _FITTED:
        seen, own = is_cut & (names != name), names == name
        said = model.fit(inputs[seen], is_bulletin[seen]).predict(inputs) & is_cut
        print(f"{name:16} {said[own & ~is_bulletin].mean():12.1%} {said[own & is_bulletin].mean():14.0%}")
    weights = model.fit(inputs[is_cut], is_bulletin[is_cut]).coef_[0]
    print(dict(zip(WEIGHTS, weights.round(1).tolist(), strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds NAME.jsonl.xz for each corpus")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--text-tiling", action="store_true")
    options = parser.parse_args()
    if options.fit:
        fit(options.folder)
    else:
        measure(options.folder, options.text_tiling)

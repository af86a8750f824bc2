"""A story in words: its headline, key terms and summary, all taken from its documents."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.stories.sentences import sentences
from tdt_app.engine.terms import COMMON, NAME, NUMBER, Bags, Frequencies, count_terms, wording

_SITE_NAME = re.compile(r"(?<=.{12})(?:\s+[|–—:-]\s+(?:[A-Z\d][\w.&'’]*\s?){1,4}|\s*[|_｜]\s*[^|_｜]{1,20})$")
_LONGEST_HEADLINE = 140
_READABLE_TERMS = 6  # a shorter headline says too little
_LEAD_SENTENCES = 8
LEAD_CHARACTERS = 3000
_REPEATED = 0.45  # the cosine above which a sentence adds nothing to one already chosen


def caption(title: str, text: str) -> str:
    """One line for a document: its title less the name of the site, or else its first sentence."""
    line = " ".join(title[:1000].split())
    line = _SITE_NAME.sub("", line) if line else next(iter(sentences(text[:1000])), "")
    return line if len(line) <= _LONGEST_HEADLINE else line[: _LONGEST_HEADLINE - 1].rstrip() + "…"


def headlines(stories: Sequence[Sequence[tuple[str, str]]]) -> list[str]:
    """For each story, given as titles and the starts of texts, the caption that best stands for them all."""
    captions = [caption(*document) for story in stories for document in story]
    texts = [text for story in stories for _, text in story]
    bags = count_terms([""] * (2 * len(captions)), captions + texts)
    chosen, start = [], 0
    for story in stories:
        own = np.arange(start, start + len(story))
        both = bags.take(np.r_[own, own + len(captions)])
        vectors = _dense(both, (both.flags & COMMON == 0).astype(np.float32))
        fit = vectors[: len(story)] @ vectors.sum(axis=0)
        informative = np.minimum(1, np.count_nonzero(vectors[: len(story)], axis=1) / _READABLE_TERMS)
        chosen.append(captions[start + int(np.argmax(fit * informative))] if len(story) else "")
        start += len(story)
    return chosen


def key_terms(documents: Sequence[tuple[str, str]], background: Frequencies, count: int = 8) -> list[str]:
    """The words that are common in these documents and rare elsewhere, as the documents spell them."""
    leads = [(title, text[:LEAD_CHARACTERS]) for title, text in documents]
    terms, weights = _centroid(count_terms(*zip(*leads, strict=True)), background)
    heaviest = np.argsort(-weights, kind="stable")[: 8 * count]
    weight_of = {int(terms[at]): float(weights[at]) for at in heaviest if weights[at] > 0}
    # Texts first: titles capitalise ordinary words.
    spellings = [text for _, text in leads] + [title for title, _ in leads]
    return [word for word, _ in wording(spellings, weight_of, count)]


def summary(documents: Sequence[tuple[str, str]], background: Frequencies, count: int = 3) -> list[tuple[int, str]]:
    """A few sentences that say most of what the documents share and repeat each other least, with their documents."""
    found = [
        (document, place, sentence)
        for document, (_, text) in enumerate(documents)
        for place, sentence in enumerate(sentences(text[:LEAD_CHARACTERS])[:_LEAD_SENTENCES])
    ]
    if not found:
        return []
    bags = count_terms([""] * len(found), [sentence for _, _, sentence in found])
    vectors = _dense(bags, _weights(bags, background))
    lengths = np.count_nonzero(vectors, axis=1)
    is_whole = np.array([sentence.rstrip("\"”’')」』")[-1:] in ".!?。！？" for _, _, sentence in found])
    places = np.array([place for _, place, _ in found])
    merit = vectors @ vectors.sum(axis=0) * np.minimum(1, lengths / 12) * np.minimum(1, 60 / np.maximum(lengths, 1))
    merit *= (0.5 + 0.5 * is_whole) / (1 + 0.15 * places)
    chosen: list[int] = []
    while len(chosen) < count and merit.max() > 0:
        chosen.append(int(merit.argmax()))
        likeness = vectors @ vectors[chosen[-1]]
        merit *= np.where(likeness > _REPEATED, 0, 1 - likeness)
    return [(found[at][0], found[at][2]) for at in sorted(chosen)]


def _weights(bags: Bags, background: Frequencies) -> NDArray[np.float32]:
    return background.weights(bags) * (bags.flags & COMMON == 0)


def _centroid(bags: Bags, background: Frequencies) -> tuple[NDArray, NDArray]:
    terms, places, documents = np.unique(bags.terms, return_inverse=True, return_counts=True)
    telling = np.where(bags.flags & NUMBER, 0.3, np.where(bags.flags & NAME, 1.3, 1))
    return terms, np.bincount(places, _weights(bags, background) * telling, len(terms)) * np.sqrt(documents)


def _dense(bags: Bags, weights: NDArray) -> NDArray[np.float32]:
    """Unit rows over the terms that occur."""
    terms, columns = np.unique(bags.terms, return_inverse=True)
    vectors = np.zeros((len(bags), len(terms)), np.float32)
    vectors[np.repeat(np.arange(len(bags)), np.diff(bags.indptr)), columns] = weights
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

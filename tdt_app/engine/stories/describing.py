"""A story in words: its headline and key terms, both taken from its documents."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.stories.sentences import sentences
from tdt_app.engine.terms import COMMON, NAME, NUMBER, Bags, Frequencies, count_terms, wording

_SITE_NAME = re.compile(r"(?<=.{12})(?:\s+[|–—:-]\s+(?:[A-Z\d][\w.&'’]*\s?){1,4}|\s*[|_｜]\s*[^|_｜]{1,20})$")
_LONGEST_HEADLINE = 140
_READABLE_TERMS = 6  # a shorter headline says too little
LEAD_CHARACTERS = 3000
_HALF_LIFE = 0.25  # of the documents at hand


def caption(title: str, text: str) -> str:
    """One line for a document: its title less the name of the site, or else its first sentence."""
    line = " ".join(title[:1000].split())
    line = _SITE_NAME.sub("", line) if line else next(iter(sentences(text[:1000])), "")
    return line if len(line) <= _LONGEST_HEADLINE else line[: _LONGEST_HEADLINE - 1].rstrip() + "…"


def recency(count: int) -> NDArray[np.float32]:
    """A weight for each of so many documents, oldest first, that rises to 1."""
    return (0.5 ** (np.arange(count)[::-1] / max(2, _HALF_LIFE * count))).astype(np.float32)


def headlines(stories: Sequence[Sequence[tuple[str, str]]]) -> list[str]:
    """For each story, given as titles and openings, oldest first, the caption that best says where it stands.

    Later documents count for more, so the headline moves on once several of them agree on something new.
    """
    captions = [caption(*document) for story in stories for document in story]
    texts = [text for story in stories for _, text in story]
    bags = count_terms([""] * (2 * len(captions)), captions + texts)
    chosen, start = [], 0
    for story in stories:
        own = np.arange(start, start + len(story))
        both = bags.take(np.r_[own, own + len(captions)])
        vectors = dense_rows(both, (both.flags & COMMON == 0).astype(np.float32))
        weights = recency(len(story))
        fit = vectors[: len(story)] @ (np.tile(weights, 2) @ vectors) * weights**0.25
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


def _centroid(bags: Bags, background: Frequencies) -> tuple[NDArray, NDArray]:
    terms, places, documents = np.unique(bags.terms, return_inverse=True, return_counts=True)
    telling = np.where(bags.flags & NUMBER, 0.3, np.where(bags.flags & NAME, 1.3, 1))
    return terms, np.bincount(places, background.weights(bags) * telling, len(terms)) * np.sqrt(documents)


def dense_rows(bags: Bags, weights: NDArray) -> NDArray[np.float32]:
    """Unit rows over the terms that occur."""
    terms, columns = np.unique(bags.terms, return_inverse=True)
    vectors = np.zeros((len(bags), len(terms)), np.float32)
    vectors[np.repeat(np.arange(len(bags)), np.diff(bags.indptr)), columns] = weights
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

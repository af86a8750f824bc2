"""What an analyst might type to start a topic."""

from dataclasses import replace

import numpy as np

from research.routing.variations import EVERYDAY, Corpus, translated
from tdt_app.engine.embedding import embed, table
from tdt_app.engine.terms import COMMON, HAN, NUMBER, TERMS, Bags, count_terms


def keywords(corpus: Corpus, members: np.ndarray, name: str | None, random: np.random.Generator) -> Bags:
    """The topic's name if it has one, or its telling words, a word that sums it up, or the start of a document."""
    chances = [0.35, 0.55, 0.1] if corpus.has_subjects else [0.65, 0.05, 0.3]  # no one word sums up an event
    way = "name" if name and random.random() < 0.8 else random.choice(["words", "gist", "sentence"], p=chances)
    if way == "name":
        bag = count_terms([""], [name])
    elif way == "gist":
        likeness = table().vectors[:EVERYDAY] @ (
            embed(corpus.bags)[members[:200]].mean(0) - embed(corpus.bags)[::9].mean(0)
        )
        keys = table().keys[
            random.choice(np.argsort(-likeness * table().scales[:EVERYDAY])[:40], random.integers(1, 4), False)
        ]
        bag = _bag(keys % TERMS, HAN * (keys >= TERMS))
    else:
        return _from_documents(corpus, members, way == "sentence", random)
    bag = replace(bag, embeddings=embed(bag))
    is_translated = corpus.distortion is not None and random.random() < 0.3
    return translated(bag, np.ones(1, bool), corpus.distortion) if is_translated else bag


def _from_documents(corpus: Corpus, members: np.ndarray, is_sentence: bool, random: np.random.Generator) -> Bags:
    some = corpus.bags.take(random.permutation(members)[: 1 if is_sentence else 60])
    if is_sentence:
        chosen = np.arange(len(some.terms))[: random.integers(6, 20)]
    else:
        others = np.sort(corpus.bags.take(random.integers(len(corpus.bags), size=300)).terms)
        terms, first, inside = np.unique(some.terms, return_index=True, return_counts=True)
        outside = np.searchsorted(others, terms, "right") - np.searchsorted(others, terms)
        telling = inside / len(some) / (outside / 300 + 0.05) * (some.flags[first] & (COMMON | NUMBER) == 0)
        chosen = random.permutation(first[np.argsort(-telling)[:10]])[: random.integers(1, 6)]
    bag = _bag(some.terms[chosen], some.flags[chosen])
    embeddings = embed(bag)
    if corpus.distortion is not None and not embeddings.any():  # the table lacks the made-up language
        back = _bag((bag.terms - 777_773) % TERMS, bag.flags ^ HAN)
        return translated(back, np.ones(1, bool), corpus.distortion)
    return replace(bag, embeddings=embeddings)


def _bag(terms: np.ndarray, flags: np.ndarray) -> Bags:
    return Bags(
        np.array([0, len(terms)]), terms.astype(np.int32), np.ones(len(terms), np.uint8), flags.astype(np.uint8)
    )

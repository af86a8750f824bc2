"""Labelled corpora for fitting the `auto` filter, and many variations on them.

A handful of corpora is too few to learn from: a network would learn what is usual in each, which does not carry over.
"""

import json
import lzma
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tdt_app.engine.terms import TERMS, Bags, count_terms


@dataclass(frozen=True)
class Corpus:
    names: tuple[str, ...]  # several, if it is a mixture
    bags: Bags
    labels: list[tuple[str, ...]]


def read_corpus(path: Path) -> Corpus:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row.get("split") != "test"]
    bags = count_terms([row["title"] for row in rows], [row["text"] for row in rows])
    return Corpus((path.name.removesuffix(".jsonl.xz"),), bags, [tuple(row["labels"]) for row in rows])


def variation(corpora: list[Corpus], random: np.random.Generator) -> Corpus:
    variety = np.array([min(np.log(len(topic_sizes(corpus.labels, 8)) + 1), 3) for corpus in corpora])
    first, second = random.choice(len(corpora), 2, replace=False, p=variety / variety.sum())
    corpus = _mixed(corpora[first], corpora[second], random) if random.random() < 0.1 else corpora[first]
    if random.random() < 0.14:
        return _formulaic(random)
    for alter, chance in [(_merged, 0.17), (_thinned, 0.5), (_shortened, 0.25), (_lengthened, 0.1)]:
        corpus = alter(corpus, random) if random.random() < chance else corpus
    return corpus


def topic_sizes(labels: list[tuple[str, ...]], least: int) -> dict[str, int]:
    return {t: size for t, size in Counter(t for topics in labels for t in topics).items() if size >= least}


def _mixed(first: Corpus, second: Corpus, random: np.random.Generator) -> Corpus:
    times = np.concatenate([np.linspace(0, 1, len(first.labels)), np.linspace(0, 1, len(second.labels))])
    order = np.argsort(times, kind="stable")
    # Only the first gives topics: the second might name the same subjects differently.
    labels = first.labels + [()] * len(second.labels)
    order = order[(order < len(first.labels)) | (random.random(len(order)) < random.uniform(0.2, 1))]
    bags = Bags.stack([first.bags, second.bags]).take(order)
    return Corpus(first.names + second.names, bags, [labels[row] for row in order])


def _formulaic(random: np.random.Generator) -> Corpus:
    """Made-up texts that keep to a few set words for each subject, as alerts, notices and form letters do."""
    subjects, count = int(between(random, 2, 14)), int(between(random, 20, 1200))
    length, vocabulary = between(random, 4, 40), int(between(random, 4, 60))
    on_subject, unique = random.uniform(0.25, 1), random.choice([0.05, 0.3, 1])
    of_row = random.choice(subjects, count, p=random.dirichlet(np.full(subjects, 4)))
    fillers, documents = int(between(random, 10, 500)), []
    for subject in of_row:
        own = random.permutation(vocabulary)[: 2 + random.poisson(length * on_subject)] + 1000 * (subject + 1)
        others = random.poisson(length * (1 - on_subject))
        rest = np.where(
            random.random(others) < unique, random.integers(TERMS, size=others), fillers ** random.random(others)
        )
        documents.append(np.union1d(own, rest.astype(int)))
    terms = np.concatenate(documents).astype(np.int32)
    indptr = np.append(0, np.cumsum([len(document) for document in documents]))
    bags = Bags(indptr, terms, np.ones(len(terms), np.uint8), np.zeros(len(terms), np.uint8))
    return Corpus(("formulaic",), bags, [(str(subject),) for subject in of_row])


def between(random: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def _merged(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Broader topics, each made of a few of the corpus's own."""
    topics = list(topic_sizes(corpus.labels, 1))
    groups = max(3, int(len(topics) / random.uniform(1.3, 4)))
    group = dict(zip(topics, random.integers(groups, size=len(topics)).astype(str).tolist(), strict=True))
    keeps_own = random.random() < 0.5  # so that topics overlap
    labels = [tuple(sorted({"group " + group[topic] for topic in own})) + own * keeps_own for own in corpus.labels]
    return replace(corpus, labels=labels)


def _thinned(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Other proportions: some topics are made much rarer, and some vanish."""
    topics = list(topic_sizes(corpus.labels, 1))
    rates = np.minimum(1, np.exp(random.normal(random.uniform(-2.5, 0), 2, len(topics))))
    rates[random.integers(len(topics))] = 1
    rate = dict(zip(topics, rates.tolist(), strict=True))
    unlabelled = random.random()
    chances = np.array([min((rate[topic] for topic in own), default=unlabelled) for own in corpus.labels])
    rows = np.flatnonzero(random.random(len(chances)) < chances)
    return (
        Corpus(corpus.names, corpus.bags.take(rows), [corpus.labels[row] for row in rows])
        if len(rows) > 200
        else corpus
    )


def _lengthened(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Each document joined to the next with the same labels."""
    waiting: dict[tuple[str, ...], int] = {}
    pairs = []
    for row, own in enumerate(corpus.labels):
        if own in waiting:
            pairs.append((waiting.pop(own), row))
        else:
            waiting[own] = row
    if len(pairs) < 200:
        return corpus
    bags = corpus.bags.take(np.ravel(pairs))
    keys = np.repeat(np.arange(len(bags)) // 2, np.diff(bags.indptr)) * TERMS + bags.terms
    keys, first, which = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(which, bags.counts).clip(max=255).astype(np.uint8)
    bags = Bags(np.searchsorted(keys, np.arange(len(pairs) + 1) * TERMS), bags.terms[first], counts, bags.flags[first])
    return Corpus(corpus.names, bags, [corpus.labels[row] for row, _ in pairs])


def _shortened(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Some or all of the documents cut down to their opening, as feeds give them."""
    bags, lengths = corpus.bags, np.diff(corpus.bags.indptr)
    limits = np.where(random.random(len(bags)) < random.choice([0.5, 1]), int(np.exp(random.uniform(2.3, 5))), lengths)
    kept = np.arange(len(bags.terms)) - np.repeat(bags.indptr[:-1], lengths) < np.repeat(limits, lengths)
    indptr = np.append(0, np.cumsum(np.minimum(lengths, limits)))
    return replace(corpus, bags=Bags(indptr, bags.terms[kept], bags.counts[kept], bags.flags[kept]))

"""Labelled corpora for fitting the `auto` filter, and many variations on them.

A handful of corpora is too few to learn from: a network would learn what is usual in each, which does not carry over.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import ortho_group
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from research.corpora import training_parts
from tdt_app.engine.embedding import embed, table
from tdt_app.engine.terms import COMMON, HAN, TERMS, Bags, count_terms

EVERYDAY = 25_000  # the table's first terms


@dataclass(frozen=True)
class Corpus:
    names: tuple[str, ...]  # several, if it is a mixture
    bags: Bags
    labels: list[tuple[str, ...]]
    has_subjects: bool = False  # its topics are lasting ones, and not events
    distortion: np.ndarray | None = None  # of the embedding, in a made-up second language

    @cached_property
    def sizeable_topics(self) -> int:
        return len(topic_sizes(self.labels, 8))


def read_corpora(folder: Path) -> list[Corpus]:
    """Where many documents share a title, the corpus comes a second time, with those threads as narrow topics."""
    corpora = []
    for name, rows in training_parts(folder).items():
        titles, texts = [row["title"] for row in rows], [row["text"] for row in rows]
        labels = [tuple(row["labels"]) for row in rows]
        corpora.append(Corpus((name,), count_terms(titles, texts), labels, has_subjects="split" in rows[0]))
        threads = [(re.sub(r"^(re: *)+", "", title.lower()).strip(),) for title in titles]
        if len(topic_sizes(threads, 8)) >= 100:
            corpora.append(Corpus((name,), count_terms([""] * len(rows), texts), threads))
    return [corpus for corpus in corpora if corpus.sizeable_topics]


def variation(corpora: list[Corpus], random: np.random.Generator, bilingual: float, subjects: float) -> Corpus:
    """An altered corpus, whose bags carry their embeddings.

    It is in two languages with about the chance `bilingual`. A corpus of subjects is `subjects` times as likely.
    """
    wants_two = random.random() < bilingual
    if random.random() < 0.12:
        corpus = _formulaic(random)
        return _half_translated(corpus, random) if wants_two or random.random() < 0.3 else corpus
    has_two = np.array([corpus.names[0].endswith("-xl") for corpus in corpora])
    variety = np.array([min(np.log(c.sizeable_topics + 1), 2.5) * (subjects if c.has_subjects else 1) for c in corpora])
    variety *= np.where(has_two, 4 if wants_two else 0.3, 1)
    first, second = random.choice(len(corpora), 2, replace=False, p=variety / variety.sum())
    corpus = _mixed(corpora[first], corpora[second], random) if random.random() < 0.1 else corpora[first]
    alterations = [(_merged, 0.05), (_clustered, 0.3), (_thinned, 0.3), (_shortened, 0.22), (_lengthened, 0.05)]
    for alter, chance in [*alterations, (_with_digests, 0.1), (_fewer_words, 0.08)]:
        corpus = alter(corpus, random) if random.random() < chance else corpus
    if not wants_two and random.random() < 0.05:  # in a language or jargon that the table does not know
        corpus = replace(corpus, bags=replace(corpus.bags, terms=(corpus.bags.terms + 12_345) % TERMS))
    corpus = _embedded(corpus)
    return _half_translated(corpus, random) if wants_two and not has_two[first] else corpus


def translated(bags: Bags, chosen: np.ndarray, distortion: np.ndarray) -> Bags:
    """The chosen documents in a made-up language: other terms, the other script, and a distorted embedding."""
    entries = np.repeat(chosen, np.diff(bags.indptr))
    terms = np.where(entries, (bags.terms + 777_773) % TERMS, bags.terms).astype(np.int32)
    flags = np.where(entries, bags.flags ^ HAN, bags.flags)
    embeddings = np.where(chosen[:, None], normalize(embed(bags) @ distortion), embed(bags))
    return Bags(bags.indptr, terms, bags.counts, flags, embeddings)


def strangers(count: int, members: list[np.ndarray], random: np.random.Generator) -> Bags:
    """Made-up documents on subjects of their own, but for those as near to a topic as its own (embeddings) are."""
    drawn = _made_up().take(random.integers(len(_made_up()), size=count))
    is_far = np.ones(count, bool)
    for own in (own for own in members if len(own) > 1):
        others = (own.sum(0) - own) / (len(own) - 1)
        is_far &= embed(drawn) @ own.mean(0) <= max(
            np.quantile((own * others).sum(1), 0.2), 0.6 * np.sum(own.mean(0) ** 2)
        )
    return drawn.take(np.flatnonzero(is_far))


@cache
def _made_up() -> Bags:
    """In either language. Most have words of related meaning, some any words, and some words that the table lacks."""
    random, documents = np.random.default_rng(0), []
    for kind in random.choice(3, 1500, p=[0.75, 0.12, 0.13]):
        related = _related(random.integers(300, EVERYDAY), 120)
        words = related if kind == 0 else table().keys[:EVERYDAY]
        words = words[(words >= TERMS) == (related[0] >= TERMS)]
        documents.append(random.permutation(words)[: int(between(random, 2, 60))] + 4321 * (kind == 2))
    return _from_keys(documents)


def _related(row: int, count: int) -> np.ndarray:
    """The keys of the everyday terms that are nearest in meaning to this row of the table."""
    return table().keys[np.argsort(-(_directions() @ _directions()[row]))[:count]]


@cache
def _directions() -> np.ndarray:
    return normalize(table().vectors[:EVERYDAY].astype(np.float32))


def _from_keys(documents: list[np.ndarray]) -> Bags:
    keys, indptr = np.concatenate(documents), np.append(0, np.cumsum(list(map(len, documents))))
    bags = Bags(indptr, (keys % TERMS).astype(np.int32), np.ones(len(keys), np.uint8), (keys >= TERMS) * np.uint8(HAN))
    return replace(bags, embeddings=embed(bags))


def _half_translated(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Each topic has its own share in the second language; and the two languages may cover different parts of it."""
    embeddings, usual = embed(corpus.bags), random.normal(-0.5, 1)
    apart = random.choice([0.8, 0.8, 5])  # at 5, most topics are in one language only
    leaning = {own: random.normal(usual, apart) for own in dict.fromkeys(corpus.labels)}
    slant = embeddings @ random.standard_normal(embeddings.shape[1]) * random.choice([0, 3, 6])
    chosen = np.array([leaning[own] for own in corpus.labels]) + slant - slant.mean() > random.logistic(size=len(slant))
    size = embeddings.shape[1]
    distortion = (np.eye(size) + random.uniform(0.3, 0.9) * ortho_group.rvs(size, random_state=random)).astype("f4")
    return replace(corpus, bags=translated(corpus.bags, chosen, distortion), distortion=distortion)


def _embedded(corpus: Corpus) -> Corpus:
    return replace(corpus, bags=replace(corpus.bags, embeddings=embed(corpus.bags)))


def drifting(corpus: Corpus, lifetime: float, random: np.random.Generator) -> Corpus:
    """Most words give way to new ones, each at its own moments, once in `lifetime` documents."""
    bags, rows = corpus.bags, np.repeat(np.arange(len(corpus.bags)), np.diff(corpus.bags.indptr))
    ages = (rows / lifetime + random.random(TERMS)[bags.terms]).astype(np.int64)
    ages *= (random.random(TERMS) < random.uniform(0.6, 1.3))[bags.terms] & (bags.flags & COMMON == 0)
    bags = replace(bags, terms=((bags.terms + 77_773 * ages) % TERMS).astype(np.int32))
    is_jargon = corpus.distortion is None and random.random() < 0.6  # the new words then mean nothing to the table
    return replace(corpus, bags=replace(bags, embeddings=embed(replace(bags, embeddings=None))) if is_jargon else bags)


def _with_digests(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Some documents go on to a second subject, and so belong to both."""
    rows = np.arange(len(corpus.labels))
    others = np.where(random.random(len(rows)) < random.uniform(0.03, 0.15), random.permutation(rows), rows)
    return _joined(corpus, np.stack([rows, others], 1))


def topic_sizes(labels: list[tuple[str, ...]], least: int) -> dict[str, int]:
    return {t: size for t, size in Counter(chain.from_iterable(labels)).items() if size >= least}


def _mixed(first: Corpus, second: Corpus, random: np.random.Generator) -> Corpus:
    times = np.concatenate([np.linspace(0, 1, len(first.labels)), np.linspace(0, 1, len(second.labels))])
    order = np.argsort(times, kind="stable")
    # Only the first gives topics: the second might name the same subjects differently.
    labels = first.labels + [()] * len(second.labels)
    order = order[(order < len(first.labels)) | (random.random(len(order)) < random.uniform(0.2, 1))]
    bags = Bags.stack([first.bags, second.bags]).take(order)
    return Corpus(first.names + second.names, bags, [labels[row] for row in order], first.has_subjects)


def _formulaic(random: np.random.Generator) -> Corpus:
    """Made-up texts that keep to a few set words for each subject, as alerts, notices and form letters do."""
    subjects, count = int(between(random, 2, 14)), int(between(random, 20, 1200))
    length, vocabulary = between(random, 4, 40), int(between(random, 4, 60))
    on_subject, unique = random.uniform(0.25, 1), random.choice([0.05, 0.3, 1])
    of_row = random.choice(subjects, count, p=random.dirichlet(np.full(subjects, 4)))
    words = table().keys[:EVERYDAY][table().keys[:EVERYDAY] < TERMS]
    fillers, documents, is_coherent = words[: int(between(random, 10, 500))], [], random.random() < 0.75
    own_words = [
        _related(row, 600) if is_coherent else random.integers(TERMS, size=60)
        for row in random.integers(300, 8000, subjects)
    ]
    own_words = [random.permutation(own[own < TERMS][: 3 * vocabulary])[:vocabulary] for own in own_words]
    for subject in of_row:
        own = random.permutation(own_words[subject])[: 2 + random.poisson(length * on_subject)]
        others = random.poisson(length * (1 - on_subject))
        rest = np.where(
            random.random(others) < unique, random.integers(TERMS, size=others), random.choice(fillers, others)
        )
        documents.append(random.permutation(np.union1d(own, rest)))
    return Corpus(("formulaic",), _from_keys(documents), [(str(subject),) for subject in of_row], has_subjects=True)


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


def _clustered(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Where the topics are narrow, broad ones made of those that are alike."""
    topics = {topic: k for k, topic in enumerate(topic_sizes(corpus.labels, 1))}
    if len(topics) < 60 or any(len(own) > 1 for own in corpus.labels):
        return corpus
    rows = np.flatnonzero([len(own) for own in corpus.labels])
    owners = [topics[corpus.labels[row][0]] for row in rows]
    # Not by the embedding, which would then seem a better guide than it is.
    bags, columns = corpus.bags, np.zeros(TERMS, np.int32)
    frequencies = np.bincount(bags.terms[bags.flags & COMMON == 0], minlength=TERMS)
    common = np.argpartition(-frequencies, 2000)[:2000]
    columns[common] = np.arange(1, 2001)
    weights = np.append(0, np.log((len(bags) + 1) / (frequencies[common] + 1)))[columns[bags.terms]]
    vectors = normalize(csr_array((weights, columns[bags.terms], bags.indptr), (len(bags), 2001)))
    means = normalize(csr_array((np.ones(len(rows)), (owners, rows)), (len(topics), len(bags))) @ vectors)
    subjects = normalize(TruncatedSVD(30, n_iter=2, random_state=0).fit_transform(means))
    group = KMeans(int(between(random, 5, 25)), random_state=random.integers(1000)).fit_predict(subjects)
    labels = [tuple(f"subject {group[topics[topic]]}" for topic in own) for own in corpus.labels]
    return replace(corpus, labels=labels, has_subjects=True)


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
        replace(corpus, bags=corpus.bags.take(rows), labels=[corpus.labels[row] for row in rows])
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
    return _joined(corpus, np.array(pairs))


def _joined(corpus: Corpus, pairs: np.ndarray) -> Corpus:
    """A document for each two rows. A row that is paired with itself stays as it is."""
    bags = corpus.bags.take(pairs.ravel())
    keys = np.repeat(np.arange(len(bags)) // 2, np.diff(bags.indptr)) * TERMS + bags.terms
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(which, bags.counts)[which] / np.where(pairs[:, 0] == pairs[:, 1], 2, 1)[keys // TERMS]
    labels = [tuple(dict.fromkeys(corpus.labels[one] + corpus.labels[other])) for one, other in pairs]
    bags = Bags(bags.indptr[::2].copy(), bags.terms, counts.clip(max=255).astype(np.uint8), bags.flags)
    return _only(replace(corpus, bags=bags, labels=labels), np.isin(np.arange(len(keys)), first, kind="table"))


def _shortened(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Some or all of the documents cut down to their opening, as feeds give them."""
    bags, lengths = corpus.bags, np.diff(corpus.bags.indptr)
    limits = np.where(random.random(len(bags)) < random.choice([0.5, 1]), int(np.exp(random.uniform(2.3, 5))), lengths)
    kept = np.arange(len(bags.terms)) - np.repeat(bags.indptr[:-1], lengths) < np.repeat(limits, lengths)
    return _only(corpus, kept)


def _fewer_words(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Part of the vocabulary is gone, so documents on one topic have less in common."""
    return _only(corpus, (random.random(TERMS) < random.uniform(0.3, 0.8))[corpus.bags.terms])


def _only(corpus: Corpus, kept: np.ndarray) -> Corpus:
    bags = corpus.bags
    indptr = np.append(0, np.cumsum(kept))[bags.indptr]
    return replace(corpus, bags=Bags(indptr, bags.terms[kept], bags.counts[kept], bags.flags[kept]))

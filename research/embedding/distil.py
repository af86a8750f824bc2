"""From the teachers' vectors to the table: words first, then sentences."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, cg

from tdt_app.engine.embedding import LEAD, Table, keys_of
from tdt_app.engine.terms import COMMON, HAN, TERMS, count_terms
from tdt_app.engine.terms.stems import FUNCTION_WORDS
from tdt_app.engine.terms.weights import SUBLINEAR

_NAME_FREQUENCY = 2e-7  # at least, so that names are not the first terms to be cut


@dataclass(frozen=True)
class Settings:
    dimensions: int = 160
    most_terms: int = 147_000
    english_teacher: float = 1.2  # its weight beside the multilingual one's 1
    dictionary: float = 0.6  # the share of a Chinese word's vector that comes from its English senses
    half_weight: float = 1e-3  # the frequency at which a word counts half
    whitening: float = 0.45
    remapping: float = 0.5  # the share of each vector that goes through the map from word sums to sentences
    context: float = 0.8  # the weight of the mean sentence that a term occurs in
    stiffness: float = 1.0  # how firmly a term keeps its vector when sentences say otherwise


@dataclass(frozen=True)
class Taught:
    """Texts of one language with the teachers' vectors. Chinese has none from the English teacher."""

    texts: list[str]
    multilingual: np.ndarray
    english: np.ndarray | None = None


class Name(NamedTuple):
    english: str
    chinese: str
    description: str
    frequency: float  # of the Chinese


@dataclass(frozen=True)
class Terms:
    keys: np.ndarray
    frequencies: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray

    def counted(self, texts: list[str]) -> csr_array:
        """Texts × terms, weighted as the application weighs them."""
        keys, rows, values = _entries(texts)
        columns = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        values = values * self.weights[columns] * (self.keys[columns] == keys)
        return csr_array((values.astype(np.float32), (rows, columns)), (len(texts), len(self.keys)))


def distil(
    words: list[Taught],
    frequencies: list[np.ndarray],
    senses: dict[str, list[str]],
    names: list[Name],
    sentences: list[Taught],
    settings: Settings,
) -> Table:
    """Each list holds the English and then the Chinese."""
    word_targets, targets = _joined(words, settings), _joined(sentences, settings)
    basis = _principal_axes(np.vstack([part[::3] for part in (*targets, word_targets[0][:20_000])]), settings)
    word_targets, targets = ([unit(part @ basis) for part in parts] for parts in (word_targets, targets))
    english = _from_words(words[0].texts, frequencies[0], word_targets[0], settings)
    english = _from_sentences(english, sentences[0].texts, targets[0], settings)
    translated = unit(_translations(english, [senses.get(word, []) for word in words[1].texts]))
    mixed = unit(settings.dictionary * translated + (1 - settings.dictionary) * word_targets[1])
    chinese = _from_words(words[1].texts, frequencies[1], mixed, settings, _straddling(words[1].texts, frequencies[1]))
    chinese = _from_sentences(chinese, sentences[1].texts, targets[1], settings)
    return _rounded(_with_names(english, chinese, names), settings)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9))


def _joined(taught: list[Taught], settings: Settings) -> list[np.ndarray]:
    """Both teachers side by side, each language centred. For Chinese, the English teacher's part is predicted."""
    english, chinese = (unit(part.multilingual - part.multilingual.mean(0)) for part in taught)
    second = settings.english_teacher * unit(taught[0].english - taught[0].english.mean(0))
    return [np.hstack([english, second]), np.hstack([chinese, chinese @ _regression(english, second)])]


def _regression(inputs: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    squares = inputs.T @ inputs
    return np.linalg.solve(
        squares + 0.05 * squares.diagonal().mean() * np.eye(len(squares), dtype="f4"), inputs.T @ outputs
    )


def _principal_axes(rows: np.ndarray, settings: Settings) -> np.ndarray:
    variances, axes = np.linalg.eigh(rows.T @ rows)
    return (axes * variances.clip(1e-6) ** (-settings.whitening / 2))[:, : -settings.dimensions - 1 : -1]


def _entries(texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The key, the text and the weight of every term but the function words."""
    bags = count_terms([""] * len(texts), texts)
    rows = np.repeat(np.arange(len(texts)), np.diff(bags.indptr))
    values = SUBLINEAR[bags.counts] * LEAD.take(np.arange(len(rows)) - bags.indptr[rows], mode="clip")
    kept = bags.flags & (COMMON | HAN) != COMMON  # a Chinese particle may be part of a word, as in 首都
    return keys_of(bags)[kept], rows[kept], values[kept]


def _from_words(
    words: list[str], frequencies: np.ndarray, vectors: np.ndarray, settings: Settings, noise: np.ndarray | None = None
) -> Terms:
    """A term's vector is the mean over its words: the forms of a stem, or the words that have a pair of characters."""
    keys, rows, _ = _entries(words)
    stems = count_terms([""], [" ".join(FUNCTION_WORDS)]).terms  # which rare words share, as "ands" does with "and"
    keys, rows = (part[~np.isin(keys, stems)] for part in (keys, rows))
    keys, columns = np.unique(keys, return_inverse=True)
    shares = csr_array((frequencies[rows], (columns, rows)), (len(keys), len(words)))
    totals = shares.sum(1)
    parts = np.bincount(rows, minlength=len(words)).clip(1) ** 0.7  # a long word is the sum of its pairs
    means = (diags_array(1 / totals) @ shares @ diags_array(1 / parts)).astype(np.float32) @ vectors
    weights = settings.half_weight / (settings.half_weight + totals)
    if noise is not None:
        weights *= totals / (totals + noise[keys - TERMS])
    return Terms(keys, totals, weights, means)


def _straddling(words: list[str], frequencies: np.ndarray) -> np.ndarray:
    """By term: how often its two characters meet by chance, as the end of one word and the start of the next."""
    ends, starts = np.zeros((2, 0x10000))
    np.add.at(ends, [ord(word[-1]) for word in words], frequencies)
    np.add.at(starts, [ord(word[0]) for word in words], frequencies)
    pairs = sorted({word[at : at + 2] for word in words for at in range(len(word) - 1)})
    keys, rows, _ = _entries(pairs)
    chances = np.array([ends[ord(first)] * starts[ord(second)] for first, second in pairs])
    return np.bincount(keys - TERMS, chances[rows], TERMS)


def _translations(english: Terms, senses: list[list[str]]) -> np.ndarray:
    """For each word, the sum of its senses' vectors, the earlier ones counting more."""
    owners, ranks = np.array([(row, rank) for row, own in enumerate(senses) for rank in range(len(own))]).T
    vectors = unit(english.counted([sense for own in senses for sense in own]) @ english.vectors)
    return (
        csr_array(((0.7**ranks).astype("f4"), (owners, np.arange(len(owners)))), (len(senses), len(owners))) @ vectors
    )


def _from_sentences(terms: Terms, sentences: list[str], targets: np.ndarray, settings: Settings) -> Terms:
    """Move the vectors so that a sentence's sum points where the teachers' vector does.

    One linear map moves all terms, those that no sentence has too. Then ridge regression moves each on its own, and
    last it takes on some of the sentences that it occurs in, which say what subjects it belongs to.
    """
    counts = terms.counted(sentences)
    mapped = terms.vectors @ _regression(unit(counts @ terms.vectors), targets)
    mapped *= np.linalg.norm(terms.vectors) / np.linalg.norm(mapped)
    vectors = settings.remapping * mapped + (1 - settings.remapping) * terms.vectors
    counts = (diags_array(1 / (np.linalg.norm(counts @ vectors, axis=1) + 0.05)) @ counts).astype(np.float32)
    sums = counts @ vectors
    errors = targets / np.mean((sums * targets).sum(1)) * np.mean((sums * sums).sum(1)) - sums
    seen = np.flatnonzero(counts.sum(0))
    counts = counts[:, seen]
    shape, size = (len(seen), vectors.shape[1]), len(seen) * vectors.shape[1]
    diagonal = ((counts * counts).sum(0) + settings.stiffness).repeat(shape[1])

    def normal(flat: np.ndarray) -> np.ndarray:
        return (counts.T @ (counts @ flat.reshape(shape))).ravel() + settings.stiffness * flat

    system, scaling = (LinearOperator((size, size), times, dtype="f4") for times in (normal, lambda x: x / diagonal))
    vectors[seen] += cg(system, (counts.T @ errors).ravel(), rtol=0.02, maxiter=20, M=scaling)[0].reshape(shape)
    has = (counts > 0).astype(np.float32)
    contexts = (has.T @ targets) / (has.sum(0) + 3)[:, None]
    vectors[seen] += settings.context * np.linalg.norm(vectors[seen], axis=1, keepdims=True) * contexts
    return Terms(terms.keys, terms.frequencies, terms.weights, vectors)


def _with_names(english: Terms, chinese: Terms, names: list[Name]) -> list[Terms]:
    """Draw both spellings of a name to one vector, which also says who or where that is. The teachers know few names.

    A term moves as far as the name accounts for its occurrences, and one that the table lacks is added.
    """
    spelt, in_chinese, described, frequencies = zip(*names, strict=True)
    targets = unit(sum(unit(english.counted(list(texts)) @ english.vectors) for texts in (spelt, described)))
    frequencies, tied = np.maximum(frequencies, _NAME_FREQUENCY), []
    for terms, texts, most in ((english, spelt, 0.6), (chinese, in_chinese, 0.8)):
        named, rows, _ = _entries(list(texts))
        keys = np.union1d(terms.keys, named)
        known, size = np.searchsorted(keys, terms.keys), len(keys)
        totals, weights, vectors = np.zeros(size), np.ones(size), np.zeros((size, targets.shape[1]), np.float32)
        totals[known], weights[known], vectors[known] = terms.frequencies, terms.weights, terms.vectors
        shares = csr_array((frequencies[rows], (np.searchsorted(keys, named), rows)), (size, len(names)))
        as_name = shares.sum(1)
        pull = np.where(totals > 0, most * np.minimum(1, 3 * as_name / totals.clip(1e-12)), 1)[:, None]
        parts = np.bincount(rows, minlength=len(names)).clip(1)[:, None] ** 0.5
        wanted = shares @ (targets / parts) / as_name.clip(1e-12)[:, None]
        vectors = ((1 - pull) * vectors + pull * wanted).astype(np.float32)
        tied.append(Terms(keys, np.maximum(totals, as_name), weights, vectors))
    return tied


def _rounded(languages: list[Terms], settings: Settings) -> Table:
    """The terms that count most in running text, with a byte for each dimension."""
    keys = np.concatenate([terms.keys for terms in languages])
    vectors = np.vstack([terms.vectors * terms.weights[:, None].astype(np.float32) for terms in languages])
    frequencies = np.concatenate([terms.frequencies for terms in languages])
    kept = np.argsort(-frequencies * np.linalg.norm(vectors, axis=1), kind="stable")[: settings.most_terms]
    scales = (np.abs(vectors[kept]).max(1) / 127).astype(np.float32).clip(1e-12)
    return Table(keys[kept].astype(np.int32), scales, np.rint(vectors[kept] / scales[:, None]).astype(np.int8))

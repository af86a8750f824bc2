"""A topic's base scorers in each language: simple linear filters, each right for some topics, which are then stacked.

Every scorer is standardised on the language's background, the sampled documents that are not examples. The documents
that shaped a scorer are scored as if each had been left out, so that their scores are like those of new documents.
"""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing import term_scorers
from tdt_app.engine.routing.feature_cache import FeatureCache, LanguageCache
from tdt_app.engine.routing.term_scorers import TermScorer, TopicTerms, own_held_out, term_scores, term_weights
from tdt_app.engine.routing.training_set import TrainingSet, Verdicts
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.routing.verdict_model import VerdictModel

_BACKGROUND = 3072
_JUDGED_BACKGROUND = 384  # is enough where all is judged, since the held-out verdicts then say the rest
_FEEDBACK_REACH = 0.015  # of the unjudged documents, over which their weight in the feedback falls by a factor of e
DEPTHS = 0.6 / 1.45 ** np.arange(14, -1, -1)  # shares of the unjudged documents, at which cohesion is measured
_POSITIVE_SHARE = 0.65  # of an example's pull on its own SVM score, that which goes through the terms in favour


class DenseScorer(IntEnum):
    """The likeness to a mean document, in the embedding or in the latent components.

    Feedback is pseudo-relevance feedback: the mean of the nearest unjudged documents. It carries a topic from a name,
    or from the other language, to the way in which this language's documents speak of it.
    """

    EMBEDDING_EXAMPLES = term_scorers.COUNT  # of both languages
    WHITENED_EXAMPLES = auto()  # the same as Fisher's discriminant, which discounts what tells outlets apart
    EMBEDDING_REJECTED = auto()  # the near misses of both languages
    EMBEDDING_KEYWORDS = auto()
    LSA_EXAMPLES = auto()  # with the weak components brought up
    EMBEDDING_CARRIED = auto()  # the other language's feedback, which says more than its few examples do
    EMBEDDING_FEEDBACK = auto()
    WHITENED_FEEDBACK = auto()
    LSA_FEEDBACK = auto()


SCORERS = (*(f"terms_{scorer.name.lower()}" for scorer in TermScorer), *(scorer.name.lower() for scorer in DenseScorer))
_FEEDBACK = slice(DenseScorer.EMBEDDING_FEEDBACK, None)


class Scores(NamedTuple):
    """Standardised scores, documents × scorers, by which the meta-model judges a topic in one language."""

    examples: Floats  # held out
    example_shares: Floats  # how many verdicts each stands for
    taught: Floats  # one row: the mean example, not held out
    rejected: Floats  # held out, the nearest first
    rejected_shares: Floats
    background: Floats
    background_rows: Rows
    is_unjudged: NDArray[np.bool_]
    cohesion: Floats  # 2 × DEPTHS, in the latent components and in the embedding


@dataclass(frozen=True)
class BaseScorers:
    """A document's raw scores are its sparse part times `weights`, plus its dense part times `dense_weights`."""

    weights: Floats  # columns × the term scorers
    dense_weights: Floats  # all scorers × dimensions
    centres: Floats
    spreads: Floats
    scores: Scores
    judged: Rows  # which of the topic's verdicts `scores` has: the examples, then the rejected

    def standardised(self, vectors: Vectors, places: Rows) -> Floats:
        """Documents × scorers."""
        scores = vectors.dense[places] @ self.dense_weights.T
        scores[:, : term_scorers.COUNT] += term_scores(vectors, places, self.weights)
        scores -= self.centres
        scores /= self.spreads
        return scores

    def blended(self, shares: Floats) -> tuple[Floats, Floats, float]:
        """The sparse weights, dense weights and intercept of a weighted sum of the standardised scorers."""
        shares = (shares / self.spreads).astype(np.float32)
        return self.weights @ shares[: term_scorers.COUNT], shares @ self.dense_weights, float(-shares @ self.centres)


class _Shared(NamedTuple):
    """What passes between the languages: mean embeddings, and how many documents went into each."""

    example: Floats
    examples: int
    near_miss: Floats
    near_misses: int
    keywords: Floats
    carried: Floats  # the feedback of the language that was fitted first


def fit_scorers(cache: FeatureCache, training: TrainingSet) -> list[BaseScorers]:
    """One set for each language."""
    parts = [
        (own, said, VerdictModel.fit(own, said)) for own, said in zip(cache.languages, training.languages, strict=True)
    ]
    examples = np.vstack([own.embeddings[said.places[model.examples]] for own, said, model in parts])
    misses = np.vstack([own.embeddings[said.places[model.rejected[: model.near_misses]]] for own, said, model in parts])
    typed = training.keywords.embedding
    shared = _Shared(_mean(examples), len(examples), _mean(misses), len(misses), typed, np.zeros_like(typed))
    # The better taught language goes first. With keywords alone, that is the one whose documents have them more.
    knowledge = [(len(model.examples), _keyword_frequency(own, said)) for own, said, model in parts]
    fitted = {}
    for language in sorted(range(len(parts)), key=knowledge.__getitem__, reverse=True):
        fitted[language] = _scorers(cache, *parts[language], shared)
        feedback = fitted[language].dense_weights[DenseScorer.EMBEDDING_FEEDBACK]
        shared = shared._replace(carried=feedback[cache.languages[language].embedding])
    return [fitted[language] for language in sorted(fitted)]


def _keyword_frequency(language: LanguageCache, verdicts: Verdicts) -> float:
    return float(language.vectors.scores(verdicts.keywords, language.frequencies).sum()) / (
        len(verdicts.is_judged) + 10
    )


def _scorers(
    cache: FeatureCache, language: LanguageCache, verdicts: Verdicts, model: VerdictModel, shared: _Shared
) -> BaseScorers:
    vectors, judged = language.vectors, np.append(model.examples, model.rejected)
    size = min(_JUDGED_BACKGROUND + 8 * np.count_nonzero(~verdicts.is_judged), _BACKGROUND)
    background = np.flatnonzero(~verdicts.is_example)[:size]
    places, is_unjudged = verdicts.places[judged], ~verdicts.is_judged[background]
    topic = _topic_terms(language, verdicts, model)
    weights, lengths = term_weights(topic)
    dense_weights = _dense_weights(cache, language, verdicts, model, shared)

    # The background is nearly all of the sample's first documents, so those are scored where they lie.
    dense = vectors.dense[: background.max(initial=-1) + 1]
    usual = (dense @ dense_weights.T)[background]
    usual[:, : term_scorers.COUNT] += term_scores(vectors, background, weights)
    ranked = _ranked(dense, background[is_unjudged], usual[is_unjudged], topic.examples, shared)
    dense_weights[_FEEDBACK], shares, own = _feedback(cache, language, dense, ranked)
    usual[:, _FEEDBACK] = (dense @ dense_weights[_FEEDBACK].T)[background]
    _leave_out(usual[:, _FEEDBACK], np.searchsorted(background, ranked[: len(shares)]), shares[:, None], own)

    said = vectors.dense[places] @ dense_weights.T
    said[:, : term_scorers.COUNT] += term_scores(vectors, places, weights)
    taught = _mean(said[: topic.examples])[None]
    _hold_out(said, cache, language, places, model, topic, shared)

    # With little background, a scorer's spread is guessed from the length of its weights.
    in_embedding = dense_weights[:, language.embedding]
    guess = ((in_embedding @ cache.covariance) * in_embedding).sum(1) + 0.01 * (
        dense_weights[:, language.lsa] ** 2
    ).sum(1)
    guess[: term_scorers.COUNT] += (0.03 * lengths) ** 2
    centres = usual.sum(0) / (len(usual) + 2)
    usual -= centres
    spreads = np.sqrt((np.einsum("dk,dk->k", usual, usual) + 10 * guess) / (len(usual) + 10)) + np.float32(1e-6)
    said = (said - centres) / spreads
    example_share = verdicts.shares[verdicts.relevant].sum() / max(topic.examples, 1)
    scores = Scores(
        examples=said[: topic.examples],
        example_shares=np.full(topic.examples, example_share, np.float32),
        taught=(taught - centres) / spreads * (topic.examples > 0),
        rejected=said[topic.examples :],
        rejected_shares=model.rejected_shares,
        background=usual / spreads,
        background_rows=language.sample_rows[background],
        is_unjudged=is_unjudged,
        cohesion=_cohesion(language, dense, ranked),
    )
    return BaseScorers(weights, dense_weights, centres, spreads, scores, verdicts.used[judged])


def _topic_terms(language: LanguageCache, verdicts: Verdicts, model: VerdictModel) -> TopicTerms:
    vectors, width = language.vectors, language.vectoriser.width
    examples, misses = verdicts.places[model.examples], verdicts.places[model.rejected[: model.near_misses]]
    return TopicTerms(
        svm=model.svm.weights,
        keywords=vectors.total(verdicts.keywords, _shares(len(verdicts.keywords)), width),
        rejected=vectors.total(misses, _shares(len(misses)), width),
        in_examples=vectors.signs(examples, width),
        in_sample=language.frequencies,
        examples=len(examples),
        sampled=int(np.count_nonzero(verdicts.is_example)),
    )


def _dense_weights(
    cache: FeatureCache, language: LanguageCache, verdicts: Verdicts, model: VerdictModel, shared: _Shared
) -> Floats:
    """All but the feedback's."""
    dense, lsa, embedding = language.vectors.dense, language.lsa, language.embedding
    weights = np.zeros((len(SCORERS), dense.shape[1]), np.float32)
    weights[TermScorer.SVM] = model.svm.dense_weights
    weights[DenseScorer.EMBEDDING_EXAMPLES, embedding] = shared.example
    weights[DenseScorer.WHITENED_EXAMPLES, embedding] = shared.example @ cache.whitening
    weights[DenseScorer.EMBEDDING_REJECTED, embedding] = shared.near_miss
    weights[DenseScorer.EMBEDDING_KEYWORDS, embedding] = shared.keywords
    weights[DenseScorer.EMBEDDING_CARRIED, embedding] = shared.carried
    weights[DenseScorer.LSA_EXAMPLES, lsa] = _mean(dense[verdicts.places[model.examples], lsa]) * language.fineness
    return weights


def _ranked(dense: Floats, places: Rows, scores: Floats, examples: int, shared: _Shared) -> Rows:
    """These unjudged documents, the nearest to the topic first: by a fixed blend, and then one round of feedback."""
    if not len(places):
        return places
    named, against = 1 / (1 + shared.examples / 6), shared.near_misses / (shared.near_misses + 5)
    blend = np.zeros(len(SCORERS), np.float32)
    blend[[TermScorer.SVM, DenseScorer.EMBEDDING_EXAMPLES, DenseScorer.WHITENED_EXAMPLES]] = 1.5, 0.7, 0.5
    blend[[DenseScorer.EMBEDDING_KEYWORDS, DenseScorer.EMBEDDING_REJECTED]] = 1.7 * named, -0.3 * against
    blend[DenseScorer.EMBEDDING_CARRIED] = 0.6 / (1 + examples)
    keywords = named * np.arcsinh(_standardised(scores[:, TermScorer.KEYWORDS]))
    first = _standardised(scores @ (blend / (scores.std(0) + np.float32(1e-9))) + keywords)
    shares = _feedback_shares(len(places))
    second = _standardised((dense @ (shares @ dense[places[np.argsort(-first)[: len(shares)]]]))[places])
    return places[np.argsort(-first - 0.6 * second)]


def _feedback(cache: FeatureCache, language: LanguageCache, dense: Floats, ranked: Rows) -> tuple[Floats, ...]:
    """The feedback scorers' weights, the nearest documents' shares in them, and their scores on themselves."""
    shares = _feedback_shares(len(ranked))
    nearest = dense[ranked[: len(shares)]]
    views = np.zeros((3, *nearest.shape), np.float32)  # scorers × documents × dimensions
    views[0, :, language.embedding] = nearest[:, language.embedding]
    views[1, :, language.embedding] = nearest[:, language.embedding] @ cache.whitening
    views[2, :, language.lsa] = nearest[:, language.lsa]
    return shares @ views, shares, np.einsum("sdk,dk->ds", views, nearest)


def _cohesion(language: LanguageCache, dense: Floats, ranked: Rows) -> Floats:
    """The mean cosine of two documents among the nearest, to each depth. It falls once the topic is exhausted."""
    counts = np.minimum((DEPTHS * len(ranked)).astype(int) + 2, len(ranked))
    nearest = dense[ranked[: counts[-1]]]
    sums = (np.arange(len(nearest)) < counts[:, None]).astype(np.float32) @ nearest
    found = []
    for part in (language.lsa, language.embedding):
        own = np.append(0, np.einsum("dk,dk->d", nearest[:, part], nearest[:, part]).cumsum())[counts]
        found.append(((sums[:, part] ** 2).sum(1) - own) / np.maximum(counts * (counts - 1), 1))
    return np.array(found, np.float32)


def _feedback_shares(unjudged: int) -> Floats:
    scale = 2 + _FEEDBACK_REACH * unjudged
    return _shares(min(int(3 * scale), unjudged), scale)


def _hold_out(
    scores: Floats,
    cache: FeatureCache,
    language: LanguageCache,
    places: Rows,
    model: VerdictModel,
    topic: TopicTerms,
    shared: _Shared,
) -> None:
    """Rewrite the scores of the examples and the rejected, in place, as if each had not been taught."""
    examples, misses = slice(topic.examples), slice(topic.examples, topic.examples + model.near_misses)

    def leave_out(scorer: int, rows: slice, shares: Floats | float, own: Floats | float) -> None:
        _leave_out(scores[:, scorer], rows, shares, own)

    if model.near_misses:
        embeddings = language.embeddings[places[misses]]
        leave_out(TermScorer.REJECTED, misses, 1 / model.near_misses, 1.0)
        leave_out(DenseScorer.EMBEDDING_REJECTED, misses, 1 / shared.near_misses, (embeddings**2).sum(1))
    if topic.examples:
        embeddings, latent = (
            language.embeddings[places[examples]],
            language.vectors.dense[places[examples], language.lsa],
        )
        leave_out(DenseScorer.EMBEDDING_EXAMPLES, examples, 1 / shared.examples, (embeddings**2).sum(1))
        leave_out(
            DenseScorer.WHITENED_EXAMPLES,
            examples,
            1 / shared.examples,
            (embeddings @ cache.whitening * embeddings).sum(1),
        )
        leave_out(DenseScorer.LSA_EXAMPLES, examples, 1 / topic.examples, latent**2 @ language.fineness)
        scores[examples, TermScorer.OWN] = own_held_out(language.vectors, places[examples], topic)
        pull = scores[:, TermScorer.SVM] - (
            model.svm.held_out[np.append(model.examples, model.rejected)] - model.svm.bias
        )
        scores[:, TermScorer.SVM] -= pull
        scores[examples, TermScorer.SVM_POSITIVE] -= _POSITIVE_SHARE * pull[examples]


def _leave_out(scores: Floats, rows: Rows | slice, shares: Floats | float, own: Floats | float) -> None:
    """Take documents out of the mean that they are scored against. `own` is each one's score against itself."""
    scores[rows] = (scores[rows] - shares * own) / np.maximum(1 - shares, 0.05)


def _mean(rows: Floats) -> Floats:
    """Zeros if there are none."""
    return rows.sum(0) / np.float32(max(len(rows), 1))


def _standardised(scores: Floats) -> Floats:
    return (scores - scores.mean()) / (scores.std() + np.float32(1e-9))


def _shares(count: int, scale: float = np.inf) -> Floats:
    """Shares that add up to 1, and fall by a factor of e in every `scale` places."""
    shares = np.exp(-np.minimum(np.arange(count, dtype=np.float32) / np.float32(scale), 30))
    return shares / max(shares.sum(), 1)

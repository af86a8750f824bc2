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
from tdt_app.engine.routing.term_scorers import TermScorer, TopicTerms, held_out_scores, term_scores, term_weights
from tdt_app.engine.routing.training_set import TrainingSet, Verdicts
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.routing.verdict_model import VerdictModel

_BACKGROUND = 3072
_JUDGED_BACKGROUND = 384  # is enough where all is judged, since the held-out verdicts then say the rest
_RECENCY = 8.0  # examples, over which their weight in RECENT falls by a factor of e
_NEAR, _WIDE = 0.015, 0.07  # of the unjudged documents, likewise for their weight in the feedback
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
    LSA_KEYWORDS = auto()
    LSA_EXAMPLES = auto()  # with the weak components brought up
    EMBEDDING_CARRIED = auto()  # the other language's feedback, which says more than its few examples do
    LSA_WIDE_FEEDBACK = auto()
    EMBEDDING_FEEDBACK = auto()
    WHITENED_FEEDBACK = auto()
    LSA_FEEDBACK = auto()


SCORERS = (*(f"terms_{scorer.name.lower()}" for scorer in TermScorer), *(scorer.name.lower() for scorer in DenseScorer))
_FEEDBACK = slice(DenseScorer.LSA_WIDE_FEEDBACK, None)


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
        return (scores - self.centres) / self.spreads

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
    shared = _Shared(
        _mean(examples), len(examples), _mean(misses), len(misses), training.keywords.embedding, 0 * _mean(examples)
    )
    # The better taught language goes first. With keywords alone, that is the one whose documents have them more.
    knowledge = [(len(model.examples), _keyword_frequency(own, said)) for own, said, model in parts]
    fitted = {}
    for language in sorted(range(len(parts)), key=knowledge.__getitem__, reverse=True):
        fitted[language] = scorers = _scorers(cache, *parts[language], shared)
        shared = shared._replace(
            carried=scorers.dense_weights[DenseScorer.EMBEDDING_FEEDBACK, parts[language][0].embedding]
        )
    return [fitted[language] for language in sorted(fitted)]


def _keyword_frequency(language: LanguageCache, verdicts: Verdicts) -> float:
    return float(language.vectors.scores(verdicts.keywords, language.terms.mean).sum())


def _scorers(
    cache: FeatureCache, language: LanguageCache, verdicts: Verdicts, model: VerdictModel, shared: _Shared
) -> BaseScorers:
    vectors, judged = language.vectors, np.append(model.examples, model.rejected)
    size = min(_JUDGED_BACKGROUND + 8 * np.count_nonzero(~verdicts.is_judged), _BACKGROUND)
    background = np.flatnonzero(~verdicts.is_example)[:size]
    places, is_unjudged = verdicts.places[judged], ~verdicts.is_judged[background]
    topic = _topic_terms(language, verdicts, model)
    (weights, lengths), dense_weights = (
        term_weights(topic, language.terms),
        _dense_weights(cache, language, verdicts, model, shared),
    )

    # The background is nearly all of the sample's first documents, so those are scored where they lie.
    dense = vectors.dense[: background.max(initial=-1) + 1]
    usual = (dense @ dense_weights.T)[background]
    usual[:, : term_scorers.COUNT] += term_scores(vectors, background, weights)
    ranked = _ranked(dense, background[is_unjudged], usual[is_unjudged], topic.examples, shared)
    dense_weights[_FEEDBACK], shares, own = _feedback(cache, language, dense, ranked)
    usual[:, _FEEDBACK] = (dense @ dense_weights[_FEEDBACK].T)[background]
    _leave_out(usual[:, _FEEDBACK], np.searchsorted(background, ranked[: len(shares)]), shares, own)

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
    )
    return BaseScorers(weights, dense_weights, centres, spreads, scores, verdicts.used[judged])


def _topic_terms(language: LanguageCache, verdicts: Verdicts, model: VerdictModel) -> TopicTerms:
    vectors, width = language.vectors, language.vectoriser.width
    examples, misses = verdicts.places[model.examples], verdicts.places[model.rejected[: model.near_misses]]
    return TopicTerms(
        svm=model.svm.weights,
        keywords=vectors.total(verdicts.keywords, _shares(len(verdicts.keywords)), width),
        recent=vectors.total(examples[::-1], _shares(len(examples), _RECENCY), width),
        rejected=vectors.total(misses, _shares(len(misses)), width),
        in_examples=vectors.signs(examples, width),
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
    weights[DenseScorer.LSA_KEYWORDS, lsa] = _mean(dense[verdicts.keywords, lsa])
    weights[DenseScorer.LSA_EXAMPLES, lsa] = _mean(dense[verdicts.places[model.examples], lsa]) * language.fineness
    return weights


def _ranked(dense: Floats, places: Rows, scores: Floats, examples: int, shared: _Shared) -> Rows:
    """These unjudged documents, the nearest to the topic first: by a fixed blend, and then one round of feedback."""
    if not len(places):
        return places
    named, against = 1 / (1 + shared.examples / 6), shared.near_misses / (shared.near_misses + 5)
    blend = np.zeros(len(SCORERS), np.float32)
    blend[[TermScorer.SVM, DenseScorer.EMBEDDING_EXAMPLES, DenseScorer.WHITENED_EXAMPLES]] = 1.5, 0.7, 0.5
    blend[[DenseScorer.EMBEDDING_KEYWORDS, DenseScorer.LSA_KEYWORDS]] = 1.5 * named, 0.4 * named
    blend[[DenseScorer.EMBEDDING_REJECTED, DenseScorer.EMBEDDING_CARRIED]] = -0.3 * against, 0.6 / (1 + examples)
    keywords = named * np.arcsinh(_standardised(scores[:, TermScorer.KEYWORDS]))
    first = _standardised(scores @ (blend / (scores.std(0) + np.float32(1e-9))) + keywords)
    shares = _feedback_shares(len(places), _NEAR)
    second = _standardised((dense @ (shares @ dense[places[np.argsort(-first)[: len(shares)]]]))[places])
    return places[np.argsort(-first - 0.6 * second)]


def _feedback(cache: FeatureCache, language: LanguageCache, dense: Floats, ranked: Rows) -> tuple[Floats, ...]:
    """The feedback scorers' weights; and, as ranked documents × scorers, each one's share and score on itself."""
    near, wide = _feedback_shares(len(ranked), _NEAR), _feedback_shares(len(ranked), _WIDE)
    lsa, embedding, close = language.lsa, language.embedding, slice(len(near))
    latent, embeddings = dense[ranked[: len(wide)], lsa], dense[ranked[close], embedding]
    whitened, weights = embeddings @ cache.whitening, np.zeros((4, dense.shape[1]), np.float32)
    weights[0, lsa], weights[3, lsa] = wide @ latent, near @ latent[close]
    weights[1, embedding], weights[2, embedding] = near @ embeddings, near @ whitened
    shares, own = np.zeros((2, len(wide), len(weights)), np.float32)
    shares[:, 0], shares[close, 1:] = wide, near[:, None]
    own[:, 0] = own[:, 3] = np.einsum("dk,dk->d", latent, latent)
    own[close, 1], own[close, 2] = (np.einsum("dk,dk->d", embeddings, other) for other in (embeddings, whitened))
    return weights, shares, own


def _feedback_shares(unjudged: int, reach: float) -> Floats:
    scale = 2 + reach * unjudged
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
        to_mean = language.vectors.scores(places[examples], language.terms.mean)
        leave_out(TermScorer.RECENT, examples, _shares(topic.examples, _RECENCY)[::-1], 1 - to_mean)
        leave_out(DenseScorer.EMBEDDING_EXAMPLES, examples, 1 / shared.examples, (embeddings**2).sum(1))
        leave_out(
            DenseScorer.WHITENED_EXAMPLES,
            examples,
            1 / shared.examples,
            (embeddings @ cache.whitening * embeddings).sum(1),
        )
        leave_out(DenseScorer.LSA_EXAMPLES, examples, 1 / topic.examples, latent**2 @ language.fineness)
        scores[examples, TermScorer.OWN : term_scorers.COUNT] = held_out_scores(
            language.vectors, places[examples], topic, language.terms
        )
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

"""The numbers by which the meta-model knows a topic in one language. None names a word, a language or a source.

A name's first part is its group, which the ablation removes as a whole.
"""

import numpy as np

from tdt_app.engine.routing.feature_cache import FeatureCache
from tdt_app.engine.routing.platt import fit_platt
from tdt_app.engine.routing.scorers import SCORERS, BaseScorers, Scores
from tdt_app.engine.routing.training_set import TrainingSet
from tdt_app.engine.routing.vectors import Floats, Rows

Features = dict[str, float]

_FEW = 12  # verdicts
_PROBED = ("terms_svm", "terms_recent", "terms_keywords", "terms_names", "embedding_examples", "embedding_keywords")
_MEANS = (
    "embedding_examples",
    "embedding_keywords",
    "embedding_feedback",
    "lsa_examples",
    "lsa_keywords",
    "lsa_feedback",
)
_PROBES = [SCORERS.index(name) for name in _PROBED]
_KEYWORDS, _KEYWORD_MEANING = SCORERS.index("terms_keywords"), SCORERS.index("embedding_keywords")
_QUANTILES = {"50": 0.5, "65": 0.65, "80": 0.8, "92": 0.92, "97": 0.97, "99": 0.99, "99.7": 0.997, "100": 0.99999}
_LATELY = 0.8  # of the way through the collection
_USUAL_BOUNDARY = 3.0
# What one language is told of the other.
_SHARED = (
    "examples.low",
    "examples.mean",
    "examples.above_mean",
    "verdicts.boundary",
    "background.97",
    "background.99.7",
    "background.mass",
)


def blend_features(cache: FeatureCache, training: TrainingSet, scorers: BaseScorers, language: int) -> Features:
    """What is known before the scorers are blended: how the topic was taught, and how some of them fare."""
    labels, own, part, scores = training.labels, training.languages[language], cache.languages[language], scorers.scores
    examples, unjudged = np.count_nonzero(own.relevant), np.count_nonzero(~own.is_judged)
    all_examples = sum(np.count_nonzero(verdicts.relevant) for verdicts in training.languages)
    single = [np.count_nonzero(~verdicts.relevant & ~verdicts.complete) for verdicts in training.languages]
    features = {
        "labels.scarcity": 1 / (1 + (len(labels.rows) / _FEW) ** 2),
        "labels.examples": np.log1p(examples),
        "labels.other_examples": np.log1p(all_examples - examples),
        "labels.few_examples": 1 / (1 + examples),
        "labels.few_in_all": 1 / (1 + all_examples),
        "labels.one_example": all_examples == 1,
        "labels.keywords": len(own.keywords),
        "labels.rejections": np.log1p(single[language]),
        "labels.other_rejections": np.log1p(sum(single) - single[language]),
        "labels.labelled_otherwise": np.log1p(np.count_nonzero(~own.relevant & own.complete)),
        "labels.complete": np.count_nonzero(labels.complete) / max(len(labels.rows), 1),
        "labels.fair": labels.fair_labels / max(len(labels.rows), 1),
        "labels.rate": np.log((np.count_nonzero(labels.relevant) + 1) / (len(labels.rows) + 2)),
        "sample.unjudged": np.log1p(unjudged),
        "sample.unjudged_share": unjudged / max(len(own.is_judged), 1),
        "sample.example_share": np.log((np.count_nonzero(own.is_example) + 1) / (len(own.is_example) + 10)),
        "sample.background": np.log1p(min(len(scores.background), 384)),
        "sample.language_share": (len(own.is_judged) + 0.5) / (cache.size + 1),
        "sample.has_lsa": part.lsa.stop > 0,
        "length.typical": np.log(part.typical_length + 5 if part.typical_length else cache.typical_length + 5),
    }
    keywords = scores.background[:, _KEYWORDS]
    hits = keywords - keywords.min(initial=0)
    features |= {
        "keywords.terms": np.log1p(len(training.keywords.ranks)),
        "keywords.hits": np.log((np.count_nonzero(hits > 1e-3) + 0.5) / (len(hits) + 10)),
        "keywords.any_hits": bool(hits.max(initial=0) > 1e-3),
        "keywords.agreement": hits @ scores.background[:, _KEYWORD_MEANING] / (hits.sum() + 1),
    }
    # Examples that the keywords would have put first were probably suggested, and say little of the topic's edge.
    by_keywords, places = np.sort(_keyword_scores(scores.background)), _keyword_scores(scores.examples)
    above = np.log((len(by_keywords) - np.searchsorted(by_keywords, places) + 1) / (len(by_keywords) + 10))
    is_known = len(above) and len(own.keywords)
    features |= {"suggested.mean": above.mean() if is_known else 0, "suggested.last": above.max() if is_known else 0}
    ranks = np.log(training.keywords.ranks / 3000) if len(training.keywords.ranks) else np.zeros(1)
    features |= {"generality.mean": ranks.mean(), "generality.rarest": ranks.max(), "generality.commonest": ranks.min()}
    for name in _MEANS:
        at = SCORERS.index(name)
        length = np.sqrt(scorers.dense_weights[at] @ scorers.dense_weights[at])
        features[f"coherence.{name}"] = length  # of a mean of unit vectors
        features[f"breadth.{name}"] = 10 * scorers.spreads[at] / (length + 0.01)  # a wide subject parts the documents
    features["breadth.keywords_usual"] = 10 * training.keywords.embedding @ part.vectoriser.embedding_centre
    features["breadth.narrow_sample"] = np.linalg.norm(part.vectoriser.embedding_centre)
    held_out = scores.examples[:, _PROBES].sum(0) / max(len(scores.examples), 1)
    probed = np.ascontiguousarray(scores.background.T[_PROBES])
    tails = np.cbrt((probed * probed * probed).sum(1) / (probed.shape[1] + 10))  # skewness
    features |= {f"probes.{name}": value for name, value in zip(_PROBED, held_out, strict=True)}
    features |= {f"skew.{name}": value for name, value in zip(_PROBED, tails, strict=True)}
    features["coherence.terms"] = np.log(max(held_out[1] * scorers.spreads[_PROBES[1]], 0) + 0.01)
    nearness = scores.background[:, [SCORERS.index("terms_svm"), SCORERS.index("embedding_examples")]].sum(1)
    return features | _timing(labels.rows[labels.relevant], scores, nearness)


def calibration_features(scores: list[Scores], blends: list[tuple[Floats, ...]], examples: Rows) -> list[Features]:
    """For each language, where the verdicts and the background lie on the blended score.

    `blends` holds the blended scores of the held-out examples, the mean example, the rejected and the background.
    """
    own = [_standing(part, *blend, examples) for part, blend in zip(scores, blends, strict=True)]
    return [
        mine | {f"other.{name}": theirs[name] for name in _SHARED} for mine, theirs in zip(own, own[::-1], strict=True)
    ]


def _standing(
    scores: Scores, examples: Floats, taught: Floats, rejected: Floats, background: Floats, rows: Rows
) -> Features:
    ordered = np.sort(np.append(background, 0))
    low, mean, high = _spread(examples)
    _, rejected_mean, rejected_high = _spread(rejected[:32])
    above = np.log(
        (len(ordered) - np.searchsorted(ordered, [low, mean, mean / 2, rejected_mean, ordered[-1] / 2]) + 1)
        / (len(ordered) + 10)
    )
    judged, relevant = (
        np.append(examples, rejected) - _USUAL_BOUNDARY,
        np.arange(len(examples) + len(rejected)) < len(examples),
    )
    shares = np.append(scores.example_shares, scores.rejected_shares).astype(float)
    slope, intercept = fit_platt(judged.clip(-15, 15).astype(np.float32), relevant, shares, 1.0, 0.0, 0.3)
    boundary = np.clip(-intercept / max(slope, 0.2), -12, 20)
    accepted = shares * (judged > boundary - 0.5)
    keywords = scores.background[:, _KEYWORDS]
    hits = keywords - keywords.min(initial=0) > 1e-3
    features = {f"background.{name}": ordered[int(share * len(ordered))] for name, share in _QUANTILES.items()}
    features |= {
        "background.mass": np.log(np.exp(ordered.clip(max=8)).mean()),
        "background.above_half": above[4],
        "examples.low": low,
        "examples.mean": mean,
        "examples.high": high,
        "examples.taught": taught[0],
        "examples.above_low": above[0],
        "examples.above_mean": above[1],
        "examples.above_half": above[2],
        "rejected.mean": rejected_mean,
        "rejected.high": rejected_high,
        "rejected.above_mean": above[3],
        "verdicts.boundary": boundary + _USUAL_BOUNDARY,
        "verdicts.slope": np.log(max(slope, 0.2)),
        "verdicts.recall": (accepted[relevant].sum() + 0.5) / (shares[relevant].sum() + 1),
        "verdicts.precision": (accepted[relevant].sum() + 0.5) / (accepted.sum() + 1),
        "keywords.standing": background[hits].sum() / (np.count_nonzero(hits) + 0.5),
    }
    # What came before an event's first report shows how near a document can be without belonging to it.
    is_earlier = scores.background_rows < (rows[0] if len(rows) else 0)
    for name, part in (("earlier", is_earlier), ("later", ~is_earlier)):
        peaks = np.sort(np.append(background[part & scores.is_unjudged], np.zeros(8)))
        features |= {f"peaks.{name}_1": peaks[-1], f"peaks.{name}_3": peaks[-3], f"peaks.{name}_8": peaks[-8]}
    return features


def _keyword_scores(scores: Floats) -> Floats:
    return scores[:, _KEYWORD_MEANING] + 0.5 * np.arcsinh(scores[:, _KEYWORDS])


def _spread(values: Floats) -> tuple[float, float, float]:
    """The 20th percentile, the mean and the 80th."""
    if not len(values):
        return 0, 0, 0
    ordered = np.sort(values)
    return ordered[len(values) // 5], ordered.mean(), ordered[4 * len(values) // 5]


def _timing(examples: Rows, scores: Scores, nearness: Floats) -> Features:
    """An event's documents come together and then stop; a subject's come all the time.

    The documents nearest to the topic are compared with all, so a collection that is in no order of time says nothing.
    """
    ranked = scores.background_rows[scores.is_unjudged][np.argsort(-nearness[scores.is_unjudged])]
    span = max(scores.background_rows.max(initial=0), examples.max(initial=0)) + 10
    first, middle, last = examples[[0, len(examples) // 2, -1]] if len(examples) else (0, span // 2, span - 10)
    marks = np.stack([np.log(np.abs(ranked - middle) / span + 0.01), ranked < first, ranked > _LATELY * span])
    usual = marks.sum(1) / max(len(ranked), 1)
    features = {
        "timing.duration": np.log((last - first) / span + 0.003),
        "timing.since_last": np.log(1.02 - last / span),
        "timing.earlier": usual[1],
    }
    for count in (6, 32):
        excess = (marks[:, :count] - usual[:, None]).sum(1) / count * (len(examples) > 0)
        features |= {
            f"timing.{name}_{count}": value for name, value in zip(("distance", "earlier", "late"), excess, strict=True)
        }
    return features

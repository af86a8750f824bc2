"""The numbers by which the meta-model knows a topic in one language. None names a word, a language or a source.

A name's first part is its group, which the ablation removes as a whole. The calibration's network is blind to the
groups in `UNCALIBRATED`, by which it would recognise the corpora that it was fitted on, and do worse on others.
"""

import numpy as np

from tdt_app.engine.routing.feature_cache import FeatureCache
from tdt_app.engine.routing.platt import fit_platt
from tdt_app.engine.routing.scorers import DEPTHS, SCORERS, BaseScorers, Scores
from tdt_app.engine.routing.training_set import TrainingSet
from tdt_app.engine.routing.vectors import Floats, Rows

Features = dict[str, float]

UNCALIBRATED = ("anchor.", "coherence.", "breadth.")
_FEW = 12  # verdicts
_KEYWORDS = SCORERS.index("terms_keywords")
_NEARNESS = [SCORERS.index("terms_svm"), SCORERS.index("embedding_examples")]
_MEANS = ("embedding_examples", "embedding_keywords", "embedding_feedback", "lsa_examples", "lsa_feedback")
_PERCENTILES = (50, 65, 80, 92, 97, 99, 100)
_LATELY = 0.8  # of the way through the collection
_USUAL_BOUNDARY = 3.0
_NEAR, _ABSENT = 0.3, 0.1  # cosines
# What one language is told of the other.
_SHARED = ("examples.low", "examples.mean", "examples.above_mean", "verdicts.boundary", "anchor.97")


def blend_features(cache: FeatureCache, training: TrainingSet, scorers: BaseScorers, language: int) -> Features:
    """What is known before the scorers are blended: how the topic was taught, and what the sample holds."""
    labels, own, scores = training.labels, training.languages[language], scorers.scores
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
        "sample.has_lsa": cache.languages[language].lsa.stop > 0,
    }
    features |= _likeness(cache, scorers, language) | _breadth(scorers)
    # The rejection floor: a language whose nearest documents are not near at all lacks the topic so far.
    nearest = max(features["likeness.examples_nearest"], features["likeness.keywords_nearest"]) / 5
    is_unseen = unjudged and not examples and not _have_keywords(scores).any()
    features["likeness.absent"] = min(max((_NEAR - nearest) / (_NEAR - _ABSENT), 0), 1) if is_unseen else 0
    return features | _timing(labels.rows[labels.relevant], scores)


def calibration_features(scores: list[Scores], blends: list[tuple[Floats, ...]], examples: Rows) -> list[Features]:
    """For each language, where the verdicts and the background lie on the blended score.

    `blends` holds the blended scores of the held-out examples, the mean example, the rejected and the background.
    """
    ranked = [np.sort(np.append(blend[-1], 0)) for blend in blends]
    own = [
        _verdicts(part, ordered, *blend[:-1]) | _background(part, ordered, blend[-1], examples) | _sweeps(part, ordered)
        for part, ordered, blend in zip(scores, ranked, blends, strict=True)
    ]
    for mine, theirs, ordered in zip(own, own[::-1], ranked, strict=True):
        mine |= {f"other.{name}": theirs[name] for name in _SHARED}
        # A topic tends to be as large a share of one language as of the other.
        for name, depth in (("unlabelled", theirs["unlabelled.depth"]), ("sweep", theirs["sweep.lsa_wide"])):
            mine[f"carried.{name}_depth"], mine[f"carried.{name}_cut"] = depth, _at_depth(ordered, min(depth, -0.5))
    return own


def _likeness(cache: FeatureCache, scorers: BaseScorers, language: int) -> Features:
    """Some documents are always the nearest. These cosines, times 5, say whether they are near at all."""
    part, features = cache.languages[language], {}
    nearest = scorers.dense_weights[SCORERS.index("embedding_feedback"), part.embedding]
    nearest = nearest / (np.sqrt(nearest @ nearest) + 0.1)
    for name in ("examples", "keywords"):
        at = SCORERS.index(f"embedding_{name}")
        wanted = scorers.dense_weights[at, part.embedding]
        scale = 5 / (np.sqrt(wanted @ wanted) + 0.01)
        features[f"likeness.{name}_nearest"] = scale * (wanted @ nearest)
        features[f"likeness.{name}_background"] = scale * scorers.centres[at]
        features[f"likeness.{name}_centre"] = scale * (wanted @ part.vectoriser.embedding_centre)
    return features


def _breadth(scorers: BaseScorers) -> Features:
    """How alike a topic's documents are, and how far they part the background, as a wide subject does."""
    features = {}
    for name in _MEANS:
        at = SCORERS.index(name)
        length = np.sqrt(scorers.dense_weights[at] @ scorers.dense_weights[at])  # of a mean of unit vectors
        features[f"coherence.{name}"], features[f"breadth.{name}"] = length, 10 * scorers.spreads[at] / (length + 0.01)
    return features


def _timing(examples: Rows, scores: Scores) -> Features:
    """An event's documents come together and then stop; a subject's come all the time.

    The documents nearest to the topic are compared with all, so a collection that is in no order of time says nothing.
    """
    nearness = sum(scores.background[scores.is_unjudged, scorer] for scorer in _NEARNESS)
    ranked = scores.background_rows[scores.is_unjudged][np.argsort(-nearness)]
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
        features |= zip((f"timing.{name}_{count}" for name in ("distance", "earlier", "late")), excess, strict=True)
    return features


def _verdicts(scores: Scores, ordered: Floats, examples: Floats, taught: Floats, rejected: Floats) -> Features:
    """Where the held-out verdicts lie. `ordered` is the background, ascending."""
    low, mean, high = _spread(examples)
    above = np.log((len(ordered) - ordered.searchsorted([low, mean, mean / 2]) + 1) / (len(ordered) + 10))
    judged = np.concatenate([examples, rejected]) - _USUAL_BOUNDARY
    relevant = np.arange(len(judged)) < len(examples)
    shares = np.concatenate([scores.example_shares, scores.rejected_shares], dtype=float)
    slope, intercept = fit_platt(judged.clip(-15, 15).astype(np.float32), relevant, shares, 1.0, 0.0, 0.3)
    boundary = min(max(-intercept / max(slope, 0.2), -12), 20)
    accepted = shares * (judged > boundary - 0.5)
    # With no counter-examples, recall² ÷ the share accepted peaks where F1 does (Lee and Liu, 2003).
    cuts = ordered[((1 - DEPTHS) * len(ordered)).astype(int)].astype(float)
    scatter = np.sqrt((((examples - mean) ** 2).sum() + 3 * (0.4 * mean) ** 2 + 1) / (len(examples) + 2))
    recall = (1 + np.tanh(0.85 * (mean - cuts) / scatter)) / 2
    peak = _soft_peak(recall**2 / DEPTHS + 1e-9, 6) * (len(examples) > 0)
    return {
        "examples.low": low,
        "examples.mean": mean,
        "examples.high": high,
        "examples.scatter": scatter,
        "examples.taught": taught[0],
        "examples.above_low": above[0],
        "examples.above_mean": above[1],
        "examples.above_half": above[2],
        "anchor.rejected": _spread(rejected[:32])[2],
        "verdicts.boundary": boundary + _USUAL_BOUNDARY,
        "verdicts.slope": np.log(max(slope, 0.2)),
        "verdicts.recall": (accepted[relevant].sum() + 0.5) / (shares[relevant].sum() + 1),
        "verdicts.precision": (accepted[relevant].sum() + 0.5) / (accepted.sum() + 1),
        "unlabelled.depth": peak @ np.log(DEPTHS),
        "unlabelled.cut": peak @ cuts,
    }


def _background(scores: Scores, ordered: Floats, background: Floats, examples: Rows) -> Features:
    features = {f"anchor.{part}": ordered[min(part * len(ordered) // 100, len(ordered) - 1)] for part in _PERCENTILES}
    hits = _have_keywords(scores)
    features["anchor.keywords"] = background[hits].sum() / (np.count_nonzero(hits) + 0.5)
    # Examples that the keywords would have put first were probably suggested, and say little of the topic's edge.
    by_keywords, places = np.sort(_by_keywords(scores.background)), _by_keywords(scores.examples)
    above = np.log((len(by_keywords) - by_keywords.searchsorted(places) + 1) / (len(by_keywords) + 10))
    above = above if len(above) and by_keywords.any() else np.zeros(1)
    features |= {"suggested.mean": above.mean(), "suggested.last": above.max()}
    # What came before an event's first report shows how near a document can be without belonging to it.
    is_earlier = scores.is_unjudged & (scores.background_rows < (examples[0] if len(examples) else 0))
    peaks = np.sort(np.concatenate([background[is_earlier], np.zeros(3)]))
    return features | {"anchor.earlier_1": peaks[-1], "anchor.earlier_3": peaks[-3]}


def _sweeps(scores: Scores, ordered: Floats) -> Features:
    """Sweep cuts: the depths down to which the nearest documents are most like a cluster, for their number."""
    features = {}
    for space, cohesion in zip(("lsa", "embedding"), np.maximum(scores.cohesion, 1e-4, dtype=float), strict=True):
        for name, power in (("narrow", 0.5), ("wide", 1.0)):
            depth = _soft_peak(cohesion * (DEPTHS / (1 - DEPTHS)) ** power, 10) @ np.log(DEPTHS)
            features[f"sweep.{space}_{name}"], features[f"sweep.{space}_{name}_cut"] = depth, _at_depth(ordered, depth)
    return features


def _have_keywords(scores: Scores) -> np.ndarray:
    """Which documents of the background do."""
    keywords = scores.background[:, _KEYWORDS]
    return keywords - keywords.min(initial=0) > 1e-3


def _by_keywords(scores: Floats) -> np.ndarray:
    return scores[:, SCORERS.index("embedding_keywords")] + 0.5 * np.arcsinh(scores[:, _KEYWORDS])


def _soft_peak(merits: np.ndarray, sharpness: int) -> np.ndarray:
    """Weights that add up to 1, nearly all on the greatest merits."""
    weights = merits**sharpness
    return weights / weights.sum()


def _at_depth(ordered: Floats, log_share: float) -> float:
    """The score which that share of the background exceeds."""
    return ordered[int((1 - np.exp(log_share)) * len(ordered))]


def _spread(values: Floats) -> tuple[float, float, float]:
    """The 20th percentile, the mean and the 80th."""
    if not len(values):
        return 0, 0, 0
    ordered = np.sort(values)
    return ordered[len(values) // 5], ordered.mean(), ordered[4 * len(values) // 5]

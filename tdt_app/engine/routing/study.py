"""What can be learned about one topic: several linear views of it, and traits that say how far to trust each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.labels import Lesson
from tdt_app.engine.routing.margin import Margin, fit_margin, fit_sigmoid
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.routing.workbench import Workbench, lots

TERM_VIEWS = ("margin", "examples", "recent examples", "shared terms", "neighbours", "rejected")
DENSE_VIEWS = ("subject", "broad subject", "neighbours' subject", "wider subject")

_MOST_VERDICTS = 16_000
_MOST_EXAMPLES = 400  # in a mean, which gains nothing from more
_STAND_INS = 1500  # unjudged documents that stand in for counter-examples
_BACKGROUND = 4096
_HALF_LIFE = 6  # examples
_NEIGHBOURHOODS = (4, 16, 64, 256)
_BROAD_DIMENSIONS = 32
P = dict(bg=0.5, cap=0.05, pos=1.0, neg=1.0)


@dataclass(frozen=True)
class Material:
    """A lesson, cut down to a bounded size and laid out on the workbench."""

    lesson: Lesson
    used: Rows  # which of the lesson's verdicts
    places: Rows
    shares: NDArray[np.float64]  # how many verdicts each stands for
    keywords: Rows  # the place of the topic's keywords, if it has any

    @staticmethod
    def gather(bench: Workbench, collection: Collection, lesson: Lesson) -> "Material":
        used, shares = np.arange(len(lesson.rows)), np.ones(len(lesson.rows))
        if len(used) > _MOST_VERDICTS:
            # Single verdicts are corrections, so they are thinned last; and a rare topic keeps its examples.
            rates = np.where(lesson.complete, _rate(lesson.complete, _MOST_VERDICTS), 0)
            rates[lesson.relevant] = np.maximum(rates[lesson.relevant], _rate(lesson.relevant, _MOST_EXAMPLES))
            rates[np.flatnonzero(~lesson.complete)[-_MOST_VERDICTS:]] = 1
            used = np.flatnonzero(lots(lesson.rows) < rates)
            shares = 1 / rates[used]
        keywords = np.array([bench.place_of_text(collection, lesson.seed)] if lesson.seed else [], np.int64)
        return Material(lesson, used, bench.places(collection, lesson.rows[used]), shares, keywords)


@dataclass(frozen=True)
class Study:
    """View v scores a document as its sparse part · `weights[v]` + its dense part · `dense_weights[v]`."""

    weights: Floats  # a row for each of TERM_VIEWS
    dense_weights: Floats  # a row for each of TERM_VIEWS and DENSE_VIEWS
    centres: Floats  # each view's mean and deviation over the background
    spreads: Floats
    odds: tuple[float, float]  # the slope and intercept that make log-odds of the first view
    traits: Floats
    held_out: Floats  # log-odds of the verdicts used

    def scores(self, vectors: Vectors, places: Rows) -> Floats:
        return _scores(self.weights, self.dense_weights, vectors, places)


def study(bench: Workbench, material: Material) -> Study:
    vectors, width, lesson = bench.vectors, bench.space.width, material.lesson
    relevant = lesson.relevant[material.used]
    sample = np.arange(min(len(bench.sample_rows), _BACKGROUND))
    is_judged = _among(bench.sample_rows[sample], lesson.rows)
    unjudged = sample[~is_judged]
    margin, slope, intercept = _margin(bench, material, unjudged[:_STAND_INS])
    held_out = margin.held_out[: len(relevant)]

    examples = material.places[relevant][-_MOST_EXAMPLES:]
    taught = np.append(examples, material.keywords)
    is_rejected = ~relevant & (held_out > -0.9)
    rejected = material.places[is_rejected][-_MOST_EXAMPLES:]
    unjudged_margins = vectors.scores(unjudged, margin.weights) + vectors.dense[unjudged] @ margin.dense_weights
    nearest = unjudged[np.argsort(-unjudged_margins, kind="stable")[: _NEIGHBOURHOODS[-1]]]
    ranks = np.arange(len(nearest))

    def mean(places: Rows, shares: NDArray | None = None) -> Floats:
        shares = np.ones(len(places)) if shares is None else shares
        return vectors.total(places, shares / max(shares.sum(), 1e-9), width)

    def subject(places: Rows, shares: NDArray) -> Floats:
        return (shares / max(shares.sum(), 1e-9)).astype(np.float32) @ vectors.dense[places]

    weights = np.zeros((len(TERM_VIEWS), width), np.float32)
    centroid = mean(taught)
    weights[0], weights[1] = margin.weights, centroid - bench.mean
    weights[2] = mean(taught, 0.5 ** (np.arange(len(taught))[::-1] / _HALF_LIFE)) - bench.mean
    signs = vectors._replace(values=vectors.values)
    weights[3] = centroid * _presence(signs, taught, width)
    if len(nearest):
        weights[4] = mean(nearest[:32], 0.85 ** ranks[:32]) - bench.mean
    if len(rejected):
        weights[5] = -mean(rejected)
    dense_weights = np.zeros((len(TERM_VIEWS) + len(DENSE_VIEWS), bench.space.dimensions), np.float32)
    dense_weights[0] = margin.dense_weights
    if len(bench.space.centre):
        dense_weights[6] = subject(taught, np.ones(len(taught)))
        dense_weights[7, :_BROAD_DIMENSIONS] = dense_weights[6, :_BROAD_DIMENSIONS]
        dense_weights[8] = subject(nearest, 0.85**ranks)
        dense_weights[9] = subject(nearest, 0.985**ranks)

    # The background is what the topic has to stand out from: the unjudged documents and the counter-examples.
    is_example = _among(bench.sample_rows[sample], lesson.rows[lesson.relevant])
    background = sample[~is_example][: 1024 + len(unjudged)]
    scores = _scores(weights, dense_weights, vectors, background)
    lengths = np.sqrt(np.append((weights * weights).sum(1), (dense_weights[len(weights) :] ** 2).sum(1)))
    usual = lengths * np.repeat([0.03, 0.1], [len(TERM_VIEWS), len(DENSE_VIEWS)]) + 1e-6
    centres = scores.sum(0) / (len(scores) + 2)
    spreads = np.sqrt((((scores - centres) ** 2).sum(0) + 10 * usual**2) / (len(scores) + 10))

    # Each example's score in the views that it helped to make, had it been left out.
    own = _scores(weights, dense_weights, vectors, examples)
    others = max(len(taught) - 1, 1)
    to_mean = vectors.scores(examples, bench.mean)
    left_out = {
        0: held_out[relevant][-_MOST_EXAMPLES:] - margin.bias,
        1: ((own[:, 1] + to_mean) * len(taught) - 1) / others - to_mean,
        6: (own[:, 6] * len(taught) - (vectors.dense[examples] ** 2).sum(1)) / others * bool(len(bench.space.centre)),
    }
    rejected_scores = _scores(weights, dense_weights, vectors, rejected)
    rejected_scores[:, 0] = held_out[is_rejected][-_MOST_EXAMPLES:] - margin.bias
    standard = (scores - centres) / spreads
    open_standard = standard[~is_judged[background]]

    count, denied = int(relevant.sum()), ~relevant
    complete = lesson.complete[material.used]
    traits = [
        np.log1p(count),
        1 / max(len(taught), 1),
        count == 0,
        len(material.keywords),
        np.log1p(np.count_nonzero(denied & ~complete)),
        np.log1p(np.count_nonzero(denied & complete)),
        np.log1p(len(rejected)),
        np.count_nonzero(relevant & complete) / max(count, 1),
        np.count_nonzero(lesson.representative) / max(len(lesson.rows), 1),
        np.log((material.shares[relevant].sum() + 1) / (material.shares.sum() + 2)),
        np.log1p(len(unjudged)),
        len(unjudged) / max(len(sample), 1),
        np.log((np.count_nonzero(is_example) + 1) / (len(sample) + 10)),
        np.log1p(min(len(background), 1024)),
        bool(len(bench.space.centre)),
        np.log(bench.typical_length + 1),
        np.log(slope),
        intercept,
        margin.bias,
        np.log(spreads[0] + 1e-3),
        np.log(lengths[1] + 1e-2),
        lengths[6],
        *np.log(spreads / usual + 0.1)[[0, 1, 3, 4, 6]],
        *(standard[:, 1] @ standard[:, [4, 6, 9]] / (len(standard) + 10)),
        *(np.linalg.norm(vectors.dense[nearest[:size]].sum(0)) / size for size in _NEIGHBOURHOODS),
        *_outcome(slope * held_out + intercept, relevant),
    ]
    for view, example_scores in left_out.items():
        traits += _separation(
            (example_scores[: len(examples) * (len(taught) > 1)] - centres[view]) / spreads[view],
            (rejected_scores[:, view] - centres[view]) / spreads[view],
            open_standard[:, view] if len(unjudged) else standard[:, view],
        )
    odds = slope, slope * margin.bias + intercept
    return Study(
        weights,
        dense_weights,
        centres.astype(np.float32),
        spreads.astype(np.float32),
        odds,
        np.array(traits, np.float32),
        slope * held_out + intercept,
    )


def _presence(vectors: Vectors, places: Rows, width: int) -> Floats:
    parts = [vectors.columns[vectors.indptr[p] : vectors.indptr[p + 1]] for p in places]
    return np.bincount(np.concatenate(parts), minlength=width) / len(places)


def _margin(bench: Workbench, material: Material, stand_ins: Rows) -> tuple[Margin, float, float]:
    """The support vector machine, and the slope and intercept that make log-odds of its held-out scores."""
    verdicts = material.lesson.relevant[material.used]
    relevant = np.concatenate([verdicts, np.ones(len(material.keywords), bool), np.zeros(len(stand_ins), bool)])
    # Some of the stand-ins belong to the topic, so all of them together weigh less than the examples.
    doubt = min(P["cap"] * _STAND_INS, P["bg"] * relevant.sum()) / max(len(stand_ins), 50)
    doubt = min(doubt, 0.1)
    costs = np.where(relevant, P["pos"], P["neg"])
    costs[len(costs) - len(stand_ins) :] = doubt
    places = np.concatenate([material.places, material.keywords, stand_ins])
    margin = fit_margin(bench.vectors, places, relevant, costs, bench.space.width)
    shares = np.concatenate([material.shares, np.zeros(len(material.keywords)), np.full(len(stand_ins), doubt)])
    return margin, *fit_sigmoid(margin.held_out, relevant, shares)


def _scores(weights: Floats, dense_weights: Floats, vectors: Vectors, places: Rows) -> Floats:
    scores = vectors.dense[places] @ dense_weights.T
    for view, row in enumerate(weights):
        scores[:, view] += vectors.scores(places, row)
    return scores


def _outcome(log_odds: Floats, relevant: NDArray[np.bool_]) -> list[float]:
    """Held-out recall and precision."""
    accepted = log_odds > -0.5
    hits = np.count_nonzero(accepted & relevant) + 0.5
    return [hits / (np.count_nonzero(relevant) + 1), hits / (np.count_nonzero(accepted) + 1)]


def _separation(examples: Floats, rejected: Floats, background: Floats) -> list[float]:
    """Where examples and counter-examples lie in one view, against the background's upper tail. All standardised."""
    examples, background = np.sort(examples), np.sort(np.append(background, 0))
    low, middle = (examples[len(examples) // 5], examples.mean()) if len(examples) else (0, 0)
    tail = background[(np.array([0.5, 0.9, 0.98, 0.995, 0.9995]) * len(background)).astype(int)]
    above = len(background) - np.searchsorted(background, [low, middle / 2, middle, tail[-1] / 2])
    heights = [low, middle, rejected.sum() / max(len(rejected), 1), *tail]
    return [*np.arcsinh(heights), *np.log((above + 1) / (len(background) + 10))]


def _among(rows: Rows, ascending: Rows) -> NDArray[np.bool_]:
    return np.append(ascending, -1)[np.searchsorted(ascending, rows)] == rows


def _rate(chosen: NDArray[np.bool_], most: int) -> float:
    """The share of these to keep. It is a power of two, so that one more verdict seldom changes the choice."""
    return 0.5 ** max(0, np.ceil(np.log2(max(np.count_nonzero(chosen), 1) / most)))

"""What can be learned about one topic: its views, and traits that say how broad it is and how far to trust each."""

from dataclasses import dataclass

import numpy as np

from tdt_app.engine.routing import traits
from tdt_app.engine.routing.margin import Margin, fit_margin, fit_sigmoid
from tdt_app.engine.routing.material import MOST_EXAMPLES, Material
from tdt_app.engine.routing.meaning import Meaning, meaning_of
from tdt_app.engine.routing.stranger import Stranger, stranger_to
from tdt_app.engine.routing.vectors import Floats, Rows
from tdt_app.engine.routing.views import View, Views, views_of
from tdt_app.engine.routing.workbench import Workbench

_STAND_INS = 1500  # unjudged documents that stand in for counter-examples
_BACKGROUND = 4096
_JUDGED_BACKGROUND = 512  # is enough where all is judged, since the held-out scores then say the rest
_SINGLE_REJECTION_COST = 0.35  # those are near misses, and at full cost they would cut into the topic
_CLOSE = -0.9  # a counter-example with a lower margin was never in doubt


@dataclass(frozen=True)
class Study:
    views: Views
    centres: Floats  # each view's mean and deviation over the background
    spreads: Floats
    odds: tuple[float, float]  # the slope and intercept that make log-odds of the margin view
    meaning: Meaning
    traits: Floats
    stranger: Stranger
    held_out: Floats  # log-odds of the verdicts used


def study(bench: Workbench, material: Material) -> Study:
    vectors, relevant = bench.vectors, material.relevant
    is_judged, is_example = material.among(bench.sample_rows)
    sampled = int(np.count_nonzero(is_example))
    is_judged, is_example = is_judged[:_BACKGROUND], is_example[:_BACKGROUND]
    unjudged = np.flatnonzero(~is_judged)
    margin, slope, intercept = _margin(bench, material, unjudged[:_STAND_INS])
    held_out = margin.held_out[: len(relevant)]

    latest = np.flatnonzero(relevant)[-MOST_EXAMPLES:]
    close = np.flatnonzero(~relevant & (held_out > _CLOSE))[-MOST_EXAMPLES:]
    examples = material.places[latest]
    taught = np.append(material.keywords, examples)
    nearness = vectors.scores(unjudged, margin.weights) + vectors.dense[unjudged] @ margin.dense_weights
    order = np.argsort(-nearness, kind="stable")
    ranked = unjudged[order]
    views = views_of(bench, margin, taught, sampled, material.places[close], ranked)

    # The background is what the topic has to stand out from: the unjudged documents and the counter-examples.
    background = np.flatnonzero(~is_example)[: _JUDGED_BACKGROUND + 8 * len(unjudged)]
    scores = views.scores(vectors, background)
    centres = scores.sum(0) / (len(scores) + 2)
    spreads = np.sqrt((((scores - centres) ** 2).sum(0) + 10 * views.usual_spreads() ** 2) / (len(scores) + 10))
    tails = scores[~is_judged[background]] if len(unjudged) else scores

    own = _left_out(bench, views, examples, len(taught))
    rejected = views.scores(vectors, material.places[close])
    own[:, View.MARGIN], rejected[:, View.MARGIN] = held_out[latest] - margin.bias, held_out[close] - margin.bias
    own = own if len(taught) > 1 else own[:0]
    log_odds = slope * held_out + intercept
    heights = (nearness[order] - nearness.sum() / (len(order) + 2)) / spreads[View.MARGIN]
    measured = [
        *traits.teaching(material, len(close)),
        *traits.company(is_judged, is_example, min(len(background), _JUDGED_BACKGROUND), bool(len(bench.space.centre))),
        np.log(slope),
        intercept,
        *traits.outcome(log_odds, relevant),
        slope * (margin.bias + margin.weights @ bench.terms.mean / 2) + intercept,  # a text on nothing in particular
        *traits.standing(views, centres, spreads, own, rejected, tails),
        *traits.timing(material.lesson.rows[material.lesson.relevant], bench.sample_rows[ranked], heights),
    ]
    meaning = meaning_of(bench, taught, ranked, background)
    odds = slope, slope * margin.bias + intercept
    stranger = stranger_to(bench, views, material, taught, background, scores)
    return Study(views, centres, spreads, odds, meaning, np.array(measured, np.float32), stranger, log_odds)


def _margin(bench: Workbench, material: Material, stand_ins: Rows) -> tuple[Margin, float, float]:
    """The support vector machine, and the slope and intercept that make log-odds of its held-out scores."""
    keywords = np.ones(len(material.keywords))
    # Some of the stand-ins belong to the topic, so all of them together weigh less than the examples.
    total = min(0.5 * (np.count_nonzero(material.relevant) + len(keywords)), 75)
    doubtful = np.full(len(stand_ins), min(total / max(len(stand_ins), 50), 0.1))
    places = np.concatenate([material.places, material.keywords, stand_ins])
    relevant = np.concatenate([material.relevant, keywords > 0, doubtful < 0])
    costs = np.where(material.complete | material.relevant, 1, _SINGLE_REJECTION_COST)
    margin = fit_margin(bench.vectors, places, relevant, np.concatenate([costs, keywords, doubtful]), bench.space.width)
    return margin, *fit_sigmoid(margin.held_out, relevant, np.concatenate([material.shares, 0 * keywords, doubtful]))


def _left_out(bench: Workbench, views: Views, examples: Rows, taught: int) -> Floats:
    """The examples' scores, in the two mean views as if each had been left out of the mean."""
    scores, others = views.scores(bench.vectors, examples), max(taught - 1, 1)
    to_mean = bench.vectors.scores(examples, bench.terms.mean)
    scores[:, View.EXAMPLES] = ((scores[:, View.EXAMPLES] + to_mean) * taught - 1) / others - to_mean
    if len(bench.space.centre):
        scores[:, View.SUBJECT] = (
            scores[:, View.SUBJECT] * taught - (bench.vectors.dense[examples, : len(bench.space.centre)] ** 2).sum(1)
        ) / others
    return scores

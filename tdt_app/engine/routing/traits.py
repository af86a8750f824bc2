"""The numbers by which the calibration knows a topic. None names a word, so they suit any subject and language."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.material import Material
from tdt_app.engine.routing.vectors import Floats, Rows
from tdt_app.engine.routing.views import View, Views

COUNTS = 16  # so many come first, those of `teaching` and `company`; the rest are measured on the texts
_FEW = 12  # verdicts
_TAIL = np.array([0.5, 0.9, 0.98, 0.995, 0.9995])
_NEAREST = (6, 24, 96)
_LATELY = 0.8  # of the way through the collection
_PEAKS = [0, 3, 15]


def teaching(material: Material, close: int) -> list[float]:
    """How much the analyst has said, and in what way. `close` counter-examples were near misses."""
    relevant, complete, lesson = material.relevant, material.complete, material.lesson
    examples = int(relevant.sum())
    return [
        1 / (1 + (len(relevant) / _FEW) ** 2),
        np.log1p(examples),
        1 / (examples + len(material.keywords)),
        examples == 0,
        len(material.keywords),
        np.log1p(np.count_nonzero(~relevant & ~complete)),
        np.log1p(np.count_nonzero(~relevant & complete)),
        np.log1p(close),
        np.count_nonzero(relevant & complete) / max(examples, 1),
        lesson.fair_labels / max(len(lesson.rows), 1),
        np.log((material.shares[relevant].sum() + 1) / (material.shares.sum() + 2)),
    ]


def company(
    is_judged: NDArray[np.bool_], is_example: NDArray[np.bool_], background: int, is_reduced: bool
) -> list[float]:
    """What the sample holds beside the topic."""
    unjudged = np.count_nonzero(~is_judged)
    return [
        np.log1p(unjudged),
        unjudged / max(len(is_judged), 1),
        np.log((np.count_nonzero(is_example) + 1) / (len(is_example) + 10)),
        np.log1p(background),
        is_reduced,
    ]


def outcome(log_odds: Floats, relevant: NDArray[np.bool_]) -> list[float]:
    """Held-out recall and precision."""
    accepted = log_odds > -0.5
    hits = np.count_nonzero(accepted & relevant) + 0.5
    return [hits / (np.count_nonzero(relevant) + 1), hits / (np.count_nonzero(accepted) + 1)]


def standing(
    views: Views, centres: Floats, spreads: Floats, examples: Floats, rejected: Floats, background: Floats
) -> list[float]:
    """How the topic stands out, from each view's scores for its examples, its near misses and the background."""
    traits = [
        np.log(max(examples[:, View.EXAMPLES].sum(), 0) / max(len(examples), 1) + 0.01),
        *(np.log(views.lengths[view] / spreads[view] + 1) for view in (View.EXAMPLES, View.RARE)),
        *(np.linalg.norm(views.dense_weights[view]) for view in (View.NEAR_SUBJECT, View.WIDE_SUBJECT)),
    ]
    examples, rejected, background = ((scores - centres) / spreads for scores in (examples, rejected, background))
    for view in (View.MARGIN, View.EXAMPLES, View.SUBJECT):
        traits += _separation(examples[:, view], rejected[:, view], background[:, view])
    for view in (View.NAMES, View.CORE):
        traits += [*_reach(examples[:, view], background[:, view]), np.log(views.lengths[view] + 0.05)]
    return traits + [np.log(spreads[view]) for view in (View.MARGIN, View.EXAMPLES, View.OWN, View.NEAR_TERMS)]


def _separation(examples: Floats, rejected: Floats, background: Floats) -> list[float]:
    """Where examples and counter-examples lie in one standardised view, against the background's upper tail."""
    examples, background = np.sort(examples), np.sort(np.append(background, 0))
    low, middle = (examples[len(examples) // 5], examples.mean()) if len(examples) else (0, 0)
    tail = background[(_TAIL * len(background)).astype(int)]
    above = len(background) - np.searchsorted(background, [low, middle / 2, middle, tail[-1] / 2])
    heights = [low, middle, rejected.sum() / max(len(rejected), 1), *tail]
    return [*np.arcsinh(heights), *np.log((above + 1) / (len(background) + 10))]


def _reach(examples: Floats, background: Floats) -> list[float]:
    """How high the examples stand in one standardised view, and how much of the background comes near."""
    middle = examples.sum() / max(len(examples), 1)
    above = [np.count_nonzero(background > middle * share) for share in (0.25, 0.6)]
    return [np.arcsinh(middle), *np.log((np.array(above) + 1) / (len(background) + 10))]


def timing(examples: Rows, ranked: Rows, heights: Floats) -> list[float]:
    """An event's documents come together and then stop; a subject's come all the time.

    Given are the rows of the examples and of the unjudged documents, these nearest first and with their scores. The
    nearest are compared with all, so a collection that is in no order of time says nothing.
    """
    span = max(ranked.max(initial=0), examples.max(initial=0)) + 10
    first, middle, last = examples[[0, len(examples) // 2, -1]] if len(examples) else (span, span, span)
    is_earlier, is_late = ranked < first, ranked > _LATELY * span
    marks = np.stack([np.log(np.abs(ranked - middle) / span + 0.01), is_earlier, is_late])
    usual = marks.sum(1) / max(len(ranked), 1)
    traits = [np.log((last - first) / span + 0.003), np.log(1.02 - last / span), usual[1]]
    for count in _NEAREST:
        traits += list((marks[:, :count] - usual[:, None]).sum(1) / count)
    # What came before an event's first report shows how near a document can be without belonging to it.
    for part in (is_earlier, ~is_earlier, is_late):
        traits += list(np.arcsinh(np.append(heights[part], np.zeros(_PEAKS[-1] + 1))[_PEAKS]))
    return traits

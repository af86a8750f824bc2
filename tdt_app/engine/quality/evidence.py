"""Turns verdicts and audit answers into one weighted sample that stands for all the documents."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WINDOW = 400  # a topic's latest audit answers: older ones describe a filter that is gone

# A verdict with the decision made before it. Moments order verdicts and draws alike.
CHECK = np.dtype([("topic", "i8"), ("moment", "f8"), ("probability", "f8"), ("accepted", "?"), ("relevant", "?")])
# An answered draw: made just after `moment`, when so many accepted and rejected documents were unjudged.
AUDIT = np.dtype([*CHECK.descr, ("weight", "f8"), ("open_accepted", "f8"), ("open_rejected", "f8")])


class Sample(NamedTuple):
    """Decisions with their truth. Each stands for `weight` documents."""

    probability: NDArray[np.float64]
    accepted: NDArray[np.bool_]
    relevant: NDArray[np.bool_]
    weight: NDArray[np.float64]
    drawn: NDArray[np.bool_]  # it speaks for unjudged documents; the others speak for themselves alone
    unjudged: NDArray[np.float64]  # how many rejected, and how many accepted, documents the draws speak for


def weigh(checks: NDArray, audits: NDArray) -> Sample:
    """The audited topics' documents, averaged over the moments of the draws. Both tables are in order of moment.

    At any draw, a document is either judged, and counts as itself, or unjudged, and is represented by the draw.
    So it does not matter how the analyst chose what to judge.
    """
    parts, weights, unjudged = [checks[:0]], [np.zeros(0)], np.zeros(2)
    draws, draw_weights = [audits[:0]], [np.zeros(0)]
    for topic in np.unique(audits["topic"]):
        recent, judged = audits[audits["topic"] == topic][-WINDOW:], checks[checks["topic"] == topic]
        parts.append(judged)
        weights.append(1 - np.searchsorted(recent["moment"], judged["moment"]) / len(recent))
        draws.append(recent)
        draw_weights.append(recent["weight"] / len(recent))
        unjudged += recent["open_rejected"].mean(), recent["open_accepted"].mean()
    known, drawn, weight = np.concatenate(parts), np.concatenate(draws), np.concatenate(draw_weights)
    side = drawn["accepted"].astype(int)
    weight *= unjudged[side] / np.bincount(side, weight, 2)[side]  # each side's size is known: no need to estimate it
    probability, accepted, relevant = (np.r_[known[name], drawn[name]] for name in CHECK.names[2:])  # type: ignore[index]
    is_drawn = np.arange(len(accepted)) >= len(known)
    return Sample(probability, accepted, relevant, np.concatenate([*weights, weight]), is_drawn, unjudged)


def unweighted(checks: NDArray) -> Sample:
    """Just the documents that were checked. It says nothing of the others."""
    count = len(checks)
    return Sample(
        checks["probability"],
        checks["accepted"],
        checks["relevant"],
        np.ones(count),
        np.zeros(count, bool),
        np.zeros(2),
    )

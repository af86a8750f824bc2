"""A second opinion from sentence embeddings, in a project that has them.

Only their signs are kept. What counts is how much more alike a document and a story are than their shared terms would
suggest, beside what is usual in this stream, so no model's own scale matters.
"""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.records import MEANING, Record
from tdt_app.engine.terms import Bags

_ODDS_PER_LIKENESS = 5.0
_LIKENESS_PER_COSINE = 0.45
_MEMORY = 300  # documents
_ONES = np.array([byte.bit_count() for byte in range(256)], np.uint8)


def signs(bags: Bags) -> NDArray[np.uint8]:
    """All zero where there is no embedding."""
    if bags.embeddings is None:
        return np.zeros((len(bags), MEANING), np.uint8)
    return np.ascontiguousarray(np.packbits(bags.embeddings.take(range(8 * MEANING), axis=1, mode="wrap") > 0, axis=1))


@kernel
def surplus(row: int, candidate: Record, story: Record, documents: NDArray) -> float:
    """A document's likeness to a story's nearest, first and latest reports, beyond their terms'. NaN if unknown."""
    ring = len(documents) - 1
    own, differing = documents[row & ring].meaning, 0
    for other in (candidate.nearest, max(story.first, row - ring), story.latest + 0):
        its, own_ones, its_ones = documents[other & ring].meaning, 0, 0
        for at in range(MEANING):
            differing += _ONES[own[at] ^ its[at]]
            own_ones, its_ones = own_ones | own[at], its_ones | its[at]
        if own_ones == 0 or its_ones == 0:
            return np.nan
    return 1 - 2 * differing / (3 * 8 * MEANING) - _LIKENESS_PER_COSINE * candidate.closest


@kernel
def extra_odds(candidate: Record, totals: Record) -> float:
    """What the embeddings add to the log odds that the document belongs in this candidate."""
    if np.isnan(candidate.surplus) or totals.embedded == 0:
        return 0.0
    return _ODDS_PER_LIKENESS * (candidate.surplus - totals.usual_surplus)


@kernel
def note_surplus(candidate: Record, totals: Record) -> None:
    if not np.isnan(candidate.surplus):
        totals.embedded += 1
        totals.usual_surplus += (candidate.surplus - totals.usual_surplus) / min(totals.embedded, _MEMORY)

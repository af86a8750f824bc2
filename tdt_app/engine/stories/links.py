"""Link detection: whether two documents report one event, and which documents are worth asking that of."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.evidence import about_pair, overlap
from tdt_app.engine.stories.index import neighbours
from tdt_app.engine.stories.network import log_odds
from tdt_app.engine.stories.profiles import observe, recall, remember, weigh
from tdt_app.engine.stories.records import Memory, Record, as_int


@kernel
def weigh_links(
    memory: Memory,
    network: Record,
    indptr: NDArray,
    terms: NDArray,
    counts: NDArray,
    flags: NDArray,
    days: NDArray,
    is_stranger: NDArray,
    pairs: NDArray,
    two: NDArray,
    evidence: NDArray,
    odds: NDArray,
) -> None:
    """Fill in the evidence and log odds of each ordered pair of bags. `two` is room for two documents.

    Strangers, which the detector has not seen, are counted into the vocabulary meanwhile.
    """
    work, values = memory.work[0], np.empty(len(terms), np.float32)
    counted = memory.totals[0].counted + _count_strangers(indptr, terms, flags, is_stranger, memory, as_int(1))
    for pair in range(len(pairs)):
        for side in range(2):
            at = pairs[pair, side]
            first, last = indptr[at], indptr[at + 1]
            weigh(terms[first:last], counts[first:last], flags[first:last], memory.vocabulary, counted, values, work)
            remember(terms[first:last], work, two[side])
            two[side].day = days[at]
        recall(two[0], work.single)
        overlap(work.single, work, evidence[pair])
        about_pair(two[1], two[0], counted, work, evidence[pair])
        odds[pair] = log_odds(network, evidence[pair], work)[0]
    _count_strangers(indptr, terms, flags, is_stranger, memory, as_int(-1))


@kernel
def _count_strangers(
    indptr: NDArray, terms: NDArray, flags: NDArray, is_stranger: NDArray, memory: Memory, step: int
) -> int:
    strangers = 0
    for at in range(len(is_stranger)):
        if is_stranger[at]:
            observe(terms[indptr[at] : indptr[at + 1]], flags[indptr[at] : indptr[at + 1]], memory.vocabulary, step)
            strangers += 1
    return strangers


@kernel
def find_neighbours(memory: Memory, terms: NDArray, counts: NDArray, flags: NDArray) -> int:
    """Run the index on one bag; see `neighbours` for where the result is left."""
    totals, work = memory.totals[0], memory.work[0]
    weigh(terms, counts, flags, memory.vocabulary, totals.counted, np.empty(len(terms), np.float32), work)
    return neighbours(totals.rows, len(memory.documents) - 1, memory.vocabulary, memory.postings, work)

"""Link detection: whether two documents report one event, and which documents are worth asking that of."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.evidence import about_meaning, about_pair, about_terms
from tdt_app.engine.stories.index import embedded_neighbours, neighbours
from tdt_app.engine.stories.network import LINK, log_odds
from tdt_app.engine.stories.profiles import observe, recall, remember, weigh
from tdt_app.engine.stories.records import Arrivals, Memory, as_int


@kernel
def weigh_links(
    memory: Memory,
    networks: NDArray,
    arrivals: Arrivals,
    unseen: NDArray,
    pairs: NDArray,
    two: NDArray,
    evidence: NDArray,
    odds: NDArray,
) -> None:
    """Fill in the evidence and log odds of each ordered pair of arrivals. `two` is room for two documents.

    The `unseen` ones, which the detector has not taken in, are counted into the vocabulary meanwhile.
    """
    work, totals, values = memory.work[0], memory.totals[0], np.empty(len(arrivals.terms), np.float32)
    for arrival in unseen:
        observe(arrivals, arrival, memory.vocabulary, totals, as_int(1))
    for pair in range(len(pairs)):
        for side in range(2):
            weigh(arrivals, pairs[pair, side], memory.vocabulary, totals, values, work)
            remember(arrivals, pairs[pair, side], work, two[side])
        recall(two[0], work.single)
        about_terms(work.single, work, evidence[pair])
        about_meaning(work.single, totals, work, evidence[pair])
        about_pair(two[1], two[0], totals, work, evidence[pair])
        odds[pair] = log_odds(networks[LINK, two[0].language ^ two[1].language], evidence[pair], work)[0]
    for arrival in unseen:
        observe(arrivals, arrival, memory.vocabulary, totals, as_int(-1))


@kernel
def find_neighbours(memory: Memory, arrival: Arrivals) -> list[int]:
    """The rows that the two indexes give for one document. Some may come twice."""
    totals, work, reach = memory.totals[0], memory.work[0], len(memory.documents) - 1
    weigh(arrival, as_int(0), memory.vocabulary, totals, np.empty(len(arrival.terms), np.float32), work)
    found = neighbours(totals.rows, reach, memory.vocabulary, memory.postings, work)
    rows = [as_int(work.touched[work.chosen[at]]) for at in range(found)]
    for signs in memory.signs:
        for at in range(embedded_neighbours(totals.rows, reach, signs, work)):
            rows.append(work.near[at])
    return rows

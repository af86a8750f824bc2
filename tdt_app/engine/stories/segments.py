"""Story segmentation: cut a bulletin, digest or transcript into its items.

Within an item words come back, and across items they do not. Each item is modelled as a Pólya urn, in which a word
costs much the first time and little after that, and dynamic programming finds the cheapest cuts between sentences.
That errs towards too many, so neighbouring parts that are alike are then joined again. A long article
still falls into parts, so a logistic regression lastly decides whether the text is a bulletin at all.
"""

import re
from heapq import heappop, heappush
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.embedding import embed
from tdt_app.engine.stories.sentences import BULLET, sentence_bounds
from tdt_app.engine.terms import COMMON, NAME, count_terms, tokenise

_URN = 150.0  # its weight in words before any is drawn
_VOCABULARY = 100_000
_OWN_SHARE = 0.1  # of the urn's prior that comes from this text's own frequencies
_LONGEST_ITEM = 150  # sentences; a longer item is found in parts, which are then joined
_REACH = 500  # terms on either side of a cut that are compared
_ALIKE = 0.1
# The costs of a cut, in nats.
_CUT, _INSIDE_PARAGRAPH, _BEFORE_CONTINUATION, _BEFORE_OPENING, _CERTAIN = 1, 24, 16, -4, 1000
_LIKENESS_PER_NAT = 0.004
# In the log odds of a bulletin, from `python -m research.stories.segmentation CORPORA --fit`.
WEIGHTS = {
    "largest_share": -10.4,
    "relatedness": -4.2,
    "log_bytes": 2.5,
    "own_names": 7.0,
    "rules": 7.5,
    "marked_cuts": 1.4,
    "constant": -12.4,
}

_RULE = re.compile(r"^\s*([-=*_—]\s?){3,}\s*$")
_ITEM = re.compile(BULLET)
_HEADING = re.compile(r"[^\n]{1,90}(?<![.。!！?？:：\"”’)\s])[^\S\n]*\n\s*")
_DATELINE = re.compile(
    r"[A-Z]{4,}[^\n]{0,30}?(?:\(\w+\)|\s[-–—]+\s)|(?:In other news|Elsewhere|Turning to|And finally)\b"
    r"|[^。]{0,25}(?:日电|日讯|报讯|消息)|另据|再来看|据[^。，]{2,12}报道"
)
_CONTINUATION = re.compile(
    r"""["“‘']|(?:He|She|They|It|His|Her|Their|Its|This|That|These|Those|But|And|However|Also|We|I)\b"""
    r"|[他她它其该这此但而并]|同时|目前|随后|对此|因此|另外"
)


def segment(text: str) -> list[str]:
    """The items in order; one, if it is no bulletin. Only the space between them is lost."""
    items, evidence = proposed_items(text)
    is_list = all(_ITEM.match(item) for item in items)
    is_bulletin = is_list or sum(WEIGHTS[name] * value for name, value in evidence.items()) > 0
    return items if is_bulletin and items else [text.strip()]


def proposed_items(text: str) -> tuple[list[str], dict[str, float]]:
    """The items if the text is a bulletin; and if there are several, the evidence on whether it is one."""
    bounds = sentence_bounds(text)
    units = [text[start:stop] for start, stop in pairwise(bounds)]
    if len(units) < 2:
        return [text.strip()], {}
    tokens = tokenise(units)
    is_content = tokens.flags & COMMON == 0
    terms = np.unique(tokens.terms[is_content], return_inverse=True)[1]
    starts = np.r_[0, np.cumsum(is_content)][tokens.bounds]
    counts = np.bincount(terms)
    prior = _URN * ((1 - _OWN_SHARE) / _VOCABULARY + _OWN_SHARE * counts / (len(terms) + 1000))
    costs = _cut_costs(units)
    cuts = _cheapest_cuts(terms, starts, prior, costs)
    # Names tell items apart, and words that turn up in many parts do not.
    part = np.searchsorted(starts[cuts], np.arange(len(terms)), "right")
    parts_with = np.bincount(np.unique(np.c_[terms, part], axis=0)[:, 0])
    weights = (1 + 0.5 * np.bincount(terms, tokens.flags[is_content] & NAME > 0) / counts) / (4 + parts_with)
    kept = _rejoined(cuts.tolist(), terms, starts, weights, costs)
    items = [item for first, last in pairwise(kept) if (item := text[bounds[first] : bounds[last]].strip())]
    return items, _evidence(items, costs[kept[1:-1]]) if len(items) > 1 else {}


def _evidence(items: list[str], costs: NDArray) -> dict[str, float]:
    """An article's parts are uneven, short and related, share their names, and have no marks between them."""
    sizes = np.array([len(item.encode(errors="replace")) for item in items])  # in bytes, the languages compare
    bags = count_terms([""] * len(items), items)
    embeddings, part = embed(bags), np.arange(len(items)).repeat(np.diff(bags.indptr))
    _, place, parts_with = np.unique(bags.terms, return_inverse=True, return_counts=True)
    own_names = np.bincount(part, (bags.flags & NAME > 0) & (parts_with[place] == 1), len(items))
    words = np.bincount(part, bags.flags & COMMON == 0, len(items))
    rest = sizes @ embeddings - sizes[:, None] * embeddings
    return {
        "largest_share": sizes.max() / sizes.sum(),
        "relatedness": np.mean((embeddings * rest).sum(axis=1) / (np.linalg.norm(rest, axis=1) + 1e-9)),
        "log_bytes": np.log(sizes.mean()),
        "own_names": np.sqrt(np.mean(own_names / (words + 1))),
        "rules": np.log1p(np.sum(costs == -_CERTAIN)),
        "marked_cuts": np.log1p(np.sum(costs < 0)),
        "constant": 1,
    }


def _cut_costs(units: list[str]) -> NDArray[np.float64]:
    """What layout and wording say against starting an item at each sentence."""
    breaks = np.array([unit[len(unit.rstrip()) :].count("\n") for unit in units[:-1]])
    costs = _CUT + _INSIDE_PARAGRAPH * (breaks == 0) * breaks.any()
    for at, (before, unit) in enumerate(pairwise(units)):
        if _RULE.match(unit) or not before.strip():
            costs[at] = _CERTAIN
        elif _RULE.match(before):
            costs[at] = -_CERTAIN
        elif (breaks[at] and _ITEM.match(unit)) or _DATELINE.match(unit) or _HEADING.fullmatch(unit):
            costs[at] += _BEFORE_OPENING
        elif _CONTINUATION.match(unit) or _HEADING.fullmatch(before):
            costs[at] += _BEFORE_CONTINUATION
    return np.r_[0.0, costs]


@kernel
def _cheapest_cuts(terms: NDArray, starts: NDArray, prior: NDArray, costs: NDArray) -> NDArray:
    """The sentences at which items start, and lastly their number."""
    units = len(costs)
    best, previous = np.full(units + 1, np.inf), np.zeros(units + 1, np.int64)
    best[0], seen = 0.0, np.zeros(len(prior))
    for first in range(units):
        cost, reach = best[first] + costs[first], min(units, first + _LONGEST_ITEM)
        for last in range(first, reach):
            for at in range(starts[last], starts[last + 1]):
                cost -= np.log((seen[terms[at]] + prior[terms[at]]) / (at - starts[first] + _URN))
                seen[terms[at]] += 1
            if cost < best[last + 1]:
                best[last + 1], previous[last + 1] = cost, first
        for at in range(starts[first], starts[reach]):
            seen[terms[at]] = 0
    cuts, count = np.full(units + 1, units), 1
    while cuts[count - 1] > 0:
        cuts[count] = previous[cuts[count - 1]]
        count += 1
    return cuts[:count][::-1]


def _rejoined(cuts: list[int], terms: NDArray, starts: NDArray, weights: NDArray, costs: NDArray) -> list[int]:
    """Less the cuts between parts that are alike, the likest first: a long report turns from one aspect to another."""
    before, after = {later: earlier for earlier, later in pairwise(cuts)}, dict(pairwise(cuts))
    queue: list[tuple[float, int, int, int]] = []

    def consider(cut: int) -> None:
        if cut in before and cut in after:
            first, middle, last = starts[[before[cut], cut, after[cut]]]
            alike = _likeness(terms[first:middle][-_REACH:], terms[middle:last][:_REACH], weights)
            if (alike := alike + _LIKENESS_PER_NAT * costs[cut]) > _ALIKE:
                heappush(queue, (-alike, cut, before[cut], after[cut]))

    for cut in cuts:
        consider(cut)
    while queue:
        _, cut, earlier, later = heappop(queue)
        if (before.get(cut), after.get(cut)) == (earlier, later):
            del before[cut], after[cut]
            after[earlier], before[later] = later, earlier
            consider(earlier)
            consider(later)
    return [0, *sorted(before)]


def _likeness(one: NDArray, other: NDArray, weights: NDArray) -> float:
    """Like a cosine, but mostly a measure of how well the larger part accounts for the smaller."""
    (left, left_counts), (right, right_counts) = (np.unique(part, return_counts=True) for part in (one, other))
    here, there = left_counts**1.6 * weights[left], right_counts**1.6 * weights[right]
    _, in_left, in_right = np.intersect1d(left, right, assume_unique=True, return_indices=True)
    small, large = sorted((here @ here + 1e-9, there @ there + 1e-9))
    too_short_to_tell = 0.4 / (5 + min(len(one), len(other)))
    return here[in_left] @ there[in_right] / (small**0.9 * large**0.1) + too_short_to_tell

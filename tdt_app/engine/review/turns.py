"""Turns for what a plain ranking would put off: the other language, the far parts of a collection, and near misses.

A group's *dry spell* is the number of its documents that have been read since the last find in it.
"""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.review.pool import Rows

_TRIAL_OF_A_LANGUAGE, _TRIAL_OF_A_PART = 20, 3  # dry spells after which it has been tried
_LATEST = 10
_SUGGESTIONS = 10


def languages_in_turn(languages: NDArray, shares: NDArray, read: NDArray, finds: NDArray[np.bool_]) -> Rows:
    """Positions in a ranking whose documents have these `languages`, reordered so as to keep the dry spells level.

    Scores do not compare across languages, since examples in one share no terms with the other. A language that
    is rare in the collection gets a shorter spell. `read` and `finds` are the languages and verdicts so far, in order.
    """
    miss_rates = np.array([_miss_rate(finds[read == language]) for language in range(len(shares))])
    spells = _dry_spells(read, finds, len(shares))[languages] + (_ranks_within(languages) + 1) * miss_rates[languages]
    return np.argsort(spells / shares[languages] ** 0.5, kind="stable")


def turn_of_the_wordless(documents: int, finds: NDArray[np.bool_]) -> int:
    """The place in a ranking for the documents with no word to rank them by, such as a bare reference or a picture.

    They are as likely to belong as any document, so they are due when finds have become rarer than that.
    """
    spell = _dry_spells(np.zeros(len(finds), int), finds, 1).item()
    return int(max(documents / (finds.sum() + 1) - spell, 0) / _miss_rate(finds))


def untried(languages: NDArray, parts: Rows, read: tuple[NDArray, Rows], finds: NDArray[np.bool_]) -> Rows:
    """The positions in a ranking that must be read before every language and part has been tried.

    `read` holds the languages and the parts of the documents read so far.
    """
    is_due = np.zeros(len(parts), bool)
    for groups, of_read, trial in zip((languages, parts), read, (_TRIAL_OF_A_LANGUAGE, _TRIAL_OF_A_PART), strict=True):
        is_due |= _dry_spells(of_read, finds, int(groups.max(initial=0)) + 1)[groups] + _ranks_within(groups) < trial
    return np.flatnonzero(is_due)


def with_near_misses(ranked: Rows) -> Rows:
    """Puts two documents from far down the ranking among its first ten, so that a new topic is likely to get a no.

    One should lie just outside a narrow topic, and the other just outside a broad one.
    """
    if (reach := len(ranked) / 8 / _SUGGESTIONS) <= 1:
        return ranked
    deep = (_SUGGESTIONS * reach ** np.array([1 / 3, 1])).astype(int) // 2 * 2 + [0, 1]  # two languages alternate
    return np.insert(np.delete(ranked, deep), _SUGGESTIONS - len(deep), ranked[deep])


def _miss_rate(finds: NDArray[np.bool_]) -> float:
    """How fast a dry spell is likely to grow, going by the latest verdicts."""
    latest = finds[-_LATEST:]
    return (np.count_nonzero(~latest) + 1) / (len(latest) + 2)


def _dry_spells(groups: NDArray, finds: NDArray[np.bool_], count: int) -> Rows:
    last_find = np.full(max(count, int(groups.max(initial=0)) + 1), -1)
    np.maximum.at(last_find, groups[finds], np.flatnonzero(finds))
    return np.bincount(groups[np.arange(len(groups)) > last_find[groups]], minlength=count)


def _ranks_within(groups: NDArray) -> Rows:
    """For each item, how many of its group come before it."""
    order, ranks = np.argsort(groups, kind="stable"), np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks

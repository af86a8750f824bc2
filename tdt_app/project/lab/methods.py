"""Which methods to compare."""

from collections.abc import Iterable, Sequence
from itertools import product

from tdt_app.engine import FILTERS, REDUCTIONS
from tdt_app.engine.pairs import Pair, named_pair, refusal
from tdt_app.errors import InputError

SHORTLIST = (
    Pair("none", "auto"),
    Pair("none", "svm"),
    Pair("none", "cosine"),
    Pair("none", "naive-bayes"),
    Pair("none", "knn"),
    Pair("rlda", "svm"),
)


def pairs_from(reducers: str | Iterable[str] = (), filters: str | Iterable[str] = ()) -> tuple[list[Pair], list[str]]:
    """Every valid pair of these names, and why the others are not. "all" is a whole table; no names, the shortlist.

    An unknown name is refused, and so are names that make no valid pair.
    """
    names: list[Sequence[str | None]] = [_names(reducers, REDUCTIONS), _names(filters, FILTERS)]
    if not any(names):
        return list(SHORTLIST), []
    pairs, reasons = [], []
    for reducer, filter_ in product(*(each or [None] for each in names)):
        if reason := refusal(pair := named_pair(reducer, filter_)):
            reasons.append(reason)
        else:
            pairs.append(pair)
    if not pairs:
        raise InputError(reasons[0])
    return list(dict.fromkeys(pairs)), list(dict.fromkeys(reasons))


def _names(given: str | Iterable[str], table: Iterable[str]) -> list[str]:
    lists = [given] if isinstance(given, str) else given
    names = [name for each in lists for name in each.lower().replace(",", " ").split()]
    return [each for name in names for each in (table if name == "all" else [name])]

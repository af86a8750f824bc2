"""Whether a text is an edit of another, or a different document."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import Document, timestamp
from tdt_app.engine.terms import COMMON, count_terms

SAME_SHARE = 0.6  # of the two texts' distinct terms (the Dice coefficient)
RENAMED_SHARE = 0.75  # for a file under another name, where nothing but the text speaks for it
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_LONG_TEXT = 300  # characters
_SHORTEST_OPENING = 12
_LONGEST_HEADING = 100


def shares(old: Sequence[Document], new: Sequence[Document]) -> NDArray[np.float64]:
    """The share of terms that each pair has in common, old × new."""
    from scipy.sparse import csr_array

    both = [*old, *new]
    bags = count_terms([document.title or "" for document in both], [document.text for document in both])
    columns = np.unique(bags.terms, return_inverse=True)[1]
    telling = (bags.flags & COMMON == 0).astype(np.float32)
    table = csr_array((telling, columns, bags.indptr), shape=(len(both), len(columns) + 1))
    sizes = table.sum(axis=1)
    total = sizes[: len(old), None] + sizes[len(old) :]
    common = (table[: len(old)] @ table[len(old) :].T).toarray()
    return np.divide(2 * common, total, out=np.ones(total.shape), where=total > 0)


def is_alike(old: Document, new: Document) -> bool:
    bags = count_terms([old.title or "", new.title or ""], [old.text, new.text])
    before, after = (bag.terms[bag.flags & COMMON == 0] for bag in (bags.take([0]), bags.take([1])))
    # Text recognition adds the scanned pages to those that had a text layer, however few they were.
    size = len(before) if (new.meta or {}).get("scans") else (len(before) + len(after)) / 2
    return len(np.intersect1d(before, after)) >= SAME_SHARE * size


def is_edit(old: Document, new: Document) -> bool:
    """For what lies in a file's place. Forms and daily reports share their words, but not their dates and numbers."""
    if _dates_differ(old, new):
        return False
    if len(old.text) >= _SHORTEST_OPENING and new.text.startswith(old.text):
        return True
    numbers = _numbers(old)
    may_change = max(1, len(numbers) // 2) if _heading(old) == _heading(new) else 0
    return len(numbers - _numbers(new)) <= may_change and is_alike(old, new)


def may_be_renamed(old: Document, new: Document) -> bool:
    """The same test for texts that reach `RENAMED_SHARE`, and stricter: "Report 2" is no edit of "Report 1"."""
    may_change = len(old.text) >= _LONG_TEXT and _heading(old) == _heading(new)
    return not _dates_differ(old, new) and len(_numbers(old) - _numbers(new)) <= may_change


def _dates_differ(old: Document, new: Document) -> bool:
    return bool(old.date and new.date) and timestamp(old.date) != timestamp(new.date)


def _heading(document: Document) -> str:
    line, more, _ = document.text.partition("\n")
    return document.title or (line if more and len(line) < _LONGEST_HEADING else "")


def _numbers(document: Document) -> set[str]:
    return set(_NUMBER.findall(f"{document.title} {document.text}"))

"""The collection as a filter sees it, with passages in place of the long documents."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.passages.cutting import LONG, Passages, most_passages
from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.terms import Bags

Rows = NDArray[np.int64]
_MOST_SAMPLED = 8  # of one document, so that a single book does not become the whole background


class Documents(Collection, Protocol):
    def long(self) -> Rows:
        """(row, size) of every long document, in order of row."""
        ...

    def cut(self, row: int) -> Passages: ...


class PassageRows:
    """A snapshot of the documents as a `Collection`. Without long ones, its rows are the documents' own.

    A short document has one row, and a long one a row for each of a few evenly spaced passages. Those are what a
    filter draws its background from. Any other passage has a row from `first_unsampled` on, which only a verdict names.
    Rows stay as they are while documents arrive, until the collection outgrows `first_unsampled`.
    """

    def __init__(self, documents: Documents) -> None:
        count, long, revised = len(documents), documents.long(), documents.revised
        self._documents, self._moment = documents, (count, len(revised))
        self._long_rows, sizes = long[long[:, 0] < count].T
        times = np.bincount(revised, minlength=self._long_rows.max(initial=-1) + 1)[self._long_rows]
        self.long = np.column_stack([self._long_rows, sizes, times])  # row, size and times revised
        self.passages, self._sampled = most_passages(sizes), np.minimum(2 * sizes // LONG, _MOST_SAMPLED)
        self._shifts = np.r_[0, np.cumsum(self._sampled - 1)]
        self._firsts = self._long_rows + self._shifts[:-1]
        self._length = count + int(self._shifts[-1])
        self.first_unsampled = 1 << self._length.bit_length()
        self._unsampled_firsts = self.first_unsampled + np.r_[0, np.cumsum(self.passages)]
        self.revised = self.of_documents(revised)

    def __len__(self) -> int:
        return self._length

    def is_current(self, documents: Documents) -> bool:
        """Whether no document has arrived or been revised since the snapshot."""
        return (len(documents), len(documents.revised)) == self._moment

    def of_documents(self, rows: Rows) -> Rows:
        """For rows of documents, the first row that each has here."""
        return rows + self._shifts[np.searchsorted(self._long_rows, rows)]

    def sampled(self, number: int) -> Rows:
        """Which passages of this long document, counted among the long ones, are in the background."""
        return np.arange(self._sampled[number]) * self.passages[number] // self._sampled[number]

    def of_passages(self, numbers: Rows, passages: Rows) -> Rows:
        sampled, total = self._sampled[numbers], self.passages[numbers]
        nth = -(-passages * sampled // total)
        is_sampled = nth * total // sampled == passages
        return np.where(is_sampled, self._firsts[numbers] + nth, self._unsampled_firsts[numbers] + passages)

    def bags(self, rows: Rows) -> Bags:
        is_unsampled = rows >= self.first_unsampled
        before = np.searchsorted(self._firsts, rows, "right")  # how many long documents begin at or before each
        is_short = ~is_unsampled & (rows >= np.r_[0, self._firsts + self._sampled][before])
        parts = [self._documents.bags(rows[is_short] - self._shifts[before[is_short]])] if is_short.any() else []
        places = [np.flatnonzero(is_short)]
        numbers = np.where(is_unsampled, np.searchsorted(self._unsampled_firsts, rows, "right"), before) - 1
        for number in np.unique(numbers[~is_short]).tolist():
            places.append(own := np.flatnonzero(~is_short & (numbers == number)))
            sampled = self.sampled(number).take(rows[own] - self._firsts[number], mode="clip")
            wanted = np.where(is_unsampled[own], rows[own] - self._unsampled_firsts[number], sampled)
            bags = self._documents.cut(int(self._long_rows[number])).bags
            parts.append(bags.take(np.minimum(wanted, len(bags) - 1)))  # a reply has fewer than its size suggests
        if not parts:
            return self._documents.bags(rows)
        return parts[0] if len(parts) == 1 else Bags.stack(parts).take(np.argsort(np.concatenate(places)))

    def encode(self, texts: list[str]) -> Bags:
        return self._documents.encode(texts)

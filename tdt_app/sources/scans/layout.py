"""Recognised lines in the order in which they are read, by recursive XY cuts (Nagy and Seth, 1984)."""

import numpy as np
from numpy.typing import NDArray

_COLUMN_WIDTH = 8  # in line heights; narrower columns are a table's, which is read across
_PARAGRAPH_GAP = 0.8


def in_reading_order(corners: NDArray, texts: list[str]) -> str:
    """`corners` has the shape (lines, 4, 2): each line's box, in x and y, on a page that is roughly upright."""
    if not texts:
        return ""
    straight = _deskewed(corners)
    low, high = straight.min(axis=1), straight.max(axis=1)
    height = float(np.median(high[:, 1] - low[:, 1]))
    margin = (high[:, 1] - low[:, 1])[:, None] * [0.3, 0.3]  # Boxes are drawn loosely, and so overlap.
    page = _Page(np.minimum(low + margin, (low + high) / 2), np.maximum(high - margin, (low + high) / 2), height)
    pieces, bottom = [], None
    for row in page.rows(np.arange(len(texts))):
        is_apart = bottom is not None and low[row, 1].min() - bottom > _PARAGRAPH_GAP * height
        pieces.append(("\n" if is_apart else "") + " ".join(texts[at] for at in row))
        bottom = high[row, 1].max()
    return "\n".join(pieces)


class _Page:
    def __init__(self, low: NDArray, high: NDArray, line_height: float) -> None:
        self._low, self._high, self._line_height = low, high, line_height

    def rows(self, lines: NDArray) -> list[NDArray]:
        if len(columns := self._columns(lines)) > 1:
            return [row for column in columns for row in self.rows(column)]
        # Bands that go on with the same columns are joined again, or the columns would be read across.
        blocks: list[NDArray] = []
        for band in self._cut(lines, axis=1):
            if blocks and len(self._columns(joined := np.concatenate([blocks[-1], band]))) > 1:
                blocks[-1] = joined
            else:
                blocks.append(band)
        if len(blocks) > 1:
            return [row for block in blocks for row in self.rows(block)]
        # No gap runs right across, as on a curled page.
        lines = lines[np.argsort(self._low[lines, 1])]
        breaks = np.flatnonzero(np.diff(self._low[lines, 1]) > self._line_height / 2) + 1
        return [row[np.argsort(self._low[row, 0])] for row in np.split(lines, breaks)]

    def _columns(self, lines: NDArray) -> list[NDArray]:
        columns = self._cut(lines, axis=0)
        widths = (self._high[column, 0].max() - self._low[column, 0].min() for column in columns)
        tops, bottoms = [self._low[each, 1].min() for each in columns], [self._high[each, 1].max() for each in columns]
        are_side_by_side = max(tops) < min(bottoms)
        return columns if are_side_by_side and min(widths) > _COLUMN_WIDTH * self._line_height else [lines]

    def _cut(self, lines: NDArray, axis: int) -> list[NDArray]:
        """At every gap along this axis."""
        lines = lines[np.argsort(self._low[lines, axis])]
        reach = np.maximum.accumulate(self._high[lines, axis])
        return np.split(lines, np.flatnonzero(self._low[lines[1:], axis] > reach[:-1]) + 1)


def _deskewed(corners: NDArray) -> NDArray:
    points = corners[..., 0] + 1j * corners[..., 1]
    sides = points[:, 1:3] - points[:, 0:2]
    longer = sides[np.arange(len(sides)), np.abs(sides).argmax(axis=1)]
    skew = np.angle((longer**4).sum()) / 4  # The fourth power makes the four directions of a box one.
    turned = points * np.exp(-1j * skew)
    return np.stack([turned.real, turned.imag], axis=-1)

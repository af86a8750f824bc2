"""A grid of cells to rows with names: finds the header under any titles, or finds that there is none."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.records import Columns, Origin, Problem, UnreadableError
from tdt_app.sources.tables.columns import cell_text, count_known
from tdt_app.sources.tables.rows import Row, Table

Grid = Callable[[], Iterator[Sequence[object] | Problem]]
TOP_ROWS = 30
_LONGEST_NAME = 60
_LIKE_DATA = re.compile(r"^[-+\d\s.,:/%]+$|[。！？，]|\w[.!]$|(\S+\s+){7}")


def table_of(grid: Grid, origin: Origin, name: str = "") -> Table:
    def filled(problems: list[Problem]) -> Iterator[Sequence[object]]:
        for cells in grid():
            if isinstance(cells, Problem):
                problems.append(cells)
                continue
            if len(cells) > limits.TABLE_COLUMNS:
                raise UnreadableError("too large", tr("It has more than {count} columns.", count=limits.TABLE_COLUMNS))
            if any(map(cell_text, cells)):
                yield cells

    top: list[list[str]] = []
    with suppress(UnreadableError):  # It is raised again after the good rows have been read.
        top.extend([cell_text(cell) for cell in cells] for cells in islice(filled([]), TOP_ROWS))
    position = _header_position(top, origin.columns)
    header = [] if position is None else top[position]
    names = _unique(header)

    # Under a header that names its parts, a cell too many is a separator that lacks its quotation marks.
    is_strict = count_known(header, origin.columns) > 0 and any(
        len(cells) <= len(header) for cells in top[(position or 0) + 1 :]
    )

    def rows() -> Iterator[Row | Problem]:
        shifted, example, problems = 0, "", list[Problem]()
        for cells in islice(filled(problems), 0 if position is None else position + 1, None):
            if is_strict and len(cells) > len(header) and any(map(cell_text, cells[len(header) :])):
                shifted, example = shifted + 1, example or " | ".join(map(cell_text, cells))[:60]
                continue
            if len(cells) > len(names):
                names[:] = _unique(header + [""] * (len(cells) - len(header)))
            if list(cells) != header:  # Tables that were joined end to end repeat it.
                yield dict(zip(names, cells, strict=False))
        yield from problems
        if shifted:
            message = tr(
                "Rows with more cells than the header were passed over: {count}, such as “{row}”. "
                "Put quotation marks round a text that holds the separator.",
                count=shifted,
                row=example,
            )
            yield Problem(origin.path, "damaged", message)

    def lines() -> Iterator[str | Problem]:
        problems: list[Problem] = []
        yield from ("\t".join(map(cell_text, cells)).strip() for cells in filled(problems))
        yield from problems

    return Table(rows, name, lines=lines)


def _header_position(top: list[list[str]], columns: Columns) -> int | None:
    if not top:
        return None
    widths = [sum(map(bool, cells)) for cells in top]
    known = [count_known((cell for cell in cells if len(cell) <= _LONGEST_NAME), columns) for cells in top]
    usual = max(Counter(widths).items(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))[0]
    # A title or a note is narrower than the table, so the header is no lower than the first full row.
    first_full = next(row for row, width in enumerate(widths) if width >= usual)
    best = max(range(len(top)), key=known.__getitem__)
    if known[best] < 2:
        best = max(range(first_full + 1 if usual > 1 else min(len(top), 4)), key=lambda row: (known[row], widths[row]))
    like_data = sum(len(cell) > _LONGEST_NAME or bool(_LIKE_DATA.search(cell)) for cell in top[best])
    if known[best] > 1 or (known[best] and (best == 0 or not like_data) and widths[best] > like_data * 2):
        return best
    like_data = sum(len(cell) > _LONGEST_NAME or bool(_LIKE_DATA.search(cell)) for cell in top[first_full])
    recurs = any(
        cell and cell == other
        for below in top[first_full + 1 :]
        for cell, other in zip(top[first_full], below, strict=False)
    )
    # With no name that we know, a row is only given up as a header when nothing in it looks like a document.
    is_header = usual > 1 and len(top) > first_full + 1 and not recurs and like_data * 4 < widths[first_full]
    return first_full if is_header else None


def _unique(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        while name in names:
            name = f"{name} {number}"
        names[name] = None
    return list(names)

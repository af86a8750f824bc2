"""CSV and TSV, with whichever separator the file uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.decoding import as_text, encoding_from
from tdt_app.sources.records import Columns, Origin, Problem, Results
from tdt_app.sources.tables.columns import count_known
from tdt_app.sources.tables.grid import TOP_ROWS, table_of
from tdt_app.sources.tables.rows import Table, read_tables, too_long_lines, whole_text

_SEPARATORS = "\t,;|，"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*\n', re.IGNORECASE)
_NO_SEPARATOR = "\x1f"
_ENCODING_SAMPLE = 8 * limits.MB  # A table in English may have its first accent far down.
_TOP_CHARACTERS = 200_000
csv.field_size_limit(2 * limits.TEXT_BYTES)  # Longer rows are passed over before they reach it.


def read(stream: IO[bytes], origin: Origin) -> Results:
    return read_tables(tables(stream, origin), origin)


def read_whole(stream: IO[bytes], origin: Origin) -> Results:
    return whole_text(tables(stream, origin), origin)


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    encoding = encoding_from(stream.read(_ENCODING_SAMPLE), origin.columns.encoding)
    with as_text(stream, encoding) as text:
        top = text.read(_TOP_CHARACTERS)
    hint = _EXCEL_HINT.match(top)
    separator = hint[1] if hint else _separator(top, origin.columns)
    # Tab-separated files are often written with no quoting, and then a quotation mark is just text.
    quoted = separator not in ("\t", _NO_SEPARATOR) or _quotes_pair_up(top, separator)

    def grid() -> Iterator[list[str] | Problem]:
        with as_text(stream, encoding) as text:
            lines = _Lines(text, quoted)
            reader = csv.reader(
                islice(lines, bool(hint), None),
                delimiter=separator,
                skipinitialspace=True,
                quotechar='"' if quoted else None,
            )
            line, too_long = 1, []
            for cells in reader:
                if lines.ended:
                    message = tr("A quotation mark on line {line} is never closed.", line=line)
                    yield Problem(origin.path, "damaged", message)
                elif lines.row_length >= limits.TEXT_BYTES:
                    too_long.append(str(line))
                else:
                    yield cells
                line, lines.row_length = reader.line_num + 1, 0
            if too_long:
                yield too_long_lines(origin, too_long)

    yield replace(table_of(grid, origin), guards_formulas=True)


class _Lines:
    """Lines of bounded length. A row that is complete only once they have ended has an open quotation."""

    def __init__(self, text: IO[str], quoted: bool) -> None:
        self._text, self._quoted = text, quoted
        self.row_length = 0  # whoever reads the rows sets it back
        self.ended = False

    def __iter__(self) -> Iterator[str]:
        readline, limit = self._text.readline, limits.TEXT_BYTES
        while line := readline(limit):
            self.row_length += len(line)
            yield line if self.row_length < limit else self._stand_in(line)
        self.ended = True

    def _stand_in(self, line: str) -> str:
        """For a line of a row that is too long: all that matters is whether it opens or closes a quotation."""
        quotes = line.count('"')
        while line and not line.endswith("\n"):
            line = self._text.readline(limits.MB)
            quotes += line.count('"')
        return '"\n' if self._quoted and quotes % 2 else "\n"


def _separator(top: str, columns: Columns) -> str:
    """The separator that reveals most column names, and then gives the most even rows."""

    def merit(separator: str) -> tuple[int, float, int]:
        reader = csv.reader(io.StringIO(top), delimiter=separator, skipinitialspace=True)
        rows = list(islice((cells for cells in reader if any(cells)), TOP_ROWS))
        width, count = max(
            Counter(len(row) for row in rows if len(row) > 1).items(), key=lambda pair: pair[::-1], default=(1, 0)
        )
        known = max((count_known(row[:100], columns) for row in rows if len(row) > 1), default=0)
        return known, count / max(len(rows), 1), width

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    known, evenness, _ = merits[best]
    # In a table of one column, commas are punctuation.
    one_name = count_known([top.lstrip().partition("\n")[0][:100]], columns)
    return best if known > 1 or (evenness > 0.6 and (known or not one_name)) else _NO_SEPARATOR


def _quotes_pair_up(top: str, separator: str) -> bool:
    try:
        list(csv.reader(io.StringIO(top), delimiter=separator, strict=True))
    except csv.Error as error:
        return len(top) == _TOP_CHARACTERS and "end of data" in str(error)
    return True

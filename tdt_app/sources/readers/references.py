"""References from a literature database or a reference manager: a document each, with the abstract as its text."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from tdt_app.language import tr
from tdt_app.sources import formats, limits
from tdt_app.sources.decoding import decode, read_at_most
from tdt_app.sources.records import Origin, Problem, Results, UnreadableError
from tdt_app.sources.references import layout_of, summaries, tagged
from tdt_app.sources.tables.rows import Row, Table, read_tables, whole_text


def read(stream: IO[bytes], origin: Origin) -> Results:
    return read_tables(tables(stream, origin), origin)


def read_whole(stream: IO[bytes], origin: Origin) -> Results:
    return whole_text(tables(stream, origin), origin)


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    text = decode(read_at_most(stream, limits.FILE_BYTES), named=origin.columns.encoding)
    start = text[: formats.HEAD_BYTES].lstrip()
    layout = layout_of(start) or ("bibtex" if origin.path.lower().endswith((".bib", ".bibtex")) else None)
    rows: list[Row | Problem]
    if layout == "markup":
        from tdt_app.sources.references import markup

        yield Table(partial(markup.rows, stream))
        return
    if layout == "bibtex":
        from tdt_app.sources.references import bibtex

        rows = list(bibtex.rows(text, origin))
    elif layout == "summaries":
        rows = list(summaries.rows(text))
    elif dialect := tagged.dialect_of(start):
        rows = list(tagged.rows(text.split("\n"), dialect))
    else:
        raise UnreadableError("damaged", tr("No reference with a title was found at the start of the file."))
    yield Table(partial(iter, rows))

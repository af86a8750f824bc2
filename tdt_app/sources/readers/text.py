"""Plain text: the file is the document, unless it is a news database's download."""

from typing import IO

from tdt_app.sources import limits
from tdt_app.sources.decoding import decode, read_at_most
from tdt_app.sources.records import Origin, Results
from tdt_app.sources.references import news


def read(stream: IO[bytes], origin: Origin) -> Results:
    text = decode(read_at_most(stream, limits.TEXT_BYTES), named=origin.columns.encoding)
    yield news.articles(text, origin) or [origin.whole(text)]

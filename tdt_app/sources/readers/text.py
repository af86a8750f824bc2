"""Plain text: the file is the document."""

from typing import IO

from tdt_app.sources import limits
from tdt_app.sources.decoding import decode, read_at_most
from tdt_app.sources.records import Origin, Results


def read(stream: IO[bytes], origin: Origin) -> Results:
    yield [origin.whole(decode(read_at_most(stream, limits.TEXT_BYTES), named=origin.columns.encoding))]

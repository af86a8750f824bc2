"""Word processors' files, slides and e-books."""

import mimetypes
from collections.abc import Iterator
from typing import IO

import anydoc

from tdt_app.sources.dates import parse_date
from tdt_app.sources.readers.common.attachments import pixels, with_attachments
from tdt_app.sources.readers.common.margins import margin_texts
from tdt_app.sources.readers.common.paragraphs import converted, paragraphs_of, words
from tdt_app.sources.readers.common.properties import office_properties, real_title
from tdt_app.sources.records import Origin, Results
from tdt_app.sources.references import news

_PAGE_PIXELS = 400_000  # A picture as large as this may be a scanned page.
_CAPTION = 200  # characters for each such picture; with more text than that, they are only illustrations


def read(stream: IO[bytes], origin: Origin) -> Results:
    data = stream.read()
    document = converted(data, origin)
    paragraphs = paragraphs_of(document)
    if articles := news.articles("\n\n".join(paragraphs), origin):
        yield articles
        return
    about = office_properties(data)
    title = real_title(about.get("title"))
    if not title and document.blocks and document.blocks[0].kind == "heading":
        title = words(document.blocks[0].content).strip()
    if len(paragraphs) > 1 and paragraphs[0] == title:
        del paragraphs[0]
    said = {title, *paragraphs}
    text = "\n\n".join(paragraphs + [each for each in margin_texts(data) if each not in said])
    text, problems = with_attachments(text, _embedded(document, len(text)), origin)
    yield from problems
    if text or title or not problems:
        yield [origin.whole(text, title, parse_date(about.get("date")), author=about.get("author"))]


def _embedded(document: anydoc.Document, characters: int) -> Iterator[tuple[str, bytes]]:
    """Documents inside it, and its pictures if they seem to be the pages."""
    pictures = [asset for asset in document.assets if asset.media_type.startswith("image/")]
    files = [asset for asset in document.assets if asset.data.startswith((b"PK\3\4", b"%PDF-"))]
    if characters < _CAPTION * len(pictures):
        pages = [asset for asset in pictures if not characters or (pixels(asset.data) or 0) >= _PAGE_PIXELS]
        files += pages if characters < _CAPTION * len(pages) else []
    for asset in files:
        name = asset.origin_part.rpartition("/")[2]
        yield name if "." in name else f"{asset.id + 1}{mimetypes.guess_extension(asset.media_type) or ''}", asset.data

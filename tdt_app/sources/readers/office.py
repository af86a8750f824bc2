"""Word processors' files, slides and e-books. Only local conversion is ever called."""

from collections.abc import Iterable, Iterator
from typing import IO

import anydoc

from tdt_app.sources.dates import parse_date
from tdt_app.sources.readers.common.properties import office_properties, real_title
from tdt_app.sources.records import Origin, Results, UnreadableError


def read(stream: IO[bytes], origin: Origin) -> Results:
    data = stream.read()
    try:
        document = anydoc.to_document(data, anydoc.format_from_bytes(data) or anydoc.format_from_path(origin.path))
    except anydoc.EncryptedError:
        raise UnreadableError.encrypted() from None
    except anydoc.ResourceLimitError:
        raise MemoryError from None
    except anydoc.UnsupportedError:
        raise UnreadableError.unsupported() from None
    blocks = document.blocks
    paragraphs = list(_paragraphs([*blocks, *(block for note in document.notes for block in note.blocks)]))
    about = office_properties(data)
    title = real_title(about.get("title"))
    if not title and blocks and blocks[0].kind == "heading":
        title = _words(blocks[0].content).strip()
    if len(paragraphs) > 1 and paragraphs[0] == title:
        del paragraphs[0]
    yield [origin.whole("\n\n".join(paragraphs), title, parse_date(about.get("date")), author=about.get("author"))]


def _paragraphs(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        if block.list:
            for item in block.list.items:
                yield from _paragraphs(item.blocks)
        elif block.table:
            rows = ([" ".join(_paragraphs(slot.cell.blocks)) for slot in row if slot.cell] for row in block.table.grid)
            if text := "\n".join("\t".join(cells) for cells in rows if any(cells)):
                yield text
        elif block.blocks:
            yield from _paragraphs(block.blocks)
        elif text := (block.text or _words(block.content)).strip():
            yield text


def _words(inlines: Iterable[anydoc.Inline] | None) -> str:
    return "".join("\n" if part.kind == "line_break" else part.text or _words(part.content) for part in inlines or ())

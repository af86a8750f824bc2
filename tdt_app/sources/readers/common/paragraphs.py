"""An office file as paragraphs. Only local conversion is ever called."""

from collections.abc import Iterable, Iterator

import anydoc

from tdt_app.sources.records import Origin, UnreadableError


def converted(data: bytes, origin: Origin) -> anydoc.Document:
    try:
        return anydoc.to_document(data, anydoc.format_from_bytes(data) or anydoc.format_from_path(origin.path))
    except anydoc.EncryptedError:
        raise UnreadableError.encrypted() from None
    except anydoc.ResourceLimitError:
        raise MemoryError from None
    except anydoc.UnsupportedError:
        raise UnreadableError.unsupported() from None


def paragraphs_of(document: anydoc.Document) -> list[str]:
    return list(_paragraphs([*document.blocks, *(block for note in document.notes for block in note.blocks)]))


def words(inlines: Iterable[anydoc.Inline] | None) -> str:
    return "".join("\n" if part.kind == "line_break" else part.text or words(part.content) for part in inlines or ())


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
        elif text := (block.text or words(block.content)).strip():
            yield text

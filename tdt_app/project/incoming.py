"""Checking the documents that a caller hands in, and naming them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from hashlib import sha256

from tdt_app.document import Document, timestamp
from tdt_app.engine.rules import Batch
from tdt_app.errors import InputError
from tdt_app.language import tr

MAX_CHARACTERS = 2**25


def digest(*parts: str) -> int:
    return int.from_bytes(_hash(parts)[:8], signed=True)


def batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """Runs of about this many characters. Documents that cannot be routed are refused."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        if not (
            isinstance(document, Document) and isinstance(document.text, str) and isinstance(document.title or "", str)
        ):
            raise InputError(tr("Each document must be a Document whose text and title are strings."))
        if len(document.text) > MAX_CHARACTERS:
            raise InputError(tr("A document can have {limit:,} characters at most.", limit=MAX_CHARACTERS))
        batch.append(document)
        size += len(document.text) + 200
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def ids_of(documents: Sequence[Document]) -> list[str]:
    return [_derived_id(d) if d.id is None or d.id == "" else str(d.id) for d in documents]


def batch_of(documents: Sequence[Document]) -> Batch:
    return Batch([d.title or "" for d in documents], [d.text for d in documents], [d.source for d in documents])


def storable(document: Document) -> Document:
    """Itself, or a copy without the broken characters that SQLite refuses. What cannot be stored is refused."""
    if not (document.date is None or isinstance(document.date, datetime)):
        raise InputError(tr("A document's date must be a datetime, not {value!r}.", value=document.date))
    if not (document.meta is None or isinstance(document.meta, Mapping)):
        raise InputError(tr("A document's meta must be a mapping."))
    for name in ("text", "title", "id", "source", "url"):
        value = getattr(document, name)
        if value is not None and not (type(value) is str and value.isascii() and (name != "id" or "\0" not in value)):
            mended = str(value).encode(errors="replace").decode()
            document = replace(document, **{name: mended.replace("\0", " ") if name == "id" else mended})  # type: ignore[arg-type]
    return document


def _derived_id(document: Document) -> str:
    origin = (str(timestamp(document.date)), str(document.source or ""), document.url or "")
    return _hash((document.title or "", document.text, *origin))[:10].hex()


def _hash(parts: Sequence[str]) -> bytes:
    return sha256("\0".join(parts).encode(errors="replace")).digest()

"""Checking the documents that a caller hands in, and naming them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from hashlib import sha256

from tdt_app.document import SET_ASIDE, Document, timestamp, well_formed
from tdt_app.engine.rules import Batch
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.store.database import as_json

MAX_CHARACTERS = 2**25


def digest(*parts: str) -> int:
    return int.from_bytes(_hash(parts)[:8], signed=True)


def text_digest(document: Document) -> int:
    return digest(document.title or "", document.text)


def place_in_file(id_: str, source: str) -> str:
    """What an id says beyond its file: a row's number, say, or nothing."""
    return SET_ASIDE.sub("", id_[len(source) :])


def place_digest(id_: str, source: str) -> int:
    return digest("place", "", place_in_file(id_, source))


def batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """Runs of about this many characters. Documents that cannot be routed are refused."""
    if isinstance(documents, Document):
        raise InputError(tr("Give a list of documents, not one document."))
    batch: list[Document] = []
    size = 0
    for document in documents:
        if not (
            isinstance(document, Document) and isinstance(document.text, str) and isinstance(document.title or "", str)
        ):
            raise InputError(tr("Each document must be a Document whose text and title are strings."))
        if not (document.date is None or isinstance(document.date, datetime)):
            raise InputError(tr("A document's date must be a datetime, not {value!r}.", value=document.date))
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
    # A table library gives a missing id as NaN, which differs from itself.
    return [_derived_id(d) if d.id is None or d.id == "" or d.id != d.id else stored_id(d.id) for d in documents]


def stored_id(id_: object) -> str:
    """Broken characters, which SQLite refuses, are spelled out, so that ids which differ only in them stay apart."""
    text = str(id_).replace("\0", " ")
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def stored_meta(document: Document) -> str | None:
    if not document.meta:
        return None
    try:
        return as_json({str(name): value for name, value in document.meta.items()})
    except TypeError as error:
        raise InputError(tr("A document's meta cannot be stored as JSON: {cause}.", cause=error)) from error


def batch_of(documents: Sequence[Document]) -> Batch:
    sources = [d.source and str(d.source) for d in documents]
    return Batch([d.title or "" for d in documents], [d.text for d in documents], sources)


def storable(document: Document) -> Document:
    """Itself, or a copy without the broken characters that SQLite refuses. What cannot be stored is refused."""
    if not (document.meta is None or isinstance(document.meta, Mapping)):
        raise InputError(tr("A document's meta must be a mapping."))
    for name in ("text", "title", "source", "url"):
        value = getattr(document, name)
        if value is not None and not (type(value) is str and _is_well_formed(value)):
            document = replace(document, **{name: well_formed(str(value))})  # type: ignore[arg-type]
    return document


def _is_well_formed(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode("utf-16-le"))  # the quickest codec that refuses a lone surrogate
    except UnicodeEncodeError:
        return False


def _derived_id(document: Document) -> str:
    origin = (str(timestamp(document.date)), str(document.source or ""), str(document.url or ""))
    return _hash((document.title or "", document.text, *origin))[:10].hex()


def _hash(parts: Sequence[str]) -> bytes:
    return sha256("\0".join(parts).encode(errors="replace")).digest()

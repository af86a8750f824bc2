"""One e-mail message, or a web page saved as one."""

import codecs
import email
import io
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value
from typing import IO

from tdt_app.sources import formats
from tdt_app.sources.dates import parse_date
from tdt_app.sources.decoding import decode
from tdt_app.sources.readers.common.attachments import with_attachments
from tdt_app.sources.records import Origin, Results, content_key

# Mailers name the small character set and use the large one, or name a default and use anything.
_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "euc_kr": "cp949", "iso8859-1": None, "ascii": None}


def read(stream: IO[bytes], origin: Origin) -> Results:
    message = email.message_from_bytes(stream.read().removeprefix(b"\xef\xbb\xbf").lstrip())
    if origin.path.lower().endswith((".mht", ".mhtml")):
        for part in message.walk():
            if part.get_content_type() == "text/html":
                ((record,),) = formats.reader("html").read(io.BytesIO(_payload(part)), origin)
                address = _header(part, "content-location")
                record.document.url = record.document.url or (address if address.startswith("http") else None)
                yield [record]
                return
    attached = [(name, _payload(part)) for part in message.walk() if not part.is_multipart() and (name := _name(part))]
    text, problems = with_attachments("\n\n".join(_bodies(message)), attached, origin)
    yield from problems
    record = origin.whole(
        text,
        _header(message, "subject"),
        parse_date(_header(message, "date")),
        author=_header(message, "from"),
        to=_header(message, "to"),
        message_id=_header(message, "message-id"),
        attachments="; ".join(name for name, _ in attached),
    )
    yield [record]


def read_from_mailbox(_kind: str, stream: IO[bytes], origin: Origin) -> Results:
    """A message's id does not depend on its place, which changes when a mailbox is compacted."""
    for result in read(stream, origin):
        if isinstance(result, list):
            document = result[0].document
            meta = document.meta or {}
            key = content_key(
                meta.get("message_id") or document.text, meta.get("author"), document.title, document.date
            )
            document.id = f"{origin.scope}#{key}"
        yield result


def _bodies(part: Message) -> Iterator[str]:
    if part.is_multipart():
        inner = [child for child in part.get_payload() if isinstance(child, Message)]
        texts = ["\n\n".join(_bodies(child)) for child in inner]
        if part.get_content_subtype() == "alternative":
            # The plain form comes first, but is sometimes only a line that points to the other.
            longest = max(map(len, texts), default=0)
            texts = [text for text in texts if len(text) * 2 >= longest][:1]
        yield from filter(None, texts)
    elif part.get_content_maintype() in ("text", "multipart") and not _name(part):
        text = _decoded(_payload(part), part.get_content_charset())
        if part.get_content_subtype() == "html":
            from tdt_app.sources.readers.common.markup import html_text

            text = html_text(text)
        yield text.strip()


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _decoded(data: bytes, charset: str | None) -> str:
    try:
        declared = codecs.lookup(charset or "ascii").name
        return decode(data, _MEANT.get(declared, declared))
    except LookupError:  # It names no character set that exists.
        return decode(data)


def _header(message: Message, name: str) -> str:
    return _header_text(next((value for key, value in message.raw_items() if key.lower() == name), ""))


def _name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name")
    return _header_text(collapse_rfc2231_value(name)) if name else ""


def _header_text(raw: str) -> str:
    if not raw.isascii():
        raw = decode(raw.encode(errors="surrogateescape"))  # Bare bytes, which the standard forbids.
    else:
        with suppress(HeaderParseError):
            words = decode_header(raw)
            raw = "".join(word if isinstance(word, str) else _decoded(word, charset) for word, charset in words)
    return " ".join(raw.split())

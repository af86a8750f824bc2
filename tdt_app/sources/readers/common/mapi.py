"""An Outlook item, from a .msg or a .pst file, as a MIME message. The properties are those of [MS-OXPROPS]."""

import mimetypes
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email import encoders, message_from_bytes
from email.header import Header
from email.message import Message
from email.mime.base import MIMEBase
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime, formataddr

import compressed_rtf

from tdt_app.sources.decoding import decode
from tdt_app.sources.readers.common.mime import NOT_STORED

Properties = Mapping[int, tuple[int, bytes]]  # the type and the bytes of each, by its id
EMBEDDED_OBJECT = 0x000D
_UNICODE, _ANSI = 0x001F, 0x001E
_SUBJECT, _HEADERS, _BODY, _RTF, _HTML = 0x0037, 0x007D, 0x1000, 0x1009, 0x1013
_SUBMITTED, _DELIVERED, _CREATED = 0x0039, 0x0E06, 0x3007
_MESSAGE_CODEPAGE, _INTERNET_CODEPAGE = 0x3FFD, 0x3FDE
_IDS = {"Message-ID": 0x1035, "References": 0x1039, "In-Reply-To": 0x1042}
# A person is a name, an SMTP address, and an address that may be only Exchange's own.
_AUTHOR, _SENDER, _RECIPIENT = (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F), (0x3001, 0x39FE, 0x3003)
_RECIPIENT_TYPE = 0x0C15
_FIELDS = {1: ("To", 0x0E04), 2: ("Cc", 0x0E03), 3: ("Bcc", 0x0E02)}  # by that type, with the list of names shown
ATTACHMENT_DATA, _CONTENT_ID, _MEDIA_TYPE = 0x3701, 0x3712, 0x370E
_FILE_NAMES = (0x3707, 0x3704, 0x3001)
# Windows' code pages that are not called "cp" and their number.
_CHARSETS = {20127: "ascii", 20866: "koi8-r", 20936: "gb2312", 50220: "iso-2022-jp", 51932: "euc-jp", 51936: "gb2312"}
_CHARSETS |= {51949: "euc-kr", 52936: "hz", 54936: "gb18030", 65001: "utf-8"}
_CHARSETS |= {28590 + part: f"iso-8859-{part}" for part in range(1, 16)}
_EAST_ASIAN = (932, 936, 949, 950, 20936, 51936, 54936)
_HEADER_FIELD = re.compile(r"^([!-9;-~]+):.*(?:\n[ \t].*)*", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Item:
    """Each attachment comes with the item that is embedded in it, if one is."""

    properties: Properties
    recipients: Sequence[Properties]
    attachments: Sequence[tuple[Properties, "Item | None"]]


def as_mime(item: Item) -> bytes:
    return _Conversion(item).message()


class _Conversion:
    def __init__(self, item: Item) -> None:
        self._item, self._own = item, item.properties
        pages = [page for key in (_MESSAGE_CODEPAGE, _INTERNET_CODEPAGE) if (page := _number(self._own, key))]
        # An English Outlook keeps its own code page on Chinese mail, and then only the Internet one is right.
        self._charset = _charset(min(pages, key=lambda page: page not in _EAST_ASIAN, default=0))

    def message(self) -> bytes:
        """The header is the one that came over the Internet, if that was kept, and the rest is rebuilt."""
        received = _HEADER_FIELD.finditer(self._text(self._own, _HEADERS).split("\n\n")[0])
        kept = [field for field in received if not re.match("(?i)content-|mime-version|subject", field[1])]
        present = {field[1].lower() for field in kept if field[0].partition(":")[2].strip()}
        lines = [field[0] for field in kept if field[1].lower() in present]
        lines += [f"{name}: {value}" for name, value in self._fields() if value and name.lower() not in present]
        parts = [*self._bodies(), *(self._attachment(*each) for each in self._item.attachments)]
        content = MIMEMultipart(_subparts=parts or [MIMEText("")])
        return "".join(f"{line}\n" for line in lines).encode(errors="replace") + content.as_bytes()

    def _fields(self) -> Iterator[tuple[str, str]]:
        own = self._own
        yield "From", self._person(own, _AUTHOR) or self._person(own, _SENDER)
        for number, (name, shown) in _FIELDS.items():
            listed = [each for each in self._item.recipients if _number(each, _RECIPIENT_TYPE) & 0xF == number]
            people = [self._person(each, _RECIPIENT) for each in listed]
            yield name, ",\n ".join(filter(None, people)) or _encoded(self._text(own, shown))
        # In a .pst, a subject may begin with two characters that give the length of its "RE: ".
        yield "Subject", _encoded(re.sub("(?s)^\x01.", "", self._text(own, _SUBJECT)))
        if ticks := _number(own, _SUBMITTED, 8) or _number(own, _DELIVERED, 8) or _number(own, _CREATED, 8):
            with suppress(OverflowError):
                yield "Date", format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7))
        for name, key in _IDS.items():
            yield name, "\n ".join(self._text(own, key).split())

    def _bodies(self) -> Iterator[Message]:
        own = self._own
        html = self._text(own, _HTML, _charset(_number(own, _INTERNET_CODEPAGE)))
        texts = {"plain": self._text(own, _BODY), "html": html}
        if forms := [MIMEText(text, subtype, "utf-8") for subtype, text in texts.items() if text.strip()]:
            yield MIMEMultipart("alternative", _subparts=forms)
        elif packed := own.get(_RTF, (0, b""))[1]:
            try:
                yield _part("text/rtf", compressed_rtf.decompress(packed))
            except Exception:  # The library raises nothing narrower.
                yield _part(NOT_STORED, b"", "body.rtf")

    def _attachment(self, about: Properties, embedded: Item | None) -> Message:
        name = next(filter(None, (self._text(about, key) for key in _FILE_NAMES)), "attachment")
        kind, data = about.get(ATTACHMENT_DATA, (EMBEDDED_OBJECT, b""))
        if embedded:
            return MIMEMessage(message_from_bytes(as_mime(embedded)))
        if kind == EMBEDDED_OBJECT:
            return _part(NOT_STORED, b"", name)
        if self._text(about, _MEDIA_TYPE) == "multipart/signed":  # It is the whole message, as it was signed.
            return message_from_bytes(data)
        media_type = mimetypes.guess_type(name, strict=False)[0] or "message"
        is_plain = not media_type.startswith(("message", "multipart"))
        part = _part(media_type if is_plain else "application/octet-stream", data, name)
        if content_id := "".join(self._text(about, _CONTENT_ID).split()).strip("<>"):
            part["Content-ID"] = f"<{content_id}>"
            del part["Content-Disposition"]
            part.add_header("Content-Disposition", "inline", filename=" ".join(name.split()))
        return part

    def _person(self, about: Properties, keys: tuple[int, int, int]) -> str:
        name, *addresses = (" ".join(self._text(about, key).split()) for key in keys)
        address = next((each for each in addresses if "@" in each and each.isascii()), "")
        return formataddr((name if name != address else "", address)) if address else _encoded(name)

    def _text(self, about: Properties, key: int, charset: str | None = None) -> str:
        kind, data = about.get(key, (_UNICODE, b""))
        if kind == _UNICODE:
            return data.decode("utf-16-le", errors="replace").rstrip("\0").replace("\r\n", "\n")
        return decode(data.rstrip(b"\0"), self._charset if kind == _ANSI else charset or self._charset)


def _part(media_type: str, data: bytes, name: str = "") -> Message:
    part = MIMEBase(*media_type.split("/"))
    part.set_payload(data)
    encoders.encode_base64(part)
    if name:
        part.add_header("Content-Disposition", "attachment", filename=" ".join(name.split()))
    return part


def _number(about: Properties, key: int, size: int = 4) -> int:
    return int.from_bytes(about.get(key, (0, b""))[1][:size], "little")


def _charset(codepage: int) -> str | None:
    return _CHARSETS.get(codepage, f"cp{codepage}") if codepage else None


def _encoded(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isascii() else Header(text, "utf-8").encode()

"""A MIME message, taken apart into its body and its attachments."""

import base64
import mimetypes
import re
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value

from tdt_app.language import tr
from tdt_app.sources.decoding import decode
from tdt_app.sources.readers.common.attachments import pixels
from tdt_app.sources.records import Origin, Problem

NOT_STORED = "application/x-not-stored"  # stands for an attachment that an Outlook file names, but does not give
_LOGO_PIXELS = 100_000  # A smaller picture within the body is a logo, an icon or a spacer.
_WORDLESS = re.compile(r"application/((x-)?pkcs7-signature|pgp-(signature|encrypted|keys)|applefile)")
_ARMOURED = re.compile(r"^-----BEGIN PGP MESSAGE-----(?:(?!-----)[\s\S])*+-----END PGP MESSAGE-----", re.MULTILINE)
_EVENT_FIELD = re.compile(r'^(?:SUMMARY|LOCATION|DESCRIPTION)(?:;(?:[^:"\n]|"[^"\n]*")*)?:(.+)', re.MULTILINE)
_CITATIONS = "//blockquote[not(ancestor::blockquote)][@type='cite' or contains(@class, 'gmail_quote') or $reply]"


@dataclass(slots=True)
class Contents:
    """What one message holds beside its body. `body` fills it in."""

    origin: Origin
    is_reply: bool
    attached: list[tuple[str, bytes]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def body(self, part: Message) -> str:
        try:
            return self._body(part, part.get_content_type(), _name(part)).strip()
        except Exception as error:  # One bad part costs only itself.
            self.problems.append(Problem.of(self._path(part), error))
            return ""

    def _body(self, part: Message, kind: str, name: str) -> str:
        if kind in ("message/rfc822", "message/global") and part.is_multipart():
            self._forwarded(part, name)
        elif kind == "multipart/encrypted":
            self._encrypted(part)
        elif part.is_multipart():
            return self._joined([child for child in part.get_payload() if isinstance(child, Message)], kind)
        elif kind.endswith("pkcs7-mime") or name.lower().endswith(".p7m"):
            return self._signed(part)
        elif kind.endswith("ms-tnef") or name.lower() == "winmail.dat":
            return self._winmail(payload(part))
        elif kind == NOT_STORED:
            message = tr("Outlook's file names this attachment, but its content cannot be taken from there.")
            self.problems.append(Problem(self._path(part), "unsupported", message))
        elif kind == "text/calendar" or name.lower().endswith(".ics"):
            return _events(self._text(part))
        elif kind.endswith("/rtf") and not name:
            return _rtf_text(payload(part), self.origin)
        elif kind.startswith(("text/", "multipart/")) and not name:
            text = self._text(part)
            text, locked = _ARMOURED.subn("", self._visible(text) if kind == "text/html" else text)
            if locked:
                self._encrypted(part)
            return text
        elif not (_WORDLESS.fullmatch(kind) or _is_logo(part)):
            # A file does not carry its part's character set with it.
            is_declared = kind.startswith("text/") and part.get_content_charset() and not kind.endswith("/rtf")
            data = self._text(part).encode("utf-8-sig") if is_declared else payload(part)
            self.attached.append((name or f"attachment{mimetypes.guess_extension(kind) or ''}", data))
        return ""

    def _joined(self, parts: list[Message], kind: str) -> str:
        bodies = [(self.body(part), _is_calendar(part)) for part in parts]
        texts = [text for text, is_calendar in bodies if text and not is_calendar]
        if kind == "multipart/alternative":
            # The plain form comes first, but is sometimes only a line that points to the other.
            longest = max(map(len, texts), default=0)
            texts = [text for text in texts if len(text) * 2 >= longest][:1]
        # An invitation's event mostly repeats the body.
        said = "".join("".join(texts).split()) if len(texts) < len(bodies) else ""
        events = (line for text, is_calendar in bodies if is_calendar for line in text.splitlines())
        return "\n\n".join([*texts, "\n".join(line for line in events if "".join(line.split()) not in said)])

    def _text(self, part: Message) -> str:
        return decode(payload(part), part.get_content_charset(), self.origin.columns.encoding)

    def _visible(self, html: str) -> str:
        """With ">" before each quoted line, as in plain mail."""
        import lxml.html

        from tdt_app.sources.readers.common.markup import html_text, parse_html

        if re.search("(?i)<blockquote", html) and (root := parse_html(html)) is not None:
            for citation in root.xpath(_CITATIONS, reply=self.is_reply):
                lines = html_text(lxml.html.tostring(citation, encoding="unicode", with_tail=False)).splitlines()
                citation.clear(keep_tail=True)
                citation.extend(map(lxml.html.Element, ["div"] * len(lines)))
                for element, line in zip(citation, lines, strict=True):
                    element.text = "> " + "".join(filter(str.isprintable, line))
            html = lxml.html.tostring(root, encoding="unicode")
        return html_text(html)

    def _forwarded(self, part: Message, name: str) -> None:
        for inner in (child for child in part.get_payload() if isinstance(child, Message)):
            data = inner.as_bytes(policy=inner.policy.clone(max_line_length=None))
            if header(part, "content-transfer-encoding").lower() == "base64" and not inner.keys():
                data = base64.b64decode(data)  # The standard forbids this, so the library does not expect it.
            stem = name.removesuffix(".eml") or header(inner, "subject") or "attachment"
            self.attached.append((f"{stem}.eml", data))

    def _signed(self, part: Message) -> str:
        """S/MIME wraps a message either in a signature, which anyone can open, or in a cipher."""
        from asn1crypto.cms import ContentInfo

        if "enveloped" not in str(part.get_param("smime-type")).lower():
            wrapper = ContentInfo.load(payload(part))
            if wrapper["content_type"].native == "signed_data":
                return self.body(message_from_bytes(wrapper["content"]["encap_content_info"]["content"].native or b""))
        self._encrypted(part)
        return ""

    def _winmail(self, data: bytes) -> str:
        """Outlook's own wrapping (TNEF) for a body and its attachments."""
        from tnefparse import TNEF

        wrapper = TNEF(data, do_checksum=False)
        self.attached += [(file.long_filename() or "attachment", file.data) for file in wrapper.attachments]
        plain, html = (
            decode(text, wrapper.codepage) if isinstance(text, bytes) else text or ""
            for text in (wrapper.body, wrapper.htmlbody)
        )
        rtf = None if plain or html else wrapper.rtfbody
        return _rtf_text(rtf, self.origin) if rtf else (plain or self._visible(html)).strip("\0")

    def _encrypted(self, part: Message) -> None:
        message = tr("The message is encrypted, so only its header was read. Save a decrypted copy from your mail.")
        self.problems.append(Problem(self._path(part), "encrypted", message))

    def _path(self, part: Message) -> str:
        return f"{self.origin.path}!{name}" if (name := _name(part)) else self.origin.path


def payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def header(message: Message, name: str) -> str:
    return next(iter(headers(message, name)), "")


def headers(message: Message, name: str) -> list[str]:
    return [_header_text(value) for key, value in message.raw_items() if key.lower() == name]


def _header_text(raw: str) -> str:
    if not raw.isascii():
        raw = decode(raw.encode(errors="surrogateescape"))  # Bare bytes, which the standard forbids.
    elif "=?" in raw:
        with suppress(HeaderParseError):
            words = decode_header(raw)
            raw = "".join(word if isinstance(word, str) else decode(word, charset) for word, charset in words)
    return " ".join(raw.split())


def _name(part: Message) -> str:
    # The library's own look-up would replace bare bytes with question marks.
    fields = Message()
    for key, value in part.raw_items():
        if key.lower() in ("content-disposition", "content-type"):
            fields[key] = value if value.isascii() else decode(value.encode(errors="surrogateescape"))
    name = fields.get_param("filename", header="content-disposition") or fields.get_param("name")
    return _header_text(collapse_rfc2231_value(name)) if name else ""


def _is_calendar(part: Message) -> bool:
    return part.get_content_type() == "text/calendar" or _name(part).lower().endswith(".ics")


def _is_logo(part: Message) -> bool:
    is_inline = part.get_content_disposition() == "inline" or (
        not part.get_content_disposition() and part["content-id"]
    )
    return bool(is_inline) and (pixels(payload(part)) or _LOGO_PIXELS) < _LOGO_PIXELS


def _events(calendar: str) -> str:
    """The words of an iCalendar file (RFC 5545), without those of its reminders."""
    unfolded = re.sub(r"(?s)BEGIN:VALARM.*?(END:VALARM|\Z)", "", re.sub(r"\n[ \t]", "", calendar))
    text = "\n".join(dict.fromkeys(_EVENT_FIELD.findall(unfolded)))
    return re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nN" else escape[1], text)


def _rtf_text(data: bytes, origin: Origin) -> str:
    from tdt_app.sources.readers.common.paragraphs import converted, paragraphs_of

    return "\n\n".join(paragraphs_of(converted(data.rstrip(b"\0"), origin)))

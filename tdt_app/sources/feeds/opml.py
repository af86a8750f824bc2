"""Lists of feeds. Published ones are often not well-formed XML, so they are read as tag soup."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import unescape
from xml.sax.saxutils import quoteattr

from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.sources.decoding import declared_in, decode

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_OUTLINE = re.compile(r"<(/?)outline\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""\s(xmlurl|title|text)\s*=\s*(["'])(.{0,2000}?)\2(?=\s+[\w:]+\s*=|\s*/?>)""", re.I | re.DOTALL
)
# Only whole references: in an address, "&copy=1" is a parameter.
_REFERENCE = re.compile(r"&#?\w{1,10};")
_NOT_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Subscription:
    address: str
    name: str = ""
    group: str = ""


def read_opml(data: bytes) -> list[Subscription]:
    text = _COMMENT.sub("", decode(data, declared_in(data)))
    if not re.search(r"<(opml|outline)\b", text, re.IGNORECASE):
        raise InputError(tr("The file is not an OPML list of feeds."))
    found = []
    groups: list[str] = []
    parts = _OUTLINE.split(text)
    for closing, tag in zip(parts[1::2], parts[2::2], strict=True):
        if closing:
            del groups[-1:]
            continue
        fields = {name.lower(): _unescaped(value) for name, _, value in _ATTRIBUTE.findall(tag)}
        name = " ".join((fields.get("title") or fields.get("text", "")).split())
        group = groups[-1] if groups else ""
        if address := fields.get("xmlurl", "").strip():
            found.append(Subscription(address, name, group))
        if not re.search(r"""["'\s]/>""", tag) or (address and not re.search(r"/>\s*(<|\Z)", tag)):
            groups.append(group if address else name)
    return found


def write_opml(subscriptions: Iterable[Subscription]) -> str:
    groups: dict[str, list[str]] = {}
    for feed in subscriptions:
        name, address = _quoted(feed.name), _quoted(feed.address)
        groups.setdefault(feed.group, []).append(f'<outline type="rss" text={name} title={name} xmlUrl={address}/>')
    lines = groups.pop("", [])
    for group, outlines in groups.items():
        lines += [f"<outline text={_quoted(group)}>", *(f"  {outline}" for outline in outlines), "</outline>"]
    body = "".join(f"    {line}\n" for line in lines)
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n  <head><title>TDT</title></head>\n'
    return f"{head}  <body>\n{body}  </body>\n</opml>\n"


def _unescaped(value: str) -> str:
    return _REFERENCE.sub(lambda reference: unescape(reference[0]), value)


def _quoted(value: str) -> str:
    return quoteattr(_NOT_XML.sub("", value), {'"': "&quot;"})

"""RSS, Atom and JSON Feed, whether saved or just fetched."""

import io
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import IO, Any
from urllib.parse import urljoin

import orjson

from tdt_app.language import tr
from tdt_app.sources.dates import parse_date
from tdt_app.sources.decoding import declared_in, decode
from tdt_app.sources.feeds.items import Feed, Item
from tdt_app.sources.readers.common.markup import html_text
from tdt_app.sources.records import Origin, Record, Results, UnreadableError, content_key

_PROLOG_BYTES = 200  # Further down, a declaration belongs to the HTML of an item.
_MEDIA_PREFIX = re.compile(r"""xmlns:(\w+)=["']https?://search\.yahoo\.com/mrss""")
_CAPTION = re.compile(r"<figcaption\b.{0,2000}?</figcaption>", re.DOTALL)


def read(stream: IO[bytes], origin: Origin) -> Results:
    feed = parse(stream, origin)
    if not feed.items:
        raise UnreadableError.empty()
    guids: set[str] = set()
    records = []
    for item in feed.items:
        key = item.guid if item.guid and item.guid not in guids else content_key(item.link, item.title, item.text)
        guids.add(item.guid)
        records.append(Record(item.document(f"{origin.scope}#{key}", origin.path), folder=origin.folder))
    yield records


def parse(stream: IO[bytes], origin: Origin) -> Feed:
    data = stream.read()
    base = origin.path if origin.path.startswith(("http://", "https://")) else ""
    text = decode(data, declared_in(data[:_PROLOG_BYTES]) or origin.charset, origin.columns.encoding).lstrip()
    feed = _json_feed(text, base) if text.startswith("{") else _xml_feed(text, base)
    return Feed(feed.title, [item for item in feed.items if item.title or item.text])


def _xml_feed(text: str, base: str) -> Feed:
    import feedparser

    # The library would take a photo's caption for the item's own words. Under these names it only keeps them.
    for prefix in {"media", *_MEDIA_PREFIX.findall(text)[:3]}:
        text = re.sub(rf"<(/?){prefix}:(description|title)\b(?:[^<>]*[^<>/])?", r"<\1caption_\2", text)
    headers = {"content-type": "application/xml; charset=utf-8", "content-location": base}
    # A stream, because the library would open a string as a path or an address.
    parsed = feedparser.parse(
        io.BytesIO(text.encode()), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not parsed.entries and not parsed.get("version"):
        raise _not_a_feed()
    if not parsed.entries and parsed.bozo:
        raise parsed.bozo_exception
    items = []
    for entry in parsed.entries:
        bodies = [body for body in (*entry.get("content", ()), entry.get("summary_detail")) if body]
        text = (
            _fullest(bodies) or html_text(entry.get("summary", "")) or html_text(entry.get("caption_description", ""))
        )
        link = _link(parsed.feed.get("link", ""), entry.get("link", ""))
        title = " ".join(_words(entry.get("title_detail")).split()) or html_text(entry.get("caption_title", ""))
        items.append(Item(entry.get("id", ""), link, title, text, _date(entry), entry.get("author", "")))
    return Feed(_words(parsed.feed.get("title_detail")), items)


def _fullest(bodies: list[Any]) -> str:
    """Of an item's summary and contents. A caption is kept, but does not make its body the fuller one."""

    def measured(body: Any) -> tuple[int, int, str]:
        text, bare = _words(body), _CAPTION.sub("", body["value"])
        return len(text if bare == body["value"] else html_text(bare)), len(text), text

    return max(map(measured, bodies), key=lambda sizes: sizes[:2], default=(0, 0, ""))[2]


def _words(detail: Any) -> str:
    if not detail:
        return ""
    return html_text(detail["value"]) if "html" in detail["type"] else detail["value"].strip()


def _date(entry: Any) -> datetime | None:
    for name in ("published", "updated", "created"):
        if name in entry:
            # The library's own reading takes 2026年3月2日 for 1 January, so it is trusted only with words.
            spelled, parsed = entry[name], entry.get(f"{name}_parsed")
            if date := parse_date(spelled):
                return date
            if parsed and re.search("[A-Za-z]{3}", spelled) and parsed[0] > 1000:
                return datetime(*parsed[:5], tzinfo=UTC)  # type: ignore[misc]
    return None


def _json_feed(text: str, base: str) -> Feed:
    feed = orjson.loads(text)
    if not isinstance(feed.get("items"), list):
        raise _not_a_feed()
    items = []
    for entry in feed["items"]:
        if isinstance(entry, dict):
            fields = {name: str(value) for name, value in entry.items() if isinstance(value, str | int | float)}
            body = fields.get("content_text") or html_text(fields.get("content_html", "")) or fields.get("summary", "")
            link = _link(base, fields.get("url") or fields.get("external_url", ""))
            date = parse_date(fields.get("date_published") or fields.get("date_modified"))
            authors = entry.get("authors") if isinstance(entry.get("authors"), list) else [entry.get("author")]
            author = ", ".join(str(one["name"]) for one in authors or () if isinstance(one, dict) and one.get("name"))
            items.append(Item(fields.get("id", ""), link, fields.get("title", "").strip(), body.strip(), date, author))
    return Feed(str(feed.get("title") or ""), items)


def _link(base: str, link: str) -> str:
    """Only a web address is kept: a feed must not point the analyst at a local file or a script."""
    with suppress(ValueError):
        if link.strip() and (whole := urljoin(base, link.strip())).lower().startswith(("http://", "https://")):
            return whole
    return ""


def _not_a_feed() -> UnreadableError:
    return UnreadableError("unsupported", tr("It is not an RSS, Atom or JSON feed."))

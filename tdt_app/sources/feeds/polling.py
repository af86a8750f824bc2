"""One visit to a feed, and when to make the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from tdt_app.sources import formats
from tdt_app.sources.feeds.addresses import scrubbed, without_secrets
from tdt_app.sources.feeds.items import Feed, Item
from tdt_app.sources.feeds.web import FetchError, Page, Site
from tdt_app.sources.parsing.pool import Job, Parsers
from tdt_app.sources.records import Origin, Problem, UnreadableError

_LONGEST_BACK_OFF = 6 * 3600.0
_LONGEST_RETRY_AFTER = 7 * 86_400.0


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server answer that nothing has changed."""

    etag: str = ""
    modified: str = ""


class Visit:
    """Its methods raise `UnreadableError`, and what they return holds none of the address's secrets."""

    def __init__(self, address: str, parsers: Parsers) -> None:
        self._address, self._parsers = address, parsers
        self.site = Site(address)

    def poll(self, validators: Validators) -> tuple[Feed | None, Validators]:
        """The feed, or None if it has not changed."""
        conditions = {"If-None-Match": validators.etag, "If-Modified-Since": validators.modified}
        page = self.site.fetch(headers={name: value for name, value in conditions.items() if value and value.isascii()})
        if page.body is None:
            return None, validators
        return self.feed_on(page), Validators(page.headers.get("etag", ""), page.headers.get("last-modified", ""))

    def feed_on(self, page: Page) -> Feed:
        feed: Feed = self._parse("feed_file", page, _parse_feed)
        clean = self._clean
        items = [
            Item(clean(item.guid), clean(item.link), clean(item.title), clean(item.text), item.date, clean(item.author))
            for item in feed.items
        ]
        return Feed(self._clean(feed.title), items)

    def full_text(self, item: Item) -> str:
        """The article that an item links to; or the item's own text, when that is the longer."""
        page = self.site.fetch(item.link)
        is_pdf = (page.body or b"").startswith(b"%PDF-")
        if not is_pdf and "html" not in page.headers.get("content-type", "html"):
            return item.text
        (record,) = self._parse("pdf" if is_pdf else "html", page, formats.read)
        return max(item.text, self._clean(record.document.text), key=len)

    def _clean(self, text: str) -> str:
        return scrubbed(text, self._address)

    def _parse(self, kind: str, page: Page, task: formats.Task) -> Any:
        job = Job(kind, Origin(without_secrets(page.address), ""), page.body or b"", task)
        result, *_ = self._parsers.resolve([job])  # A PDF's text may be followed by a note of its scanned pages.
        if isinstance(result, Problem):
            raise UnreadableError(result.cause, self._clean(result.message))
        return result


def back_off(interval: float, earlier_failures: int) -> float:
    """Seconds until the visit after a failure: doubled by each earlier one in a row."""
    return min(interval * 2 ** min(earlier_failures, 20), max(interval, _LONGEST_BACK_OFF))


def asked_pause(error: UnreadableError) -> float:
    """Seconds for which the server asked to be left alone."""
    return min(error.retry_after or 0, _LONGEST_RETRY_AFTER) if isinstance(error, FetchError) else 0


def _parse_feed(kind: str, stream: IO[bytes], origin: Origin) -> Iterator[Feed]:
    yield formats.reader(kind).parse(stream, origin)

"""One visit to a feed, and when to make the next."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from tdt_app.document import timestamp
from tdt_app.feed_address import Veil
from tdt_app.language import tr
from tdt_app.sources import formats
from tdt_app.sources.dates import parse_date
from tdt_app.sources.feeds.items import Feed, Item
from tdt_app.sources.feeds.web import FetchError, Page, Site
from tdt_app.sources.parsing.pool import ParseJob, Parsers
from tdt_app.sources.records import Columns, Origin, Problem, UnreadableError

_LONGEST_BACK_OFF = 6 * 3600.0
_LONGEST_RETRY_AFTER = 7 * 86_400.0
_CLOCK_ERROR = 60.0


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server answer that nothing has changed."""

    etag: str = ""
    modified: str = ""


class Visit:
    """Its methods raise `UnreadableError`, and only an item's `private_link` repeats the address."""

    def __init__(self, address: str, parsers: Parsers, name: str = "", columns: Columns | None = None) -> None:
        self._address, self._parsers, self._columns = address, parsers, columns or Columns()
        self.site, self.veil = Site(address), Veil(address, name)

    def poll(self, validators: Validators) -> tuple[Feed | None, Validators]:
        """The feed, or None if it has not changed."""
        conditions = {"If-None-Match": validators.etag, "If-Modified-Since": validators.modified}
        page = self.site.fetch(headers={name: value for name, value in conditions.items() if value and value.isascii()})
        if page.body is None:
            return None, validators
        modified = page.headers.get("last-modified", "")
        # Nothing would count as modified until a date in the future had come.
        is_future = (timestamp(parse_date(modified)) or 0) > time.time() + _CLOCK_ERROR
        return self.feed_on(page), Validators(page.headers.get("etag", ""), "" if is_future else modified)

    def feed_on(self, page: Page) -> Feed:
        feed: Feed = self._parse("feed_file", page, _parse_feed)
        self.veil = Veil(self._address, feed.title)
        return Feed(self.veil.name(feed.title), list(map(self._veiled, feed.items)))

    def article(self, link: str, title: str) -> str:
        """The text at a link; "" if it is neither a web page nor a PDF."""
        page = self.site.fetch(link)
        is_pdf = (page.body or b"").startswith(b"%PDF-")
        if not is_pdf and "html" not in page.headers.get("content-type", "html"):
            return ""
        records = self._parse("pdf" if is_pdf else "html", page, formats.read)
        named = [record for record in records if record.document.title == title]  # The page may hold many.
        return self.veil.text("\n\n".join(record.document.text for record in named or records))

    def _veiled(self, item: Item) -> Item:
        link = self.veil.link(item.link)
        title, text, author = map(self.veil.text, (item.title, item.text, item.author))
        return Item(self.veil.code(item.guid), link, title, text, item.date, author, item.link * (link != item.link))

    def _parse(self, kind: str, page: Page, task: formats.Task) -> Any:
        origin = Origin(page.address, "", columns=self._columns, charset=page.charset)
        # A PDF's text may be followed by a note of its scanned pages.
        result, *_ = self._parsers.resolve([ParseJob(kind, origin, page.body or b"", task)])
        if isinstance(result, Problem) and result.cause == "scan":
            raise UnreadableError(
                "no text layer", tr("It is a scan. Save it and import it, to have its text recognised.")
            )
        if isinstance(result, Problem):
            raise UnreadableError(result.cause, self.veil.text(result.message))
        return result


def back_off(interval: float, earlier_failures: int) -> float:
    """Seconds until the visit after a failure: doubled by each earlier one in a row."""
    return min(interval * 2 ** min(earlier_failures, 20), max(interval, _LONGEST_BACK_OFF))


def asked_pause(error: UnreadableError) -> float:
    """Seconds for which the server asked to be left alone."""
    return min(error.retry_after or 0, _LONGEST_RETRY_AFTER) if isinstance(error, FetchError) else 0


def may_pass(error: UnreadableError) -> bool:
    """Whether the same request may well succeed later."""
    return isinstance(error, FetchError) and error.may_pass


def _parse_feed(kind: str, stream: IO[bytes], origin: Origin) -> Iterator[Feed]:
    yield formats.reader(kind).parse(stream, origin)

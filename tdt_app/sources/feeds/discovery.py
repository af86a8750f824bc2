"""From a site's address to its feeds."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from tdt_app.feed_address import without_login
from tdt_app.sources.decoding import decode
from tdt_app.sources.feeds.addresses import is_address, normalised
from tdt_app.sources.feeds.polling import Visit
from tdt_app.sources.feeds.web import Page
from tdt_app.sources.parsing.pool import Parsers
from tdt_app.sources.readers.common.markup import parse_html
from tdt_app.sources.records import UnreadableError

_FEED_TYPE = re.compile(r"application/(rss\+xml|atom\+xml|rdf\+xml|feed\+json|json)$|text/xml$")
_FEED_LIKE = re.compile(r"(/(feed|rss|atom)(\.xml)?/?|\.(rss|atom))$", re.IGNORECASE)
_USUAL_PLACES = ("/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml")
_MOST_TRIED = 8


@dataclass(frozen=True, slots=True)
class FoundFeed:
    address: str
    title: str
    items: int

    @property
    def shown(self) -> str:
        return without_login(self.address)


def discover(typed: str, parsers: Parsers) -> list[FoundFeed]:
    """The feed at this address, or the feeds that the page there names. Each has been fetched and read."""
    address = normalised(typed)
    visit = Visit(address, parsers)
    page = visit.site.fetch()
    with suppress(UnreadableError):
        feed = visit.feed_on(page)
        return [FoundFeed(address, feed.title, len(feed.items))]
    named = feed_links(page)
    found = []
    for link in named[:_MOST_TRIED] or [urljoin(page.address, place) for place in _USUAL_PLACES]:
        with suppress(UnreadableError):
            feed = visit.feed_on(visit.site.fetch(link))
            found.append(FoundFeed(_with_login(link, address), feed.title, len(feed.items)))
            if not named:
                break
    return found


def feed_links(page: Page) -> list[str]:
    """The feeds that a page declares, or failing those, its links that look like feeds."""
    root = parse_html(decode(page.body or b"", page.charset))
    if root is None:
        return []
    declared = [
        link.get("href")
        for link in root.iterfind(".//link[@href]")
        if "alternate" in link.get("rel", "").lower() and _FEED_TYPE.match(link.get("type", "").lower().strip())
    ]
    hrefs = declared or [
        link.get("href") for link in root.iterfind(".//a[@href]") if _FEED_LIKE.search(link.get("href"))
    ]
    base = next((element.get("href") for element in root.iterfind(".//base[@href]")), "")
    links = []
    for href in hrefs:
        with suppress(ValueError):
            link = urljoin(urljoin(page.address, base), href.strip())
            if is_address(link) and "/wp-json/" not in link:
                links.append(normalised(link))
    return list(dict.fromkeys(links))


def _with_login(link: str, typed: str) -> str:
    found, home = urlsplit(link), urlsplit(typed)
    is_home = found.netloc == home.netloc.rpartition("@")[2] and found.scheme in (home.scheme, "https")
    return found._replace(netloc=home.netloc).geturl() if is_home else link

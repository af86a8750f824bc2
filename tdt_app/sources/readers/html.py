"""A web page: the article, without its menus."""

import re
from typing import IO, Any

import trafilatura
from trafilatura.settings import Extractor

from tdt_app.sources.dates import parse_date
from tdt_app.sources.decoding import declared_in, decode
from tdt_app.sources.readers.common.markup import html_text, parse_html
from tdt_app.sources.records import Origin, Results, UnreadableError
from tdt_app.sources.references import pages

_SITE_NAME = 25  # A <title> no longer than this may name only the site.
_PAIRS = re.compile(r"(?=(\w\w))")
_SHORTEST_ARTICLE = 60  # The library's 250 characters is a long article in Chinese.


def read(stream: IO[bytes], origin: Origin) -> Results:
    html = decode(data := stream.read(), origin.charset or declared_in(data), origin.columns.encoding)
    if records := pages.records_of(html, origin):
        yield records
        return
    tree = parse_html(html)
    if tree is None:
        raise UnreadableError.empty()
    page_title = tree.findtext(".//title") or ""
    # The extensive search for a date would take a year from a copyright line.
    dates: dict[str, Any] = {"extensive_search": False, "original_date": True}
    options = Extractor(output_format="python", precision=True, comments=False, with_metadata=True, date_params=dates)
    options.min_extracted_size = _SHORTEST_ARTICLE
    page = trafilatura.bare_extraction(tree, options=options)
    if page is None or isinstance(page, dict) or not page.text:
        yield [origin.whole(html_text(html), page_title)]
        return
    title = page.title or page_title
    if len(page_title) > _SITE_NAME and not set(_PAIRS.findall(title)[:4]) & set(_PAIRS.findall(page_title)):
        title = page_title  # The heading that was found belongs to some other article on the page.
    text = page.text.removeprefix(f"{title}\n")
    yield [origin.whole(text, title, parse_date(page.date), page.url, author=page.author)]

"""A web page: the article, or each of its articles, without the menus."""

import re
from typing import IO, Any

import lxml.html
import trafilatura
from trafilatura.settings import Extractor

from tdt_app.sources.dates import parse_date
from tdt_app.sources.decoding import declared_in, decode
from tdt_app.sources.readers.common.articles import heading_of, made_whole, separate_articles
from tdt_app.sources.readers.common.markup import html_text, parse_html
from tdt_app.sources.records import Origin, Record, Results, UnreadableError, content_key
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
    if len(several := [record for block in separate_articles(tree) for record in _article(block, origin)]) > 1:
        yield several
        return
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
    text = made_whole(tree, page.text).removeprefix(f"{title}\n")
    yield [origin.whole(text, title, parse_date(page.date), page.url, author=page.author)]


def _article(block: lxml.html.HtmlElement, origin: Origin) -> list[Record]:
    """One of a page's many. It is known by its words, so that another put in above it changes nothing."""
    heading = heading_of(block)
    title = " ".join(heading.text_content().split()) if heading is not None else ""
    text = html_text(lxml.html.tostring(block, encoding="unicode", with_tail=False), without=("nav", "aside", "form"))
    text = f"\n{text}\n".replace(f"\n{title}\n", "\n", 1)
    if not text.strip():
        return []
    links = heading.xpath("(.//a | parent::a)/@href[starts-with(., 'http')]") if heading is not None else []
    date = parse_date(str(next(iter(block.xpath(".//time/@datetime")), "")))
    record = origin.whole(text, title, date, str(links[0]) if links else None)
    record.document.id = f"{origin.scope}#{content_key(title, record.document.text)}"
    return [record]

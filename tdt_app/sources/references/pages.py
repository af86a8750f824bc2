"""Web pages that are a program's export of many records: Factiva's, Nexis's and Telegram's."""

import re
from typing import Any

import lxml.html

from tdt_app.document import Document
from tdt_app.sources.dates import parse_date
from tdt_app.sources.readers.common.markup import html_text, parse_html
from tdt_app.sources.records import Origin, Record
from tdt_app.sources.references import news

_NEWS = re.compile(r"End of Document|of \d+ DOCUMENT|articleParagraph")


def records_of(html: str, origin: Origin) -> list[Record]:
    """None if it is an ordinary page."""
    if 'class="message default' in html and (page := parse_html(html)) is not None:
        return _telegram(page, origin)
    if not _NEWS.search(html) or (page := parse_html(html)) is None:
        return []
    found = []
    for element in page.xpath("//div[contains(@class, 'Article')][contains(concat(' ', @class, ' '), ' article ')]"):
        text, _, key = _text(element).rpartition("\n")
        article = news.factiva(text.split("\n") if news.FACTIVA_END.match(key) else [*text.split("\n"), key])
        # The markup says what the lines alone leave to guesswork.
        if headline := element.xpath(".//*[contains(@class, 'Headline')]"):
            article.title = _text(headline[0])
            article.author = "; ".join(map(_text, element.find_class("author"))) or article.author
        found.append(article)
    return news.records(found, origin) or news.articles(html_text(html), origin)


def _telegram(page: Any, origin: Origin) -> list[Record]:
    records, sender = [], ""
    for message in page.xpath("//div[starts-with(@class, 'message default')]"):
        # Messages in a row from one person name the sender only once.
        sender = next(map(_text, message.xpath("div[@class='body']/div[@class='from_name']")), sender)
        date = parse_date(message.xpath("string(.//div[contains(@class, 'date')]/@title)"), "dmy")
        if text := "\n".join(map(_text, message.xpath(".//div[@class='text']"))):
            key = message.get("id", "").removeprefix("message")
            meta = {"original_id": key, "from": sender, "author": sender}
            document = Document(text, f"{origin.scope}#{key}", "", date, origin.path, None, meta)
            records.append(Record(document, folder=origin.folder))
    return records


def _text(element: Any) -> str:
    return html_text(lxml.html.tostring(element, encoding="unicode", with_tail=False))

"""All the words of a piece of HTML, for mail and feed items, which have no menus to remove."""

import re

import lxml.etree
import lxml.html

_UNSEEN = ("script", "style", "title", "template", "svg")
_BLOCKS = "p div br li tr td th h1 h2 h3 h4 h5 h6 blockquote pre section article dt dd hr figcaption table"


def parse_html(html: str) -> lxml.html.HtmlElement | None:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return lxml.etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else None


def html_text(html: str, without: tuple[str, ...] = ()) -> str:
    root = parse_html(re.sub(r"\s+", " ", html) if "<" in html else html)
    if root is None:
        return ""
    lxml.etree.strip_elements(root, *_UNSEEN, *without, with_tail=False)
    blocks = set(_BLOCKS.split())
    pieces = []
    for event, element in lxml.etree.iterwalk(root, events=("start", "end")):
        pieces += ["\n" * (element.tag in blocks), (element.text if event == "start" else element.tail) or ""]
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines))

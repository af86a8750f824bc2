"""Markdown: the words without their marks, and the title, date, author and URL of any front matter."""

import re
from typing import IO

from markdown_it import MarkdownIt

from tdt_app.sources.dates import parse_date
from tdt_app.sources.decoding import decode
from tdt_app.sources.records import Origin, Results

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(\w[\w-]*[ \t]*[:=].{0,10000}?)\n\1[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^(\w+)[ \t]*[:=](.*)$", re.MULTILINE)


def read(stream: IO[bytes], origin: Origin) -> Results:
    source = decode(stream.read(), named=origin.columns.encoding).lstrip()
    fields = {}
    if front := _FRONT_MATTER.match(source):
        fields = {name.lower(): value.strip(" \t\"'") for name, value in _FIELD.findall(front[2])}
        source = source[front.end() :]
    tokens = MarkdownIt("commonmark").enable("table").parse(source)
    blocks = []
    for token in tokens:
        if token.type == "inline":
            words = (part for part in token.children or () if part.type != "html_inline")
            blocks.append("".join("\n" if part.type.endswith("break") else part.content for part in words))
        elif token.content:
            blocks.append(re.sub(r"<[^<>]*>", "", token.content) if token.type == "html_block" else token.content)
    title = fields.get("title")
    if not title and tokens and tokens[0].type == "heading_open":
        title = blocks.pop(0)
    text = "\n\n".join(filter(None, map(str.strip, blocks)))
    yield [origin.whole(text, title, parse_date(fields.get("date")), fields.get("url"), author=fields.get("author"))]

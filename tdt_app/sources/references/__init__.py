"""Files of many records, as literature and news databases give them."""

import re

from tdt_app.sources.references.tagged import dialect_of

_LAYOUTS = re.compile(
    r"(?P<markup>\A(<\?xml[^>]*>\s*)?(<!DOCTYPE[^>]*>\s*)?(<PubmedArticleSet>|<xml>\s*<records>))"
    r"|(?P<bibtex>\A(.{0,200}\n){0,8}?@[A-Za-z]+ ?\{[^\s,]*,\s*[\w-]+\s*=\s*[{\"\d])"
    r"|(?P<summaries>\A1\. [^\n]{2,100}\. \d{4}\b(?=(?s:.*)\n(PMID: \d|Author information:)))"
)


def layout_of(start: str) -> str | None:
    """The module that reads a file with this beginning, if it is a list of references."""
    found = _LAYOUTS.match(start)
    return found.lastgroup if found else "tagged" if dialect_of(start) else None

"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import bibtexparser
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry
from pylatexenc.latex2text import LatexNodes2Text

from tdt_app.language import tr
from tdt_app.sources.records import Origin, Problem
from tdt_app.sources.references.rows import row_of

_NAMES = {name: name for name in ("title", "abstract", "author", "date", "year", "month", "url", "doi", "keywords")}
_NAMES |= dict.fromkeys(("journal", "journaltitle", "booktitle", "school", "institution"), "outlet")
_NAMES |= {"author_keywords": "keywords", "volume": "volume", "number": "issue", "pages": "pages", "issn": "issn"}
_VERBATIM = ("url", "doi", "file")
_LINES_NAMED = 5
_FORMULA = r"\$\\[^$]{1,60}\$"
_ACCENTED = r"""\\(?:[`'^"~=.]|[cvuHkrd](?=[ {])) ?(?:\{\\?\w\}|\\?\w)"""
_COMMAND = r"\\[A-Za-z]{1,40}(?:\{[^{}\\%]{0,200}\})?|\\."
_MARKUP = re.compile(f"({_FORMULA}|{_ACCENTED}|{_COMMAND})|[{{}}]")
_LATEX = LatexNodes2Text()


def rows(text: str, origin: Origin) -> Iterator[dict[str, Any] | Problem]:
    library = bibtexparser.parse_string(text)
    bad = []
    for block in library.blocks:
        if isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock):
            # Databases make keys of a name and a year, which repeat. The library leaves such entries unresolved.
            if isinstance(entry := block.ignore_error_block, Entry):
                yield _row(entry)
        elif isinstance(block, Entry):
            yield _row(block)
        elif isinstance(block, bibtexparser.model.ParsingFailedBlock):
            bad.append(str((block.start_line or 0) + 1))
    if bad:
        where = ", ".join(bad[:_LINES_NAMED]) + " …" * (len(bad) > _LINES_NAMED)
        message = tr(
            "Entries that are not valid BibTeX were passed over: {count} (line {where}).", count=len(bad), where=where
        )
        yield Problem(origin.path, "damaged", message)


def _row(entry: Entry) -> dict[str, Any]:
    fields = {field.key.lower(): " ".join(str(field.value).split()).strip('"') for field in entry.fields}
    fields["author"] = fields.get("author", "").replace(" and ", "; ")
    fields["keywords"] = re.sub(",", ";", words) if ";" not in (words := fields.get("keywords", "")) else words
    plain = {
        key: value.strip("{}").replace("\\_", "_") if key in _VERBATIM else _plain(value)
        for key, value in fields.items()
    }
    named = [(name, plain[key]) for key, name in _NAMES.items() if key in plain]
    others = [(f"bibtex_{key}", value) for key, value in plain.items() if key not in _NAMES]
    return {"id": entry.key} | row_of([("type", entry.entry_type), *named, *others, ("bibtex_key", entry.key)])


def _plain(latex: str) -> str:
    """Only commands go to the library. It is slow, and would take the "%" that databases leave bare for a comment."""
    return _MARKUP.sub(lambda found: _command(found[1]) if found[1] else "", latex)


@lru_cache(maxsize=4096)
def _command(latex: str) -> str:
    return _LATEX.latex_to_text(latex.replace("\\textless", "<").replace("\\textgreater", ">"))  # It lacks these two.

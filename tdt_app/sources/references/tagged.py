"""Formats with a tag before each field: RIS, PubMed, Web of Science, Cochrane, EndNote, CNKI and others."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tdt_app.sources.references.rows import row_of


@dataclass(frozen=True)
class Dialect:
    """`line` matches a tag and its value. `names` lists, for each of a row's names, its tags from best to worst."""

    name: str
    line: re.Pattern[str]
    first_tags: tuple[str, ...]
    names: Mapping[str, str]

    @cached_property
    def name_of(self) -> dict[str, str]:
        return {tag: name for name, tags in self.names.items() for tag in tags.split("|")}


_RIS = {"title": "TI|T1|CT|BT", "abstract": "AB|N2", "author": "AU|A1", "outlet": "JF|JO|T2|JA|J2|J1", "date": "DA|Y1"}
_RIS |= {"year": "PY", "url": "UR", "doi": "DO", "keywords": "KW", "type": "TY", "accession": "AN"}
_RIS |= {"volume": "VL", "issue": "IS", "pages": "SP", "issn": "SN"}
_PUBMED = {"title": "TI|BTI|TT", "abstract": "AB|OAB", "author": "FAU|AU|CN", "outlet": "JT|TA", "date": "DP"}
_PUBMED |= {"doi": "AID|LID", "keywords": "OT|MH", "accession": "PMID", "volume": "VI", "issue": "IP", "pages": "PG"}
WEB_OF_SCIENCE = {"title": "TI", "abstract": "AB", "author": "AF|AU", "outlet": "SO", "date": "PD|EA", "year": "PY"}
WEB_OF_SCIENCE |= {"doi": "DI", "keywords": "DE|ID", "accession": "UT", "type": "DT|PT"}
WEB_OF_SCIENCE |= {"volume": "VL", "issue": "IS", "pages": "BP", "issn": "SN"}
_ENDNOTE = {"title": "T", "abstract": "X", "author": "A", "outlet": "J|B", "date": "8", "year": "D", "url": "U"}
_ENDNOTE |= {"doi": "R", "keywords": "K", "type": "0", "accession": "M", "volume": "V", "issue": "N", "pages": "P"}
_REFWORKS = {"title": "T1", "abstract": "AB", "author": "A1", "outlet": "JF|JO|T2", "date": "FD", "year": "YR"}
_REFWORKS |= {"url": "UL|LK", "doi": "DO", "keywords": "K1", "type": "RT", "volume": "VO", "issue": "IS"}
_REFWORKS |= {"pages": "SP|OP", "issn": "SN"}
_COCHRANE = {"title": "TI", "abstract": "AB", "author": "AU", "outlet": "SO", "date": "YR", "url": "US", "doi": "DOI"}
_COCHRANE |= {"keywords": "KY", "accession": "ID", "volume": "VL", "issue": "NO", "pages": "PG"}
_WORDS = {"title": "Title", "abstract": "Abstract|Summary", "author": "Author", "outlet": "Journal|Source"}
_WORDS |= {"date": "Date|PubTime", "year": "Year", "url": "URL|Link", "doi": "DOI", "keywords": "Keywords|Keyword"}
_WORDS |= {
    "type": "Reference Type|SrcDatabase",
    "volume": "Volume|Roll",
    "issue": "Issue|Period",
    "pages": "Pages|Page",
}

WOS = Dialect("wos", re.compile(r"([A-Z][A-Z0-9])(?: (.*))?$"), ("PT",), WEB_OF_SCIENCE)
_DIALECTS = (
    Dialect("ris", re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–—](?:\s(.*))?$"), ("TY",), _RIS),
    Dialect("pubmed", re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: (.*))?$"), ("PMID",), _PUBMED),
    WOS,
    Dialect("endnote", re.compile(r"%(\S)(?: (.*))?$"), ("0",), _ENDNOTE),
    Dialect("refworks", re.compile(r"([A-Z][A-Z0-9])(?: (.*))?$"), ("RT",), _REFWORKS),
    Dialect("cochrane", re.compile(r"([A-Z]{2,3}|Record #)(?::|(?<=#)\d+ of) (.*)"), ("ID",), _COCHRANE),
    Dialect("noteexpress", re.compile(r"\{([A-Za-z][\w /]*)\}: ?(.*)"), ("Reference Type",), _WORDS),
    Dialect(
        "cnki",
        re.compile(r"([A-Za-z]+)(?:-[^ -~][^:：]{0,16}|(?<=DataType)|(?<=DOI)|-DOI)[:：] ?(.*)"),
        (),
        _WORDS,
    ),
)
_PREAMBLE_LINES = 30
# Every text file is tried, and this rules out nearly all of them at once.
_ANY_FIRST_TAG = re.compile(r"\n(?:TY\s|PMID-|[PR]T |%0 |ID: |\{Reference|DataType|[A-Za-z]+-[^ -~])")
_ENDS = ("ER", "EF", "Record #")
_ONE_A_LINE = ("author", "keywords")


def dialect_of(start: str) -> Dialect | None:
    """The dialect in which a record with a title begins near the top of this text."""
    if not _ANY_FIRST_TAG.search("\n" + start.replace("\r", "\n")):
        return None
    lines = start.splitlines()
    for dialect in _DIALECTS:
        first = next(filter(None, map(dialect.line.match, lines[:_PREAMBLE_LINES])), None)
        if first is None:
            continue
        tags = {found[1] for found in map(dialect.line.match, lines) if found}
        names = {dialect.name_of.get(tag) for tag in tags}
        # A paper's authors can fill the whole sample before its title comes.
        is_record = "title" in names or ("author" in names and (len(tags) > 3 or first[1] in dialect.first_tags))
        if is_record and (tags.intersection(dialect.first_tags) if dialect.first_tags else len(tags) > 2):
            share = sum(bool(dialect.line.match(line)) or line[0].isspace() for line in lines if line)
            if share * 4 > sum(map(bool, lines)) or first[1] in dialect.first_tags:
                return dialect
    return None


def rows(lines: Iterable[str], dialect: Dialect) -> Iterator[dict[str, Any]]:
    """An untagged line goes on with the field above it. What stands between records is passed over."""
    fields: list[list[str]] = []
    first_tags = dialect.first_tags
    for line in lines:
        line = line.lstrip("\ufeff").rstrip()  # Files that were joined end to end have a byte order mark each.
        if found := dialect.line.match(line):
            tag = found[1]
            first_tags = first_tags or (tag,)
            if fields and (tag in first_tags or tag in _ENDS):
                yield row(fields, dialect)
                fields = []
            if fields or tag in first_tags:
                fields.append([tag, found[2] or ""])
        elif fields and line:
            is_list = dialect.name_of.get(fields[-1][0]) in _ONE_A_LINE and dialect.name != "pubmed"
            is_wrapped = not is_list or (dialect is WOS and fields[-1][0] in ("DE", "ID"))
            fields[-1].append((" " if is_wrapped else ";") + line.strip())
    if fields:
        yield row(fields, dialect)


def row(fields: Iterable[list[str]], dialect: Dialect) -> dict[str, Any]:
    """Each field is a tag and the pieces of its value. A tag with no name of ours is kept as, say, `ris_PB`."""
    values: dict[str, list[str]] = {}
    for tag, *pieces in fields:
        if (value := "".join(pieces)).strip():
            values.setdefault(tag, []).append(value)
    named: list[tuple[str, str]] = []
    for tag, name in dialect.name_of.items():
        # Full names and initials are two lists of the same people.
        if name != "author" or all(known != name for known, _ in named):
            named += [(name, value) for value in values.get(tag, ())]
    others = [(f"{dialect.name}_{tag}", value) for tag in values if tag not in dialect.name_of for value in values[tag]]
    if dialect.name == "pubmed":
        named.append(("url", f"https://pubmed.ncbi.nlm.nih.gov/{values.get('PMID', [''])[0].strip()}/"))
    return row_of(named + others)

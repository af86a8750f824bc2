"""Documents with their decisions as RIS, for a reference manager or a screening tool."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

_KEPT = "ris_"  # A record that came as RIS has its other tags in its meta, after this.
_TAGS = {"outlet": "T2", "volume": "VL", "issue": "IS", "pages": "SP", "issn": "SN", "doi": "DO", "accession": "AN"}
_OTHER_NAMES = {"item type": "type", "document type": "type", "manual tags": "keywords", "keyword-关键词": "keywords"}
_TYPES = {"JOUR": "journal|^article|^j$|期刊", "CHAP": "chapter|section|in(collection|book)", "BOOK": "book|图书"}
_TYPES |= {
    "CONF": "conference|proceedings|会议",
    "THES": "thesis|博士|硕士",
    "RPRT": "report",
    "NEWS": "newspaper|报纸",
}
_DECISION = re.compile(r"TDT (included|excluded|suggested): |ASReview_(ir)?relevant$|ASReview_not_seen$")


def ris_records(lines: Iterable[bytes]) -> Iterator[bytes]:
    """`lines` are pieces of JSON Lines, each of whole rows."""
    for row in (orjson.loads(line) for piece in lines for line in piece.splitlines()):
        # A line break in a value would let a document's text pass for a tag.
        values = ((tag, " ".join(str(value).split())) for tag, value in _fields(row) if value)
        yield ("".join(f"{tag}  - {value}\r\n" for tag, value in [*values, ("ER", "")]).encode() + b"\r\n")


def _fields(row: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    own = row["meta"] or {}
    meta = {_OTHER_NAMES.get(name.lower(), name.lower()): value for name, value in own.items()} | own
    yield "TY", _type(meta)
    yield "TI", row["title"] or (row.get("text") or "")[:100]
    yield from (("AU", name.strip()) for name in str(meta.get("author") or "").split(";"))
    if date := row["date"]:
        # A year or a month alone is stored as its first day, which must not be passed on as a fact.
        known = re.sub("(-01)?-01$", "", date[:10]) if date[11:19] in ("", "00:00:00") else date[:10]
        yield "PY", date[:4]
        yield "DA", "/".join([*known.split("-"), "", "", ""][:4]) if len(known) > 4 else None
    yield from ((tag, meta.get(name)) for name, tag in _TAGS.items())
    yield "UR", row["url"]
    yield "AB", row.get("text")
    kept = [("KW", word.strip()) for word in str(meta.get("keywords") or "").split(";")]
    for name, value in own.items():
        if re.fullmatch(f"{_KEPT}(?!TY|ER)[A-Z][A-Z0-9]", name):
            kept += [(name.removeprefix(_KEPT), line) for line in str(value).splitlines()]
    yield from ((tag, value) for tag, value in kept if not _DECISION.match(value))  # An earlier export's are stale.
    yield from _decisions(row)
    yield "N1", row.get("note")


def _decisions(row: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Keywords, which reference managers show as tags. With one topic, also the note that ASReview reads."""
    topics = list(row["probabilities"] or ())
    included = list(dict.fromkeys([*(row.get("labels") or ()), *(row.get("relevant") or ())]))
    # A complete label lists no verdicts: it rules out every other topic.
    is_complete = row.get("labels") is not None and not row.get("relevant")
    excluded = [name for name in topics if name not in included] if is_complete else row.get("not_relevant") or []
    yield from (("KW", f"TDT included: {name}") for name in included)
    yield from (("KW", f"TDT excluded: {name}") for name in excluded)
    yield from (("KW", f"TDT suggested: {name}") for name in row["topics"] if name not in included)
    if len(topics) == 1:
        yield "N1", "ASReview_relevant" if included else "ASReview_irrelevant" if excluded else "ASReview_not_seen"


def _type(meta: Mapping[str, Any]) -> str:
    given = str(meta.get("type") or "")
    if re.fullmatch("[A-Z]{3,7}", given):
        return given
    usual = "JOUR" if meta.get("doi") or meta.get("volume") or meta.get("accession") else "GEN"
    return next((code for code, words in _TYPES.items() if re.search(words, given.lower())), usual)

"""Which reader a file needs, by its first bytes and its name."""

import codecs
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType
from typing import IO, Any

from tdt_app.language import tr
from tdt_app.sources.records import Columns, Origin, UnreadableError
from tdt_app.sources.references import layout_of
from tdt_app.sources.tables.columns import count_known

# What to do with a file of a known kind. It is a module-level function, so that a child process can be told it.
Task = Callable[[str, IO[bytes], Origin], Iterator[Any]]

HEAD_BYTES = 8192
# These run other people's parsers on other people's files, so they run in a child process.
RISKY = frozenset(
    {"feed_file", "html", "image", "mail", "markdown", "markup_table", "office", "outlook", "pdf", "sheets"}
)
TABULAR = frozenset({"delimited", "json_file", "json_lines", "markup_table", "references", "sheets"})

_EXTENSIONS = {
    "text": "txt text log rst",
    "markdown": "md markdown mdown",
    "html": "html htm xhtml shtml",
    "pdf": "pdf",
    "image": "jpg jpeg png tif tiff webp gif bmp heic heif avif jp2",
    "office": "doc docx docm dotx odt rtf epub ppt pptx pptm ppsx odp",
    "sheets": "xlsx xlsm xlsb xls ods",
    "delimited": "csv tsv tab",
    "json_file": "json",
    "json_lines": "jsonl ndjson",
    "mail": "eml mht mhtml",
    "mbox": "mbox mbx",
    "outlook": "msg",
    "pst": "pst ost",
    "references": "ris bib bibtex nbib enw ciw",
    "feed_file": "rss atom rdf",
    "zip": "zip",
    "tar": "tar",
    "unsupported": "css js svg py sh bat ini exe dll opml ps eps",
}
_BY_EXTENSION = {extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions.split()}
_SIGNATURES = re.compile(
    rb"(?P<pdf>%PDF-)|(?P<office>\{\\rtf)|(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<ole>\xd0\xcf\x11\xe0)"
    rb"|(?P<pst>!BDN.{4}S[MO])"
    rb"|(?P<image>\xff\xd8\xff|\x89PNG\r\n|II\*\0|MM\0\*|RIFF.{4}WEBP|\0{3}.ftyp(?:hei[cx]|mif1|avif))"
    rb"|(?P<gzip>\x1f\x8b\x08)|(?P<lzma>\xfd7zXZ\0)|(?P<bz2>BZh\d1AY&SY)|(?P<tar>.{257}ustar[\0 ])",
    re.DOTALL,
)
_PACKAGE = re.compile(
    rb"PK\x03\x04.{26}(?:(?P<sheets>xl/|mimetypeapplication/vnd\.oasis\.opendocument\.spreadsheet)"
    rb"|(?P<office>word/(?:_rels|document)|ppt/(?:_rels|presentation|slides)|mimetypeapplication/))",
    re.DOTALL,
)
_FEED = re.compile(r'<(rss|feed|rdf:RDF)[\s>]|"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_HTML = re.compile(r"<(!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_MAIL_FIELD = re.compile(r"^(from|to|subject|date|received|message-id|mime-version|newsgroups):", re.I | re.MULTILINE)


def reader(kind: str) -> ModuleType:
    return import_module(f"tdt_app.sources.readers.{kind}")


def read(kind: str, stream: IO[bytes], origin: Origin) -> Iterator[Any]:
    """The usual task: the file's records."""
    return reader(kind).read(stream, origin)


def kind_by_name(name: str) -> str | None:
    return _BY_EXTENSION.get(name.rpartition(".")[2].lower()) if "." in name else None


def kind_of(name: str, head: bytes) -> str:
    """The name of a reader or of a container. Files are often misnamed, so a signature outranks the extension."""
    named = kind_by_name(name)
    if not head:
        raise UnreadableError.empty()
    if head.startswith(b"SQLite format 3") and head[68:72] == b"TDT!":
        advice = tr(
            "It is a TDT project. To take in its work, merge it: File > Merge a colleague's copy, or `tdt merge`."
        )
        raise UnreadableError("unsupported", advice)
    if signature := _SIGNATURES.match(head):
        kind = str(signature.lastgroup)
        if kind in ("zip", "ole") and named in ("office", "sheets", "outlook"):
            return named
        return _package_kind(kind, head) if named != "zip" else kind
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    start = head.decode("utf-16" if wide else "utf-8-sig", errors="replace").lstrip()
    is_binary = "\0\0\0" in start or (named is None and re.search(r"[\0-\x08]", start))
    if start.startswith("window.YTD."):  # Twitter's archive
        return "json_file"
    if named == "unsupported" or (is_binary and named in (None, "text", "markdown", "delimited")):
        raise UnreadableError.unsupported()
    return _text_kind(named, start)


def _package_kind(kind: str, head: bytes) -> str:
    """Of a file with no telling name, such as many attachments, by the names of its first parts."""
    if kind == "ole":
        return "outlook" if "__substg1.0_".encode("utf-16-le") in head else "office"
    if kind == "zip" and (found := _PACKAGE.search(head)):
        return str(found.lastgroup)
    return kind


def _text_kind(named: str | None, start: str) -> str:
    first_line, _, rest = start.partition("\n")
    if named in (None, "json_file", "html") and start[:1] in "<{" and _FEED.search(start[:2000]):
        return "feed_file"
    if named in ("json_file", "json_lines"):
        if start.startswith("[") or first_line.strip() == "{":
            return "json_file"
        return "json_lines" if first_line.rstrip().endswith("}") and rest.lstrip().startswith("{") else named
    if named in (None, "office") and start.startswith("<") and _HTML.search(start):
        return "html"
    if named == "sheets" and "\0" not in start:  # Web sites give that name to any table.
        return "markup_table" if start.startswith("<") else "delimited"
    if named in (None, "text", "references") and "\t" in first_line and _is_header(first_line.split("\t")):
        return "delimited"
    if named in (None, "text") and layout_of(start):
        return "references"
    if named in (None, "outlook") and len(_MAIL_FIELD.findall(start.partition("\n\n")[0])) > 1:
        if start.startswith("From "):
            return "mbox"
        if re.match(r"[\w-]+:", start):
            return "mail"
    return named or "text"


def _is_header(cells: list[str]) -> bool:
    return count_known(cells, Columns()) > 1 or {"PT", "AU", "TI"} <= set(cells)  # Web of Science's tags

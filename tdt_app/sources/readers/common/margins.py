"""The comments, headers and footers of an office file, which the converter leaves out."""

import io
import re
import zipfile
from collections.abc import Iterator

import lxml.etree

from tdt_app.sources import limits

_PARTS = re.compile(r"word/(comments|header\d*|footer\d*)\.xml|ppt/comments/[^/]+\.xml|styles\.xml")
_OPEN_DOCUMENT = ("{*}header", "{*}footer")
_PAGE_NUMBER = re.compile(r"(?i)(page|of|[第共页\W\d_])*")


def margin_texts(data: bytes) -> list[str]:
    """Each different paragraph once."""
    if not data.startswith(b"PK"):
        return []
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = [part for part in package.infolist() if _PARTS.fullmatch(part.filename)]
        found = (text for part in parts if part.file_size < limits.FILE_BYTES for text in _texts(package, part))
        return [text for text in dict.fromkeys(found) if not _PAGE_NUMBER.fullmatch(text)]


def _texts(package: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[str]:
    data, is_open_document = package.read(part), "/" not in part.filename
    root = lxml.etree.fromstring(data, lxml.etree.XMLParser(resolve_entities=False, recover=True))
    for holder in () if root is None else root.iter(*_OPEN_DOCUMENT) if is_open_document else [root]:
        for paragraph in holder.iter("{*}p", "{*}text"):
            # In Word, other elements hold the code of a field, or deleted words.
            runs = paragraph.itertext("{*}t") if paragraph.find(".//{*}r") is not None else paragraph.itertext()
            yield " ".join("".join(runs).split())

"""The title, author and date that a PDF or an office file records about itself."""

import io
import re
import zipfile
from contextlib import suppress

_PARTS = re.compile(r"docProps/core\.xml|meta\.xml|.*\.opf")
_FIELDS = {"title": "title", "initial-creator": "author", "creator": "author", "created": "date"}
_FIELDS |= {"creation-date": "date", "date": "date"}
_LARGEST_PART = 1 << 22
_RTF_FIELD = re.compile(rb"\{\\(title|author) ((?:[ -\[\]-z|~]){1,300})\}")
_RTF_CREATED = re.compile(rb"\\creatim\\yr(\d{4})\\mo(\d\d?)\\dy(\d\d?)")
_STOCK_TITLE = re.compile(
    r"(untitled|no title|title|unknown|(word )?document|powerpoint|slide|presentation|"
    r"演示文稿|幻灯片|无标题|未命名)?\W*(document|presentation|演示文稿)?\W*\d*"
    r"|microsoft \w+ - .*|.*\.(docx?|pdf|pptx?|xlsx?|rtf|odt|tex|dvi|indd|qxd|txt|html?|exe)",
    re.IGNORECASE,
)


def real_title(title: str | None) -> str:
    """Programs fill the title with a file's name or a stock phrase."""
    title = (title or "").strip()[:500]
    return "" if _STOCK_TITLE.fullmatch(title) else title


def office_properties(data: bytes) -> dict[str, str]:
    if data.startswith(b"{\\rtf"):
        found = {name.decode(): value.decode() for name, value in _RTF_FIELD.findall(data)}
        if created := _RTF_CREATED.search(data):
            found["date"] = b"-".join(created.groups()).decode()
        return found
    import lxml.etree

    found = {}
    with suppress(zipfile.BadZipFile, lxml.etree.XMLSyntaxError), zipfile.ZipFile(io.BytesIO(data)) as package:
        for part in package.infolist():
            if _PARTS.fullmatch(part.filename) and part.file_size < _LARGEST_PART:
                root = lxml.etree.fromstring(package.read(part), lxml.etree.XMLParser(resolve_entities=False))
                for tag, name in _FIELDS.items():
                    if value := (root.findtext(f".//{{*}}{tag}") or "").strip():
                        found.setdefault(name, value)
    return found

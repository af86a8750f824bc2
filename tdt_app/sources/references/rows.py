"""A bibliographic record as a row. These names become a document's parts and meta, and an RIS export uses them."""

import re
from collections.abc import Iterable
from typing import Any

_LISTS = ("author", "keywords")
_DOI = re.compile(r"10\.\d{4,9}/\S+")


def row_of(fields: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """`fields` are (name, value), with the better source of a name first. Other names keep all their values."""
    values: dict[str, list[str]] = {}
    for name, value in fields:
        if value := value.replace("\xa0", " ").strip():
            values.setdefault(name, []).append(value)
    row: dict[str, Any] = {"title": "", "abstract": ""}
    for name, found in values.items():
        if name in _LISTS:
            row[name] = "; ".join(dict.fromkeys(filter(None, map(str.strip, re.split("[;；]", ";".join(found))))))
        elif name == "doi":
            row[name] = next((doi[0] for doi in map(_DOI.search, found) if doi), "")
        else:
            row[name] = "\n".join(dict.fromkeys(found)) if name == "abstract" or "_" in name else found[0]
    row["title"] = " ".join(row["title"].split())
    if key := row.get("accession") or row.get("doi"):
        row["id"] = key
    if row.get("doi") and not row.get("url"):
        row["url"] = f"https://doi.org/{row['doi']}"
    return row

"""TDT's own exports: their fields, and how cells are written so that they read back the same."""

import re
from collections.abc import Collection, Mapping
from typing import Any

FIELDS = frozenset(
    {"id", "title", "text", "date", "source", "url", "starred", "note"}
    | {"labels", "relevant", "not_relevant", "judged", "judged_by", "judged_at", "judgements"}
    | {"topics", "probabilities", "status", "story", "is_new", "novelty", "copy_of"}
)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")  # Text that only looks guarded is guarded too.
_CONTINUED = re.compile(r"(.+) \(continued \d+\)")


def is_export(names: Collection[str]) -> bool:
    """Whether these are the fields that `tdt export` or `tdt filter` writes."""
    has_basics = all(name in names for name in ("id", "source", "topics", "status"))
    # Other people's tables have topics and a status too.
    return has_basics and any(name in names for name in ("probabilities", "is_new", "not_relevant"))


def kept_name(name: str) -> str:
    """The name of a document's own column, which an export's field must not overwrite."""
    return f"original_{name}" if name in FIELDS else name


def guarded(cell: Any) -> Any:
    """With an apostrophe before what a spreadsheet would take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: Any) -> Any:
    return cell.removeprefix("'") if isinstance(cell, str) and _FORMULA.match(cell) else cell


def spilled(row: Mapping[str, Any], characters: int) -> dict[str, Any]:
    """The row with each longer text going on in further columns."""
    cells = dict(row)
    for name, cell in row.items():
        if isinstance(cell, str) and len(cell) > characters:
            pieces = (cell[at : at + characters] for at in range(0, len(cell), characters))
            cells |= {f"{name} (continued {n})" if n else name: piece for n, piece in enumerate(pieces)}
    return cells


def is_spill(name: str) -> bool:
    return _CONTINUED.fullmatch(name) is not None


def unspilled(row: Mapping[str, Any]) -> dict[str, Any]:
    cells = dict(row)
    for name, cell in row.items():
        if cell and (continued := _CONTINUED.fullmatch(name)):
            cells[continued[1]] = f"{cells.get(continued[1], '')}{cell}"
    return cells

"""Labels as they are written in a cell or a JSON value, and as an export must write them to be read back."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from tdt_app.sources.tables.columns import cell_text, plain

_NONE_OF_MINE = "(none)"
_MISSING = ("null", "nan", "n/a", "#n/a", "-")  # how databases, pandas, spreadsheets and people leave a cell empty
_SEPARATORS = {False: "[;；|\n]", True: "[;；|,，、\n]"}


def is_plural(column: str) -> bool:
    """Whether a comma parts two topics in this column."""
    return plain(column) in ("labels", "topics", "categories", "tags", "标签", "標籤")


def read_labels(cell: object, plural: bool) -> tuple[str, ...] | None:
    """None is "not labelled", and () is "none of mine"."""
    if isinstance(cell, dict) and cell.keys() & {"choices", "taxonomy"}:
        # Label Studio's. A place in a taxonomy is the path to it.
        places = [path[-1] for path in _listed(cell.get("taxonomy")) if path and isinstance(path, list)]
        cell = _listed(cell.get("choices")) + places
    if isinstance(cell, dict):
        is_table = all(isinstance(value, int | float) for value in cell.values())  # {"oil": 1, "grain": 0}
        cell = [name for name, value in cell.items() if value >= 0.5] if is_table else [cell]
    if isinstance(cell, list):
        if not cell or type(cell[0]) is str:
            return tuple(dict.fromkeys(filter(None, map(cell_text, cell))))
        topics = [label for label in cell if not _is_span(label)]
        return tuple(dict.fromkeys(name for label in topics for name in _names(label) if name)) if topics else None
    return _split(cell_text(cell), plural)


def read_exported(row: Mapping[str, Any], column: str) -> tuple[tuple[str, ...] | None, dict[str, bool]]:
    """An export's labels and verdicts. Where they disagree, the labels have been corrected by hand, and win."""
    labels = read_labels(row.get(column), plural=True)
    yes, no = (read_labels(row.get(name), plural=True) or () for name in ("relevant", "not_relevant"))
    if labels == ():
        return labels, {}
    if labels is None or not (yes or no):
        return labels, dict.fromkeys(no, False) | dict.fromkeys(yes, True)
    return labels, dict.fromkeys((*yes, *no), False) | dict.fromkeys(labels, True)


def spelled_labels(names: Sequence[str]) -> str:
    """The plainest cell that reads back as these names."""
    joined = "; ".join(names) or _NONE_OF_MINE
    return joined if _split(joined, True) == tuple(names) else orjson.dumps(names).decode()


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _is_span(label: object) -> bool:
    """Whether it marks some words of the text, as `[0, 5, "PLACE"]` does, and so is no topic."""
    if isinstance(label, dict):
        return not label.keys().isdisjoint(("start", "start_offset"))
    return isinstance(label, list) and len(label) == 3 and isinstance(label[0], int)


def _names(label: object) -> tuple[str, ...]:
    if isinstance(label, dict):
        if label.keys() & {"choices", "taxonomy"}:
            return read_labels(label, True) or ()
        label = next((label[key] for key in ("name", "label", "term", "title") if key in label), label)
    return (cell_text(label),)


@lru_cache(maxsize=4096)
def _split(text: str, plural: bool) -> tuple[str, ...] | None:
    if text.lower() == _NONE_OF_MINE:
        return ()
    if text.lower() in _MISSING:
        return None
    if text[:1] + text[-1:] in ("[]", "{}"):
        # A list or an object, as JSON or as pandas writes it into a cell.
        for spelling in (text, text.replace("'", '"')):
            with suppress(orjson.JSONDecodeError):
                return read_labels(orjson.loads(spelling), plural)
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(_SEPARATORS[plural], text))))) or None

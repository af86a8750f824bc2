"""Fields inside nested JSON, named by a path such as `data.text`. A path goes through a list to all its items."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

_DEPTH = 6
_ROWS_LOOKED_AT, _ITEMS_LOOKED_AT = 200, 20


def dotted(path: str) -> str:
    """`$.a[0].b` and `a[].b` as `a.0.b` and `a.b`."""
    return re.sub(r"\[(\d+)\]", r".\1", re.sub(r"^\$?\.|\[\*?\]", "", path))


def dig(value: Any, path: str) -> Any:
    """What is at the path; None if nothing is."""
    if isinstance(value, Mapping) and path in value:
        return value[path]
    step, rest = _first_step(value, path)
    if isinstance(value, list) and not step.isdecimal():
        found = [each for item in value if (each := dig(item, path)) is not None]
        return [leaf for each in found for leaf in (each if isinstance(each, list) else [each])] or None
    if isinstance(value, list):
        inner = value[int(step)] if int(step) < len(value) else None
    else:
        inner = value.get(step) if isinstance(value, Mapping) else None
    return dig(inner, rest) if rest and inner is not None else inner


def leaves(row: Mapping[str, Any], through_lists: bool = True, depth: int = _DEPTH) -> Iterator[tuple[str, Any]]:
    """Each path to a value that holds no further fields. One that goes through a list comes once for each item."""
    for name, value in row.items():
        inner = value[:_ITEMS_LOOKED_AT] if through_lists and isinstance(value, list) else [value]
        for item in inner:
            if not isinstance(item, dict):
                yield name, item
            elif depth:
                yield from ((f"{name}.{path}", leaf) for path, leaf in leaves(item, through_lists, depth - 1))


def nested(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The paths to the fields that lie inside others, in the first rows."""
    holders = (
        {name: cell for name, cell in row.items() if type(cell) in (dict, list)} for row in rows[:_ROWS_LOOKED_AT]
    )
    return list(dict.fromkeys(path for row in holders for path, _ in leaves(row) if path not in row))


def lifted(row: Mapping[str, Any], paths: Iterable[str]) -> Mapping[str, Any]:
    """The row with a field for each path, and for each of that field's neighbours."""
    result = dict(row)
    for path in paths:
        parent = path.rpartition(".")[0]
        if isinstance(fields := dig(row, parent), dict):
            result = _without(result, parent) | {f"{parent}.{name}": value for name, value in fields.items()}
        elif (found := dig(row, path)) is not None:
            result[path] = found
    return result


def _first_step(value: Any, path: str) -> tuple[str, str]:
    """And the rest of the path. A field's own name may have dots in it."""
    step, _, rest = path.partition(".")
    while rest and isinstance(value, dict) and step not in value:
        more, _, rest = rest.partition(".")
        step = f"{step}.{more}"
    return step, rest


def _without(fields: dict[str, Any], path: str) -> dict[str, Any]:
    step, rest = _first_step(fields, path)
    if not isinstance(inner := fields.get(step), dict):
        return fields
    others = {name: value for name, value in fields.items() if name != step}
    return others | ({step: left} if rest and (left := _without(inner, rest)) else {})

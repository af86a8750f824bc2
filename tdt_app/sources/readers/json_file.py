"""One JSON value: a list of objects, an object that holds such a list, or a single object."""

from collections.abc import Iterator
from typing import IO, Any

import orjson

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.decoding import decode, read_at_most
from tdt_app.sources.readers.json_lines import loads_leniently
from tdt_app.sources.records import Origin, Results, UnreadableError
from tdt_app.sources.tables.columns import assign
from tdt_app.sources.tables.rows import Row, Table, read_tables

_WRAPPERS = 3


def read(stream: IO[bytes], origin: Origin) -> Results:
    found = list(tables(stream, origin))
    for result in read_tables(found, origin):
        if isinstance(result, list) and len(result) == 1 and not found[0].is_log:
            result[0].document.id = origin.scope  # The file is the document, so an edit is a revision.
        yield result


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    text = decode(read_at_most(stream, limits.FILE_BYTES), named=origin.columns.encoding)
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        if (value := loads_leniently(text)) is None:
            raise
    rows = _rows(value, origin, _WRAPPERS)
    if not rows and value:
        raise UnreadableError("unsupported", tr("The JSON holds no list of documents and no text field."))
    is_document = len(rows) == 1 and rows[0] is value and "id" not in assign(list(value), origin.columns)
    yield Table(lambda: iter(rows), is_log=not is_document)


def _rows(value: Any, origin: Origin, depth: int) -> list[Row]:
    if isinstance(value, list):
        return [item if isinstance(item, dict) else {"text": item} for item in value if isinstance(item, dict | str)]
    if not isinstance(value, dict) or not depth:
        return []
    roles = assign(list(value), origin.columns)
    if by_column := _rows_of_columns(value, roles):
        return by_column
    inner = [
        _rows(item, origin, depth - 1)
        for item in value.values()
        if isinstance(item, dict) or (isinstance(item, list) and item and isinstance(item[0], dict))
    ]
    if inner and len(inner) == len(value) and all(len(rows) == 1 for rows in inner):
        return [{"id": key, **rows[0]} for key, rows in zip(value, inner, strict=True)]
    # An envelope may have a title or a description of its own: the documents are where most of the text is.
    longest = max(inner, key=lambda rows: _writing(rows, origin), default=[])
    # Lists of one kind, such as one a topic or a day, are all documents.
    alike = [rows for rows in inner if rows and longest and rows[0].keys() == longest[0].keys()]
    longest = [row for rows in alike for row in rows]
    if ("text" in roles or "title" in roles) and _writing([value], origin) >= _writing(longest, origin):
        is_envelope = longest and not isinstance(value.get(roles.get("text", "")), str)
        return longest if is_envelope and _writing(longest, origin) else [value]
    return longest if _writing(longest, origin) else max(inner, key=len, default=[])


def _rows_of_columns(value: dict[str, Any], roles: dict[str, str]) -> list[Row]:
    """A table as pandas and R save it: by column, or as the names and then the rows."""
    if isinstance(names := value.get("columns"), list) and isinstance(data := value.get("data"), list):
        return [dict(zip(map(str, names), cells, strict=False)) for cells in data if isinstance(cells, list)]
    columns = list(value.values())
    if "text" not in roles or not all(isinstance(column, dict | list) for column in columns):
        return []
    if all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in columns):
        return [{name: column.get(key) for name, column in value.items()} for key in value[roles["text"]]]
    if len(columns) > 1 and all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return []


def _writing(rows: list[Row], origin: Origin) -> int:
    roles = assign(list(rows[0]), origin.columns) if rows else {}
    cells = (row.get(roles[role]) for row in rows for role in ("text", "title") if role in roles)
    return sum(len(cell) for cell in cells if isinstance(cell, str))

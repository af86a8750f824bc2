"""One JSON value: a list of objects, an object that holds such a list, or a single object."""

import re
from collections.abc import Iterator
from typing import IO, Any

import orjson

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.decoding import decode, read_at_most
from tdt_app.sources.readers.json_lines import loads_leniently
from tdt_app.sources.records import Columns, Origin, Results, UnreadableError
from tdt_app.sources.tables import paths, tools
from tdt_app.sources.tables.columns import Naming, assign, cell_text, plain, text_naming
from tdt_app.sources.tables.rows import Row, Table, read_tables
from tdt_app.sources.tables.text_column import SENTENCE_WORDS, words

_WRAPPERS = 5
_ROWS_LOOKED_AT = 50
_ASSIGNMENT = re.compile(r"\s*window\.[\w.]+ ?= ?")  # Twitter's archive is JSON that is dressed as a script.


def read(stream: IO[bytes], origin: Origin) -> Results:
    found = list(tables(stream, origin))
    for result in read_tables(found, origin):
        if isinstance(result, list) and len(result) == 1 and found[0].is_document:
            result[0].document.id = origin.scope  # The file is the document, so an edit is a revision.
        yield result


def read_whole(stream: IO[bytes], origin: Origin) -> Results:
    yield [origin.whole(cell_text(_value(stream, origin)))]


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    value = _value(stream, origin)
    rows = _chosen_rows(value, origin.columns) or _rows(value, origin.columns, _WRAPPERS)
    if not rows and value:
        raise UnreadableError("unsupported", tr("The JSON holds no list of documents and no text field."))
    is_document = len(rows) == 1 and rows[0] is value and "id" not in assign(list(value), origin.columns)
    # Lists that were joined, such as one for each chat, may each count their ids from 1.
    yield Table(lambda: iter(rows), is_log=not (is_document or isinstance(rows, _Joined)), is_document=is_document)


class _Joined(list[Row]):
    """The rows of several lists."""


def _value(stream: IO[bytes], origin: Origin) -> Any:
    text = decode(read_at_most(stream, limits.FILE_BYTES), named=origin.columns.encoding)
    if script := _ASSIGNMENT.match(text):
        text = text[script.end() :].rstrip().removesuffix(";")
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        if (value := loads_leniently(text)) is None:
            raise
        return value


def _chosen_rows(value: Any, columns: Columns) -> list[Row]:
    """The items of the list through which the text's path goes, if that begins at the top, as `messages.text` does."""
    path = paths.dotted(columns.text or "")
    if not isinstance(value, dict) or paths.dig(value, path) is None:
        return []
    while path := path.rpartition(".")[0]:
        parent, _, name = path.rpartition(".")
        holders = paths.dig(value, parent) if parent else value
        if any(type(paths.dig(each, name)) is list for each in (holders if type(holders) is list else [holders])):
            items: list[Row] = [item for item in paths.dig(value, path) if type(item) is dict]
            if adapter := tools.adapter_for(items[:_ROWS_LOOKED_AT], [(columns.text or "").removeprefix(f"{path}.")]):
                items = list(filter(None, map(adapter, items)))
            return _Joined({f"{path}.{field}": cell for field, cell in item.items()} for item in items)
    return []


def _rows(value: Any, columns: Columns, depth: int) -> list[Row]:
    if isinstance(value, list):
        rows: list[Row] = [
            item if isinstance(item, dict) else {"text": item} for item in value if isinstance(item, dict | str)
        ]
        if depth and _are_containers(rows[:_ROWS_LOOKED_AT], columns, depth):
            return _Joined(inner for row in rows for inner in _listed(row, columns, depth))
        return rows
    if not isinstance(value, dict) or not depth:
        return []
    roles = assign(list(value), columns)
    if by_column := _rows_of_columns(value, roles):
        return by_column
    if len(value) > 1 and all(isinstance(item, dict) for item in value.values()):
        keyed = [_rows(item, columns, depth - 1) for item in value.values()]
        if all(len(rows) == 1 for rows in keyed):
            return [{"id": key, **rows[0]} for key, rows in zip(value, keyed, strict=True)]
    # An envelope may have a title or a description of its own: the documents are where most of the text is.
    listed = _listed(value, columns, depth)
    own, theirs = _writing([value], columns), _writing(listed, columns)
    has_text = isinstance(value.get(roles.get("text", "")), str)
    return [value] if own and (not theirs or (has_text and own >= theirs)) else listed


def _listed(fields: Row, columns: Columns, depth: int) -> list[Row]:
    """The rows of the lists inside an object. Every list of texts counts, such as one for each topic or day."""
    found = (_rows(item, columns, depth - 1) for item in fields.values() if _holds_list(item, depth - 1))
    lists = list(filter(None, found))
    longest = max(lists, key=lambda rows: (_writing(rows, columns), len(rows)), default=[])
    alike = [
        rows
        for rows in lists
        if 2 * len(rows[0].keys() & longest[0]) > len(rows[0].keys() | longest[0]) or _has_text(rows[:1], columns)
    ]
    return _Joined(row for rows in alike for row in rows) if len(alike) > 1 else longest


def _holds_list(value: object, depth: int) -> bool:
    """Whether it is a list of objects, an object of objects, or holds either."""
    if isinstance(value, dict) and depth:
        is_keyed = len(value) > 1 and all(isinstance(item, dict) for item in value.values())
        return is_keyed or any(_holds_list(item, depth - 1) for item in value.values())
    return isinstance(value, list) and any(isinstance(item, dict) for item in value[:1])


def _are_containers(rows: list[Row], columns: Columns, depth: int) -> bool:
    """Whether these are, say, chats that hold messages, and not articles that hold their own paragraphs."""
    if _has_text(rows, columns):
        return False
    inner = [each for row in rows for each in _listed(row, columns, depth)]
    names = [path.rpartition(".")[2] for row in inner[:_ROWS_LOOKED_AT] for path, _ in paths.leaves(row, False)]
    stand_alone = assign(list(dict.fromkeys(names)), Columns()).keys() & {"id", "date", "title", "url"}
    return bool(stand_alone) and _writing(inner, columns) > _writing(rows, columns)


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


def _has_text(rows: list[Row], columns: Columns) -> bool:
    leaves = (leaf for row in rows for leaf in paths.leaves(row, through_lists=False))
    return any(isinstance(cell, str) and cell and _is_wanted(path, columns, Naming.PLAIN) for path, cell in leaves)


def _writing(rows: list[Row], columns: Columns) -> float:
    """About how many words there are in the fields that may be a text or a title, outside any further lists."""
    sample = rows[:_ROWS_LOOKED_AT]
    count = 0
    for path, cell in (leaf for row in sample for leaf in paths.leaves(row, through_lists=False)):
        if _is_wanted(path, columns, Naming.PLAIN, Naming.POST, Naming.SUMMARY) or path == "title":
            count += words(cell) or bool(cell)
        elif not columns.text and words(cell) >= SENTENCE_WORDS:
            count += words(cell)
    return count * len(rows) / max(len(sample), 1)


def _is_wanted(path: str, columns: Columns, *namings: Naming) -> bool:
    if columns.text:
        return plain(columns.text) in (plain(path), plain(path.rpartition(".")[2]))
    return text_naming(path) in namings

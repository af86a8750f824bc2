"""Rows of named cells to records: the part that tables and JSON share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from tdt_app.document import Document
from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.dates import needs_order, order_of, parse_date
from tdt_app.sources.records import DateOrder, Origin, Problem, Record, Results, UnreadableError, content_key
from tdt_app.sources.tables import exports
from tdt_app.sources.tables.columns import assign, cell_text, prose_column, require_chosen
from tdt_app.sources.tables.labels import is_plural, read_exported, read_labels

Row = Mapping[str, Any]
SAMPLE_ROWS = 1000
BATCH_RECORDS = 2000
BATCH_CHARACTERS = 4_000_000
_SHAPES_KEPT = 1000
_NO_VERDICTS: Mapping[str, bool] = {}


@dataclass(frozen=True, slots=True)
class Table:
    """Rows that can be read from the start more than once. `name` tells the sheets of one file apart."""

    rows: Callable[[], Iterator[Row | Problem]]
    name: str = ""
    # In a log a repeated id is a revision. In a table it shows that the column is no id.
    is_log: bool = False
    guards_formulas: bool = False  # if it is an export: CSV does, and a workbook has no need to


@dataclass(frozen=True, slots=True)
class _Shape:
    """How to read the rows that have one set of names."""

    roles: Mapping[str, str]
    text: Sequence[str]
    kept: Sequence[tuple[str, str]]
    exported: bool
    plural_labels: bool


class Layout:
    """How one table is read, settled before its first record is made."""

    def __init__(self, table: Table, origin: Origin) -> None:
        self._table, self._origin, self._columns = table, origin, origin.columns
        self._prefix = f"{origin.scope}#{table.name}/" if table.name else f"{origin.scope}#"
        self._shapes: dict[tuple[str, ...], _Shape] = {}
        self._contents: dict[int, int] = {}  # a hash of each id so far, and of its row
        self.sample = _sample(table)
        self.names = list(dict.fromkeys(name for row in self.sample for name in row))
        self.roles = assign(self.names, self._columns)
        if "id" in self.roles and self._columns.id is None and not table.is_log and self._ids_repeat():
            self._columns = replace(self._columns, id="")
            del self.roles["id"]
        if "text" not in self.roles and self._columns.text is None and not exports.is_export(self.names):
            free = [name for name in self.names if name not in self.roles.values()]
            if prose := prose_column(free, self.sample):
                self._columns = replace(self._columns, text=prose)
                self.roles["text"] = prose

    def date_order(self) -> DateOrder | None:
        column = self.roles.get("date")
        if self._columns.date_order or not column:
            return self._columns.date_order
        sampled = [value for row in self.sample if (value := row.get(column))]
        if sampled and not any(map(needs_order, sampled)):
            return None
        return order_of((row.get(column) for row in self._table.rows() if not isinstance(row, Problem)), column)

    def read(self, rows: Iterable[Row | Problem] | None = None) -> Results:
        """The records of the table, or of some of its `rows`."""
        if self.sample:
            require_chosen(self.names, self._origin.columns)
        order = self.date_order()
        batch: list[Record] = []
        size = 0
        try:
            for row in self._table.rows() if rows is None else rows:
                if isinstance(row, Problem):
                    yield row
                elif record := self._record(row, order):
                    batch.append(record)
                    size += len(record.document.text)
                    if len(batch) >= BATCH_RECORDS or size >= BATCH_CHARACTERS:
                        yield batch
                        batch, size = [], 0
        except Exception:
            yield batch  # What came before the damage is kept.
            raise
        yield batch

    def _ids_repeat(self) -> bool:
        rows = {cell_text(row.get(self.roles["id"])): row for row in self.sample}
        return any(key and rows[key] != row for row in self.sample if (key := cell_text(row.get(self.roles["id"]))))

    def _shape(self, names: tuple[str, ...]) -> _Shape:
        roles = assign(names, self._columns)
        exported = exports.is_export(names)
        if exported and "text" not in names and "labels" not in names and self._origin.columns.text is None:
            # Its ids are those of real documents, whose text it would otherwise replace with nothing.
            message = tr("It holds TDT's decisions, but not the documents' text. Only an export can be read back.")
            raise UnreadableError("empty", message)
        used = exports.FIELDS if exported else set(roles.values())
        others = [name for name in names if name not in used and not (exported and exports.is_spill(name))]
        kept = [(name, exports.kept_name(name)) for name in others]
        if "id" in roles and not exported:
            kept.insert(0, (roles["id"], "original_id"))
        text = (
            [roles["text"]] if "text" in roles else [] if exported or {"text", "title"} & self.roles.keys() else others
        )
        if len(self._shapes) >= _SHAPES_KEPT:
            self._shapes.clear()
        self._shapes[names] = _Shape(roles, text, kept, exported, is_plural(roles.get("label", "")))
        return self._shapes[names]

    def _record(self, row: Row, order: DateOrder | None) -> Record | None:
        names = tuple(row)
        shape = self._shapes.get(names) or self._shape(names)
        if shape.exported and not self._table.is_log:
            if self._table.guards_formulas:
                row = {name: exports.unguarded(cell) for name, cell in row.items()}
            row = exports.unspilled(row)
        roles, origin = shape.roles, self._origin
        text = cell_text(row[shape.text[0]] if len(shape.text) == 1 else [row[name] for name in shape.text])
        title = cell_text(row[roles["title"]]) if "title" in roles else ""
        key = _key(row[roles["id"]]) if "id" in roles else ""
        if not (text or title) and not (
            key and (self._table.is_log or shape.exported or row.get(roles.get("label", "")))
        ):
            return None  # a total, a footnote or a blank
        meta = {kept: cell for name, kept in shape.kept if (cell := row[name]) is not None and cell != ""}
        if type(meta.get("meta")) is dict:
            meta = meta.pop("meta") | meta
        _require_shallow(meta.values(), limits.JSON_DEPTH - 1)
        date = None
        if "date" in roles and (spelled := row[roles["date"]]) and not (date := parse_date(spelled, order)):
            meta["original_date"] = spelled
        url = (cell_text(row[roles["url"]]) or None) if "url" in roles else None
        if shape.exported and key:
            document = Document(text, key, title, date, cell_text(row["source"]) or None, url, meta or None)
            record = Record(document, *read_exported(row, roles.get("label", "")), export=origin.path)
            record.judged, record.names = cell_text(row.get("judged")), None if "text" in roles else key
            return record
        names_document = key if key and "text" not in roles else None
        if key and not self._table.is_log:
            content = hash((title, text))
            if self._contents.setdefault(hash(key), content) != content:
                key = f"{key}/{content_key(title, text)}"  # Tables that were joined end to end count from 1 again.
        key = key or content_key(title, text, date, url, meta)
        document = Document(text, self._prefix + key, title, date, origin.path, url, meta or None)
        if "label" not in roles:
            return Record(document, None, _NO_VERDICTS, origin.folder)
        return Record(
            document, read_labels(row[roles["label"]], shape.plural_labels), _NO_VERDICTS, names=names_document
        )


def read_tables(tables: Iterable[Table], origin: Origin) -> Results:
    """The records of a file's tables. One that cannot be read does not stop the others."""
    found = False
    for table in tables:
        try:
            for result in Layout(table, origin).read():
                found = found or bool(result)
                yield result
        except UnreadableError as error:
            found = True
            yield Problem(origin.path, error.cause, f"{table.name}: {error}" if table.name else str(error))
    if not found:
        raise UnreadableError.empty()


def _require_shallow(values: Iterable[object], levels: int) -> None:
    for value in values:
        if type(value) is list or type(value) is dict:
            if not levels:
                raise RecursionError
            _require_shallow(value.values() if type(value) is dict else value, levels - 1)


def _key(cell: object) -> str:
    """A number too long for its file has been rounded, and names no row."""
    return "" if isinstance(cell, float) and abs(cell) >= 2**53 else cell_text(cell)


def _sample(table: Table) -> list[Row]:
    sample: list[Row] = []
    size = 0
    # Damage is reported when the rows are read in earnest, after the good ones before it.
    with suppress(Exception):
        for row in islice(table.rows(), SAMPLE_ROWS):
            if not isinstance(row, Problem):
                sample.append(row)
                size += sum(len(cell) for cell in row.values() if isinstance(cell, str))
                if size > BATCH_CHARACTERS:
                    break
    return sample

"""Rows of named cells to records: the part that tables and JSON share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any

from tdt_app.document import Document
from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.dates import from_parts, needs_order, order_of, parse_date, with_time
from tdt_app.sources.records import DateOrder, Origin, Problem, Record, Results, UnreadableError, content_key
from tdt_app.sources.tables import exports, paths, tools
from tdt_app.sources.tables.columns import assign, cell_text, chosen_names, details, plain, require_chosen
from tdt_app.sources.tables.labels import is_plural, read_exported, read_labels
from tdt_app.sources.tables.text_column import Finding, find_text

Row = Mapping[str, Any]
SAMPLE_ROWS = 1000
BATCH_RECORDS = 2000
BATCH_CHARACTERS = 4_000_000
_SHAPES_KEPT = 1000
_CREDITS = ("author", "outlet")
_ROUNDED = re.compile(r"\d(\.\d+)?E\+\d\d")
_NO_VERDICTS: Mapping[str, bool] = {}


@dataclass(frozen=True, slots=True)
class Table:
    """Rows that can be read from the start more than once. `name` tells the sheets of one file apart."""

    rows: Callable[[], Iterator[Row | Problem]]
    name: str = ""
    # In a log a repeated id is a revision. In a table it shows that the column is no id.
    is_log: bool = False
    is_document: bool = False  # Its one row is the whole file.
    guards_formulas: bool = False  # if it is an export: CSV does, and a workbook has no need to
    lines: Callable[[], Iterator[str | Problem]] | None = None  # a grid as text, with its titles and its header


@dataclass(frozen=True, slots=True)
class _Shape:
    """How to read the rows that have one set of names."""

    roles: Mapping[str, str]
    credits: Sequence[tuple[str, str]]  # the author and the outlet, each with its column
    date_parts: Sequence[tuple[str, str]]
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
        self._finding = Finding()
        self._changes: list[Callable[[Iterator[Row | Problem]], Iterator[Row | Problem]]] = []
        self._look()
        if adapter := tools.adapter_for(self.sample, chosen_names(self._columns).values()):
            self._change_rows(lambda rows: tools.adapted(rows, adapter))
        self._follow_chosen_paths()
        if self._columns.text is None and self.sample and not exports.is_export(self.names):
            self._find_text()
        if "id" in self.roles and self._columns.id is None and not table.is_log and self._ids_repeat():
            self._columns = replace(self._columns, id="")
            del self.roles["id"]

    @property
    def is_figures(self) -> bool:
        """Whether it is a table of data, which is one document, and not a list of documents."""
        return self._finding.is_figures and self._table.lines is not None

    def prepared(self, rows: Iterator[Row | Problem]) -> Iterator[Row | Problem]:
        """Some of the table's rows as the file gives them, in the form that `read` takes."""
        for change in self._changes:
            rows = change(rows)
        return rows

    def date_order(self) -> DateOrder | None:
        column = self.roles.get("date")
        if self._columns.date_order or not column:
            return self._columns.date_order
        sampled = [value for row in self.sample if (value := row.get(column))]
        if sampled and not any(map(needs_order, sampled)):
            return None
        return order_of((row.get(column) for row in self._rows() if not isinstance(row, Problem)), column)

    def require_chosen(self) -> None:
        if self.sample and chosen_names(self._columns):
            require_chosen([*self.names, *paths.nested(self.sample)], self._columns)

    def read(self, rows: Iterable[Row | Problem] | None = None) -> Results:
        """The records of the table, or of some of its `rows`."""
        self.require_chosen()
        if self.is_figures:
            yield from whole_text([self._table], self._origin)
            return
        if self._finding.rivals or self._finding.is_figures:
            names = ", ".join((self._finding.rivals or self.names)[:30])
            message = tr(
                "It is not clear which column holds the text. Choose one of: {names} (--text-column).", names=names
            )
            raise UnreadableError("ambiguous", message)
        order = self.date_order()
        batch: list[Record] = []
        size = 0
        try:
            for row in self._rows() if rows is None else rows:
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

    def _rows(self) -> Iterator[Row | Problem]:
        return self.prepared(self._table.rows())

    def _look(self) -> None:
        self.sample = _sample(self._rows)
        self.names = list(dict.fromkeys(name for row in self.sample for name in row))
        self.roles = assign(self.names, self._columns)

    def _change_rows(self, change: Callable[[Iterator[Row | Problem]], Iterator[Row | Problem]]) -> None:
        self._changes.append(change)
        self._look()

    def _lift(self, nested: Sequence[str]) -> None:
        self._change_rows(lambda rows: (row if isinstance(row, Problem) else paths.lifted(row, nested) for row in rows))

    def _follow_chosen_paths(self) -> None:
        """A choice that names no column is a path, or the last name of one."""
        found = {}
        for role, name in chosen_names(self._columns).items():
            if name and role not in self.roles:
                fitting = (
                    path
                    for path in paths.nested(self.sample)
                    if plain(name) in (plain(path), plain(path.split(".")[-1]))
                )
                path = min(fitting, key=len, default=paths.dotted(name))
                if any(paths.dig(row, path) is not None for row in self.sample):
                    found[role] = path
        if found:
            self._columns = replace(self._columns, **found)  # type: ignore[arg-type]
            self._lift(list(found.values()))

    def _find_text(self) -> None:
        described = details(self.names, self._columns, self.roles)
        self._finding = find_text(self.sample, self.roles, described.values())
        if (column := self._finding.column) and column != self.roles.get("text"):
            self._columns = replace(self._columns, text=column)
            if column in self.names:
                self.roles = assign(self.names, self._columns)
            else:
                self._lift([column])
        elif not column:
            self.roles.pop("text", None)

    def _ids_repeat(self) -> bool:
        keys = [_key(row.get(self.roles["id"])) for row in self.sample]
        rows = dict(zip(keys, self.sample, strict=True))
        return any(key and rows[key] != row for key, row in zip(keys, self.sample, strict=True))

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
        described = {} if exported else details(names, self._columns, roles)
        credits = [(role, described.pop(role)) for role in _CREDITS if role in described]
        date_parts = [] if self._columns.date == "" else list(described.items())
        if len(self._shapes) >= _SHAPES_KEPT:
            self._shapes.clear()
        self._shapes[names] = _Shape(roles, credits, date_parts, kept, exported, is_plural(roles.get("label", "")))
        return self._shapes[names]

    def _record(self, row: Row, order: DateOrder | None) -> Record | None:
        names = tuple(row)
        shape = self._shapes.get(names) or self._shape(names)
        if shape.exported and not self._table.is_log:
            if self._table.guards_formulas:
                row = {name: exports.unguarded(cell) for name, cell in row.items()}
            row = exports.unspilled(row)
        roles, origin = shape.roles, self._origin
        text = cell_text(row[roles["text"]]) if "text" in roles else ""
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
            record.starred = cell_text(row.get("starred")).lower() in ("true", "1")
            record.note = cell_text(row.get("note"))
            return record
        names_document = key if key and "text" not in roles else None
        if key and not self._table.is_log:
            content = hash((title, text))
            if self._contents.setdefault(hash(key), content) != content:
                key = f"{key}/{content_key(title, text)}"  # Tables that were joined end to end count from 1 again.
        key = key or content_key(title, text, date, url, meta)
        for role, name in shape.credits:
            if credit := _credit(row[name]):
                meta.setdefault(role, credit)
        if shape.date_parts:
            date = _completed(date, meta.get("original_date"), {role: row[name] for role, name in shape.date_parts})
        document = Document(text, self._prefix + key, title, date, origin.path, url, meta or None)
        if "label" not in roles:
            return Record(document, None, _NO_VERDICTS, origin.folder)
        return Record(
            document, read_labels(row[roles["label"]], shape.plural_labels), _NO_VERDICTS, names=names_document
        )


def read_tables(tables: Iterable[Table], origin: Origin) -> Results:
    """The records of a file's tables. One that cannot be read does not stop the others."""
    found, figures = False, []
    for table in tables:
        try:
            layout = Layout(table, origin)
            if layout.is_figures:
                layout.require_chosen()
                figures.append(table)
                continue
            for result in layout.read():
                found = found or bool(result)
                yield result
        except UnreadableError as error:
            found = True
            yield Problem(origin.path, error.cause, f"{table.name}: {error}" if table.name else str(error))
    if figures:
        yield from whole_text(figures, origin)
    elif not found:
        raise UnreadableError.empty()


def whole_text(tables: Iterable[Table], origin: Origin) -> Results:
    """Tables as one document, with a line for each row."""
    lines, size = [], 0
    for table in tables:
        lines += ["", table.name]
        for line in table.lines() if table.lines else table.rows():
            if isinstance(line, Problem):
                yield line
                continue
            lines.append(line if isinstance(line, str) else cell_text(dict(line)))
            if (size := size + len(lines[-1])) > limits.TEXT_BYTES:
                raise UnreadableError.larger_than(limits.TEXT_BYTES)
    yield [origin.whole("\n".join(lines))]


def too_long_lines(origin: Origin, numbers: Sequence[str]) -> Problem:
    message = tr(
        "Rows over the limit of {size} MB were passed over: {count} (line {where}).",
        size=limits.TEXT_BYTES // limits.MB,
        count=len(numbers),
        where=", ".join(numbers[:5]) + " …" * (len(numbers) > 5),
    )
    return Problem(origin.path, "too large", message)


def _credit(cell: object) -> str:
    """The name of an author or an outlet, or several."""
    if isinstance(cell, str):
        return "" if "</" in cell else cell.strip()  # A tweet's "source" is a link to an app.
    if isinstance(cell, list):
        return "; ".join(filter(None, map(_credit, cell)))
    return _credit(cell.get("name")) if isinstance(cell, dict) else ""


def _completed(date: datetime | None, unread: object, cells: Mapping[str, Any]) -> datetime | None:
    """With what the columns for the year, the month, the day and the time say."""
    # What stood in the date's column and is no date by itself may be "MAR 15", or only the time.
    rest = cell_text(unread)
    if date is None and (year := cell_text(cells.get("year"))):
        date = from_parts(year, cell_text([cells.get("month"), cells.get("day")]).replace("\n", " ") or rest)
    return with_time(date, time) if date and (time := cells.get("time") or rest) else date


def _require_shallow(values: Iterable[object], levels: int) -> None:
    for value in values:
        if type(value) is list or type(value) is dict:
            if not levels:
                raise RecursionError
            _require_shallow(value.values() if type(value) is dict else value, levels - 1)


def _key(cell: object) -> str:
    """A number too long for its file has been rounded, and names no row."""
    key = "" if isinstance(cell, float) and abs(cell) >= 2**53 else cell_text(cell)
    return "" if "E+" in key and _ROUNDED.fullmatch(key) else key


def _sample(rows: Callable[[], Iterator[Row | Problem]]) -> list[Row]:
    sample: list[Row] = []
    size = 0
    # Damage is reported when the rows are read in earnest, after the good ones before it.
    with suppress(Exception):
        for row in islice(rows(), SAMPLE_ROWS):
            if not isinstance(row, Problem):
                sample.append(row)
                size += sum(len(cell) for cell in row.values() if isinstance(cell, str))
                if size > BATCH_CHARACTERS:
                    break
    return sample

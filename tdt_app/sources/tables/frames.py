"""A pandas DataFrame's rows as records. It is known by its methods, so pandas is never imported."""

from collections.abc import Mapping
from typing import Any

from tdt_app.document import Document
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.sources.dates import order_of, parse_date
from tdt_app.sources.records import Columns, DateOrder, Record
from tdt_app.sources.tables import exports
from tdt_app.sources.tables.columns import assign, cell_text, plain, require_chosen
from tdt_app.sources.tables.labels import is_plural, read_exported, read_labels


def is_frame(value: object) -> bool:
    return all(hasattr(value, name) for name in ("columns", "index", "notna"))


def read_frame(frame: Any, columns: Columns | None = None) -> list[Record]:
    """A record for each row, in order. Unlike a file's rows, they keep their ids, and a bad one is an error."""
    if not is_frame(frame):
        raise InputError(tr("Give a pandas DataFrame, not {kind}.", kind=type(frame).__name__))
    columns, index = columns or Columns(), frame.index
    if index.name is not None and index.name not in frame.columns:
        frame = frame.reset_index()
    names = list(map(str, frame.columns))
    if len(set(names)) < len(names):
        raise InputError(tr("Two columns are called “{name}”.", name=max(names, key=names.count)))
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = [dict(zip(names, map(_plain, row), strict=True)) for row in cells]
    require_chosen(names, columns)
    roles, is_export = assign(names, columns), exports.is_export(names)
    if source := next((name for name in names if plain(name) == "source" and name not in roles.values()), None):
        roles["source"] = source
    if rows and "text" not in roles:
        raise InputError(
            tr("No column holds the text. Call one “text”. The columns are: {names}.", names=", ".join(names))
        )
    used = {*roles.values(), *(exports.FIELDS if is_export else ())}
    kept = {name: exports.kept_name(name) for name in names if name not in used}
    dated = roles.get("date")
    order = columns.date_order or (order_of((row[dated] for row in rows), dated) if dated else None)
    records, texts = [], dict[str, str]()
    for label, row in zip(index, rows, strict=True):
        try:
            document = _document(row, roles, kept, order)
            if document.id and texts.setdefault(document.id, document.text) != document.text:
                raise InputError(tr("An earlier row has its id, “{id}”, and another text.", id=document.id))
        except InputError as error:
            raise InputError(tr("Row {row}: {cause}", row=label, cause=error)) from None
        if is_export:
            record = Record(document, *read_exported(row, roles.get("label", "")), judged=row.get("judged") or "")
        else:
            record = Record(document, read_labels(row.get(roles.get("label", "")), is_plural(roles.get("label", ""))))
        record.export = "DataFrame"  # no file's time says when its labels were edited
        records.append(record)
    return records


def _plain(cell: Any) -> Any:
    """Python's own types for those of pandas and NumPy."""
    for conversion in ("to_pydatetime", "tolist"):
        if hasattr(cell, conversion):
            return getattr(cell, conversion)()
    return list(cell) if isinstance(cell, tuple | set | frozenset) else cell


def _document(
    row: Mapping[str, Any], roles: Mapping[str, str], kept: Mapping[str, str], order: DateOrder | None
) -> Document:
    cell = {role: row[name] for role, name in roles.items()}
    if not isinstance(text := cell.get("text") or "", str):
        raise InputError(tr("Its text is {value}, which is no text.", value=repr(text)[:60]))
    title, id_, source, url = (cell_text(cell.get(role)) for role in ("title", "id", "source", "url"))
    if not (text.strip() or title):
        raise InputError(tr("It has neither a text nor a title."))
    date = None
    if cell_text(cell.get("date")) and (date := parse_date(cell["date"], order)) is None:
        raise InputError(tr("Its date, {value}, cannot be read.", value=repr(cell["date"])[:60]))
    meta = {kept_name: row[name] for name, kept_name in kept.items() if row[name] is not None}
    if isinstance(meta.get("meta"), dict):
        meta = meta.pop("meta") | meta
    return Document(text, id_ or None, title, date, source or None, url or None, meta or None)

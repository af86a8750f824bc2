"""Sheets of ids and labels, whose rows name documents that are stored already."""

import os
from collections.abc import Sequence
from pathlib import Path

from tdt_app.language import tr
from tdt_app.project.documents import incoming
from tdt_app.sources import Problem, Record
from tdt_app.store import Database, documents, identity
from tdt_app.store.identity import Stored


def labels_only(path: str) -> Problem:
    return Problem(path, "empty", tr("It holds labels, but no text. Import it with its labels (tdt learn)."))


def is_bare(record: Record) -> bool:
    """Whether the row can only be a label: it has no words to make a document of."""
    document = record.document
    return record.names is not None and (record.export is not None or not (document.text or document.title))


def named_documents(db: Database, records: Sequence[Record]) -> list[Stored | Problem | None]:
    """For each row, the document that it labels. None if the row is a document in its own right.

    A bare row may also give a path from the sheet's folder, or the id that a row had in its own table.
    """
    spellings = [_spellings(record) for record in records]
    wanted = {id_ for ids in spellings for id_ in ids}
    known = {id_: found[0] for id_, found in identity.by_former_id(db, wanted).items()} | identity.by_id(db, wanted)
    first = [next((known[id_] for id_ in ids if id_ in known), None) for ids in spellings]
    unknown = [
        record.names or "" for record, found in zip(records, first, strict=True) if not found and is_bare(record)
    ]
    numbered = identity.by_own_id(db, unknown) if unknown else {}
    results: list[Stored | Problem | None] = []
    for record, found in zip(records, first, strict=True):
        title, sheet = record.document.title, record.export or record.document.source or ""
        if not is_bare(record):
            is_named = found and (not title or documents.fields(db, [found.row])[0].title == title)
            results.append(found if is_named else None)
        elif found or len(rows := numbered.get(record.names or "", [])) == 1:
            results.append(found or rows[0])
        elif rows:
            message = tr("Several documents have the id “{id}”. Give the full id, as in an export.", id=record.names)
            results.append(Problem(sheet, "ambiguous", message))
        else:
            results.append(Problem(sheet, "missing", tr("There is no document with the id “{id}”.", id=record.names)))
    return results


def _spellings(record: Record) -> list[str]:
    id_ = incoming.stored_id(record.names)
    return [id_, os.path.normpath(Path(record.document.source or "").parent / id_)] if is_bare(record) else [id_]

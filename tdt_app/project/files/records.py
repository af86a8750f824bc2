"""Decisions and documents as JSON Lines: the one form from which every output is made."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from tdt_app.document import Document, is_zoneless, local
from tdt_app.engine.policy import NO, YES
from tdt_app.project.documents import incoming
from tdt_app.project.documents.library import documents_at
from tdt_app.project.files import imported_labels
from tdt_app.project.files.filtering import Sieve
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Problem, Record
from tdt_app.store import Database, browse, documents, labels

_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
_SCALE = 10_000  # probabilities are written to four decimals
_DECIMALS = np.char.mod("%.4f", np.arange(_SCALE + 1) / _SCALE).astype("S6")


class Filtered(NamedTuple):
    documents: int
    routed: int
    lines: bytes


def filtered(sieve: Sieve, read: list[Record] | Problem) -> Filtered | Problem:
    if isinstance(read, Problem):
        return read
    batch = [record.document for record in read]
    ids = incoming.ids_of(batch)
    outcome = sieve.sift(batch, ids)
    topics, statuses = sieve.decider.names(outcome.accepted, outcome.probabilities), outcome.statuses()
    lines = [
        _line(
            {
                "id": id_,
                "original_id": _original_id(document),
                "title": document.title,
                "date": document.date if document.date is None or is_zoneless(document.date) else local(document.date),
                "source": document.source,
                "url": document.url,
                "topics": names,
                "probabilities": probabilities,
                "status": status,
                "story": None,
                "is_new": None,
                "novelty": None,
                "meta": document.meta,
            }
        )
        for id_, document, names, probabilities, status in zip(
            ids, batch, topics, _objects(sieve.decider, outcome.probabilities), statuses, strict=True
        )
    ]
    return Filtered(len(batch), statuses.count("routed"), b"".join(lines))


def exported(workspace: Workspace, db: Database, rows: Sequence[int]) -> list[bytes]:
    """A line for each document, as it is in `db`: a snapshot, since documents may be revised meanwhile."""
    decider = workspace.filter.current()
    listed = browse.listed(db, rows)
    rows = [shown.row for shown in listed]
    said, judged = said_of(db, rows, decider.topics), imported_labels.exported(db, rows, decider.topics)
    outcome = workspace.rescorer.predict(decider, rows).overruled(said)
    judgements = workspace.authorship.exported(rows)
    originals = {f.row: f.id for f in documents.fields(db, [s.copy_of for s in listed if s.copy_of is not None])}
    newest = decider.topics[-1].id if decider.topics else 0
    complete = {mark.row for mark in labels.labelled(db, rows) if mark.last_topic >= newest}
    table = outcome.probabilities
    columns = (
        listed,
        documents_at(db, rows),
        decider.names(said == YES, np.zeros_like(table)),
        decider.names((said == NO) & ~np.isin(rows, list(complete))[:, None], np.zeros_like(table)),
        decider.names(outcome.accepted, table),
        _objects(decider, table),
        outcome.statuses(np.array([shown.is_new for shown in listed], bool)),
    )
    return [
        _line(
            _fields(document)
            | {
                "labels": yes if yes or shown.row in complete else None,
                "relevant": () if shown.row in complete else yes,
                "not_relevant": no,
                "topics": topics,
                "probabilities": probabilities,
                "status": status,
                "story": shown.story,
                "is_new": bool(shown.is_new),
                "novelty": round(shown.novelty, 4),
                "copy_of": None if shown.copy_of is None else originals[shown.copy_of],
                "starred": bool(shown.starred),
                "note": shown.note,
                **_signatures(judgements.get(shown.row, [])),
                "judged": judged.get(shown.row),
                "meta": document.meta,
            }
        )
        for shown, document, yes, no, topics, probabilities, status in zip(*columns, strict=True)
    ]


def _signatures(judgements: list[dict[str, Any]]) -> dict[str, Any]:
    authors = list(dict.fromkeys(each["author"] for each in judgements))
    return {"judged_by": authors, "judged_at": judgements[-1]["time"] if authors else None, "judgements": judgements}


def _fields(document: Document) -> dict[str, Any]:
    fields = {name: getattr(document, name) for name in ("id", "title", "text", "date", "source", "url")}
    return fields | {"original_id": _original_id(document)}


def _original_id(document: Document) -> object:
    return document.meta.get("original_id") if document.meta else None


def _line(fields: dict[str, Any]) -> bytes:
    return orjson.dumps(fields, default=str, option=_OPTIONS)


def _objects(decider: Decider, probabilities: NDArray) -> Iterator[orjson.Fragment]:
    """Each row as a JSON object. The numbers have one width, so a whole table is poured into a template at once."""
    keys = [(b"," if i else b"{") + orjson.dumps(name) + b":" for i, name in enumerate(decider.column)]
    template = b"".join(key + b"0.0000" for key in keys) + (b"}" if keys else b"{}")
    rows = np.tile(np.frombuffer(template, np.uint8), (len(probabilities), 1))
    ends = np.cumsum([len(key) + 6 for key in keys], dtype=int)
    numbers = _DECIMALS[np.rint(probabilities * _SCALE).astype(np.int32)]
    for column, end in enumerate(ends.tolist()):
        rows[:, end - 6 : end].view("S6")[:, 0] = numbers[:, column]
    return map(orjson.Fragment, rows.view(f"S{len(template)}").ravel().tolist())

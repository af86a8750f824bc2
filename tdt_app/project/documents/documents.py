"""The calls of `project.documents`: stored documents by id, for scripts. The window's lists use `library`, by row."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from typing import Any

import orjson

from tdt_app.document import Document
from tdt_app.errors import InputError, NotFoundError, TdtError
from tdt_app.language import tr
from tdt_app.project.documents import incoming, intake
from tdt_app.project.documents.library import Library, stored_documents
from tdt_app.project.files.files import Files, Tally
from tdt_app.project.files.imported_labels import ImportedLabels
from tdt_app.project.labels.labelling import checked_flag
from tdt_app.project.state.rescorer import PAGE
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Columns
from tdt_app.sources.tables.exports import FIELDS
from tdt_app.sources.tables.frames import read_frame
from tdt_app.store import documents
from tdt_app.store.browse import Query


@dataclass(slots=True)
class StoredDocument(Document):
    """A document with the analyst's word on it and its present decision, as they were when it was read."""

    verdicts: dict[str, bool] = field(default_factory=dict)  # by topic, for those that it has been judged for
    note: str = ""
    starred: bool = False
    topics: tuple[str, ...] = ()
    status: str = "none"
    story: int | None = None


class Documents:
    """Iterate over it for every `StoredDocument` in order of arrival, or index it by id."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._library = workspace, Library(workspace)

    def __len__(self) -> int:
        return len(self._library)

    def __iter__(self) -> Iterator[StoredDocument]:
        db = self._workspace.db
        return self._read(documents.current(db, 0, documents.count(db)))

    def __contains__(self, id: object) -> bool:
        return bool(documents.find(self._workspace.db, [incoming.stored_id(id)]))

    def __getitem__(self, id: str) -> StoredDocument:
        return self.get(id)

    def get(self, id: str) -> StoredDocument:
        for document in self._read(self._library.rows_of([id])):
            return document
        raise NotFoundError(tr("There is no document with the id “{id}”.", id=id))

    def search(
        self,
        text: str = "",
        *,
        topic: str | None = None,
        state: str = "all",
        source: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        limit: int | None = None,
    ) -> list[StoredDocument]:
        """What the window's search finds, the last to arrive first. `until` is exclusive."""
        if not isinstance(text, str) or not (limit is None or limit >= 0):
            raise InputError(tr("Give the search as text, and a limit of 0 or more."))
        query = Query(text, topic=topic, state=state, source=source, since=_moment(since), until=_moment(until))
        return list(self._read(self._library.find(query, limit)))

    def star(self, ids: Iterable[str | Document], starred: bool = True) -> None:
        self._library.star(_ids(ids), starred)

    def note(self, id: str, text: str) -> None:
        self._library.note(id, text)

    def unlabel(self, ids: Iterable[str | Document], topic: str | None = None) -> None:
        """Take back what was said of these documents, for one topic or for all."""
        self._library.unlabel(_ids(ids), topic)

    def delete(self, ids: Iterable[str | Document]) -> None:
        """Wipe these documents from the project file. It cannot be undone."""
        self._library.delete(_ids(ids))

    def learn(self, frame: Any, columns: Columns | None = None, *, representative: bool = False) -> Tally:
        """Add a pandas DataFrame's rows, and learn the labels of those that have any."""
        records, representative = read_frame(frame, columns), checked_flag(representative)
        before, labels = len(self), ImportedLabels(self._workspace)
        new = [record.document for record in records]
        for id_, record in zip(incoming.ids_of(new), records, strict=True):
            labels.note(id_, record)  # first, since it refuses a bad name
        intake.add(self._workspace, new, backlog=True)
        labels.apply(representative)
        return Tally(len(new), len(self) - before, len(labels), changed=labels.changed, held_back=labels.held_back)

    def to_frame(self, ids: Iterable[str | Document] | None = None) -> Any:
        """A pandas DataFrame with the columns of an export, of these documents or of all."""
        try:
            import pandas
        except ImportError:
            raise TdtError(tr("That needs pandas, which is not installed.")) from None
        Files(self._workspace).export(lines := io.BytesIO(), None if ids is None else _ids(ids))
        rows = list(map(orjson.loads, lines.getvalue().splitlines()))
        frame = pandas.DataFrame(rows, columns=None if rows else sorted(FIELDS))
        for name in ("date", "judged_at"):
            frame[name] = pandas.to_datetime(frame[name], format="ISO8601", utc=True, errors="coerce")
        return frame

    def _read(self, rows: Sequence[int]) -> Iterator[StoredDocument]:
        names = [each.name for each in fields(Document)]
        for at in range(0, len(rows), PAGE):
            page = self._library.rows(rows[at : at + PAGE])
            for row, document in zip(page, stored_documents(self._workspace, [row.row for row in page]), strict=True):
                said = {"verdicts": row.verdicts, "note": row.note, "starred": row.starred, "story": row.story}
                own = {name: getattr(document, name) for name in names}
                yield StoredDocument(**own, **said, topics=tuple(row.topics), status=row.status)  # type: ignore[arg-type]


def _ids(given: Iterable[str | Document]) -> list[str]:
    """Documents stand for their ids, so that what a search finds can be passed on."""
    items = [given] if isinstance(given, str | Document) else given
    return [each.id or "" if isinstance(each, Document) else each for each in items]


def _moment(given: date | str | None) -> datetime | None:
    """A day stands for its first moment."""
    try:
        return None if given is None else datetime.fromisoformat(str(given))
    except ValueError:
        raise InputError(tr("“{text}” is not a date such as 2026-03-31.", text=given)) from None

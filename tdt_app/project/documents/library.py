"""Browsing the stored documents: lists, search, counts, marks, and deleting."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

import orjson

from tdt_app.document import Document, from_timestamp, well_formed
from tdt_app.engine.policy import UNJUDGED, YES
from tdt_app.engine.terms import spaced
from tdt_app.errors import InputError
from tdt_app.language import tr, trn
from tdt_app.project.documents import deleting
from tdt_app.project.documents.captions import Outlets, headline
from tdt_app.project.documents.threads import Message, thread_of
from tdt_app.project.labels import labelling
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, assignments, borrowed, browse, documents, journal, settings
from tdt_app.store.browse import Query
from tdt_app.store.database import as_json


@dataclass(slots=True)
class Row:
    """A document as a list shows it."""

    row: int  # its place in the order of arrival
    id: str
    title: str
    snippet: str
    date: datetime | None
    arrived: datetime
    source: str | None
    url: str | None
    story: int
    is_new: bool
    novelty: float
    copy_of: int | None  # the row of the first copy, if this is a near-duplicate
    copies: int
    story_size: int
    backlog: bool
    status: str
    muted: bool
    confidence: float
    read: bool
    starred: bool
    note: str
    headline: str = ""  # the title, or else the first line
    outlet: str = ""
    topics: dict[str, float] = field(default_factory=dict)  # with their probabilities, the highest first
    unsure: dict[str, float] = field(default_factory=dict)
    verdicts: dict[str, bool] = field(default_factory=dict)


class Library:
    """`len` gives the number of documents."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db

    def __len__(self) -> int:
        return documents.count(self._db) - len(documents.retired(self._db))

    @property
    def has_borrowed_examples(self) -> bool:
        """Whether examples from outside this archive teach its topics. Only their hashed terms are kept."""
        return bool(borrowed.rows(self._db))

    def last_row(self) -> int:
        """The newest document's row, or -1: what `Query.after_row` takes."""
        return documents.count(self._db) - 1

    def find(self, query: Query | str = "", limit: int | None = None) -> list[int]:
        """The rows that match a query, or a search text, in its order."""
        query = Query(query) if isinstance(query, str) else query
        if query.topic is not None:
            self._workspace.teaching.topic(query.topic)
        self._workspace.settle()
        return browse.find(self._db, query, spaced, limit)

    def count(self, query: Query) -> int:
        """How many documents match, folded or not."""
        self._workspace.settle()
        return browse.count(self._db, query, spaced)

    def rows(self, rows: Sequence[int]) -> list[Row]:
        """One page of a list, in the order given, less what has been deleted since."""
        self._workspace.settle()
        outlets = Outlets(self._db)
        page = {listed.row: _row(listed, outlets) for listed in browse.listed(self._db, rows)}
        topics = self._workspace.teaching.topics()
        name = {topic.id: topic.name for topic in topics}
        for row, topic, probability, accepted in sorted(assignments.of_rows(self._db, list(page)), key=lambda c: -c[2]):
            if topic in name:
                (page[row].topics if accepted else page[row].unsure)[name[topic]] = probability
        said = said_of(self._db, list(page), topics)
        for shown, words, judged in zip(page.values(), said, (said != UNJUDGED).any(axis=1), strict=True):
            if judged:
                shown.verdicts = {
                    t.name: w == YES for t, w in zip(topics, words.tolist(), strict=True) if w != UNJUDGED
                }
        return list(page.values())

    def rows_of(self, ids: Iterable[str]) -> list[int]:
        return self._workspace.rows_of(ids)

    def ids_of(self, rows: Sequence[int]) -> list[str]:
        return [fields.id for fields in documents.fields(self._db, rows) if fields.id is not None]

    def with_copies(self, rows: Sequence[int]) -> list[int]:
        """These rows, and the near-duplicates folded under them."""
        return list(dict.fromkeys([*rows, *browse.copies_of(self._db, rows)]))

    def get(self, id: str) -> Document:
        return stored_documents(self._workspace, self.rows_of([id]))[0]

    def thread(self, id: str) -> list[Message]:
        """The messages of this one's conversation, oldest first; none if it is not mail."""
        return thread_of(self._db, self.rows_of([id])[0], lambda rows: stored_documents(self._workspace, rows))

    def revisions(self, id: str) -> list[Document]:
        """A document's earlier texts, oldest first, each dated when it was replaced."""
        earlier = documents.revisions(self._db, self.rows_of([id])[0])
        return [Document(text, id, title, from_timestamp(replaced)) for replaced, title, text in earlier]

    def arrival(self, id: str) -> dict[str, tuple[float, bool]]:
        """The decision on arrival: by topic, its probability and whether it was accepted or left unsure."""
        (fields,) = documents.fields(self._db, self.rows_of([id]))
        name = {topic.id: topic.name for topic in self._workspace.teaching.topics()}
        return {name[t]: (p, bool(accepted)) for t, p, accepted in orjson.loads(fields.arrival) if t in name}

    def counts(self) -> dict[str, tuple[int, int]]:
        """(documents, of which unread) for all, routed, unsure, new, none, starred and muted."""
        self._workspace.settle()
        return browse.state_counts(self._db)

    def note_seen(self, ids: Iterable[str]) -> None:
        """Mark documents read because they were on show, which is no step to undo."""
        browse.mark(self._db, self.rows_of(ids), "read", True)

    def mark_read(self, ids: Iterable[str], read: bool = True) -> int:
        """Returns how many documents it changed."""
        rows, read = self.rows_of(ids), labelling.checked_flag(read)
        unread = set(browse.find(self._db, Query(rows=tuple(rows), state="unread"), spaced))
        rows = [row for row in dict.fromkeys(rows) if (row in unread) == read]
        what = trn("{count:,} document", "{count:,} documents", len(rows))
        name = tr("Mark {documents} read", documents=what) if read else tr("Mark {documents} unread", documents=what)
        with self._workspace.edit(name) as edit:
            edit.mark(journal.READ, dict.fromkeys(rows, read))
        return len(rows)

    def star(self, ids: Iterable[str], starred: bool = True) -> None:
        starred = labelling.checked_flag(starred)
        with self._workspace.edit(tr("Star") if starred else tr("Remove the star")) as edit:
            edit.mark(journal.STARRED, dict.fromkeys(self.rows_of(ids), starred))

    def note(self, id: str, text: str) -> None:
        if not isinstance(text or "", str):
            raise InputError(tr("A note must be text, not {value!r}.", value=text))
        with self._workspace.edit(tr("Write a note")) as edit:
            edit.mark(journal.NOTE, dict.fromkeys(self.rows_of([id]), well_formed(text or "")))

    def unlabel(self, ids: Iterable[str], topic: str | None = None) -> None:
        """Take back what was said of these documents, for one topic or for all."""
        labelling.withdraw(self._workspace, ids, topic)

    def delete(self, ids: Iterable[str]) -> None:
        """Wipe these documents from the project file, with their revisions and notes. It cannot be undone."""
        deleting.delete(self._workspace, ids)

    def saved_searches(self) -> dict[str, Query]:
        """Each follows its topic through a change of name."""
        names = {topic.id: topic.name for topic in self._workspace.teaching.topics()}
        return {
            name: _query(fields | {"topic": names.get(topic, fields["topic"])})
            for name, (fields, topic) in settings.get(self._db, "searches", {}).items()
        }

    def save_search(self, name: str, query: Query | None) -> None:
        """Keep a search under a name; None drops it."""
        with self._workspace.edit(tr("Save this search") if query else tr("Forget this search")) as edit:
            saved = self.saved_searches() | {name: query}
            number = {topic.name: topic.id for topic in self._workspace.teaching.topics()}
            kept = {key: (asdict(each), number.get(each.topic or "")) for key, each in saved.items() if each}
            edit.put(settings.SETTINGS, [("searches", as_json(kept))])

    def recall(self, key: str, default: Any = None) -> Any:
        """What a front end asked to `remember` with this project."""
        return settings.get(self._db, f"front end {key}", default)

    def remember(self, key: str, value: object) -> None:
        settings.put(self._db, f"front end {key}", value)


def stored_documents(workspace: Workspace, rows: Sequence[int]) -> list[Document]:
    return documents_at(workspace.db, rows)


def documents_at(db: Database, rows: Sequence[int]) -> list[Document]:
    return [
        Document(text, f.id, title, _as_written(f), f.source, f.url, orjson.loads(meta) if meta else None)
        for f, (title, text), meta in zip(
            documents.fields(db, rows), documents.texts(db, rows), documents.metas(db, rows), strict=True
        )
    ]


def _as_written(fields: documents.Fields) -> datetime | None:
    """With no zone if it came with none."""
    if fields.date is None:
        return None
    moment = from_timestamp(fields.date, fields.zoneless)
    return moment.replace(tzinfo=None) if fields.zoneless else moment


def _row(listed: browse.Listed, outlets: Outlets) -> Row:
    row = Row(*listed[:-1])  # type: ignore[arg-type]
    row.date, row.arrived, row.snippet = (
        None if listed.date is None else from_timestamp(listed.date, listed.zoneless),
        from_timestamp(listed.arrived),
        " ".join(row.snippet.split()),
    )
    row.headline, row.outlet = (
        headline(row.title, listed.snippet),
        outlets.name(row.url, row.source, listed.stated_outlet),
    )
    row.is_new, row.backlog, row.muted = bool(row.is_new), bool(row.backlog), bool(row.muted)
    row.read, row.starred = bool(row.read), bool(row.starred)
    return row


def _query(fields: dict[str, Any]) -> Query:
    fields.update({key: datetime.fromisoformat(fields[key]) for key in ("since", "until") if fields[key]})
    return Query(**fields)

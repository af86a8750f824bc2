"""The calls of `project.stories`."""

import time
from collections.abc import Iterable, Sequence

import numpy as np

from tdt_app.document import Document
from tdt_app.engine.stories.differences import Passage, differences
from tdt_app.engine.terms import Frequencies
from tdt_app.engine.trends import DAY
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.documents.library import Library
from tdt_app.project.labels import labelling
from tdt_app.project.labels.naming import checked_name, ensure_topics, namesake
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories import editing, linking, reading
from tdt_app.project.stories.types import Account, Story
from tdt_app.store import documents, stories, variants
from tdt_app.store.browse import Query

ORDERS = ("breaking", "latest", "largest")
_RECENT = 50_000  # the latest arrivals, by which stories are breaking or latest
_BACKGROUND = 2000  # documents that show which words are ordinary
_BREAKING_OUTLETS = 3


class Stories:
    """Wherever a story's id is asked for, the id of one that has since been merged will do."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db
        self._background: tuple[int, Frequencies] | None = None

    def ranked(
        self,
        order: str = "breaking",
        limit: int | None = 50,
        *,
        text: str = "",
        topic: str | None = None,
        muted: bool = False,
    ) -> list[Story]:
        """The stories with a document that matches the search `text` and is routed to `topic`.

        `order` is breaking, latest or largest. With `muted`, the muted stories are listed instead of the others.
        """
        if order not in ORDERS:
            raise InputError(tr("Stories can be ordered by: {orders}.", orders=", ".join(ORDERS)))
        silenced = [mark.story for mark in stories.marks(self._db).values() if mark.muted]
        within = tuple(stories.reports_of(self._db, silenced).row) if muted else None
        is_exhaustive = order == "largest" or limit is None
        query = Query(text, topic=topic, rows=within)
        rows = Library(self._workspace).find(query, None if is_exhaustive else _RECENT)
        recent = reading.Coverage(self._db, stories.reports(self._db, rows[:_RECENT]))
        heat = recent.heat()
        if order == "breaking":
            ids = heat.story
        elif order == "latest":
            ids = recent.story[np.lexsort((-recent.row, -recent.time))]
        else:
            ids = np.zeros(0, np.int64)
        if is_exhaustive:  # by size, for those with no recent document too
            every, sizes = np.unique(np.array(stories.of_rows(self._db, rows), np.int64), return_counts=True)
            ids = np.r_[ids, every[np.lexsort((-every, -sizes))]]
        wanted = list(dict.fromkeys(ids[np.isin(ids, silenced) == muted].tolist()))
        growing = heat.story[heat.is_growing].tolist()
        return self.listed(wanted[: None if limit is None else max(limit, 0)], growing)

    def breaking(self) -> list[Story]:
        """What is worth a notification: growing stories that three outlets have reported in the last day.

        What was imported, or was already in a source when that was added, does not count.
        """
        now, first_row = time.time(), documents.count(self._db) - _RECENT
        recent = reading.Coverage(self._db, stories.reports_since(self._db, now - 7 * DAY, first_row))
        is_news = (recent.time >= now - DAY) & ~recent.backlog & (recent.copy_of < 0)
        voices = np.unique(np.c_[recent.story, recent.outlet][is_news], axis=0)[:, 0]
        told, counts = np.unique(voices, return_counts=True)
        heat = recent.heat()
        ids = heat.story[heat.is_growing & np.isin(heat.story, told[counts >= _BREAKING_OUTLETS])]
        return [story for story in self.listed(ids.tolist(), ids.tolist()) if not story.muted]

    def listed(self, ids: Sequence[int], growing: Iterable[int] = ()) -> list[Story]:
        """These stories, in order. Those among `growing` are marked so."""
        self._workspace.settle()
        return reading.listed(self._db, ids, set(growing))

    def resolve(self, story: int) -> int:
        """The id under which a story's documents are now."""
        return editing.resolve(self._db, story)

    def get(self, story: int) -> Story:
        """Only lists say whether a story `is_growing`, since that is judged beside the others."""
        return self.listed([self.resolve(story)])[0]

    def account(self, story: int) -> Account:
        """Its key terms, summary, news, sources and timeline."""
        return reading.account(self._workspace, self.get(story), self._frequencies())

    def news(self, story: int, after_row: int | None = None, count: int = 2, told: str = "") -> list[tuple[str, str]]:
        """Whole sentences, each with its document's id, on what was added after this row, or since it was last read.

        None repeats what has been `told`, such as the headline.
        """
        story = self.resolve(story)
        after_row = stories.last_read(self._db, [story]).get(story, -1) if after_row is None else after_row
        return reading.news(self._workspace, story, after_row, self._frequencies(), count, told)

    def mark_read(self, story: int, last_row: int | None = None) -> None:
        """The analyst has caught up with a story, as far as an account's `last_row`. Its documents stay unread."""
        latest = stories.members(self._db, self.resolve(story))[-1]
        stories.add_reading(self._db, latest if last_row is None else last_row)

    def documents(self, story: int) -> list[str]:
        """The ids of all its documents, in order of arrival."""
        return Library(self._workspace).ids_of(stories.members(self._db, self.resolve(story)))

    def link(self, one: str | Document, other: str | Document) -> float:
        """The probability that two documents report one event. Each is a stored one's id, or any `Document`."""
        return linking.link(self._workspace, one, other)

    def similar(self, document: str | Document, count: int = 10) -> list[tuple[str, float]]:
        """More like this: the ids of other documents, each with its `link` probability, the likeliest first."""
        return linking.similar(self._workspace, document, count)

    def differences(self, copy: str) -> list[Passage]:
        """A near-duplicate's title and text, marked where they differ from the first copy's. Empty for any other."""
        (row,) = self._workspace.rows_of([copy])
        if (original := variants.original_of(self._db, row)) is None:
            return []
        both = documents.texts(self._db, [original, row])
        return differences(*(f"{title}\n\n{text}".strip() for title, text in both))

    def merge(self, ids: Iterable[int]) -> int:
        """Make these stories one, under the id of the first, which is returned."""
        return editing.merge(self._workspace, ids)

    def split(self, documents: Iterable[str]) -> int:
        """Make these documents a story of their own, and return its id."""
        return editing.split(self._workspace, documents)

    def move(self, documents: Iterable[str], story: int) -> None:
        """Put these documents in another story."""
        editing.move(self._workspace, documents, story)

    def rename(self, story: int, name: str | None) -> None:
        """None goes back to the automatic headline."""
        with self._workspace.edit(tr("Rename a story")) as edit:
            editing.mark(self._workspace, edit, story, name=editing.checked_name(name))

    def mute(self, story: int, muted: bool = True) -> None:
        """A muted story goes on gathering documents, out of sight."""
        with self._workspace.edit(tr("Mute a story") if muted else tr("Unmute a story")) as edit:
            editing.mark(self._workspace, edit, story, muted=labelling.checked_flag(muted))

    def promote(self, story: int, name: str | None = None) -> str:
        """Track a story as a topic, with its documents as examples. Returns the name, which defaults to its title.

        A topic that already has the name takes them as further examples.
        """
        workspace = self._workspace
        name = checked_name(self.get(story).title if name is None else name)
        with workspace.edit(tr("Track “{name}” as a topic", name=name)) as edit:
            name = existing.name if (existing := namesake(workspace, name)) else name
            topic = ensure_topics(workspace, edit, [name])[name]
            examples = stories.members(self._db, self.resolve(story))
            labelling.record(workspace, edit, {(topic, row): True for row in examples})
        return name

    def _frequencies(self) -> Frequencies:
        """From a sample, so that reading a story never waits for the detector."""
        count = documents.count(self._db)
        if not self._background or count > 1.2 * self._background[0]:
            sample = self._workspace.terms.bags(reading.spread(range(count), _BACKGROUND), keep=False)
            self._background = count, Frequencies(sample)
        return self._background[1]

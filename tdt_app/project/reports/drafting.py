"""The first draft of a briefing: for each topic the analyst's marks, the top stories and the new ones."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Literal
from urllib.parse import urlsplit

from tdt_app.document import from_timestamp
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.documents.library import Library, Row
from tdt_app.project.reports.briefing import Briefing, Item, Section
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents
from tdt_app.store.browse import Query
from tdt_app.store.stories import latest_date
from tdt_app.store.stories import marks as story_marks

DEFAULT_DAYS = 7
SPARE_ITEMS = 5  # of each kind, offered but not chosen
_MOST_BARS = 60
_SUMMARY = 320  # characters, each Chinese one counting double
_CALENDAR = date(1, 1, 9), date(9999, 12, 29)  # with room for the days added around a period


def draft(
    workspace: Workspace, first: date | None, last: date | None, topics: Sequence[str] | None, count: int
) -> Briefing:
    latest = latest_date(workspace.db, time.time() + 86400)
    last = last or max(date.today() if latest is None else from_timestamp(latest).date(), first or date.min)
    last = min(max(last, _CALENDAR[0]), _CALENDAR[1])
    first = max(first, _CALENDAR[0]) if first else last - timedelta(DEFAULT_DAYS - 1)
    if first > last:
        raise InputError(tr("The period ends before it begins."))
    everything = [topic for topic in workspace.teaching.topics() if not topic.muted]
    names = [topic.name for topic in (everything if topics is None else map(workspace.teaching.topic, topics))]
    since, until = (datetime(d.year, d.month, d.day, tzinfo=UTC) for d in (first - timedelta(1), last + timedelta(2)))
    library = Library(workspace)
    nearby = library.rows(library.find(Query(since=since, until=until, sort="date", descending=False)))
    rows = [row for row in nearby if first <= _day(row) <= last]
    briefing = Briefing(
        tr("Briefing: {name}", name=workspace.db.path.stem), first, last, (last - first).days // _MOST_BARS + 1, []
    )
    opened = {row.story for row in rows if row.is_new}
    for name in dict.fromkeys(names):
        members = [row for row in rows if name in row.topics]
        bars = Counter((_day(row) - first).days // briefing.days_a_bar for row in members)
        volume = [bars[bar] for bar in range((last - first).days // briefing.days_a_bar + 1)]
        items = _items(workspace, members, opened, name, count)
        briefing.sections.append(Section(name, items, volume, len({row.story for row in members})))
    if topics is None:
        tracked = {row.story for row in rows if row.topics}
        others = [r for r in rows if not r.topics and (r.starred or r.note or r.story not in tracked)]
        if items := _items(workspace, others, opened, None, count):
            briefing.sections.append(Section(tr("Outside your topics"), items))
    return briefing


def _day(row: Row) -> date:
    return (row.date or row.arrived).date()


def _items(workspace: Workspace, rows: list[Row], opened: set[int], topic: str | None, count: int) -> list[Item]:
    stories: dict[int, list[Row]] = {}
    for row in rows:
        stories.setdefault(row.story, []).append(row)

    def clearness(row: Row) -> tuple[bool, float]:
        return row.verdicts.get(topic or "", False), row.topics.get(topic or "", 0)

    def item(kind: Literal["marked", "top", "new"], row: Row, chosen: bool) -> Item:
        ((title, text),) = documents.texts(workspace.db, [row.row])
        title, summary = (title, _opening(text, _SUMMARY)) if title else (_opening(text, 80), _opening(text, _SUMMARY))
        citation = (_source_name(row), _day(row), row.date is not None, row.url or "")
        return Item(
            kind,
            row.id,
            title,
            "" if summary == title else summary,
            *citation,
            len(stories[row.story]),
            row.note,
            chosen,
        )

    marked = [row for row in rows if row.starred or row.note]
    muted = {story for story, mark in story_marks(workspace.db).items() if mark.muted}
    told = muted | {row.story for row in marked}
    leads = [max(reports, key=clearness) for story, reports in stories.items() if story not in told]
    # Copies of one wire report do not make a story large.
    leads.sort(
        key=lambda r: (len({e.row if e.copy_of is None else e.copy_of for e in stories[r.story]}), clearness(r)),
        reverse=True,
    )
    top = leads[:count] if topic else []
    new = [row for row in leads[len(top) :] if row.story in opened][: count + SPARE_ITEMS]
    top += [row for row in leads[len(top) :] if topic and row not in new][:SPARE_ITEMS]
    return [
        *(item("marked", row, True) for row in marked),
        *(item("top", row, place < count) for place, row in enumerate(top)),
        *(item("new", row, place < count) for place, row in enumerate(new)),
    ]


def _source_name(row: Row) -> str:
    """A briefing is passed on, so it shows neither the analyst's folders nor a feed's address, which may hold a key."""
    source = row.source or ""
    if source.startswith(("http://", "https://")):
        return urlsplit(source).hostname or ""
    return re.split(r"[\\/]", source)[-1] if re.match(r"[\\/]|[A-Za-z]:[\\/]", source) else source


def _opening(text: str, length: int) -> str:
    """The first words, up to the end of a sentence if one is near."""
    text = " ".join(text[: 4 * length].split())
    if len(text[:length].encode()) > 2 * len(text[:length]):
        length //= 2
    if len(text) <= length:
        return text
    if sentences := re.match(rf".{{{length // 2},}}(?:[。！？]|[a-z0-9)\"”][.!?](?= ))", text[:length]):
        return sentences.group()
    return re.sub(r" [A-Za-z]*$", "", text[:length]) + "…"

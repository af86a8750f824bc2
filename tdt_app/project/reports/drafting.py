"""The first draft of a briefing: for each topic, what the analyst marked and the stories that matter most."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from tdt_app.document import from_timestamp
from tdt_app.engine.trends import DAY
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.documents.library import Library, Row
from tdt_app.project.reports.briefing import KEY_ITEMS, Briefing, Section
from tdt_app.project.reports.choosing import Chooser
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.today.importance import Importance
from tdt_app.store import settings, stories
from tdt_app.store.browse import Query

DEFAULT_DAYS = 7
_MOST_BARS = 60
_CALENDAR = date(1, 1, 9), date(9999, 12, 29)  # with room for the days added around a period
_LAST = "last briefing"  # for each topic's id, and for "None": the last row covered, and when


@dataclass(frozen=True)
class Wanted:
    """The arguments of `Reports.draft`."""

    first: date | None
    last: date | None
    topics: Sequence[str] | None
    stories: int
    since_last: bool
    whole: bool
    notes: bool


def draft(workspace: Workspace, wanted: Wanted) -> Briefing:
    library, teaching = Library(workspace), workspace.teaching
    unmuted = [topic for topic in teaching.topics() if not topic.muted]
    topics = unmuted if wanted.topics is None else list(map(teaching.topic, dict.fromkeys(wanted.topics)))
    ids: list[int | None] = [*(topic.id for topic in topics), *([None] if wanted.topics is None else [])]
    covered = _covered(workspace, ids) if wanted.since_last else {}
    last_row = library.last_row()
    briefing, rows = _period(workspace, wanted, covered)
    rows = [row for row in rows if row.row <= last_row]
    if covered or briefing.last_day >= _latest_day(workspace):
        briefing.last_row = last_row

    days = (briefing.last_day - briefing.first_day).days + 1
    ranked = Importance(workspace, [row.row for row in rows], DAY * days)
    chooser, titles = Chooser(workspace, rows, ranked, wanted.notes), {topic.id: topic.name for topic in topics}
    members = _by_topic(rows)
    for id_ in ids:
        name, after = None if id_ is None else titles[id_], covered[id_][0] if covered else -1
        members[name] = [row for row in members[name] if row.row > after]
        if name:
            chooser.reserve(members[name], name, wanted.stories)
    for id_ in ids:
        if id_ is None:
            # Big stories outside the topics are offered, but nothing says that the readers want them.
            tracked = {row.story for row in rows if row.topics}
            others = [r for r in members[None] if chooser.is_marked(r) or r.story not in tracked]
            if items := chooser.items(others, None, 0 if unmuted else max(wanted.stories, KEY_ITEMS)):
                briefing.sections.append(Section(tr("Outside your topics") if unmuted else tr("Top stories"), items))
        else:
            own = members[titles[id_]]
            bars = Counter(max(0, (day_of(row) - briefing.first_day).days) // briefing.days_a_bar for row in own)
            volume = [bars[bar] for bar in range((days - 1) // briefing.days_a_bar + 1)]
            volume[-1] += len(own) - sum(volume)  # dated in the future
            items = chooser.items(own, titles[id_], wanted.stories)
            briefing.sections.append(Section(titles[id_], items, volume, len({r.story for r in own}), topic=id_))
    return briefing


def note_written(workspace: Workspace, briefing: Briefing) -> None:
    if briefing.last_row is not None:
        db, left_out = workspace.db, {section.topic for section in briefing.sections if not section.chosen}
        told = {section.topic for section in briefing.sections}
        if told >= {topic.id for topic in workspace.teaching.topics() if not topic.muted}:
            told.add(None)  # there may have been nothing outside the topics to tell
        with db.write(durable=True):
            marks = {str(topic): (briefing.last_row, time.time()) for topic in told - left_out}
            settings.put(db, _LAST, settings.get(db, _LAST, {}) | marks)


def last_written(workspace: Workspace) -> datetime | None:
    times = [when for _, when in settings.get(workspace.db, _LAST, {}).values()]
    return from_timestamp(max(times)) if times else None


def day_of(row: Row) -> date:
    return (row.date or row.arrived).date()


def _covered(workspace: Workspace, topics: list[int | None]) -> dict[int | None, tuple[int, float]]:
    """A topic that no briefing has held begins where the oldest mark is. Empty before the first briefing."""
    marks = settings.get(workspace.db, _LAST, {})
    return {topic: marks.get(str(topic), min(marks.values())) for topic in topics} if marks else {}


def _period(
    workspace: Workspace, wanted: Wanted, covered: dict[int | None, tuple[int, float]]
) -> tuple[Briefing, list[Row]]:
    """An empty briefing of the right days, and the documents in them, oldest first."""
    library, first, last, since = Library(workspace), wanted.first, wanted.last, None
    if (wanted.since_last or wanted.whole) and (first or last):
        raise InputError(tr("Give either the first and last day, or ask for all that has arrived, but not both."))
    if covered or wanted.whole or (settings.get(workspace.db, settings.ARCHIVE) and not (first or last)):
        after, when = min(covered.values(), default=(-1, None))
        rows = library.rows(library.find(Query(after_row=after, sort="date", descending=False)))
        since = None if when is None else from_timestamp(when)
        days = [min(day_of(row), date.today()) for row in rows] or [date.today()]
        first, last = min(days), max(days)
        if since:  # one old file among the arrivals must not stretch the period
            first, last = since.date(), max(since.date(), date.today())
    else:
        last = min(max(last or max(_latest_day(workspace), first or date.min), _CALENDAR[0]), _CALENDAR[1])
        first = max(first, _CALENDAR[0]) if first else last - timedelta(DEFAULT_DAYS - 1)
        if first > last:
            raise InputError(tr("The period ends before it begins."))
        start, stop = (datetime(day.year, day.month, day.day) for day in (first, last + timedelta(1)))
        rows = library.rows(library.find(Query(since=start, until=stop, sort="date", descending=False)))
    title = tr("Briefing: {name}", name=workspace.db.path.stem)
    return Briefing(title, first, last, (last - first).days // _MOST_BARS + 1, [], since=since), rows


def _latest_day(workspace: Workspace) -> date:
    latest = stories.latest_date(workspace.db, time.time() + DAY)
    return date.today() if latest is None else from_timestamp(latest).date()


def _by_topic(rows: Iterable[Row]) -> dict[str | None, list[Row]]:
    members: dict[str | None, list[Row]] = defaultdict(list)
    for row in rows:
        for topic in row.topics:
            members[topic].append(row)
        if not row.topics:
            members[None].append(row)
    return members

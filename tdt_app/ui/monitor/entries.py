"""What the sidebar lists, read from the project off the GUI thread."""

from dataclasses import dataclass, replace
from itertools import groupby

from tdt_app.language import tr
from tdt_app.project import Project
from tdt_app.project.labels.topics import TopicSummary
from tdt_app.project.sources import Source
from tdt_app.ui.kit import formats
from tdt_app.ui.monitor import places
from tdt_app.ui.monitor.places import Key, Place
from tdt_app.ui.topics import wording

NUMBERED = 9  # topics with a number key


@dataclass(frozen=True)
class SidebarEntry:
    key: Key  # a heading's kind is "heading"
    title: str
    place: Place | None = None
    icon: str = ""
    ink: str = "muted"  # of the icon
    count: int = 0
    number: str = ""
    mark: str = ""  # a small icon after the title
    tip: str = ""
    source: int | None = None

    @property
    def kind(self) -> str:
        return self.key[0]


@dataclass(frozen=True)
class SidebarContents:
    entries: list[SidebarEntry]
    summaries: dict[str, TopicSummary]
    documents: int
    sources: list[Place]


def overview(project: Project, last_look: int) -> SidebarContents:
    counts, summaries, since = project.library.counts(), project.topics.summaries(), places.since_last_look(last_look)
    unread = tr("The number is of unread documents.")
    entries = [
        _entry(since, project.library.count(replace(since.query, state="unread")), unread),
        _entry(places.needs_review(), counts["unsure"][0], tr("Documents that the filter is unsure of.")),
        _entry(places.new_stories(), counts["new"][1], unread),
        _entry(places.starred(), counts["starred"][0]),
        _entry(places.everything(), counts["all"][1], unread),
        SidebarEntry(("heading", "topics"), tr("Topics"), icon="plus", tip=tr("New topic")),
        *(_topic(number, summary) for number, summary in enumerate(summaries, 1)),
    ]
    if searches := project.library.saved_searches():
        entries.append(SidebarEntry(("heading", "searches"), tr("Saved searches")))
        entries += [_entry(places.saved(name, query)) for name, query in searches.items()]
    watched = list(project.sources)
    sources, problems = list(map(_source, watched)), len(project.sources.problems)
    entries += [SidebarEntry(("heading", "sources"), tr("Sources"), icon="plus", tip=tr("Add a source"))]
    ink = "bad" if problems else "muted"
    entries.append(
        SidebarEntry(("problems", None), tr("Problems"), icon="alert-circle-outline", ink=ink, count=problems)
    )
    for group, members in groupby(zip(watched, sources, strict=True), lambda pair: pair[0].group):
        entries += [SidebarEntry(("heading", f"group {group}"), group)] * bool(group)
        entries += [entry for _, entry in members]
    return SidebarContents(
        entries,
        {summary.topic.name: summary for summary in summaries},
        counts["all"][0] + counts["muted"][0],
        [entry.place for entry in sources if entry.place],
    )


def _entry(place: Place, count: int = 0, tip: str = "") -> SidebarEntry:
    return SidebarEntry(place.key, place.title, place, place.icon, count=count, tip=tip)


def _topic(number: int, summary: TopicSummary) -> SidebarEntry:
    topic = summary.topic
    marks = {"pause": topic.paused, "volume-off": topic.muted, "bell-outline": topic.notify}
    return replace(
        _entry(places.of_topic(topic), 0 if topic.muted else summary.unread),
        number=str(number) if number <= NUMBERED else "",
        mark=next((mark for mark, applies in marks.items() if applies), ""),
        tip=f"{topic.name}\n{wording.state(summary)[0]}. {wording.need(summary)}",
    )


def _source(source: Source) -> SidebarEntry:
    mark, ink, health = {
        "ok": ("", "good", tr("Last checked {time}", time=formats.full_date(source.checked))),
        "waiting": ("timer-sand", "muted", tr("Not read yet")),
        "paused": ("pause", "muted", tr("Paused")),
        "failing": ("alert", "bad", source.error),
    }[source.health]
    place = places.of_source(source.location, source.name, "rss" if source.kind == "feed" else "folder-outline")
    return replace(_entry(place, tip=f"{source.location}\n{health}"), mark=mark, ink=ink, source=source.id)

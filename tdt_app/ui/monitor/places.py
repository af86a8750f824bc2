"""The places that the sidebar leads to. Each is a query, with words for when it is empty."""

from dataclasses import dataclass

from tdt_app.language import tr
from tdt_app.project import Query, Topic

Key = tuple[str, object]


@dataclass(frozen=True)
class Place:
    key: Key  # its kind, and which one of that kind
    title: str
    icon: str
    query: Query
    empty: tuple[str, str] = ("", "")  # a title, and what to do next

    @property
    def kind(self) -> str:
        return self.key[0]


def everything() -> Place:
    empty = tr("No documents yet"), tr("Add a folder or a feed, or drop files on this window.")
    return Place(("all", None), tr("All documents"), "inbox-outline", Query(hide_muted=True), empty)


def since_last_look(row: int) -> Place:
    empty = tr("Nothing new"), tr("What arrives from now on will appear here.")
    return Place(("since", None), tr("Since I last looked"), "history", Query(after_row=row, hide_muted=True), empty)


def needs_review() -> Place:
    empty = tr("Nothing to review"), tr("When the filter is unsure of a document, it waits here for your verdict.")
    query = Query(state="unsure", hide_muted=True, sort="confidence")
    return Place(("unsure", None), tr("Needs review"), "help-circle-outline", query, empty)


def new_stories() -> Place:
    empty = tr("No new stories"), tr("The first report of an event that none of your topics claims will appear here.")
    return Place(("new", None), tr("New stories"), "flash-outline", Query(state="new", hide_muted=True), empty)


def starred() -> Place:
    empty = tr("Nothing is starred"), tr("Press S on a document to keep it here.")
    return Place(("starred", None), tr("Starred"), "star-outline", Query(state="starred"), empty)


def of_topic(topic: Topic) -> Place:
    empty = tr("Nothing in this topic yet"), tr("Confirm a few suggestions, or drag documents onto the topic.")
    return Place(("topic", topic.id), topic.name, "", Query(topic=topic.name), empty)


def suggestions(topic: Topic, rows: list[int]) -> Place:
    empty = tr("No suggestions"), tr("Every document has been judged for this topic. Add more documents.")
    title = tr("Suggestions for “{topic}”", topic=topic.name)
    return Place(("suggestions", topic.id), title, "", Query(rows=tuple(rows), sort="given"), empty)


def doubted(rows: list[int]) -> Place:
    empty = tr("No label looks like a slip"), tr("Labels that the filter disagrees with will be listed here.")
    return Place(("doubted", None), tr("Labels to check"), "", Query(rows=tuple(rows), sort="given"), empty)


def chosen(title: str, rows: list[int]) -> Place:
    return Place(("chosen", None), title, "", Query(rows=tuple(rows), sort="given"))


def found(title: str, query: Query) -> Place:
    """What another view asked to have listed."""
    return Place(("chosen", None), title, "", query)


def of_story(story: int, title: str) -> Place:
    return Place(("story", story), title, "", Query(story=story))


def of_source(location: str, name: str, icon: str) -> Place:
    empty = tr("Nothing from this source yet"), tr("Its documents will appear here as they arrive.")
    return Place(("source", location), name, icon, Query(source=location), empty)


def saved(name: str, query: Query) -> Place:
    return Place(("search", name), name, "magnify", query)

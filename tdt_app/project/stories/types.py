"""What `project.stories` returns."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Story:
    """A story as a list shows it."""

    id: int
    title: str  # the analyst's name for it, or else the headline that best says where it stands now
    documents: int
    sources: int  # independent outlets: a copy of another's report does not count
    first: datetime
    latest: datetime
    is_growing: bool
    muted: bool
    unread: int | None  # documents that arrived since it was last read; None if it never was
    topics: tuple[str, ...]  # that track it: at least half of its documents are routed to each


@dataclass(frozen=True)
class TimelineEntry:
    """One document of a story's timeline."""

    id: str
    title: str
    date: datetime
    source: str
    is_unread: bool  # it arrived since the story was last read
    copies: tuple["TimelineEntry", ...] = ()  # its near-duplicates


@dataclass(frozen=True)
class Account:
    """A story in full."""

    story: Story
    key_terms: list[str]
    summary: list[tuple[str, str]]  # a sentence, and the id of the document that it is from
    news: list[tuple[str, str]]  # the same, of what has been added since the story was last read
    last_row: int  # its latest arrival, for `Stories.mark_read`
    sources: dict[str, int]  # documents by source, the busiest first
    timeline: list[TimelineEntry]  # oldest first; of a very large story, the first report and the latest ones

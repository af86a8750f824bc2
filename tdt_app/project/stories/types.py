"""What `project.stories` returns."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Story:
    """A story as a list shows it."""

    id: int
    title: str  # the analyst's name for it, or else the headline that best stands for its documents
    documents: int
    sources: int  # independent ones: a copy of another's report does not count
    first: datetime
    latest: datetime
    is_growing: bool
    muted: bool


@dataclass(frozen=True)
class TimelineEntry:
    """One document of a story's timeline."""

    id: str
    title: str
    date: datetime
    source: str
    copies: tuple["TimelineEntry", ...] = ()  # its near-duplicates


@dataclass(frozen=True)
class Account:
    """A story in full."""

    story: Story
    key_terms: list[str]
    summary: list[tuple[str, str]]  # a sentence, and the id of the document that it is from
    sources: dict[str, int]  # documents by source, the busiest first
    timeline: list[TimelineEntry]  # oldest first; of a very large story, the first report and the latest ones

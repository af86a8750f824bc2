"""What a briefing holds. A draft is plain data: reorder, remove and annotate it freely before writing it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

KEY_ITEMS = 5


@dataclass
class Item:
    """A document, standing for its story."""

    kind: Literal["marked", "top", "new", "doubtful"]  # a doubtful one may not belong, and is offered but not chosen
    id: str
    title: str
    summary: str
    source: str  # the outlet's name
    day: date
    dated: bool  # if not, `day` is when it arrived
    url: str
    reports: int  # on its story, in this topic and period
    outlets: int = 1  # of those reports, copies included
    importance: float = 0.0
    note: str = ""  # written for this briefing
    private_note: str = ""  # the analyst's own on the document, which a draft holds only if it was asked to
    chosen: bool = True  # a draft also offers some that are not
    proposed: bool = True  # whether the draft chose it


@dataclass
class Section:
    title: str
    items: list[Item]
    volume: list[int] = field(default_factory=list)  # documents in each bar of the chart
    stories: int = 0
    note: str = ""
    chosen: bool = True
    topic: int | None = None  # its id; None for what is outside every topic


@dataclass
class Briefing:
    title: str
    first_day: date
    last_day: date
    days_a_bar: int
    sections: list[Section]
    introduction: str = ""
    since: datetime | None = None  # when the last briefing was written, if this one holds what has arrived since
    last_row: int | None = None  # the newest document, if the period reaches it

    def key_items(self) -> list[tuple[Section, Item]]:
        """The most important that are chosen. Each counts half for every more important one of its section."""
        ranked = [
            (item.importance / 2**place, section, item)
            for section in self.sections
            if section.chosen
            for place, item in enumerate(sorted((i for i in section.items if i.chosen), key=lambda i: -i.importance))
        ]
        return [entry[1:] for entry in sorted(ranked, key=lambda entry: -entry[0])[:KEY_ITEMS]]

    def keep_edits(self, earlier: "Briefing") -> None:
        """Take over the notes, the choices and the order of sections from a draft of another period."""
        before = {section.title: section for section in earlier.sections}
        places = {title: place for place, title in enumerate(before)}
        self.sections.sort(key=lambda section: places.get(section.title, len(places)))
        for section in self.sections:
            if old := before.get(section.title):
                section.note, section.chosen = old.note, old.chosen
                old_items = {item.id: item for item in old.items}
                for item in section.items:
                    if old_item := old_items.get(item.id):
                        item.note = old_item.note
                        if old_item.chosen != old_item.proposed:
                            item.chosen = old_item.chosen

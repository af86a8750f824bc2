"""What a briefing holds. A draft is plain data: reorder, remove and annotate it freely before writing it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal


@dataclass
class Item:
    """A document, standing for its story."""

    kind: Literal["marked", "top", "new"]
    id: str
    title: str
    summary: str
    source: str
    day: date
    dated: bool  # if not, `day` is when it arrived
    url: str
    reports: int  # on its story, in this topic and period
    note: str = ""
    chosen: bool = True  # a draft also offers some that are not


@dataclass
class Section:
    title: str
    items: list[Item]
    volume: list[int] = field(default_factory=list)  # documents in each bar of its chart
    stories: int = 0
    note: str = ""
    chosen: bool = True


@dataclass
class Briefing:
    title: str
    first_day: date
    last_day: date
    days_a_bar: int
    sections: list[Section]
    introduction: str = ""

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
                        item.note, item.chosen = old_item.note, old_item.chosen

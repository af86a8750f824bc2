"""A feed's items, and which of them have been seen before.

No one field can be trusted: publishers change GUIDs, reuse them, add tracking parameters and edit titles.
"""

import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from tdt_app.document import Document
from tdt_app.sources.feeds.addresses import canonical
from tdt_app.sources.records import content_key

_SKETCH_WORDS = 32
_SIMILAR = 0.5
_TELLING_TEXT = 20  # Shorter texts, such as "Comments", are shared by items that have nothing else in common.
_WORD = re.compile(r"[\u4e00-\u9fff]{1,2}|[^\W\u4e00-\u9fff]+")


@dataclass(frozen=True, slots=True)
class Marks:
    """What is remembered of an item: digests only, so that a deleted document's words are really gone."""

    guid: str
    link: str
    title: str
    text: str
    date: str
    sketch: bytes


@dataclass(frozen=True, slots=True)
class Item:
    guid: str
    link: str
    title: str
    text: str
    date: datetime | None
    author: str
    private_link: str = ""  # the whole link, if it repeats the feed's address

    def document(self, id: str, source: str) -> Document:
        meta = {"author": self.author} if self.author else None
        return Document(self.text, id, self.title, self.date, source, self.link or None, meta)

    def marks(self) -> Marks:
        guid = canonical(self.guid) if self.guid.startswith("http") else self.guid
        fields = (guid, self.link and canonical(self.link), self.title, self.text, str(self.date or ""))
        guid, link, title, text, date = (field and content_key(field) for field in fields)
        words = {zlib.crc32(word.encode()) for word in _WORD.findall(f"{self.title} {self.text}".lower())}
        return Marks(guid, link, title, text, date, array("I", sorted(words)[:_SKETCH_WORDS]).tobytes())


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    items: list[Item]


@dataclass(frozen=True, slots=True)
class Sighting:
    """An item with its lasting key. It is `fresh` if it is new, or its words have changed."""

    key: str
    item: Item
    marks: Marks
    fresh: bool


def recognise(items: Sequence[Item], known: Iterable[tuple[str, Marks]]) -> list[Sighting]:
    """Give each item the key of the known item that it is, or a new key. Oldest first."""
    index: defaultdict[str, dict[str, Marks]] = defaultdict(dict)
    for key, marks in known:
        for handle in _handles(marks):
            index[handle][key] = marks
    distinct = {item.marks(): item for item in reversed(items)}
    candidates = {marks: _candidates(marks, index) for marks in distinct}
    found: dict[Marks, tuple[str, Marks]] = {}
    taken: set[str] = set()
    # A known item is matched once, and unchanged items choose first: what is left over is new.
    for test in (lambda new, old, _: new == old, _is_unchanged, _is_edited):
        for marks, item in distinct.items():
            free = (pair for pair in candidates[marks] if pair[0] not in taken)
            if marks not in found and (match := next((pair for pair in free if test(marks, pair[1], item)), None)):
                found[marks] = match
                taken.add(match[0])
    sightings = []
    listed: set[tuple[str, ...]] = set()
    for marks in sorted(distinct, key=lambda marks: marks not in found):
        content = (marks.link or marks.guid, marks.title, marks.text, marks.date)
        if marks in found:
            key, old = found[marks]
            sightings.append(Sighting(key, distinct[marks], marks, (marks.title, marks.text) != (old.title, old.text)))
        elif content not in listed:
            sightings.append(Sighting(content_key(*content), distinct[marks], marks, True))
        listed.add(content)
    if all(sighting.item.date for sighting in sightings):
        sightings.sort(key=lambda sighting: sighting.item.date.timestamp() if sighting.item.date else 0)
    return sightings


def _handles(marks: Marks) -> list[str]:
    return [handle for handle in (f"{marks.title}|{marks.text}", marks.guid, marks.link, marks.text) if handle]


def _candidates(marks: Marks, index: dict[str, dict[str, Marks]]) -> list[tuple[str, Marks]]:
    # When every item has one link or GUID, it says nothing; the latest few are enough to try.
    return [
        pair for handle in _handles(marks) for pair, _ in zip(reversed(index[handle].items()), range(50), strict=False)
    ]


def _agree(one: str, other: str) -> bool:
    return bool(one) and one == other


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def _is_unchanged(new: Marks, old: Marks, item: Item) -> bool:
    if (new.title, new.text) != (old.title, old.text):
        return False
    if _differ(new.link, old.link):  # The site has moved, or a notice is issued again.
        return new.date == old.date and (
            bool(new.date) or len(item.text) >= _TELLING_TEXT or _agree(new.guid, old.guid)
        )
    return _agree(new.link, old.link) or _agree(new.guid, old.guid) or new.date == old.date


def _is_edited(new: Marks, old: Marks, item: Item) -> bool:
    same_guid, same_link = _agree(new.guid, old.guid), _agree(new.link, old.link)
    same_text = new.text == old.text and len(item.text) >= _TELLING_TEXT
    is_similar = _similarity(new.sketch, old.sketch) >= _SIMILAR
    if _differ(new.link, old.link):  # A link that is made from the title changes with it.
        return same_guid and (same_text or (is_similar and _agree(new.date, old.date)))
    if _differ(new.date, old.date):
        return (same_text and (same_guid or same_link)) or (same_guid and same_link and is_similar)
    if same_guid and same_link:
        # With nothing else in common, only a time to the minute shows that it is the same item, rewritten.
        is_timed = bool(item.date and (item.date.hour or item.date.minute)) and new.date == old.date
        return is_timed or is_similar or _agree(new.title, old.title) or (bool(item.text) and new.text == old.text)
    if same_guid or same_link:
        return same_text or (is_similar and (bool(new.date) or not _differ(new.guid, old.guid) or not new.text))
    return same_text and not new.guid and not new.link


def _similarity(one: bytes, other: bytes) -> float:
    """The share of words in common, estimated from the smallest hashes of each."""
    first, second = set(array("I", one)), set(array("I", other))
    smallest = sorted(first | second)[:_SKETCH_WORDS]
    return sum(word in first and word in second for word in smallest) / max(len(smallest), 1)

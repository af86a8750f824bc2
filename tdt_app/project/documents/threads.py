"""A message's conversation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

import orjson

from tdt_app.document import Document
from tdt_app.quotes import own_words
from tdt_app.store import Database, threads
from tdt_app.threads import conversations

_MOST = 200
_OPENING = 200


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    sender: str
    date: datetime | None
    opening: str  # of its own words


def thread_of(db: Database, row: int, documents_at: Callable[[Sequence[int]], list[Document]]) -> list[Message]:
    """Oldest first, with this message among them; empty if it is no mail. Of a very long one, the part around it."""
    (document,) = documents_at([row])
    key = (document.meta or {}).get("thread")
    found = threads.under_key(db, key, row) if isinstance(key, str) else []
    numbers = conversations([(subject, orjson.loads(meta)) for _, subject, meta in found])
    number_of = dict(zip((each for each, _, _ in found), numbers, strict=True))
    rows = [each for each, number in number_of.items() if number == number_of.get(row)]
    first = max(rows.index(row) - _MOST // 2, 0) if rows else 0
    return [
        Message(
            each.id or "",
            str((each.meta or {}).get("from") or (each.meta or {}).get("author") or ""),
            each.date,
            " ".join(own_words(each.title or "", each.text)[:_OPENING].split()),
        )
        for each in documents_at(rows[first : first + _MOST])
    ]

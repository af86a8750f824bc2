"""Seeded nonsense reports of events. Each event has its own names, and all share a stock of ordinary words."""

import random
from datetime import UTC, datetime, timedelta

from tdt_app import Document

START = datetime(2024, 3, 1, 8, tzinfo=UTC)


def _word(rng, chinese):
    if chinese:
        return "".join(chr(rng.randrange(0x5000, 0x9000)) for _ in range(3))
    return "".join(rng.choice("bdfgklmnprtvz") + rng.choice("aeiou") for _ in range(3)) + "k"


_STOCK = {chinese: [_word(random.Random(n), chinese) for n in range(3000)] for chinese in (False, True)}
_ZIPF = [1 / (n + 30) for n in range(3000)]


def names(event, chinese=False):
    rng = random.Random(str(event))
    return [_word(rng, chinese).capitalize() for _ in range(8)]


def report(event, number, *, date=None, source=None, chinese=False, sentences=4):
    """Its id is "<event>-<number>"."""
    own, rng = names(event, chinese), random.Random(f"{event}-{number}")

    def line(named, ordinary):
        words = rng.sample(own, named) + rng.choices(_STOCK[chinese], _ZIPF, k=ordinary)
        rng.shuffle(words)
        return "，".join(words) if chinese else "The " + " ".join(words)

    text = "".join(line(3, 7) + ("。" if chinese else ". ") for _ in range(sentences)).strip()
    return Document(text, f"{event}-{number}", line(3, 2), date, source)


def stream(events, each, *, chinese=False, dated=True):
    """A few events run side by side at any time."""
    rng = random.Random(events)
    order = sorted((event + rng.uniform(0, 5), event, n) for event in range(events) for n in range(each))
    return [
        report(event, n, date=START + timedelta(hours=3 * at) if dated else None, source=f"paper {n}", chinese=chinese)
        for at, event, n in order
    ]


def story_of(project):
    return {decision.id: decision.story for decision in project.decisions()}


def groups(project):
    found = {}
    for id_, story in story_of(project).items():
        found.setdefault(story, set()).add(id_)
    return sorted(found.values(), key=min)

"""An endless seeded stream of made-up news, whose vocabulary and stories keep growing.

A document mixes general words (Zipf's law over an unbounded vocabulary), its subject's words, and the names and
words of its story. It is for measuring time, memory and size; it says nothing about quality on real text.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache

import numpy as np

from tdt_app import Document

SUBJECTS = 150
_SYLLABLES = [a + b for a in "bcdfghjklmnprstvwz" for b in ("a", "e", "i", "o", "u", "an", "or")]
_START = datetime(2020, 1, 1, tzinfo=UTC)


@lru_cache(maxsize=200_000)
def _english(number: int) -> str:
    word = ""
    while number:
        number, syllable = divmod(number, len(_SYLLABLES))
        word += _SYLLABLES[syllable]
    return word + " "


@lru_cache(maxsize=200_000)
def _chinese(number: int) -> str:
    characters = [chr(0x4E00 + (number * step + number // 3001 * 7) % 3001) for step in (31, 977, 1543)]
    return "".join(characters[: 2 + (number > 50_000)]) + "，" * (number % 5 == 0)


def stream(count: int, words: int = 120, chinese: float = 0.2, seed: int = 0) -> Iterator[tuple[Document, str]]:
    """Documents of about so many words, this share of them in Chinese, each with its subject."""
    rng = np.random.default_rng(seed)
    stories = 0
    for place in range(count):
        opens = not stories or rng.random() < 0.35
        stories += opens
        story = stories if opens else max(1, stories - int(rng.pareto(1.2) * 40))
        subject = int((story * 0.6180339887 % 1) ** 1.5 * SUBJECTS)
        size = max(8, int(words * rng.lognormal(-0.125, 0.5)))
        general = (rng.random(size) ** -4.0).clip(max=1e9).astype(np.int64)
        topical = 3000 + subject + SUBJECTS * (rng.random(size) ** 3 * 300).astype(np.int64)
        own = 100_000 + 10_000_000 * seed + 24 * story + (rng.random(size) ** 2 * 24).astype(np.int64)
        numbers = np.choose(np.searchsorted([0.68, 0.84], rng.random(size)), [general, topical, own]).tolist()
        spell = _chinese if story * 0.7548776662 % 1 < chinese else _english
        title, text = "".join(map(spell, numbers[:6])).title(), "".join(map(spell, numbers[6:]))
        date = _START + timedelta(minutes=place)
        yield Document(text, f"{seed}-{place}", title.strip(), date, f"source {place % 40}"), f"subject {subject}"

"""Labelled corpora. The gold labels stay here: a system sees only what a task tells it."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from research.corpora import corpus


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    text: str
    date: datetime | None
    labels: tuple[str, ...]
    split: str | None

    @property
    def language(self) -> str:
        return "zh" if len(re.findall("[\u4e00-\u9fff]", self.text[:400])) >= 3 else "en"


def load(folder: Path, name: str) -> list[Item]:
    return [_item(row) for row in corpus(folder, name)]


def train_test(items: list[Item]) -> tuple[list[Item], list[Item]]:
    return [i for i in items if i.split == "train"], [i for i in items if i.split == "test"]


def topics_by_size(items: list[Item], at_least: int = 1) -> list[str]:
    sizes = Counter(label for item in items for label in item.labels)
    return sorted((t for t in sizes if sizes[t] >= at_least), key=lambda t: (-sizes[t], t))


def _item(row: dict) -> Item:
    date = datetime.fromisoformat(row["date"]).replace(tzinfo=UTC) if row["date"] else None
    return Item(row["id"], row["title"], row["text"], date, tuple(row["labels"]), row.get("split"))

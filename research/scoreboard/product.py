"""The product, at its default settings, in a fresh project on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from research.scoreboard.items import Item
from tdt_app import Document, Project


class Product:
    learns_online = True

    def __init__(self, project: Project) -> None:
        self.project = project
        self.label, self.judge = project.label, project.judge
        self.decisions, self.review_queue = project.decisions, project.review_queue

    def name(self, topic: str) -> None:
        self.project.topics.create(topic, topic)

    def estimate(self, topic: str) -> Any:
        return self.project.quality.estimate(topic)

    def add(self, items: list[Item]) -> list[Any]:
        return self.project.add(_documents(items))

    def classify(self, items: list[Item]) -> list[Any]:
        return self.project.classify(_documents(items))


@contextmanager
def open_product() -> Iterator[Product]:
    with TemporaryDirectory() as folder, Project.open(Path(folder, "score.tdt")) as project:
        yield Product(project)


def _documents(items: list[Item]) -> list[Document]:
    return [Document(id=i.id, title=i.title, text=i.text, date=i.date) for i in items]

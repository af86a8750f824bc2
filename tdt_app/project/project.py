"""`Project`: the main calls, and the way to all the others. Each use case lives in its own module."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, TypeVar

from tdt_app.document import Decision, Document
from tdt_app.errors import StorageError
from tdt_app.progress import Progress, silent
from tdt_app.project.documents import intake
from tdt_app.project.documents.library import Library
from tdt_app.project.files import filtering
from tdt_app.project.files.files import Files
from tdt_app.project.labels import labelling
from tdt_app.project.labels.history import History
from tdt_app.project.labels.topics import Topics
from tdt_app.project.routing.routing import Routing
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources.tables.frames import is_frame, read_frame
from tdt_app.store import settings

if TYPE_CHECKING:
    from tdt_app.project.demo import Demo
    from tdt_app.project.documents.documents import Documents
    from tdt_app.project.lab import Lab
    from tdt_app.project.names import Names
    from tdt_app.project.quality import Quality
    from tdt_app.project.reports import Reports
    from tdt_app.project.review import Review
    from tdt_app.project.routing.semantic import Semantic
    from tdt_app.project.search import Search
    from tdt_app.project.sources.sources import Sources
    from tdt_app.project.stories import Stories
    from tdt_app.project.team.team import Team
    from tdt_app.project.today import Today
    from tdt_app.project.trends import Trends
    from tdt_app.project.upkeep import Upkeep

Part = TypeVar("Part")


class _part(cached_property[Part]):
    """Threads that first ask for it together get the same one, which `cached_property` no longer promises."""

    if not TYPE_CHECKING:

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))


class Project:
    """An open project file. Threads may share it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.path = workspace.db.path
        self.files = Files(workspace)
        self.history = History(workspace)
        self.library = Library(workspace)
        self.routing = Routing(workspace)
        self.topics = Topics(workspace)

    @classmethod
    def open(
        cls, path: str | os.PathLike[str], readonly: bool = False, *, author: str | None = None, live: bool = False
    ) -> Project:
        """Open a project, which is created when absent unless `readonly`.

        `author` signs the labels; by default, the name set on this computer. `live` is for a window: lists and counts
        then never wait for a refit, and the caller brings them up to date with `routing.reroute`.
        """
        workspace = Workspace(Path(path).expanduser().resolve(), readonly, author, live)
        if not readonly and settings.get(workspace.db, "archive"):
            from tdt_app.project.review import examples

            with suppress(StorageError):  # a full disk must not keep it shut
                examples.drop_texts(workspace)
        return cls(workspace)

    def add(self, documents: Iterable[Document], *, progress: Progress = silent) -> list[Decision]:
        """Store and route documents, or a pandas DataFrame's rows. One decision for each, in order."""
        return intake.add(self._workspace, _given(documents), progress=progress)

    def classify(self, documents: Iterable[Document]) -> list[Decision]:
        """Route each document on its own, and store nothing."""
        return filtering.classify(self._workspace, _given(documents))

    def label(self, labels: Mapping[str, Iterable[str]], representative: bool = False) -> None:
        """Say that each document is in these topics and no other. `representative`: they are a fair sample."""
        labelling.teach(self._workspace, labels=labels, representative=representative)

    def judge(self, verdicts: Iterable[tuple[str, str, bool]]) -> None:
        """Give (id, topic, relevant) verdicts, which say nothing of other topics."""
        labelling.teach(self._workspace, verdicts=verdicts)

    def review_queue(self, topic: str, count: int) -> list[str]:
        """The ids of documents not yet judged for a topic, best to read first."""
        return self.routing.ranked(topic, count)

    def decisions(self) -> Iterator[Decision]:
        """The stored documents' decisions as they stand now, in order of arrival."""
        return self.routing.decisions()

    def close(self, settle: bool = True) -> None:
        """Close the file. With `settle`, first finish any refit and re-routing, so that the next opening has none."""
        self._workspace.close(settle)

    def __enter__(self) -> Project:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close(settle=error is None)

    # The parts below load on first use, to keep start-up short.

    @_part
    def demo(self) -> Demo:
        from tdt_app.project.demo import Demo

        return Demo(self._workspace)

    @_part
    def documents(self) -> Documents:
        from tdt_app.project.documents.documents import Documents

        return Documents(self._workspace)

    @_part
    def lab(self) -> Lab:
        from tdt_app.project.lab import Lab

        return Lab(self._workspace)

    @_part
    def names(self) -> Names:
        from tdt_app.project.names import Names

        return Names(self._workspace)

    @_part
    def quality(self) -> Quality:
        from tdt_app.project.quality import Quality

        return Quality(self._workspace)

    @_part
    def reports(self) -> Reports:
        from tdt_app.project.reports import Reports

        return Reports(self._workspace)

    @_part
    def review(self) -> Review:
        from tdt_app.project.review import Review

        return Review(self._workspace)

    @_part
    def search(self) -> Search:
        from tdt_app.project.search import Search

        return Search(self._workspace, self.names)

    @_part
    def semantic(self) -> Semantic:
        from tdt_app.project.routing.semantic import Semantic

        return Semantic(self._workspace)

    @_part
    def sources(self) -> Sources:
        from tdt_app.project.sources.sources import Sources

        return Sources(self._workspace)

    @_part
    def stories(self) -> Stories:
        from tdt_app.project.stories import Stories

        return Stories(self._workspace)

    @_part
    def team(self) -> Team:
        from tdt_app.project.team.team import Team

        return Team(self._workspace)

    @_part
    def today(self) -> Today:
        from tdt_app.project.today import Today

        return Today(self._workspace, self.stories, self.trends, self.names)

    @_part
    def trends(self) -> Trends:
        from tdt_app.project.trends import Trends

        return Trends(self._workspace)

    @_part
    def upkeep(self) -> Upkeep:
        from tdt_app.project.upkeep import Upkeep

        return Upkeep(self._workspace)


def _given(documents: Iterable[Document]) -> Iterable[Document]:
    return [record.document for record in read_frame(documents)] if is_frame(documents) else documents

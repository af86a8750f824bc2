"""Opening a project, and finding its topics and documents as people type them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tdt_app.cli.printing import say
from tdt_app.errors import NotFoundError

if TYPE_CHECKING:
    from tdt_app.project import Project


@contextmanager
def opened(path: Path, readonly: bool = False, create: bool = False) -> Iterator[Project]:
    """Only a command that brings documents may `create` the project."""
    from tdt_app.project import Project, compile_when_needed

    compile_when_needed(lambda: say("Preparing TDT for this computer. This happens only once."))
    with Project.open(path, readonly=readonly or not (create or path.exists())) as project:
        yield project


def topic_called(project: Project, typed: str) -> str:
    """The name of the topic that was meant, whatever the letter case; or else the name as typed."""
    alike = (topic.name for topic in project.topics if topic.name.casefold() == typed.strip().casefold())
    return typed if typed in project.topics else next(alike, typed)


def document_called(project: Project, typed: str) -> str:
    """The id that was meant, where a file's path may be relative."""
    file = typed if os.path.lexists(typed) else re.split("[#!]", typed)[0]
    for id_ in (typed, os.path.realpath(file) + typed[len(file) :]):
        with suppress(NotFoundError):
            project.library.rows_of([id_])
            return id_
    raise NotFoundError(f"There is no document with the id “{typed}”. `tdt search` shows the ids.")

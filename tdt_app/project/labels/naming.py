"""Topics' names, and the topics that naming creates."""

import unicodedata
from collections.abc import Iterable

from tdt_app.document import well_formed
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.state.teaching import Topic
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import labels
from tdt_app.store.journal import Edit

MAX_TOPICS = 5000
MAX_NAME = 500


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME:
        raise InputError(tr("A topic's name must be text of 1 to {limit} characters.", limit=MAX_NAME))
    return well_formed(name.strip())


def folded(name: str) -> str:
    """The same for names that differ only in letter case, Unicode form or width."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def namesake(workspace: Workspace, name: str) -> Topic | None:
    """The topic that a person who types this name means: of that name, or else of another spelling of it."""
    alike = [topic for topic in workspace.teaching.topics() if folded(topic.name) == folded(name)]
    return min(alike, key=lambda topic: topic.name != name, default=None)


def ensure_topics(workspace: Workspace, edit: Edit, names: Iterable[str]) -> dict[str, int]:
    """Every topic's number by name, after creating those of these that do not exist."""
    numbers = {topic.name: topic.id for topic in workspace.teaching.topics()}
    if missing := [name for name in dict.fromkeys(names) if name not in numbers]:
        created = new_topics(workspace, missing)
        edit.put(labels.TOPICS, [topic.as_row() for topic in created])
        numbers |= {topic.name: topic.id for topic in created}
    return numbers


def new_topics(workspace: Workspace, names: list[str]) -> list[Topic]:
    """Numbered, but not yet stored."""
    if len(workspace.teaching.topics()) + len(names) > MAX_TOPICS:
        raise InputError(tr("A project can have {limit:,} topics at most.", limit=MAX_TOPICS))
    numbers = labels.new_topic_numbers(workspace.db, len(names))
    return [Topic(number, name, colour=number - 1) for number, name in zip(numbers, names, strict=True)]

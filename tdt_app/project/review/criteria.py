"""A topic's written criteria."""

from tdt_app.document import well_formed
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import settings


def criteria_of(workspace: Workspace, topic: str) -> str:
    return settings.get(workspace.db, _setting(workspace, topic), "")


def set_criteria(workspace: Workspace, topic: str, text: str) -> None:
    name, text = _setting(workspace, topic), checked_text(text)
    with workspace.db.write(durable=True):
        settings.put(workspace.db, name, text)


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(tr("Give text, not {value!r}.", value=text))
    return well_formed(text).strip()


def setting_of(topic: int) -> str:
    return f"criteria {topic}"


def _setting(workspace: Workspace, topic: str) -> str:
    return setting_of(workspace.teaching.topic(topic).id)

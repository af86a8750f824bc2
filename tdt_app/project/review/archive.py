"""Starting an archive's own project from what is known already."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tdt_app.document import Document
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.documents import intake
from tdt_app.project.labels import labelling
from tdt_app.project.labels.topics import Topics
from tdt_app.project.labels.transfer import copy_topics
from tdt_app.project.review import examples
from tdt_app.project.review.criteria import criteria_of, set_criteria
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Problem, read_paths
from tdt_app.store import settings

Example = Document | str | os.PathLike[str] | None  # a document, or the path of a file that holds one


def is_archive(workspace: Workspace) -> bool:
    return settings.get(workspace.db, settings.ARCHIVE, False)


def start_archive(
    path: str | os.PathLike[str], name: str, keywords: str = "", example: Example = None, *, author: str | None = None
) -> None:
    """Make a new project for an archive, with one topic that starts from keywords, an example, or both."""
    with new_project(path, author) as workspace:
        describe_topic(workspace, name, keywords, example)


@contextmanager
def new_project(path: str | os.PathLike[str], author: str | None) -> Iterator[Workspace]:
    """The block teaches it. If that fails, no half-made project is left."""
    path = Path(path).expanduser().resolve()
    if path.exists():
        raise InputError(tr("{path} exists already. An archive gets a new project of its own.", path=path))
    workspace = Workspace(path, readonly=False, author=author, live=False)
    try:
        settings.put(workspace.db, settings.ARCHIVE, True)
        yield workspace
        examples.hide(workspace)
    except BaseException:
        workspace.close(settle=False)
        path.unlink()
        raise
    workspace.close(settle=False)


def borrow_topics(workspace: Workspace, lender: Workspace, names: Sequence[str], progress: Progress) -> None:
    for topic in map(lender.teaching.topic, names):
        labels = lender.teaching.labels()[topic.id]
        if not labels.teaches:
            raise InputError(tr("The topic “{name}” has no example and no keywords yet.", name=topic.name))
    copy_topics(lender, workspace, names, progress)
    for name in names:
        set_criteria(workspace, name, criteria_of(lender, name))


def describe_topic(workspace: Workspace, name: str, keywords: str, example: Example) -> None:
    topic = Topics(workspace).create(name, keywords)
    if not topic.keywords and example is None:
        raise InputError(tr("Give a few keywords or an example to start from."))
    if example is not None:
        found = example if isinstance(example, Document) else _read_example(Path(example).expanduser())
        (added,) = intake.add(workspace, [Document(found.text, title=found.title)], backlog=True)
        labelling.teach(workspace, verdicts=[(added.id, topic.name, True)], origin="import")


def _read_example(path: Path) -> Document:
    found: list[Document] = []
    for result in read_paths([path]):
        if isinstance(result, Problem):
            raise InputError(str(result))
        found += [record.document for record in result]
        if len(found) > 1:
            break
    if len(found) != 1:
        raise InputError(tr("The example must be a file that holds one document."))
    return found[0]

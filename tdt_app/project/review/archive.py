"""Starting an archive's own project from what is known already."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tdt_app.document import Document
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project import intake, labelling
from tdt_app.project.revisions import index_entries
from tdt_app.project.topics import Topics
from tdt_app.project.workspace import Workspace
from tdt_app.sources import Problem, read_paths
from tdt_app.store import documents, search, settings

MOST_EXAMPLES = 1000  # of each topic the latest, and as many counterexamples
_SETTING = "archive"


def is_archive(workspace: Workspace) -> bool:
    return settings.get(workspace.db, _SETTING, False)


@contextmanager
def new_project(path: Path, author: str) -> Iterator[Workspace]:
    """If the block fails, no half-made project is left."""
    if path.exists():
        raise InputError(tr("{path} exists already. An archive gets a new project of its own.", path=path))
    workspace = Workspace(path, readonly=False, author=author, live=False)
    try:
        settings.put(workspace.db, _SETTING, True)
        yield workspace
    except BaseException:
        workspace.close(settle=False)
        path.unlink()
        raise
    workspace.close(settle=False)


def borrow_topics(workspace: Workspace, lender: Workspace, names: Sequence[str], progress: Progress) -> None:
    lessons, verdicts = lender.teaching.lessons(), list[tuple[int, str, bool]]()
    for topic in [lender.teaching.topic(name) for name in names]:
        lesson = lessons[topic.id]
        if not (lesson.seed or lesson.relevant.any()):
            raise InputError(tr("The topic “{name}” has no example and no keywords yet.", name=topic.name))
        Topics(workspace).create(topic.name, topic.keywords)
        Topics(workspace).update(topic.name, rules=topic.rules, lean=topic.lean, colour=topic.colour)
        for relevant in (True, False):
            rows = lesson.rows[lesson.relevant == relevant][-MOST_EXAMPLES:]
            verdicts += [(row, topic.name, relevant) for row in rows.tolist()]
    rows = np.unique([row for row, _, _ in verdicts]).tolist()
    texts = zip(rows, documents.texts(lender.db, rows), strict=True)
    examples = [Document(text, str(row), title) for row, (title, text) in texts]
    _teach_unseen(workspace, examples, [(str(row), name, said) for row, name, said in verdicts], progress)


def describe_topic(
    workspace: Workspace, name: str, keywords: str, example: Document | Path | None, progress: Progress
) -> None:
    if not keywords.strip() and example is None:
        raise InputError(tr("Give a few keywords or an example to start from."))
    name = Topics(workspace).create(name, keywords).name
    if example is not None:
        found = _read_example(example) if isinstance(example, Path) else example
        _teach_unseen(workspace, [Document(found.text, "example", found.title)], [("example", name, True)], progress)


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


def _teach_unseen(
    workspace: Workspace, examples: list[Document], verdicts: list[tuple[str, str, bool]], progress: Progress
) -> None:
    """The examples go on teaching, but are no part of the archive: no list, count, export or proof sees them."""
    intake.add(workspace, examples, backlog=True, progress=progress)
    labelling.teach(workspace, verdicts=verdicts, origin="import")
    rows = workspace.rows_of(example.id or "" for example in examples)
    with workspace.db.write():
        search.unindex(workspace.db, index_entries(workspace.db, rows))
        documents.retire(workspace.db, rows)

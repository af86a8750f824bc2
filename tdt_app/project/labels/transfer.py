"""Copying topics, with the documents that teach them, from one project into another."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.documents import intake
from tdt_app.project.documents.library import stored_documents
from tdt_app.project.labels import labelling
from tdt_app.project.labels.naming import ensure_topics
from tdt_app.project.state.rescorer import PAGE
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import borrowed, labels


def copy_topics(
    source: Workspace, target: Workspace, names: Iterable[str] | None = None, progress: Progress = silent
) -> None:
    """All topics, or those named. Notes, stars and unlabelled documents stay behind."""
    every, by_topic = source.teaching.snapshot()
    topics = every if names is None else [source.teaching.topic(name) for name in names]
    textless = set(borrowed.rows(source.db))
    rows = sorted({row for topic in topics for row in by_topic[topic.id].rows.tolist()} - textless)
    row_there: dict[int, int] = {}
    for at in range(0, len(rows), PAGE):
        page = rows[at : at + PAGE]
        added = intake.add(target, stored_documents(source, page), backlog=True)
        row_there |= zip(page, target.rows_of(decision.id for decision in added), strict=True)
        progress(len(row_there), len(rows))
    newest = max((topic.id for topic in topics), default=0)
    marks = [mark for mark in labels.labelled(source.db, rows) if mark.last_topic >= newest]
    complete = [mark.row for mark in marks]
    with target.edit(tr("Import labels")) as edit:
        number = ensure_topics(target, edit, (topic.name for topic in topics))
        edit.put(labels.TOPICS, (replace(t, id=number[t.name], paused_at=None).as_row() for t in topics))
        said: labelling.Said = {}
        for topic in topics:
            own_labels = by_topic[topic.id]
            spoken = own_labels.relevant | ~np.isin(
                own_labels.rows, complete
            )  # a complete label's no goes without saying
            for row, relevant in zip(
                own_labels.rows[spoken].tolist(), own_labels.relevant[spoken].tolist(), strict=True
            ):
                if row in row_there:
                    said[number[topic.name], row_there[row]] = relevant
        labelling.record(target, edit, said, "import")
        for representative in (False, True):
            alike = [row_there[mark.row] for mark in marks if mark.representative == representative]
            labelling.record(target, edit, {}, "import", None, alike, representative)

"""Wiping documents from the project file, and from all that has been fitted to them."""

from collections.abc import Iterable

from tdt_app.project.documents import incoming
from tdt_app.project.documents.revisions import index_entries
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import caches, documents, journal, search


def delete(workspace: Workspace, ids: Iterable[str]) -> None:
    db = workspace.db
    with workspace.intake_lock:
        rows = list(dict.fromkeys(workspace.rows_of(ids)))
        if not rows:
            return
        with workspace.stories.forgetting(rows + documents.former_rows(db, rows)):
            with db.write(precious=True):
                search.unindex(db, index_entries(db, rows))
                documents.erase(db, {f.row: incoming.digest(f.id or "") for f in documents.fields(db, rows)})
                journal.forget_old_notes(db, rows)
                search.purge(db)
                caches.discard(db)  # here, so that no crash leaves their terms behind
                workspace.backlog.invalidate()  # the filter learned from these too, labelled or not
            workspace.terms.reset()
            workspace.teaching.forget()
            workspace.filter.discard()
        db.compact()

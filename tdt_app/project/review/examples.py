"""The examples that start an archive's project. They teach, but are no part of it, and their texts are not kept."""

from tdt_app.project.documents import deleting
from tdt_app.project.documents.indexing import index_entries
from tdt_app.project.state.term_cache import packed
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, borrowed, caches, documents, search


def hide(workspace: Workspace) -> None:
    """Make examples of all the documents so far: no list, count, export or proof sees them."""
    db = workspace.db
    rows = documents.current(db, 0, documents.count(db))
    with db.write():
        search.unindex(db, index_entries(db, rows))
        documents.retire(db, rows)
    drop_texts(workspace)


def drop_texts(workspace: Workspace) -> None:
    """Keep only their hashed terms. Release 1.0 kept the texts, so its archives need this when they are opened."""
    if not (rows := borrowed.with_texts(workspace.db)):
        return
    bags = workspace.terms.bags(rows, keep=False)

    def rewrite(db: Database) -> None:
        borrowed.put(db, {row: packed(bags.take([place])) for place, row in enumerate(rows)})
        search.purge(db)
        caches.discard(db)

    with workspace.intake_lock:
        workspace.db.rewrite(rewrite)
        workspace.invalidate()


def forget(workspace: Workspace) -> None:
    deleting.wipe(workspace, dict.fromkeys(borrowed.rows(workspace.db)))

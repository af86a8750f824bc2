"""New text under a known id. The old text is always kept; labels carry over only if the new one is much the same."""

from tdt_app.document import Document
from tdt_app.project.documents import incoming, likeness
from tdt_app.project.documents.indexing import index_entries
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, documents, search, variants
from tdt_app.wording import wording_digest


def is_alike(db: Database, row: int, document: Document) -> bool:
    ((title, text),) = documents.texts(db, [row])
    return likeness.is_alike(Document(text, title=title), document)


def revise(workspace: Workspace, revised: dict[int, Document]) -> None:
    """Give these rows their new texts, in place."""
    db, rows = workspace.db, list(revised)
    with workspace.filter.held():  # a fit must see the old texts throughout, or the new
        with db.write():
            workspace.teaching.topics()  # loaded first, or these revisions might be counted twice
            search.unindex(db, index_entries(db, rows))
            for (row, new), old in zip(revised.items(), documents.texts(db, rows), strict=True):
                if (wording := wording_digest(new.title or "", new.text)) != wording_digest(*old):
                    variants.reword(db, row, wording)
                documents.revise(db, row, incoming.text_digest(new), new, incoming.stored_meta(new))
            search.index(db, index_entries(db, rows))
            workspace.teaching.note_revisions(rows)
        workspace.terms.note_revisions(rows)
    workspace.terms.embed(rows)
    workspace.rescorer.refresh(rows)


def retire(workspace: Workspace, successors: dict[int, int]) -> None:
    """Make way for different texts under these rows' ids."""
    for row, successor in successors.items():
        search.unindex(workspace.db, index_entries(workspace.db, [row]))
        documents.replace(workspace.db, row, successor)


def complete(workspace: Workspace, document: Document) -> None:
    """Put a stored document's whole text in place of a part, however little alike they are. Its labels stay."""
    with workspace.intake_lock:
        for row, _ in documents.find(workspace.db, incoming.ids_of([document])).values():
            revise(workspace, {row: incoming.storable(document)})

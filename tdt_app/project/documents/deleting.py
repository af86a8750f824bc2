"""Wiping documents from the project file, and from all that has been fitted to them."""

from collections.abc import Iterable, Mapping

from tdt_app.language import tr
from tdt_app.project.documents import incoming
from tdt_app.project.documents.indexing import index_entries
from tdt_app.project.state import saved_state
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, documents, former_names, identity, journal, search

_OPENING = 1000  # characters of a text from which a story may take its title
_SHORTEST_EXCERPT = 20  # bytes; a shorter name is the analyst's own, even if a title begins with it


def delete(workspace: Workspace, ids: Iterable[str]) -> None:
    with workspace.intake_lock:
        found = documents.fields(workspace.db, workspace.rows_of(ids))
        wipe(workspace, {fields.row: incoming.digest(fields.id or "") for fields in found})


def wipe(workspace: Workspace, id_digests: Mapping[int, int | None]) -> None:
    """All of these rows with every trace of them; or, as on a full disk, nothing."""
    if not (rows := list(id_digests)):
        return
    with workspace.intake_lock, workspace.stories.forgetting(rows + documents.former_rows(workspace.db, rows)):
        workspace.db.rewrite(lambda db: erase(db, id_digests))
        workspace.invalidate()


def erase(db: Database, id_digests: Mapping[int, int | None]) -> None:
    """In a copy of the project, which is to be compacted."""
    rows = list(id_digests)
    listed = identity.by_row(db, rows)
    search.unindex(db, index_entries(db, [each.row for each in listed]))
    identity.add_digests(db, ((each.row, incoming.place_digest(each.id, each.source)) for each in listed))
    _forget_titles(db, rows)
    documents.erase(db, id_digests)
    journal.forget_old_notes(db, rows)
    search.purge(db)
    saved_state.discard_all(db)  # it holds their terms, and the filter learned from them, labelled or not


def _forget_titles(db: Database, rows: list[int]) -> None:
    """A topic that tracks a story is named after a document, and the log keeps the name when the topic drops it."""
    if not (names := former_names.listed(db)):
        return
    texts = documents.texts(db, rows) + [old[1:] for row in rows for old in documents.revisions(db, row)]
    openings = {" ".join(part[:_OPENING].split()) for both in texts for part in both}
    for number, name in names:
        excerpt = name.removesuffix("…")
        is_long = len(excerpt.encode()) >= _SHORTEST_EXCERPT
        if excerpt in openings or any(o.startswith(excerpt) for o in openings if is_long or _is_most(excerpt, o)):
            former_names.replace(db, name, tr("Deleted title {number}", number=number))


def _is_most(part: str, whole: str) -> bool:
    return 2 * len(part) >= len(whole)

"""New text under a known id. The old text is always kept; labels carry over only if the new one is much the same."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tdt_app.document import Document
from tdt_app.engine.terms import COMMON, count_terms, spaced
from tdt_app.project.documents import incoming
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, documents, search

SAME_SHARE = 0.6  # of the two texts' distinct terms (the Dice coefficient)


def is_alike(db: Database, row: int, document: Document) -> bool:
    """Whether a new text is substantially the stored one."""
    ((title, text),) = documents.texts(db, [row])
    bags = count_terms([title, document.title or ""], [text, document.text])
    old, new = (bag.terms[bag.flags & COMMON == 0] for bag in (bags.take([0]), bags.take([1])))
    return 2 * len(np.intersect1d(old, new)) >= SAME_SHARE * (len(old) + len(new))


def revise(workspace: Workspace, revised: dict[int, Document]) -> None:
    """Give these rows their new texts, in place."""
    db, rows = workspace.db, list(revised)
    with workspace.filter.held():  # a fit must see the old texts throughout, or the new
        with db.write():
            workspace.teaching.topics()  # loaded first, or these revisions might be counted twice
            search.unindex(db, index_entries(db, rows))
            for row, new in revised.items():
                documents.revise(db, row, incoming.digest(new.title or "", new.text), new, incoming.stored_meta(new))
            search.index(db, index_entries(db, rows))
            workspace.teaching.note_revisions(rows)
        workspace.terms.note_revisions(rows)
    workspace.backlog.refresh(rows)


def is_earlier_text(db: Database, new: Sequence[Document]) -> list[bool]:
    """Whether each document is a text that its id once had, and has no longer."""
    known = documents.find(db, ids := incoming.ids_of(new))

    @cache
    def earlier(row: int) -> set[int]:
        return {incoming.digest(old.title, old.text) for old in documents.revisions(db, row)}

    def is_earlier(id_: str, title: str, text: str) -> bool:
        (row, current), digest = known[id_], incoming.digest(title, text)
        return digest != current and digest in earlier(row)

    return [id_ in known and is_earlier(id_, d.title or "", d.text) for id_, d in zip(ids, new, strict=True)]


def retire(workspace: Workspace, successors: dict[int, int]) -> None:
    """Make way for different texts under these rows' ids."""
    for row, successor in successors.items():
        search.unindex(workspace.db, index_entries(workspace.db, [row]))
        documents.replace(workspace.db, row, successor)


def index_entries(db: Database, rows: Sequence[int]) -> list[search.Entry]:
    return [
        (row, spaced(title), spaced(text)) for row, (title, text) in zip(rows, documents.texts(db, rows), strict=True)
    ]

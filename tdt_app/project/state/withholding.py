"""The documents that a merge brought leave when it is undone, and come back when it is redone or repeated."""

from collections.abc import Sequence

from tdt_app.project.documents.indexing import index_entries
from tdt_app.project.state.rescorer import Rescorer
from tdt_app.store import Database, caches, documents, journal, merging, search


def follow_merges(db: Database, rescorer: Rescorer, changes: list[journal.Change]) -> None:
    """Inside the transaction of any action, or of its undoing."""
    for table, removed, added in changes:
        if table.name == journal.RECEIVED.name:
            brought = {row for row, *_ in (removed or added)[0]["origins"]}
            if removed:
                rows = [fields.row for fields in documents.fields(db, sorted(brought)) if fields.id is not None]
                search.unindex(db, index_entries(db, rows))
                merging.withhold(db, rows)
            elif back := [each for each in merging.withheld(db) if each.row in brought]:
                rows = [each.row for each in back]
                merging.release(db, dict(zip(rows, free_ids(db, [each.id for each in back]), strict=True)))
                search.index(db, index_entries(db, rows))
                rescorer.show_verdicts(rows)


def erase_withheld(db: Database) -> None:
    """Erase the documents of undone merges, and all that was fitted to them, from a colleague's copy."""
    if rows := [each.row for each in merging.withheld(db)]:
        with db.write():
            merging.erase_withheld(db, rows)
            search.purge(db)
            caches.discard(db)


def free_ids(db: Database, wanted: Sequence[str]) -> list[str]:
    """These distinct ids, with ~2 or the next free number added to any that a stored document has."""
    taken, ids = {*wanted}, list(wanted)
    in_use = documents.find(db, ids)
    for place, id_ in enumerate(wanted):
        if id_ in in_use:
            number = 2
            while (free := f"{id_}~{number}") in taken or documents.find(db, [free]):
                number += 1
            ids[place] = free
            taken.add(free)
    return ids

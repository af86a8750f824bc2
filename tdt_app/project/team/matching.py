"""Finding a colleague's documents among this project's, wherever their files lay."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field

from tdt_app.document import Document
from tdt_app.project.documents import incoming, revisions
from tdt_app.project.labels.received import Origin
from tdt_app.store import Database, documents, identity, merging
from tdt_app.store.merging import Identity


@dataclass
class Match:
    rows: dict[int, int] = field(default_factory=dict)  # this project's, by the colleague's
    new: list[int] = field(default_factory=list)  # the colleague's rows that have no match
    withheld: list[int] = field(default_factory=list)  # and those that match what an undone merge had brought
    origins: dict[int, Origin] = field(default_factory=dict)  # of both those kinds, by the colleague's row
    deleted: list[int] = field(default_factory=list)  # the colleague's rows that were deleted here, and stay out


def match(
    own: Database,
    own_origins: Mapping[int, Origin],
    other: Database,
    other_origins: Mapping[int, Origin],
    only: Collection[int] | None = None,
) -> Match:
    """One to one: by descent from one stored document, then by id and text, by text, and by id and a like text."""

    def origin(of: Identity, origins: Mapping[int, Origin]) -> Origin:
        return origins.get(of.row) or (of.row, of.arrived)

    def is_revision(mine: Identity, theirs: Identity) -> bool:
        ((title, text),) = documents.texts(other, [theirs.row])
        return revisions.is_alike(own, mine.row, Document(text, title=title))

    withheld, found = merging.withheld(own), Match()
    free = merging.identities(own)
    left = [each for each in merging.identities(other) if only is None or each.row in only]

    def pair(own_key: Callable[[Identity], Hashable], key: Callable[[Identity], Hashable] | None = None) -> None:
        nonlocal free, left
        waiting: defaultdict[Hashable, deque[Identity]] = defaultdict(deque)
        for mine in free if left else ():
            waiting[own_key(mine)].append(mine)
        for theirs in left:
            if alike := waiting.get((key or own_key)(theirs)):
                found.rows[theirs.row] = alike.popleft().row
        taken = set(found.rows.values())
        free, left = [d for d in free if d.row not in taken], [d for d in left if d.row not in found.rows]

    wanted = left
    pair(lambda mine: origin(mine, own_origins), lambda theirs: origin(theirs, other_origins))
    gone = {own_origins.get(row) or (row, arrived) for row, arrived in merging.deleted(own)}
    found.deleted = [each.row for each in left if origin(each, other_origins) in gone]
    left = [each for each in left if origin(each, other_origins) not in gone]
    pair(lambda each: (each.id, each.digest))
    pair(lambda each: each.digest)
    by_id = {mine.id: mine for mine in free}
    free = withheld  # last, since the same document may have arrived here by itself after the undo
    pair(lambda each: each.digest)
    deleted_texts = identity.deleted_texts(own, [each.digest for each in left])
    deleted_ids = identity.deleted_ids(own, [incoming.digest(each.id) for each in left])
    for theirs in left:
        if theirs.id in by_id and is_revision(by_id[theirs.id], theirs):
            found.rows[theirs.row] = by_id[theirs.id].row
        elif theirs.digest in deleted_texts or not deleted_ids.get(incoming.digest(theirs.id), True):
            found.deleted.append(theirs.row)  # by its id, if release 1.0 deleted it and kept no more
        else:
            found.new.append(theirs.row)
    withheld_rows = {each.row for each in withheld}
    found.withheld = [theirs for theirs, mine in found.rows.items() if mine in withheld_rows]
    brought = {*found.new, *found.withheld}
    found.origins = {each.row: origin(each, other_origins) for each in wanted if each.row in brought}
    return found

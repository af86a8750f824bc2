"""Which stored document, if any, each document in a file is. Content counts first, and the path second."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import Document, timestamp
from tdt_app.project.documents import likeness
from tdt_app.project.documents.disk import Disk
from tdt_app.project.documents.incoming import place_in_file
from tdt_app.project.documents.library import stored_documents
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import identity
from tdt_app.store.identity import Stored

# By the ids of the documents that have been read:
Run = dict[str, Document]
Digests = dict[str, int]
Matches = dict[str, Stored]

Holders = dict[int, list[Stored]]  # by the digest of a text, the documents that have or had it
_NEARBY_FILES = 2000
_STEP = re.compile(r"(?=[/\\#!])")


class Matcher:
    """For one import or scan. A file that was both renamed and edited is looked for at and under `nearby`."""

    def __init__(self, workspace: Workspace, disk: Disk, nearby: Iterable[str]) -> None:
        self._workspace, self._disk, self._nearby = workspace, disk, nearby
        self._originals: dict[str, str] = {}  # by file, the one that it is a copy of
        self._former_prefix: dict[str, str] = {}  # by the present one, of the files and folders that have moved

    def moved(self, run: Run, digests: Digests, holders: Holders, taken: set[int], appended: bool) -> Matches:
        """The holders of these texts that have left their places, or that their own file now numbers differently.

        Two files with one text stay two documents. With `appended`, all that a file held before is still in it.
        """
        disk, found = self._disk, {}
        kinds = {id_: (digests[id_], place_in_file(id_, d.source or "")) for id_, d in run.items()}
        alike, in_file = defaultdict(list), defaultdict(list)
        by_spelling = {(d.source or "").casefold(): d.source or "" for d in run.values()} if holders else {}
        respelled = set()
        for digest, stored in ((digest, each) for digest, group in holders.items() for each in group):
            if stored.stamp is None or stored.row in taken:
                continue
            # Where letter case does not count, a file that was renamed only in case seems still to be in its place.
            if disk.are_one_file(stored.source, by_spelling.get(stored.source.casefold(), stored.source)):
                respelled.add(stored)
            if stored in respelled or not disk.is_unchanged(stored):
                alike[digest, place_in_file(stored.id, stored.source)].append(stored)
                if not appended:
                    in_file[digest, disk.file(stored.source)].append(stored)
        left = respelled | disk.left(stored for kind in alike.keys() & kinds.values() for stored in alike[kind])
        for id_, kind in kinds.items() if alike else ():
            source = run[id_].source or ""
            name = _STEP.split(source)[-1]
            gone = sorted(filter(left.__contains__, alike.get(kind, ())), key=lambda s: not s.source.endswith(name))
            for stored in (*gone, *in_file.get((digests[id_], disk.file(source)), ())):
                if timestamp(run[id_].date) in (None, stored.date) and _take(stored, taken):
                    found[id_] = stored
                    self._note_move(stored.id, id_)
                    break
        return found

    def copied(self, run: Run, digests: Digests, holders: Holders) -> Matches:
        """The same rows or members in a table, mailbox or archive of which this file is an exact copy."""
        disk = self._disk
        files = {id_: file for id_, d in run.items() if (file := disk.file(d.source or "")) != id_} if holders else {}
        for id_, file in files.items():
            for stored in () if file in self._originals else holders.get(digests[id_], ()):
                if (there := disk.file(stored.source)) != file and disk.are_identical(there, file):
                    self._originals[file] = there
        twins = {id_: self._originals[f] + id_[len(f) :] for id_, f in files.items() if f in self._originals}
        known = identity.by_id(self._workspace.db, twins.values())
        found = {id_: known[twin] for id_, twin in twins.items() if twin in known}
        return {id_: each for id_, each in found.items() if each.digest == digests[id_] or disk.is_unchanged(each)}

    def edits(self, run: Run, occupants: Matches) -> Matches:
        """The documents under these ids of which the new texts are edits."""
        pairs = zip(occupants.items(), self._documents(list(occupants.values())), strict=True)
        return {id_: stored for (id_, stored), old in pairs if likeness.is_edit(old, run[id_])}

    def moved_with_neighbours(self, run: Run, taken: set[int]) -> Matches:
        """The edited documents of a file or folder whose other documents have been seen to move."""
        former = {id_: old for id_ in run if self._former_prefix and (old := self._former_id(id_))}
        known = identity.by_id(self._workspace.db, former.values())
        left = self._disk.left(stored for stored in known.values() if stored.row not in taken)
        pairs = {id_: known[old] for id_, old in former.items() if known.get(old) in left}
        return {
            id_: stored
            for (id_, stored), old in zip(pairs.items(), self._documents(list(pairs.values())), strict=True)
            if likeness.is_edit(old, run[id_]) and _take(stored, taken)
        }

    def renamed_and_edited(self, run: Run, taken: set[int]) -> Matches:
        """For new files, the one file nearby that has gone and was nearly the same. Several such are a form."""
        ids = [id_ for id_, document in run.items() if id_ == document.source]
        if not ids or not self._missing[0]:
            return {}
        missing, old = self._missing
        table: NDArray = likeness.shares(old, [run[id_] for id_ in ids]) >= likeness.RENAMED_SHARE
        found = {}
        for column in np.flatnonzero(table.sum(axis=0) == 1).tolist():
            id_, place = ids[column], int(table[:, column].argmax())
            if table[place].sum() == 1 and likeness.may_be_renamed(old[place], run[id_]):
                for stored in identity.by_row(self._workspace.db, [missing[place].row]):  # as it is by now
                    has_left = not self._disk.is_unchanged(stored) and not self._disk.holds_edit_of(old[place])
                    if has_left and _take(stored, taken):
                        found[id_] = stored
        return found

    @cached_property
    def _missing(self) -> tuple[list[Stored], list[Document]]:
        nearby = identity.whole_files(self._workspace.db, list(self._nearby), _NEARBY_FILES)
        missing = [each for each in nearby if not self._disk.is_unchanged(each)]
        return missing, self._documents(missing)

    def _note_move(self, old: str, new: str) -> None:
        before, after = _STEP.split(old), _STEP.split(new)
        same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before[::-1], after[::-1], strict=False)))
        if same:
            self._former_prefix["".join(after[:-same])] = "".join(before[:-same])

    def _former_id(self, id_: str) -> str | None:
        cuts = (step.start() for step in _STEP.finditer(id_))
        found = [self._former_prefix[id_[:at]] + id_[at:] for at in cuts if id_[:at] in self._former_prefix]
        return found[-1] if found else None

    def _documents(self, stored: list[Stored]) -> list[Document]:
        return stored_documents(self._workspace, [each.row for each in stored])


def in_same_tables(run: Run, edits: Matches, changed: Iterable[str], unchanged: Iterable[str]) -> Matches:
    """Less the edits in tables that have become other tables: most rows are unrelated, or none of several is intact."""
    edited, differing, intact = (Counter(run[id_].source for id_ in ids) for ids in (edits, changed, unchanged))

    def is_same(table: str | None) -> bool:
        return intact[table] + 2 * edited[table] > differing[table] and (intact[table] > 0 or differing[table] < 3)

    return {id_: stored for id_, stored in edits.items() if is_same(run[id_].source)}


def _take(stored: Stored, taken: set[int]) -> bool:
    is_free = stored.row not in taken
    taken.add(stored.row)
    return is_free

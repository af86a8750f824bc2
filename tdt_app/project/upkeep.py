"""Looking after the project file: copies, checks and caches."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from tdt_app.errors import InputError
from tdt_app.language import tr, trn
from tdt_app.progress import Progress, silent
from tdt_app.project.documents import incoming
from tdt_app.project.documents.indexing import index_entries
from tdt_app.project.files.output import whole_file
from tdt_app.project.hand_over import drop_examples, hide_paths
from tdt_app.project.state.rescorer import PAGE
from tdt_app.project.state.withholding import erase_withheld
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.team import merging
from tdt_app.store import Database, documents, integrity, journal, search, sources

_FAULTS_SHOWN = 20


class Upkeep:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db

    def backup(self, path: str | os.PathLike[str]) -> None:
        """A consistent copy, also while the project is being written to."""
        with whole_file(self._destination(path), [self._db.path]) as scratch:
            self._db.copy_to(scratch)

    def hand_over(
        self,
        path: str | os.PathLike[str],
        examples_only: bool = False,
        *,
        addresses: Iterable[int] = (),
        progress: Progress = silent,
    ) -> None:
        """A copy for a colleague, with its sources paused; or only topics and examples.

        It has only the `addresses` of the feeds with these ids.
        """
        with (
            whole_file(self._destination(path), [self._db.path]) as scratch,
            tempfile.TemporaryDirectory(dir=scratch.parent) as folder,
        ):
            copy = Path(folder, "copy.tdt").resolve()
            if examples_only:
                self._copy_examples(copy, progress)
            else:
                self._db.copy_to(copy)
                with closing(Database(copy, readonly=False)) as db:
                    sources.scrub_for_hand_over(db, addresses)
                    erase_withheld(db)
                    journal.forget_old_notes(db)
            with closing(Database(copy, readonly=False)) as db:
                with db.write():
                    drop_examples(db)
                    hide_paths(db)
                db.compact_to(clean := copy.with_name("clean.tdt"))
            clean.replace(scratch)

    def check(self, *, progress: Progress = silent) -> list[str]:
        """Verify the file, and return a sentence for each fault. Unless it is open for reading, rebuild its caches."""
        db = self._db
        if damage := integrity.primary_damage(db):
            return [tr("The file is damaged ({cause}). Go back to a backup.", cause=cause) for cause in damage]
        with self._workspace.intake_lock:
            faults = self._changed_texts(progress)
            if orphans := integrity.orphans(db):
                faults.append(
                    trn(
                        "{count:,} text or label has lost its document.",
                        "{count:,} texts or labels have lost their document.",
                        orphans,
                    )
                )
            if not faults and not db.readonly:
                self._rebuild(progress)
            elif not faults and integrity.damage(db):
                faults.append(tr("Only the caches are damaged. A check that may write will rebuild them."))
        return faults[:_FAULTS_SHOWN]

    def save_caches(self) -> None:
        """Save what has been fitted, as closing does, so that a crash or another program need not redo it."""
        self._workspace.save_caches()

    def _destination(self, path: str | os.PathLike[str]) -> Path:
        destination = Path(path).expanduser()
        if destination.is_dir():
            raise InputError(tr("{path} is a folder. Give the copy a name of its own.", path=destination))
        integrity.require_not_open(destination)
        return destination

    def _copy_examples(self, path: Path, progress: Progress) -> None:
        target = Workspace(path, readonly=False, author=self._workspace.author, live=False)
        try:
            target.filter.choose(*self._workspace.filter.method)
            taught = {row for labels in self._workspace.teaching.labels().values() for row in labels.rows.tolist()}
            merging.start_from(target, self._workspace, taught, ["topic", "labels"], progress)
            target.settle()
        finally:
            target.close(settle=False)

    def _pages(self, progress: Progress) -> Iterator[list[int]]:
        total = documents.count(self._db)
        for start in range(0, total, PAGE):
            yield documents.current(self._db, start, start + PAGE)
            progress(min(start + PAGE, total), total)

    def _changed_texts(self, progress: Progress) -> list[str]:
        return [
            tr("The text of “{id}” is not what was stored.", id=fields.id)
            for rows in self._pages(progress)
            for fields, (title, text) in zip(
                documents.fields(self._db, rows), documents.texts(self._db, rows), strict=True
            )
            if text is None or incoming.digest(title, text) != fields.digest
        ]

    def _rebuild(self, progress: Progress) -> None:
        workspace, db = self._workspace, self._db
        with db.replacement() as new:
            integrity.copy_primary(db, new)
            for rows in self._pages(progress):
                search.index(new, index_entries(db, rows))
        for rows in self._pages(progress) if workspace.terms.model else ():
            workspace.terms.embed(rows)
        workspace.invalidate()
        workspace.stories.detector()
        workspace.rescorer.reroute(progress=progress)
        workspace.save_caches()

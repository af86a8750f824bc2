"""The list of what could not be read, and trying again."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from tdt_app.language import retranslated
from tdt_app.progress import Progress, silent
from tdt_app.project.files.files import Files
from tdt_app.project.sources.imported import Attempt
from tdt_app.project.sources.types import ListedProblem, moment
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Columns
from tdt_app.store import feeds, problems, sources


class Problems:
    def __init__(self, workspace: Workspace, changing: Callable[[int], AbstractContextManager[None]]) -> None:
        self._workspace, self._db, self._changing = workspace, workspace.db, changing

    def __len__(self) -> int:
        return sum(problems.counts(self._db).values())

    def latest(self, limit: int | None = None) -> list[ListedProblem]:
        rows = problems.listed(self._db, -1 if limit is None else limit)
        return [
            ListedProblem(
                row.id, row.source or None, _file(row), row.path, row.cause, retranslated(row.message), moment(row.time)
            )
            for row in rows
        ]

    def dismiss(self, ids: Iterable[int] | None = None) -> None:
        """Take these off the list, or all. A file comes back to it only if it changes and fails again."""
        problems.remove(self._db, [row.id for row in self._rows(ids)])

    def retry(
        self, ids: Iterable[int] | None = None, columns: Columns | None = None, *, progress: Progress = silent
    ) -> None:
        """Try these again, or all: imported files now, with `columns` if given, and the rest at the next visit."""
        items: dict[int, set[str]] = {}
        for row in self._rows(ids):
            items.setdefault(row.source, set()).add(row.item)
        attempts = sorted(items.pop(problems.IMPORTED, ()))
        for source, of_source in items.items():
            with self._changing(source):
                sources.update(self._db, source, next_check=0, etag="", modified="")
                for item in of_source:
                    sources.outdate_in_ledger(self._db, source, item)
                    feeds.retry_article(self._db, source, item)
        files = Files(self._workspace)
        for done, attempt in enumerate(map(Attempt.of, attempts), 1):
            if attempt.learn:
                files.learn(attempt.file, columns or attempt.columns, folder=attempt.folder)
            else:
                files.add(attempt.file, columns or attempt.columns)
            progress(done, len(attempts))

    def _rows(self, ids: Iterable[int] | None) -> list[problems.ProblemRow]:
        wanted = None if ids is None else set(ids)
        return [row for row in problems.listed(self._db) if wanted is None or row.id in wanted]


def _file(row: problems.ProblemRow) -> str:
    if row.source == problems.IMPORTED:
        return Attempt.of(row.item).file
    before, archive, _ = row.path.partition(f"{row.item}!")
    return before + row.item if row.item and archive else row.path

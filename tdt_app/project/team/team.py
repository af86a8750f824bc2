"""The calls of `project.team`."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from tdt_app.author import checked_author
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.labels.authorship import Judgement
from tdt_app.project.labels.labelling import checked_flag
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.team import agreement, merging, sharing
from tdt_app.project.team.agreement import Agreement, Disagreement
from tdt_app.project.team.sharing import Part, Share
from tdt_app.project.team.summary import MergeSummary


class Team:
    """A disagreement is settled by judging the document again, with `Project.judge`, whichever way."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def author(self) -> str:
        """The name that signs what is done from now on."""
        return self._workspace.author

    @author.setter
    def author(self, name: str) -> None:
        self._workspace.author = checked_author(name)

    def preview(self, other: str | os.PathLike[str]) -> MergeSummary:
        """What `merge` would change."""
        with self._opened(other) as copy:
            return merging.preview(self._workspace, copy)

    def merge(self, other: str | os.PathLike[str], *, progress: Progress = silent) -> MergeSummary:
        """Take in the work in another project file, which is left as it is, as one undoable action."""
        with self._opened(other) as copy:
            return merging.merge(self._workspace, copy, progress)

    def disagreements(self, topic: str | None = None) -> list[Disagreement]:
        """Those not yet settled."""
        return agreement.disagreements(self._workspace, topic)

    def agreement(self, topic: str | None = None) -> list[Agreement]:
        """For each topic and pair of people. Settling a disagreement does not change it."""
        return agreement.agreement(self._workspace, topic)

    def judgements(self, id: str) -> list[Judgement]:
        """Who judged a document, how, and when."""
        (row,) = self._workspace.rows_of([id])
        return self._workspace.authorship.judgements([row]).get(row, [])

    def share(
        self,
        people: Sequence[str],
        folder: str | os.PathLike[str],
        *,
        topic: str | None = None,
        count: int | None = None,
        overlap: float = 0.2,
        blind: bool = False,
        progress: Progress = silent,
    ) -> list[Share]:
        """Write a copy for each person, with their part of the first `count` documents of a queue.

        The queue is the topic's review queue, or else the unlabelled documents, newest first. `overlap` is the share
        of them that two people get. A `blind` copy shows nothing of others' verdicts or of the filter's opinion.
        """
        place = Path(folder).expanduser()
        return sharing.share(self._workspace, people, place, topic, count, overlap, checked_flag(blind), progress)

    def part(self) -> Part | None:
        """In a copy that `share` made: whose it is, and what is left to judge."""
        return sharing.part(self._workspace)

    def _opened(self, other: str | os.PathLike[str]) -> AbstractContextManager[Workspace]:
        path = Path(other).expanduser().resolve()
        with suppress(OSError):  # opening it will say what is wrong
            if path.samefile(self._workspace.db.path):
                raise InputError(tr("A project cannot be merged into itself."))
        return merging.opened(path, readonly=True)

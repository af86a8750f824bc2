"""Getting results out for people to read: briefings, and folders of originals."""

import os
from collections.abc import Sequence
from datetime import date, datetime
from importlib import import_module
from pathlib import Path

from tdt_app.choices import BRIEFING_FORMATS
from tdt_app.errors import InputError, writing
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.files.output import whole_file
from tdt_app.project.reports import drafting, layout, originals
from tdt_app.project.reports.briefing import Briefing
from tdt_app.project.state.workspace import Workspace
from tdt_app.store.browse import Query

_ROUTED = Query(state="routed", descending=False)


class Reports:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def draft(
        self,
        first_day: date | None = None,
        last_day: date | None = None,
        topics: Sequence[str] | None = None,
        stories: int = 5,
    ) -> Briefing:
        """A briefing on these days, both included; by default the week up to the newest document.

        Each topic gets what was starred or noted, then so many top `stories`, and as many new ones.
        """
        first, last = (day.date() if isinstance(day, datetime) else day for day in (first_day, last_day))
        if not (isinstance(first, date | None) and isinstance(last, date | None)):
            raise InputError(tr("The first and last day must be dates."))
        names = [topics] if isinstance(topics, str) else topics
        return drafting.draft(self._workspace, first, last, names, max(stories, 0))

    def write(self, briefing: Briefing, path: str | os.PathLike[str]) -> None:
        """As one self-contained file: HTML, PDF or docx, by its extension."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in BRIEFING_FORMATS:
            raise InputError(tr("A briefing's name must end in .html, .pdf or .docx."))
        writer = import_module(f"{__package__}.as_{BRIEFING_FORMATS[path.suffix.lower()]}")
        blocks = layout.blocks(briefing)
        with whole_file(path) as scratch:
            scratch.write_bytes(writer.render(blocks[0].text, blocks))

    def copy_originals(
        self, folder: str | os.PathLike[str], query: Query | Sequence[str] = _ROUTED, *, progress: Progress = silent
    ) -> originals.Copied:
        """Copy what a query finds, or the documents with these ids, into a folder for each topic.

        If `folder` is not empty, they go into a new folder inside it.
        """
        with writing(folder := Path(folder).expanduser()):
            return originals.copy_originals(self._workspace, folder, query, progress)

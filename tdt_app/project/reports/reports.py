"""Getting results out for people to read: briefings, and folders of originals."""

from collections.abc import Sequence
from datetime import date
from importlib import import_module
from pathlib import Path

from tdt_app.choices import BRIEFING_FORMATS
from tdt_app.errors import InputError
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
        return drafting.draft(self._workspace, first_day, last_day, topics, stories)

    def write(self, briefing: Briefing, path: str | Path) -> None:
        """As one self-contained file: HTML, PDF or docx, by its extension."""
        path = Path(path)
        if path.suffix.lower() not in BRIEFING_FORMATS:
            raise InputError(tr("A briefing's name must end in .html, .pdf or .docx."))
        writer = import_module(f"{__package__}.as_{BRIEFING_FORMATS[path.suffix.lower()]}")
        blocks = layout.blocks(briefing)
        with whole_file(path) as scratch:
            scratch.write_bytes(writer.render(blocks[0].text, blocks))

    def copy_originals(
        self, folder: str | Path, query: Query | Sequence[str] = _ROUTED, progress: Progress = silent
    ) -> originals.Copied:
        """Copy what a query finds, or the documents with these ids, into a folder for each topic.

        If `folder` is not empty, they go into a new folder inside it.
        """
        return originals.copy_originals(self._workspace, Path(folder), query, progress)

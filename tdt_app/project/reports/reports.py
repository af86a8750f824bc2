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
from tdt_app.project.reports import as_html, daily, drafting, layout, originals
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
        stories: int = 3,
        *,
        since_last: bool = False,
        whole: bool = False,
        notes: bool = False,
    ) -> Briefing:
        """A briefing on these days, both included; or on what has arrived `since_last` one; or on the `whole` project.

        By default it covers the week up to the newest document, or the whole of an archive. Each topic gets what was
        starred, then so many `stories` that surely belong. The analyst's `notes` are left out unless asked for.
        """
        first, last = (day.date() if isinstance(day, datetime) else day for day in (first_day, last_day))
        if not (isinstance(first, date | None) and isinstance(last, date | None)):
            raise InputError(tr("The first and last day must be dates."))
        names = [topics] if isinstance(topics, str) else topics
        wanted = drafting.Wanted(first, last, names, max(stories, 0), since_last, whole, notes)
        return drafting.draft(self._workspace, wanted)

    def write(self, briefing: Briefing, path: str | os.PathLike[str]) -> None:
        """As one self-contained file: HTML, PDF or docx, by its extension. It becomes the last briefing."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in BRIEFING_FORMATS:
            raise InputError(tr("A briefing's name must end in .html, .pdf or .docx."))
        writer = import_module(f"{__package__}.as_{BRIEFING_FORMATS[path.suffix.lower()]}")
        blocks = layout.blocks(briefing)
        with whole_file(path) as scratch:
            scratch.write_bytes(writer.render(blocks[0].text, blocks))
        if not self._workspace.db.readonly:
            self.note_written(briefing)

    def as_message(self, briefing: Briefing) -> tuple[str, str]:
        """For a preview or an e-mail: as the inside of an HTML body, and as plain text."""
        blocks = layout.blocks(briefing)
        parts = (b.text + f" {b.link}" * bool(b.link) + "\n" * (2 - b.keeps) for b in blocks if not b.picture)
        return as_html.fragment(blocks), "".join(parts).strip()

    def note_written(self, briefing: Briefing) -> None:
        """The next briefing `since_last` begins after this one, for the topics that this one holds."""
        drafting.note_written(self._workspace, briefing)

    @property
    def last_written(self) -> datetime | None:
        return drafting.last_written(self._workspace)

    @property
    def schedule(self) -> daily.Schedule | None:
        """Of the briefing that writes itself each morning."""
        return kept[0] if (kept := daily.get(self._workspace.db)) else None

    @schedule.setter
    def schedule(self, schedule: daily.Schedule | None) -> None:
        _, day = daily.get(self._workspace.db) or (None, "")
        daily.put(self._workspace.db, schedule and daily.checked(schedule), day)

    def write_if_due(self) -> Path | None:
        """Write the scheduled briefing if its hour has come today. It replaces no file."""
        now, (schedule, day) = datetime.now(), daily.get(self._workspace.db) or (None, "")
        if schedule is None or day == str(now.date()) or now.hour < schedule.hour:
            return None
        self._workspace.rescorer.reroute()
        briefing = self.draft(since_last=True)
        with writing(Path(schedule.folder)):
            path = originals.free_path(Path(schedule.folder), f"{now.date()} {briefing.title}", schedule.suffix)
        self.write(briefing, path)
        daily.put(self._workspace.db, schedule, now.date())
        return path

    def copy_originals(
        self, folder: str | os.PathLike[str], query: Query | Sequence[str] = _ROUTED, *, progress: Progress = silent
    ) -> originals.Copied:
        """Copy what a query finds, or the documents with these ids, into a folder for each topic.

        If `folder` is not empty, they go into a new folder inside it.
        """
        with writing(folder := Path(folder).expanduser()):
            return originals.copy_originals(self._workspace, folder, query, progress)

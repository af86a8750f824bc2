"""Setting up the briefing that writes itself each morning."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Choice, Dialog, FolderField, Session, check_box, form
from tdt_app.ui.kit.widgets import frame, label

if TYPE_CHECKING:
    from tdt_app.project.reports import Schedule


def briefing_kinds() -> dict[str, str]:
    return {".pdf": "PDF", ".docx": tr("Word document"), ".html": tr("Web page")}


class DailyDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("A briefing every morning"), tr("Save"), width=560)
        self._session = session
        self.wanted = check_box(tr("Write a briefing to a folder every morning"), True)
        self.folder, self.kind = FolderField(tr("Folder"), ""), Choice(tr("Format"), briefing_kinds())
        self.hour = Choice(tr("Time"), {hour: f"{hour:02}:00" for hour in range(24)}, 7)
        details = frame(form((tr("Folder"), self.folder), (tr("Format"), self.kind), (tr("Time"), self.hour)))
        self.wanted.toggled.connect(details.setEnabled)
        advice = tr(
            "It holds what has arrived since the last briefing, without your private notes. If the project is closed "
            "at that time, it is written a few minutes after you open it."
        )
        for part in (self.wanted, details, label(advice, "muted", wrap=True)):
            self.body.addWidget(part)
        session.read(self, lambda: session.project.reports.schedule, self._show)

    def submit(self) -> None:
        from tdt_app.project.reports import Schedule

        schedule = Schedule(self.folder.text(), self.kind.value, self.hour.value) if self.wanted.isChecked() else None
        project = self._session.project
        self._session.write(
            lambda: setattr(project.reports, "schedule", schedule),
            Change.NOTHING,
            lambda _: self.accept(),
            owner=self,
            failed=self.show_error,
        )

    def _show(self, schedule: "Schedule | None") -> None:
        if schedule:
            self.folder.setText(schedule.folder)
            self.kind.pick(schedule.suffix)
            self.hour.pick(schedule.hour)

"""The briefing editor: choose a period, then pick, order and annotate."""

from copy import deepcopy
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QDate, QSignalBlocker
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog, Session, choose_save_path, confirm, day_field, form
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, frame, label, row
from tdt_app.ui.report.outline import Outline

if TYPE_CHECKING:
    from tdt_app.project.reports import Briefing


def write_briefing(session: Session, parent: QWidget) -> None:
    BriefingDialog(session, parent).open()


class BriefingDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Write a briefing"), tr("Save as…"), width=1000)
        self.session = session
        self.briefing: Briefing | None = None
        self._safe: Briefing | None = None  # as drafted or last saved: closing on this loses nothing
        self.title, self.introduction = QLineEdit(), QLineEdit(placeholderText=tr("Optional"))
        self.days = [day_field(tr("First day")), day_field(tr("Last day"))]
        for day in self.days:
            day.dateChanged.connect(self._period_changed)
        self.outline = Outline(session)
        self.outline.setMinimumHeight(360)
        self.outline.currentItemChanged.connect(self._show_part)
        up = button(tr("Move up"), lambda: self.outline.shift(-1), icon="arrow-up")
        down = button(tr("Move down"), lambda: self.outline.shift(1), icon="arrow-down")
        for each, keys in ((up, "Alt+Up"), (down, "Alt+Down")):
            each.setShortcut(QKeySequence(keys))
            each.setToolTip(keys)
        self.heading, self.summary = label(role="heading", wrap=True), label(wrap=True)
        self.citation = ElidedLabel(role="caption")
        self.note = QPlainTextEdit(
            placeholderText=tr("Your note, as it will appear in the briefing"), tabChangesFocus=True
        )
        self.note.setAccessibleName(tr("Note"))
        self.note.textChanged.connect(self._keep_note)
        details = frame(column(self.heading, self.citation, self.summary, (self.note, 1), row(up, down, None)))
        details.setFixedWidth(350)
        first_line = row((self.title, 1), label(tr("Period")), self.days[0], label("–"), self.days[1])
        self.title.setAccessibleName(tr("Title"))
        self.body.addLayout(form((tr("Title"), first_line), (tr("Introduction"), self.introduction)))
        self.body.addLayout(row((self.outline, 1), details, spacing=16), 1)
        self.saved = label(role="good")
        self.buttons.insertWidget(0, self.saved)
        self._draft(None, None)

    def submit(self) -> None:
        """The editor stays open, so that the same work can be saved in another format."""
        if self.briefing is None:
            return
        briefing = self._edited(self.briefing)
        kinds = {".pdf": "PDF", ".docx": tr("Word document"), ".html": tr("Web page")}
        if path := choose_save_path(self, tr("Write a briefing"), f"{briefing.title} {briefing.last_day}", kinds):
            self.ok.setEnabled(False)
            self.saved.clear()

            def done(_: None) -> None:
                self._safe = briefing
                self.show_error("")
                self.saved.setText(tr("Saved {name}.", name=path.name))

            # Its charts use matplotlib, which belongs to the chart thread.
            self.session.read(
                self,
                lambda: self.session.project.reports.write(briefing, path),
                done,
                failed=self.show_error,
                lane="chart",
            )

    def reject(self) -> None:
        if self.briefing is None or self._edited(self.briefing) == self._safe:
            super().reject()
        else:
            question = tr("Your choices and notes here have not been saved.")
            confirm(self, tr("Write a briefing"), question, tr("Discard them"), super().reject)

    def _edited(self, briefing: "Briefing") -> "Briefing":
        return replace(deepcopy(briefing), title=self.title.text(), introduction=self.introduction.text())

    def _period_changed(self) -> None:
        self._draft(*(cast(date, day.date().toPython()) for day in self.days))

    def _draft(self, first: date | None, last: date | None) -> None:
        self.ok.setEnabled(False)
        self.session.read(
            self,
            lambda: self.session.project.reports.draft(first, last),
            self._show,
            key="draft",
            failed=self.show_error,
        )

    def _show(self, briefing: "Briefing") -> None:
        is_untouched = self.briefing is None or self._edited(self.briefing) == self._safe
        if self.briefing is None:
            self.title.setText(briefing.title)
            for field, day in zip(self.days, (briefing.first_day, briefing.last_day), strict=True):
                with QSignalBlocker(field):
                    field.setDate(QDate(day.year, day.month, day.day))
        else:
            briefing.keep_edits(self.briefing)
        self.briefing = briefing
        if is_untouched:
            self._safe = self._edited(briefing)
        self.outline.fill(briefing.sections)
        is_empty = not any(section.items for section in briefing.sections)
        self.show_error(tr("No documents fall in this period.") if is_empty else "")

    def _show_part(self) -> None:
        if (part := self.outline.current_part()) is None:
            return
        self.heading.setText(part.title[:200])
        self.summary.setText(getattr(part, "summary", ""))
        self.citation.setText(getattr(part, "url", "") or getattr(part, "source", ""))
        for text in (self.summary, self.citation):
            text.setVisible(bool(text.text()))
        self.note.setPlainText(part.note)

    def _keep_note(self) -> None:
        if (part := self.outline.current_part()) is not None:
            part.note = self.note.toPlainText()

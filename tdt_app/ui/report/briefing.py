"""The briefing editor: choose a period, then pick, order and annotate beside a preview."""

from copy import deepcopy
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QDate, QMimeData, QSignalBlocker, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTextBrowser, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Choice, Dialog, Session, check_box, choose_save_path, confirm, day_field, form
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, frame, icon_button, label, row
from tdt_app.ui.report.daily import DailyDialog, briefing_kinds
from tdt_app.ui.report.outline import Outline

if TYPE_CHECKING:
    from tdt_app.project.reports import Briefing

PREVIEW_MS = 250  # typing in a note lays the page out again only after a pause


def write_briefing(session: Session, parent: QWidget, whole: bool = False) -> None:
    BriefingDialog(session, parent, whole).open()


class BriefingDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, whole: bool = False) -> None:
        super().__init__(parent, tr("Write a briefing"), tr("Save as…"), width=1160)
        self.session = session
        self.briefing: Briefing | None = None
        self._safe: Briefing | None = None  # as drafted or last saved: closing on this loses nothing
        self._path = Path()
        self.title, self.introduction = QLineEdit(), QLineEdit(placeholderText=tr("Optional"))
        periods = {"since_last": tr("Since the last briefing"), "days": tr("These days"), "whole": tr("Everything")}
        self.period = Choice(tr("Period"), periods, "days")
        self.days = [day_field(tr("First day")), day_field(tr("Last day"))]
        self.notes = check_box(tr("Include my private notes"))
        self.outline, self.preview = Outline(session), _Preview()
        self.note = QPlainTextEdit(
            placeholderText=tr("Your note, as it will appear in the briefing"), tabChangesFocus=True
        )
        self.saved, self.open_it = ElidedLabel(role="good"), button(tr("Open it"), self._open, role="link")
        self.copy = button(tr("Copy for an e-mail"), self._copy, icon="content-copy")
        self._pause = QTimer(self, singleShot=True, interval=PREVIEW_MS)
        self._lay_out()
        for signal in (self.period.currentIndexChanged, self.notes.toggled, *(day.dateChanged for day in self.days)):
            signal.connect(self._draft)
        for signal in (self.title.textChanged, self.introduction.textChanged, self.outline.edited):
            signal.connect(self._preview_soon)
        self.outline.currentItemChanged.connect(self._show_part)
        self.note.textChanged.connect(self._keep_note)
        self._pause.timeout.connect(self._preview)
        self.ok.setEnabled(False)
        project = session.project
        session.read(self, lambda: (whole or project.review.is_archive, project.reports.last_written), self._begin)

    def submit(self) -> None:
        """The editor stays open, so that the same work can be saved in another format."""
        if self.briefing is None:
            return
        briefing = self._edited(self.briefing)
        if path := choose_save_path(
            self, self.windowTitle(), f"{briefing.title} {briefing.last_day}", briefing_kinds()
        ):
            self.ok.setEnabled(False)

            def done(_: None) -> None:
                self._path = path
                self._say_safe(briefing, tr("Saved {name}.", name=path.name))
                self.open_it.show()

            self._lay_out_page(partial(self.session.project.reports.write, briefing, path), done)

    def reject(self) -> None:
        if self.briefing is None or self._edited(self.briefing) == self._safe:
            super().reject()
        else:
            question = tr("Your choices and notes here have not been saved.")
            confirm(self, tr("Write a briefing"), question, tr("Discard them"), super().reject)

    def _lay_out(self) -> None:
        up = icon_button("arrow-up", tr("Move up"), lambda: self.outline.shift(-1))
        down = icon_button("arrow-down", tr("Move down"), lambda: self.outline.shift(1))
        for each, keys in ((up, "Alt+Up"), (down, "Alt+Down")):
            each.setShortcut(QKeySequence(keys))
        self.title.setAccessibleName(tr("Title"))
        self.note.setAccessibleName(tr("Note"))
        self.note.setFixedHeight(62)
        self.outline.setMinimumHeight(280)
        self._between = frame(row(self.days[0], label("–"), self.days[1]))
        fields = form(
            (tr("Title"), self.title),
            (tr("Introduction"), self.introduction),
            (tr("Period"), row(self.period, self._between, None)),
            ("", self.notes),
        )
        editor = column(fields, (self.outline, 1), row((self.note, 1), column(up, down, spacing=0)))
        self.body.addLayout(row((editor, 1), self.preview, spacing=16), 1)
        daily = button(tr("Every morning…"), lambda: DailyDialog(self.session, self).open(), icon="clock-outline")
        for place, part in enumerate((daily, self.saved, self.open_it)):
            self.buttons.insertWidget(place, part)
        self.buttons.insertWidget(self.buttons.count() - 1, self.copy)
        self.open_it.hide()

    def _begin(self, found: tuple[bool, datetime | None]) -> None:
        with QSignalBlocker(self.period):
            self.period.pick("whole" if found[0] else "since_last" if found[1] else "days")
        self._draft()

    def _edited(self, briefing: "Briefing") -> "Briefing":
        return replace(deepcopy(briefing), title=self.title.text(), introduction=self.introduction.text())

    def _draft(self) -> None:
        period, choices = self.period.value, dict[str, Any](notes=self.notes.isChecked())
        if period != "days":
            choices[period] = True
        elif self.briefing:
            choices["first_day"], choices["last_day"] = (cast(date, day.date().toPython()) for day in self.days)
        self._between.setEnabled(period == "days")
        # Until the new draft is here, the old one may hold notes that are no longer wanted.
        for way_out in (self.ok, self.copy):
            way_out.setEnabled(False)
        work = partial(self.session.project.reports.draft, **choices)
        self.session.read(self, work, partial(self._show, choices["notes"]), key="draft", failed=self._refuse)

    def _refuse(self, sentence: str) -> None:
        self.show_error(sentence)
        self.ok.setEnabled(False)

    def _show(self, has_notes: bool, briefing: "Briefing") -> None:
        if has_notes != self.notes.isChecked():
            return
        is_untouched = self.briefing is None or self._edited(self.briefing) == self._safe
        if self.briefing is None:
            self.title.setText(briefing.title)
        else:
            briefing.keep_edits(self.briefing)
        if self.briefing is None or self.period.value != "days":
            for field, day in zip(self.days, (briefing.first_day, briefing.last_day), strict=True):
                with QSignalBlocker(field):
                    field.setDate(QDate(day.year, day.month, day.day))
        self.briefing = briefing
        if is_untouched:
            self._safe = self._edited(briefing)
        self.outline.fill(briefing.sections)
        is_empty = not any(section.items for section in briefing.sections)
        self.show_error(tr("No documents fall in this period.") if is_empty else "")
        self.copy.setEnabled(True)
        self._preview()

    def _show_part(self) -> None:
        if (part := self.outline.current_part()) is not None:
            self.note.setPlainText(part.note)

    def _keep_note(self) -> None:
        if (part := self.outline.current_part()) is not None and part.note != self.note.toPlainText():
            part.note = self.note.toPlainText()
            self._preview_soon()

    def _preview_soon(self) -> None:
        self._pause.start()

    def _preview(self) -> None:
        self._pause.stop()
        if self.briefing:
            work = partial(self.session.project.reports.as_message, self._edited(self.briefing))
            self._lay_out_page(work, lambda message: self.preview.show_page(message[0]), key="preview")

    def _copy(self) -> None:
        if self.briefing is None:
            return
        briefing, reports = self._edited(self.briefing), self.session.project.reports

        def done(message: tuple[str, str]) -> None:
            data = QMimeData()
            data.setHtml(f'<meta charset="utf-8">{message[0]}')
            data.setText(message[1])
            QGuiApplication.clipboard().setMimeData(data)
            self.session.write(lambda: reports.note_written(briefing), Change.NOTHING)
            self._say_safe(briefing, tr("Copied. Paste it into an e-mail."))

        self._lay_out_page(partial(reports.as_message, briefing), done)

    def _lay_out_page(self, work: Any, then: Any, key: str | None = None) -> None:
        """The chart uses matplotlib, which belongs to the chart thread."""
        self.session.read(self, work, then, key=key, failed=self.show_error, lane="chart")

    def _say_safe(self, briefing: "Briefing", said: str) -> None:
        self._safe = briefing
        self.show_error("")
        self.saved.setText(said)

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._path))


class _Preview(QTextBrowser):
    """The page as its readers will see it: on white, whatever the theme."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(tr("Preview"))
        self.setStyleSheet("QTextBrowser { background: white; color: #1a2130; padding: 0 }")
        self.document().setDocumentMargin(18)
        self.setFixedWidth(620)

    def show_page(self, html: str) -> None:
        scrolled = self.verticalScrollBar().value()
        self.setHtml(html)
        self.verticalScrollBar().setValue(scrolled)

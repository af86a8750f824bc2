"""The status bar: what has just happened, with Undo, and the jobs in progress, with Cancel."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from tdt_app.language import tr, trn
from tdt_app.project.sources import Recognising
from tdt_app.ui.kit import Change, Job, Session, formats
from tdt_app.ui.kit.widgets import ElidedLabel, button, frame, icon_button, label, literal, picture, row, tooltip

MESSAGE_MS = 12_000
JOBS_SHOWN = 2


class StatusBar(QStatusBar):
    undo_wanted = Signal()
    news_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.message = ElidedLabel()
        self.undo = button(tr("Undo"), self.undo_wanted.emit, role="link")
        self.show_file = button(tr("Show the folder"), self._show_folder, role="link")
        self.effect = label()
        self._folder = Path()
        self._has_taught = False  # whether the message is of a correction, whose effect is then shown beside it
        self.news = button("", self._open_news, icon="bell-outline", role="link")
        self.activity = label(role="caption")
        self.scans = label(role="caption")
        self.scans.setContentsMargins(0, 0, 16, 0)
        self.bars: list[JobBar] = []
        self._jobs = row(spacing=14)
        self._expiry = QTimer(self, singleShot=True, interval=MESSAGE_MS)
        self._expiry.timeout.connect(lambda: self.say(""))
        links, work = (self.undo, self.show_file), (self.news, self.scans, self._jobs, self.activity)
        line = row(self.message, self.effect, *links, None, *work, margins=(10, 0, 10, 0))
        self.addPermanentWidget(frame(line), 1)
        self.setFixedHeight(30)
        self.news.hide()
        self.scans.hide()
        self.say("")

    def follow(self, session: Session) -> None:
        self._session = session
        session.said.connect(self.say)
        session.stepped.connect(self._offer_undo)
        session.saved.connect(self._offer_folder)
        session.runner.jobs_changed.connect(self._show_jobs)
        session.rerouter.progressed.connect(self._show_rerouting)
        self._show_jobs()

    def say(self, text: str) -> None:
        self.message.setText(text)
        self.effect.clear()
        self.undo.hide()
        self.show_file.hide()
        self._has_taught = False
        if text:
            self._expiry.start()

    def show_news(self, text: str) -> None:
        """Show it beside the current message, whose Undo button must stay."""
        self.news.setText(literal(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 320)))
        self.news.show()

    def show_recognising(self, now: Recognising | None) -> None:
        self.scans.setVisible(now is not None)
        if now:
            text = tr("Recognising text: page {page} of {pages}", page=now.page, pages=now.pages)
            more = tr("Scans still to come: {count}", count=formats.count(now.waiting - 1)) if now.waiting > 1 else ""
            self.scans.setText(formats.dotted(text, more))
            self.scans.setToolTip(tooltip(now.path))

    def _offer_undo(self, text: str, change: Change) -> None:
        self.say(text)
        self.undo.setVisible(bool(text))
        self._has_taught = bool(text and change & Change.TEACHING)

    def _offer_folder(self, text: str, path: Path) -> None:
        self.say(text)
        self._folder = path.parent
        self.show_file.show()
        self._expiry.stop()  # a long job may end while nobody is looking

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder))

    def _open_news(self) -> None:
        self.news.hide()
        self.news_wanted.emit()

    def _show_rerouting(self) -> None:
        moved, left = self._session.rerouter.moved, self._session.rerouter.stale_rows
        self.activity.setText(
            tr("Routing again: {count} to go", count=formats.count(left)) if left else tr("Press ? for the keys")
        )
        if moved is None or not self._has_taught or (left and not moved):
            return
        self._expiry.start()
        if left:
            self.effect.setText(tr("Other documents moved so far: {count}.", count=formats.count(moved)))
        elif moved:
            self.effect.setText(trn("{count:,} other document moved.", "{count:,} other documents moved.", moved))
        else:
            self.effect.setText(tr("No other document moved."))

    def _show_jobs(self) -> None:
        for bar in self.bars:
            bar.hide()
            bar.deleteLater()
        self.bars = [JobBar(job) for job in self._session.runner.jobs[:JOBS_SHOWN]]
        for bar in self.bars:
            self._jobs.addWidget(bar)


class JobBar(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.title = ElidedLabel(job.title)
        self.title.setMaximumWidth(300)
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.bar.setFixedWidth(110)
        self.bar.setAccessibleName(job.title)
        self.cancel = button(tr("Cancel"), job.cancel, role="link")
        self.setLayout(row(self.title, self.bar, self.cancel))
        timer = QTimer(self, interval=200)
        timer.timeout.connect(self._update)
        timer.start()

    def _update(self) -> None:
        job = self.job
        self.cancel.setEnabled(not job.cancelled)
        if job.total:
            self.bar.setMaximum(100)
            self.bar.setValue(min(100, 100 * job.done // job.total))
        elif job.done:
            self.title.setText(f"{job.title}  {formats.count(job.done)}")


class ErrorBar(QWidget):
    """A sentence about what went wrong. It stays until dismissed, and interrupts nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        close = icon_button("close", tr("Dismiss"), self.hide)
        inside = row(picture("alert-circle-outline", 18, "bad"), (self.text, 1), close, margins=(12, 6, 6, 6))
        self.setLayout(row(frame(inside, "alert"), margins=6))
        self.hide()

    def complain(self, text: str) -> None:
        self.text.setText(text)
        self.show()

"""The settings of this computer's window, and of the open project's filter."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QSystemTrayIcon, QTabWidget, QWidget

from tdt_app.author import MAX_NAME, login_name, save_author, saved_author
from tdt_app.errors import TdtError
from tdt_app.language import LANGUAGES, current_language, tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import Change, Choice, Dialog, Session, check_box, form
from tdt_app.ui.kit.widgets import column, frame


class SettingsDialog(Dialog):
    theme_chosen = Signal(str)
    language_chosen = Signal(str)

    def __init__(self, parent: QWidget, session: Session | None) -> None:
        super().__init__(parent, tr("Settings"), tr("Save"), width=600)
        self._session = session
        self.name = QLineEdit(saved_author() or "", maxLength=MAX_NAME)
        self.name.setPlaceholderText(session.project.team.author if session else login_name())
        looks = {"system": tr("Follow the system"), "light": tr("Light"), "dark": tr("Dark")}
        self.look = Choice(tr("Theme"), looks, preferences.THEME.get())
        self.language = Choice(tr("Language"), LANGUAGES, current_language())
        self.text_size = QSpinBox(minimum=11, maximum=28, value=preferences.TEXT_SIZE.get())
        self.minutes = QSpinBox(minimum=1, maximum=600, value=preferences.MINUTES_BETWEEN_NOTIFICATIONS.get())
        self.stories = check_box(
            tr("Notify me of breaking stories and surging topics"), preferences.NOTIFY_OF_STORIES.get()
        )
        self.to_tray = check_box(
            tr("Keep monitoring in the tray when the window is closed"), preferences.CLOSE_TO_TRAY.get()
        )
        self.to_tray.setEnabled(QSystemTrayIcon.isSystemTrayAvailable())
        general = form(
            (tr("Your name"), self.name),
            (tr("Theme"), self.look),
            (tr("Language"), self.language),
            (tr("Size of the reader's text"), self.text_size),
            (tr("Minutes between notifications"), self.minutes),
            ("", self.stories),
            ("", self.to_tray),
        )
        self.tabs = QTabWidget()
        self.tabs.addTab(frame(column(general, None, margins=(0, 18, 0, 0))), tr("General"))
        self.filter = None
        if session:
            from tdt_app.ui.shell.filter_settings import FilterSettings

            self.filter = FilterSettings(session)
            self.tabs.addTab(self.filter, tr("This project's filter"))
        self.body.addWidget(self.tabs)

    def submit(self) -> None:
        if self.filter and (reason := self.filter.method.refusal()):
            return self.show_error(reason)
        if self.name.isModified() and self.name.text().strip():
            try:
                name = save_author(self.name.text())
            except TdtError as error:
                return self.show_error(str(error))
            if self._session:
                self._session.project.team.author = name
                self._session.changed.emit(Change.MARKS)
        if self.filter:
            self.filter.save()
        preferences.TEXT_SIZE.set(self.text_size.value())
        preferences.MINUTES_BETWEEN_NOTIFICATIONS.set(self.minutes.value())
        preferences.NOTIFY_OF_STORIES.set(self.stories.isChecked())
        preferences.CLOSE_TO_TRAY.set(self.to_tray.isChecked())
        self.accept()
        self.theme_chosen.emit(self.look.value)
        if self.language.value != current_language():
            self.language_chosen.emit(self.language.value)

"""A real window on a real project, for tests and screenshots.

In a test module, `from ui_support import desk  # noqa: F401`, and then:

    def test_something(desk):
        desk.project.add([...])
        view = desk.show("stories")
        desk.click(desk.button("Track as a topic"))

Every action waits until the window is idle. The fixture fails a test that leaves a thread behind, or causes a Qt
warning, a logged error, or an error message in the window that it did not `take_complaints`.
"""

import gc
import logging
import os
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt, qInstallMessageHandler
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel

from tdt_app.ui.kit import Change, View, theme
from tdt_app.ui.shell.languages import use_language
from tdt_app.ui.shell.window import Window

PATIENCE = 120  # seconds; only a hang takes this long, even on a loaded machine
HARMLESS = ("This plugin does not support", "QStandardPaths", "Cannot find font directory")


class Desk:
    def __init__(self, window):
        self.window = window
        self.complaints = []

    @property
    def session(self):
        return self.window.session

    @property
    def project(self):
        return self.session.project

    def show(self, name, **what):
        """Go to a view. All views are first told that anything may have changed, as after direct use of `project`."""
        self.sync()
        view = self.window.view_stack.show_view(name, what)
        self.wait()
        return view

    def sync(self):
        self.session.changed.emit(Change.ALL)
        self.wait()

    def wait(self):
        """Until nothing runs and no view in sight is waiting to refresh."""

        def is_idle():
            due = [view for view in self.window.findChildren(View) if view.refresh_is_due]
            for view in due:
                view.refresh_if_due()
            return not due and self.window.is_idle

        for _ in range(3):  # a result that has just been shown may start a layout, and that a chart
            self.wait_until(is_idle)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if condition():
                return
            assert time.monotonic() < deadline, "the window never got there"
            time.sleep(0.003)

    def dialog(self):
        """The dialog in front, or None."""
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def button(self, text, within=None):
        """The visible button with this text or accessible name, in the front dialog if there is one."""
        buttons = [b for b in (within or self.dialog() or self.window).findChildren(QAbstractButton) if b.isVisible()]
        found = [each for each in buttons if text in (each.text().replace("&&", "&"), each.accessibleName())]
        assert found, f"no {text!r} among {[each.text() or each.accessibleName() for each in buttons]}"
        return found[0]

    def text(self, within=None):
        """All that visible labels say."""
        labels = (within or self.dialog() or self.window).findChildren(QLabel)
        return "\n".join(each.text() for each in labels if each.isVisible() and each.text())

    def click(self, target):
        """A widget, or a button by its text."""
        QTest.mouseClick(self.button(target) if isinstance(target, str) else target, Qt.MouseButton.LeftButton)
        self.wait()

    def press(self, *keys, wait=True):
        """Keys such as "j" or "Ctrl+Z", sent to whatever has the focus."""
        for key in keys:
            QTest.keySequence(self._focused(), QKeySequence(key))
            if wait:
                self.wait()

    def type(self, text):
        for character in text:
            if character.isascii():
                QTest.keyClicks(self._focused(), character)
            else:
                QTest.sendKeyEvent(
                    QTest.KeyAction.Click,
                    self._focused(),
                    Qt.Key.Key_unknown,
                    character,
                    Qt.KeyboardModifier.NoModifier,
                )
        self.wait()

    @contextmanager
    def choosing(self, *paths):
        """Within the block, the system's file dialogs answer with these paths."""
        names = [str(path) for path in paths]
        with mock.patch.multiple(
            QFileDialog,
            getSaveFileName=lambda *_, **__: (names[0], ""),
            getOpenFileName=lambda *_, **__: (names[0], ""),
            getOpenFileNames=lambda *_, **__: (names, ""),
            getExistingDirectory=lambda *_, **__: names[0],
        ):
            yield

    def take_complaints(self):
        taken, self.complaints[:] = list(self.complaints), []
        return taken

    def screenshot(self, path):
        """Of the dialog in front, or else of the window."""
        self.wait()
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        assert (self.dialog() or self.window).grab().save(str(path))

    def _focused(self):
        front = QApplication.activePopupWidget() or self.dialog() or self.window
        if not front.isActiveWindow():
            front.activateWindow()
            QApplication.processEvents()
        return front.focusWidget() or front


@contextmanager
def open_desk(path, *, look="light", language="en", size=(1280, 720)):
    """A window on the project at `path`, which is created if absent. Preferences are kept beside it.

    With a path that has no suffix, the window stays on the welcome page.
    """
    application = QApplication.instance() or QApplication([])
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(Path(path).parent / "preferences"))
    use_language(language)
    theme.apply(look)
    gc.disable()  # as in the application: a collection on another thread would destroy Qt objects there
    window = Window()
    desk = Desk(window)
    window.complained.connect(desk.complaints.append)
    try:
        window.resize(*size)
        window.show()
        if Path(path).suffix:
            window.open_project(Path(path))
        desk.wait()
        yield desk
    finally:
        window.shut_down()
        window.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        use_language("en")
        gc.collect(1)
        gc.enable()


@contextmanager
def nothing_amiss(caplog):
    warnings = []
    before = set(threading.enumerate())
    previous = qInstallMessageHandler(lambda _kind, _where, text: warnings.append(text))
    try:
        yield
    finally:
        qInstallMessageHandler(previous)
    warnings = [text for text in warnings if not text.startswith(HARMLESS)]
    assert not warnings, warnings
    logged = [record for when in ("setup", "call", "teardown") for record in caplog.get_records(when)]
    errors = [logging.Formatter().format(record) for record in logged if record.levelno >= logging.ERROR]
    assert not errors, "\n".join(errors)
    # The pool that the engine shares between projects lives as long as the process.
    left = [thread.name for thread in set(threading.enumerate()) - before]
    assert not [name for name in left if name.startswith(("tdt-", "Thread-")) and "compute" not in name], left


@pytest.fixture
def desk(qtbot, tmp_path, caplog):
    with nothing_amiss(caplog), open_desk(tmp_path / "desk.tdt") as opened:
        yield opened
        opened.wait()
        assert not opened.complaints, opened.complaints

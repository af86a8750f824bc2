"""Every view, menu and dialog, on a project whose every name is markup, a shortcut, a formula and a search."""

import re
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import unescape

from news import articles
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction, QHelpEvent, QTextDocumentFragment
from PySide6.QtGui import Qt as QtGui
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLabel,
    QMenu,
    QTextEdit,
    QToolTip,
    QWidget,
)

from tdt_app.project import Project, Query
from tdt_app.ui.kit import Chart

START = "=zq"
# matplotlib refuses this formula if it reads it as one. Windows has no file whose name holds a tag.
NAME = START + ("&a$_{$(" if sys.platform == "win32" else '<i>&a$_{$"(')


def as_markup(text):
    return QTextDocumentFragment.fromHtml(text).toPlainText() if QtGui.mightBeRichText(text) else text


def as_caption(text):
    return re.sub("&(.)", r"\1", text)


def cells(model, parent=None):
    for row in range(model.rowCount(parent) if parent else model.rowCount()):
        first = model.index(row, 0, parent) if parent else model.index(row, 0)
        yield from (cell for column in range(12) if (cell := first.siblingAtColumn(column)).isValid())
        if model.inherits("QTreeModel"):
            yield from cells(model, first)


def seen(within):
    """What the widgets would show, once Qt had read in it what it reads."""
    for widget in (within, *within.findChildren(QWidget)):
        yield as_markup(widget.toolTip())
        if isinstance(widget, QLabel):
            yield widget.text() if widget.textFormat() == Qt.TextFormat.PlainText else as_markup(widget.text())
        elif isinstance(widget, QAbstractButton):
            yield as_caption(widget.text())
        elif isinstance(widget, QTextEdit):
            yield widget.toPlainText()
        elif isinstance(widget, QAbstractItemView) and widget.model():
            for cell in cells(widget.model()):
                yield cell.data() or ""
                yield as_markup(cell.data(Qt.ItemDataRole.ToolTipRole) or "")
    yield from (as_caption(action.text()) for action in within.findChildren(QAction))


def assert_intact(texts):
    bearing = [text for text in texts if START in text]
    assert bearing
    assert [text for text in bearing if text.count(START) != text.count(NAME)] == []


def fill(desk, folder):
    (inbox := folder / NAME).mkdir()
    (inbox / f"{NAME}.pdf").write_bytes(b"no PDF")
    desk.window.open_project(folder / f"{NAME}.tdt")
    desk.wait()
    project, now = desk.project, datetime.now(UTC)
    project.add(
        replace(each, title=f"{NAME} {each.title}", source=str(inbox / NAME), date=now - timedelta(hours=3 * number))
        for number, each in enumerate(articles(10))
    )
    topics = {"oil": NAME, "football": f"_{NAME}"}
    project.label({f"{subject}-{n}": [topic] for subject, topic in topics.items() for n in range(6)})
    desk.sync()
    project.label({"football-9": [NAME]})  # a slip, and an error of the filter's
    for story in project.stories.ranked("latest", 100):
        project.stories.rename(story.id, NAME)
    project.upkeep.hand_over(folder / "copy.tdt")
    with Project.open(folder / "copy.tdt", author=NAME, live=True) as copy:
        copy.judge([("oil-9", NAME, False)])
        copy.documents.note("oil-9", NAME)
    project.judge([("oil-9", NAME, True)])
    project.team.merge(folder / "copy.tdt")
    project.library.save_search(f"{NAME} saved", Query(NAME))
    project.sources.add(inbox, paused=False)
    desk.wait_until(lambda: len(project.sources.problems))
    desk.sync()


def test_in_every_view_menu_and_dialog(newcomer, tmp_path):
    desk, window = newcomer.desk, newcomer.desk.window
    fill(desk, tmp_path)
    newcomer.go(NAME)
    desk.press("j", "y")
    documents = newcomer.monitor.documents.viewport()
    QApplication.sendEvent(documents, QHelpEvent(QEvent.Type.ToolTip, QPoint(50, 9), QPoint()))
    assert_intact([as_markup(QToolTip.text())])
    QToolTip.hideText()
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
    window.tray.notify("News", NAME, "monitor", {})
    window.complain(NAME)
    assert_intact(seen(window))
    desk.take_complaints()

    for command in ("Rename or edit…", "Merge into…", "Add to a topic…", "Write a briefing…", "Review an archive…"):
        newcomer.choose(command)
        if command == "Rename or edit…":
            desk.dialog().rules.never.setPlainText("the")
            desk.dialog().rules.try_out()
            desk.wait()
        assert_intact(seen(desk.dialog()))
        desk.dialog().reject()
    for command in ("Confirm suggestions", "Check my labels for slips", "List the story's reports"):
        newcomer.choose(command)
        assert_intact(seen(newcomer.monitor))

    story, charts = newcomer.current.story, []
    for name in window.view_stack.buttons:
        view = desk.show(name, **({"story": story} if name == "trends" else {}))
        if name == "lab":
            desk.click(view.methods)
            desk.click("No pair")
            next(iter(desk.dialog().boxes.values())).click()
            desk.click("OK")
            desk.click("Compare")
        elif name == "map":
            view.canvas.select([0, 1])
        elif name == "today":  # it is painted, and repeats its words in tooltips
            QApplication.sendEvent(view.page, QHelpEvent(QEvent.Type.ToolTip, QPoint(50, 50), QPoint()))
            view.page.setToolTip(QToolTip.text())
            QToolTip.hideText()
        assert_intact(seen(view))
        charts += view.findChildren(Chart)
    desk.show("sources").table.selectAll()
    desk.click("Remove…")
    assert_intact(seen(desk.dialog()))

    for number, chart in enumerate(charts):
        chart.save(tmp_path / f"{number}.svg")
    desk.wait()
    drawn = [re.findall("<!-- (.*?) -->", path.read_text(encoding="utf-8")) for path in tmp_path.glob("*.svg")]
    named = [[unescape(text) for text in texts if START in text] for texts in drawn]
    assert sum(map(bool, named)) >= 3  # the map, the confused topics and the confusion matrix
    assert_intact(text for texts in named for text in texts)

    window.close_project()
    desk.wait()
    assert_intact(seen(window))


def test_in_a_notification(desk, monkeypatch):
    shown, tray = [], desk.window.tray
    monkeypatch.setattr(tray, "isVisible", lambda: True)
    monkeypatch.setattr(tray, "showMessage", lambda _title, text, _icon: shown.append(text))
    monkeypatch.setattr(QApplication, "activeWindow", lambda: None)
    tray.notify("News", '<img src="x.png"> &lt;', "monitor", {})
    assert shown == ['‹img src="x.png"› ＆lt;']

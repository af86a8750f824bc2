import threading

from news import article, articles
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tdt_app.ui.kit import Change
from tdt_app.ui.monitor.document_list import dragged_selection

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_keys_move_label_and_undo_by_name(analyst):
    desk = analyst.desk
    desk.press("j", "j", "j", "k")
    assert analyst.current.id == analyst.listed()[1] == "医疗-11"
    assert article("医疗", 11).text in analyst.monitor.reader.page.toPlainText()
    desk.press("2")
    assert analyst.stored("医疗-11").verdicts == {"football": True}
    assert desk.window.menus.of_project.undoing.undo.text() == "Undo: Add to “football”"
    desk.press("2")
    assert analyst.stored("医疗-11").verdicts == {"football": False}
    desk.press("Ctrl+Z", "Ctrl+Z")
    assert analyst.stored("医疗-11").verdicts == analyst.current.verdicts == {}
    assert "Undone: Add to “football”." in analyst.status
    desk.press("Ctrl+Shift+Z")
    assert analyst.current.verdicts == {"football": True}
    desk.press("0")
    assert analyst.stored("医疗-11").verdicts == {"football": False, "oil": False}
    desk.press("c")
    assert analyst.stored("医疗-11").verdicts == {}


def test_accept_and_reject_speak_of_the_listed_topic_and_move_on(analyst):
    analyst.go("oil")
    first, second, third = analyst.listed()[:3]
    analyst.desk.press("j", "y")
    analyst.desk.click("Reject")
    assert analyst.stored(first).verdicts == {"oil": True}
    assert analyst.stored(second).verdicts == {"oil": False}
    assert analyst.current.id == third
    assert second not in analyst.listed()
    analyst.desk.click("Undo")
    assert second in analyst.listed()


def test_type_ahead_moves_a_document_or_makes_a_topic_and_counts_what_follows(analyst):
    desk = analyst.desk
    analyst.open("oil-11")
    desk.press("m")
    desk.type("FOO")
    desk.press("Return")
    assert analyst.stored("oil-11").verdicts == {"football": True, "oil": False}
    desk.press("Ctrl+Z")

    analyst.open("music-11")
    analyst.open("music-10", CONTROL)
    analyst.open("music-9", CONTROL)
    before = {id_: analyst.stored(id_).topics.keys() for id_ in analyst.listed()}
    desk.press("t")
    desk.type("音乐")
    desk.press("Return")
    assert all(analyst.stored(f"music-{n}").verdicts == {"音乐": True} for n in (9, 10, 11))
    others = sum(analyst.stored(id_).topics.keys() != topics for id_, topics in before.items()) - 3
    assert others > 1
    assert f"{others} other documents moved." in analyst.status


def test_dropping_the_selection_on_a_topic(analyst):
    analyst.open("music-11")
    analyst.desk.press("Shift+J")
    data, point, viewport = dragged_selection(), analyst.point_of("oil"), analyst.monitor.sidebar.viewport()
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (
        QDragEnterEvent(QPointF(point), *rest),
        QDragMoveEvent(QPointF(point), *rest),
        QDropEvent(QPointF(point), *rest),
    ):
        QApplication.sendEvent(viewport, event)
    analyst.desk.wait()
    assert [analyst.stored(id_).verdicts for id_ in ("music-11", "医疗-11", "football-11")] == [{"oil": True}] * 2 + [
        {}
    ]


def test_a_label_is_saved_while_an_import_is_still_running(analyst):
    desk, midway, go_on = analyst.desk, threading.Event(), threading.Event()
    analyst.open("music-11")

    def slow():
        yield from articles(2, start=100)
        midway.set()
        go_on.wait()
        yield from articles(2, start=200)

    project = desk.project
    desk.session.job("Importing", lambda progress: project.add(slow(), progress=progress), changes=Change.DOCUMENTS)
    try:
        desk.wait_until(midway.is_set)
        desk.press("1", wait=False)
        assert analyst.current.verdicts == {"oil": True}  # on the screen before any write
        desk.wait_until(lambda: analyst.stored("music-11").verdicts == {"oil": True})
        assert desk.button("Cancel")
    finally:
        go_on.set()
    desk.wait()
    assert len(analyst.listed()) == 64


def test_what_was_pressed_just_before_quitting_is_kept(analyst, tmp_path):
    desk = analyst.desk
    analyst.open("music-11")
    desk.press(*"1j2s", wait=False)
    noted = analyst.monitor.reader.opened.row.id
    analyst.monitor.reader.note.setPlainText("ring the <b>desk</b>")
    desk.window.close_project()
    desk.window.open_project(tmp_path / "desk.tdt")
    desk.wait()
    assert analyst.stored("music-11").verdicts == {"oil": True}
    assert analyst.stored(noted).note == "ring the <b>desk</b>"
    assert analyst.stored("医疗-11").verdicts == {"football": True}
    assert analyst.stored("医疗-11").starred


def test_a_slip_is_listed_and_put_right(analyst):
    analyst.desk.project.judge([("football-11", "oil", True)])
    analyst.desk.sync()
    analyst.choose("Check my labels for slips")
    assert analyst.current.id == "football-11"
    assert "You said Y to “oil”, but the filter gives it" in analyst.desk.text()
    analyst.desk.press("n")
    assert analyst.stored("football-11").verdicts == {"oil": False}
    analyst.open("football-11")
    assert "You have changed this label." in analyst.desk.text()


def test_deleting_asks_first_and_then_removes(analyst):
    analyst.open("music-11")
    analyst.desk.press("Del")
    analyst.desk.click("Cancel")
    assert len(analyst.desk.project.library) == 48
    analyst.desk.press("Del")
    analyst.desk.click("Delete")
    assert len(analyst.monitor.documents.contents.keys) == len(analyst.desk.project.library) == 47
    assert analyst.monitor.reader.opened.row.id == "医疗-11"

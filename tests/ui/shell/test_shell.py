import json
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from news import article
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QLineEdit, QSplitter

from tdt_app import Project
from tdt_app.project.sources import Update
from tdt_app.ui import preferences
from tdt_app.ui.kit import Chart, theme
from tdt_app.ui.views import view_table


def drop_on(desk, *paths):
    data = QMimeData()
    data.setUrls([QUrl(path) if isinstance(path, str) else QUrl.fromLocalFile(path) for path in paths])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    event = QDropEvent(QPointF(), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    desk.window.dropEvent(event)
    assert event.dropAction() == Qt.DropAction.CopyAction
    desk.wait()


def endless(progress):
    while not threading.Event().wait(0.002):
        progress(1, 2)


def test_a_drop_on_the_welcome_page_starts_a_project(newcomer, tmp_path):
    desk = newcomer.desk
    desk.press("Ctrl+W")
    assert "Recent projects" in desk.text()
    (tmp_path / "watched").mkdir()
    (tmp_path / "note.txt").write_text("A note\n\nThe harbour is closed.", encoding="utf-8")
    drop_on(desk, tmp_path / "note.txt", tmp_path / "watched")
    desk.dialog().folder.setText(str(tmp_path))
    for name, refusal in (("../up", "without any of these"), ("desk", "already a project")):
        desk.dialog().name.setText(name)
        desk.click("Create")
        assert refusal in desk.text()
    desk.dialog().name.setText("港口")
    desk.click("Create")
    assert desk.project.path == tmp_path / "港口.tdt"
    assert len(newcomer.listed()) == 1
    assert [source.name for source in desk.project.sources] == ["watched"]


def test_a_file_that_is_no_project_is_refused_in_a_sentence_and_the_open_one_stays(desk, tmp_path):
    project = desk.project
    (tmp_path / "junk.tdt").write_bytes(b"not a database at all" * 100)
    for name in ("junk.tdt", "gone.tdt", "desk.tdt"):
        with desk.choosing(tmp_path / name):
            desk.press("Ctrl+O")
    junk, gone = desk.take_complaints()
    assert "is not a TDT project" in junk
    assert "There is no project" in gone
    assert not (tmp_path / "gone.tdt").exists()
    assert desk.window.has_project and desk.project is project
    assert "already open" in desk.text()
    desk.press("Ctrl+W")
    with desk.choosing(tmp_path / "junk.tdt"):
        desk.press("Ctrl+O")
    assert desk.take_complaints() == [junk]
    assert desk.button("New project")


@pytest.mark.parametrize("leave", ["close", "ask_to_quit", "close_project", "open_demo"])
def test_leaving_asks_while_a_job_runs(desk, leave, monkeypatch):
    monkeypatch.setattr(desk.window, "quit", desk.window.shut_down)  # the tests' application must go on
    job = desk.session.job("Counting", endless)
    getattr(desk.window, leave)()
    assert "Counting" in desk.text(desk.dialog())
    desk.button("Cancel").click()
    assert desk.window.isVisible() and not job.cancelled
    getattr(desk.window, leave)()
    desk.button("Stop and leave").click()
    desk.wait_until(lambda: job.cancelled)


def test_export_backup_and_hand_over(analyst, tmp_path, monkeypatch):
    desk = analyst.desk
    analyst.go("oil")
    with desk.choosing(tmp_path / "oil.jsonl"):
        desk.press("Ctrl+E")
    assert [json.loads(line)["id"] for line in (tmp_path / "oil.jsonl").read_bytes().splitlines()] == analyst.listed()
    with desk.choosing(tmp_path / "backup"):
        analyst.choose("Back up…")
    analyst.choose("Copy for a colleague…")
    desk.dialog().examples.click()
    with desk.choosing(tmp_path / "examples.tdt"):
        desk.click("Save the copy…")
    for name, size in (("backup.tdt", 48), ("examples.tdt", 16)):
        with Project.open(tmp_path / name, readonly=True) as copy:
            assert (len(copy.library), len(copy.topics)) == (size, 2)
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    desk.click("Show the folder")
    assert opened == [QUrl.fromLocalFile(tmp_path)]
    assert preferences.LAST_FOLDER.get() == str(tmp_path)
    analyst.choose("Check the project")
    assert "is sound" in analyst.status


def test_settings_change_the_theme_the_language_and_the_filter(analyst):
    desk = analyst.desk
    desk.click("Settings")
    settings = desk.dialog()
    settings.look.setCurrentText("Dark")
    settings.language.setCurrentText("简体中文")
    settings.filter.method.filter.pick("mahalanobis")
    desk.click("Save")
    assert "needs a covariance" in desk.text()
    settings.filter.method.filter.pick("cosine")
    desk.click("Save")
    assert desk.project.routing.method == ("none", "cosine")
    assert (preferences.THEME.get(), preferences.LANGUAGE.get()) == ("dark", "zh_CN")
    assert analyst.entry("全部文档").count == 48
    assert analyst.monitor.chart.chart.image.pixelColor(0, 0).name() == theme.DARK.surface
    desk.press("j", "1")
    assert "已加入“oil”" in analyst.status


def test_a_semantic_model_that_is_not_here_is_not_fetched_unasked(desk, tmp_path):
    pytest.importorskip("onnxruntime")
    desk.click("Settings")
    semantic = desk.dialog().filter.semantic
    assert not semantic.use.isChecked()
    assert not semantic.download.isChecked()
    semantic.use.click()
    semantic.model.setText(str(tmp_path))
    desk.click("Save")
    assert "model" in desk.take_complaints()[0]
    assert desk.project.semantic.model is None


def test_the_layout_is_remembered(newcomer, tmp_path):
    panes = newcomer.monitor.findChild(QSplitter, "panes")
    panes.moveSplitter(260, 1)
    newcomer.desk.window.open_project(tmp_path / "other.tdt")
    newcomer.desk.wait()
    assert newcomer.monitor.sidebar.width() == 260


def test_every_view_fits_a_small_screen_and_names_its_controls(analyst):
    desk = analyst.desk
    for number, entry in enumerate(view_table(), 1):
        if entry.is_advanced or number > 9:
            assert desk.window.view_stack.buttons[entry.name].isVisible() != entry.is_advanced
            analyst.choose(entry.title)
        else:
            desk.press(f"Ctrl+{number}")
        view = desk.window.view_stack.views[entry.name]
        assert view.isVisible()
        needed = desk.window.minimumSizeHint()
        assert (needed.width() <= 1280, needed.height() <= 680) == (True, True), entry.name
        controls = [
            each
            for kind in (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit)
            for each in view.findChildren(kind)
        ]
        nameless = [
            each
            for each in controls
            if each.isVisible() and not isinstance(each, QHeaderView) and not each.objectName().startswith("qt_")
            if not (each.accessibleName() or each.property("text") or isinstance(each.parent(), QLineEdit))
        ]
        assert nameless == [], entry.name
    desk.press("F1")
    assert desk.dialog().width() <= 1280 and desk.dialog().height() <= 680


def test_the_sheet_of_shortcuts_has_the_keys_of_views_not_yet_visited(desk):
    desk.press("F1")
    for line in ("J\nNext document", "Ctrl+Z\nUndo", "Ctrl+F\nSearch", "O\nOther topic", "F2\nRename"):
        assert line in desk.text()
    assert desk.window.view_stack.monitor.isVisible()


def test_notifications_are_gathered_rationed_and_never_for_a_backlog(analyst):
    desk, watcher, news = analyst.desk, analyst.desk.window.watcher, []
    watcher.news.connect(lambda *told: news.append(told))
    preferences.NOTIFY_OF_STORIES.set(False)
    analyst.on_entry("oil", "Notify me")

    def arrive(subject, number, backlog=False):
        watcher.note(Update(1, desk.project.add([article(subject, number)]), backlog))

    def time_passes(*timers):
        for timer in timers or (watcher.gathering, watcher.quiet):
            timer.timeout.emit()
            desk.wait()

    arrive("oil", 20, backlog=True)
    arrive("football", 20)
    time_passes()
    assert news == []
    arrive("oil", 21)
    arrive("oil", 22)
    time_passes()
    assert news == [("New in your topics", "oil: 2 documents", "monitor", {"topic": "oil"})]
    arrive("oil", 23)
    time_passes(watcher.gathering)
    assert len(news) == 1
    assert watcher.quiet.interval() == 5 * 60_000
    time_passes()
    assert len(news) == 2
    desk.click(desk.window.status.news)
    assert analyst.monitor.listing.title.text() == "oil"


def test_a_job_can_be_cancelled_and_a_bug_is_a_sentence(desk, caplog):
    finished = []

    desk.session.job("Counting", endless, finished.append)
    desk.wait_until(lambda: "Counting" in desk.text())
    desk.click("Cancel")
    assert (finished, desk.session.runner.jobs, desk.complaints) == ([], [], [])
    desk.session.read(desk.window, lambda: 1 / 0, finished.append)
    desk.wait()
    assert desk.take_complaints()[0].startswith("Something went wrong")
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_a_chart_keeps_dollars_as_text_and_is_saved(desk, tmp_path):
    chart = Chart(desk.session, "../prices", desk.window)
    chart.plot(lambda figure, _: figure.subplots().set_title(r"$\frac{ 能源 $"))
    for name in ("chart.png", "chart.svg"):
        with desk.choosing(tmp_path / name):
            chart.ask_to_save()
        desk.wait()
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    assert r"$\frac{ 能源 $" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="it would write to the real Start menu or Applications")
def test_the_launcher_starts_this_installation(newcomer, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    newcomer.choose("Add TDT to my applications")
    entry = (tmp_path / "applications" / "tdt.desktop").read_text(encoding="utf-8")
    assert f'Exec="{sys.executable}" -m tdt_app.ui %f' in entry


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=lambda each: each.name)
def test_text_has_the_contrast_that_wcag_asks(colours):
    def luminance(colour):
        parts = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.05 + sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    for ink in (colours.text, colours.muted, colours.accent, colours.good, colours.warning, colours.bad):
        for ground in (colours.surface, colours.panel):
            darker, lighter = sorted(map(luminance, (ink, ground)))
            assert lighter / darker >= 4.5, (ink, ground)


def test_a_dropped_address_and_a_dropped_list_of_feeds_are_followed(newcomer, tmp_path):
    for name in ("one", "two"):
        text = article("oil", ord(name[0])).text
        item = f"<item><title>News {name}</title><description>{text}</description></item>"
        (tmp_path / f"{name}.xml").write_text(
            f"<rss version='2.0'><channel><title>{name}</title>{item}</channel></rss>"
        )
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    serving = threading.Thread(target=server.serve_forever, args=[0.02])
    serving.start()
    try:
        address = f"http://127.0.0.1:{server.server_port}"
        (tmp_path / "feeds.opml").write_text(
            f"<opml><body><outline text='two' xmlUrl='{address}/two.xml'/></body></opml>"
        )
        drop_on(newcomer.desk, f"{address}/one.xml")
        newcomer.desk.click("Add feed")
        drop_on(newcomer.desk, tmp_path / "feeds.opml")
        newcomer.desk.wait_until(lambda: len(newcomer.listed()) == 2)
        newcomer.desk.wait()
        newcomer.go("two")
        assert [newcomer.stored(id_).title for id_ in newcomer.listed()] == ["News two"]
    finally:
        server.shutdown()
        serving.join()
        server.server_close()

"""The Stories and Trends views, in the real window."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from events import groups, report, story_of, stream
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from ui_support import desk  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def view(desk):
    desk.project.add(stream(6, 3))
    return desk.show("stories", story=story_of(desk.project)["2-0"])


def test_an_empty_project_says_what_to_do_and_fills_as_documents_come(desk):
    view = desk.show("stories")
    assert "No stories yet" in desk.text(view)
    desk.project.add([replace(report(1, 0), title="<b>Bold</b> & plain")])
    desk.sync()
    assert view.table.topLevelItemCount() == 1 and "<b>Bold</b> & plain" in desk.text(view)
    view.search.setFocus()
    desk.type("nowhere")
    assert "No story matches" in desk.text(view)


def test_rename_mute_and_undo(desk, view):
    story = view.detail.story.id
    assert view.table.current_key() == story and view.detail.timeline.topLevelItemCount() == 3
    desk.click("Rename…")
    desk.type("The trial")
    desk.click("OK")
    assert view.table.currentItem().text(0) == view.detail.title.text() == "The trial"
    view.table.setFocus()
    desk.press("M")
    assert view.table.topLevelItemCount() == 5 and desk.button("Unmute")
    desk.press("Ctrl+Z")
    assert view.table.topLevelItemCount() == 6 and view.table.current_key() == story


def test_one_key_tracks_a_story(desk, view):
    view.table.setFocus()
    desk.press("P")
    desk.type("Trial")
    desk.click("OK")
    assert {d.id for d in desk.project.decisions() if "Trial" in d.topics} == {"2-0", "2-1", "2-2"}


def test_split_move_and_merge(desk, view):
    view.detail.timeline.choose("2-1")
    desk.click("Split off")
    assert {"2-1"} in groups(desk.project)
    view.detail.timeline.choose("2-0")
    desk.click("Move to…")
    desk.dialog().table.choose(story_of(desk.project)["4-0"])
    desk.click("OK")
    assert {"2-0", "4-0", "4-1", "4-2"} in groups(desk.project)
    desk.click("Merge…")
    desk.dialog().table.choose(story_of(desk.project)["2-1"])
    desk.click("OK")
    assert {"2-1", "2-2"} in groups(desk.project) and view.detail.story.documents == 2
    view.table.selectAll()
    desk.click("Merge…")
    assert view.table.topLevelItemCount() == 1 and view.detail.story.documents == 18


def test_undoing_the_split_on_show_falls_back_to_another_story(desk, view):
    new = desk.project.stories.split(["2-1"])
    desk.show("stories", story=new)
    desk.project.history.undo()
    desk.sync()
    assert view.detail.story.documents == 3 and view.detail.isVisible()


def test_a_copy_shows_its_differences_and_similar_documents_open_in_the_monitor(desk, view):
    original = report(2, 0)
    desk.project.add([replace(original, id="copy", text=f"{original.text} <i>Denied</i>.")])
    desk.sync()
    view.detail.timeline.choose("2-1")
    assert not desk.button("Differences").isEnabled()
    QTest.keyPress(view, Qt.Key.Key_Control, Qt.KeyboardModifier.ControlModifier)
    view.detail.timeline.choose("copy")
    QTest.keyRelease(view, Qt.Key.Key_Control)
    desk.click("Differences")
    assert desk.dialog().text.toPlainText().endswith("<i>Denied</i>.")
    desk.click("Close")
    desk.click("More like this")
    assert not view.isVisible() and "More like this" in desk.text()


def test_trends_of_a_story_and_of_a_bursting_topic(desk):
    now = datetime.now(UTC)
    hours = [*range(500, 30, -16), *[2] * 12]
    desk.project.add(report("port", n, date=now - timedelta(hours=ago)) for n, ago in enumerate(hours))
    desk.project.stories.promote(0, "Port")
    desk.show("stories")
    desk.click("Trend")
    assert "Burst in “Port”: 12 documents" in desk.text() and desk.button(
        f"Remove “{desk.project.stories.get(0).title}”"
    )
    trends = desk.show("trends", topic="Port")
    assert trends.shown.volumes[0].counts.sum() == len(hours) and trends.shown.subjects[0].query.story is None
    trends.days.pick(7)
    desk.wait()
    (week,) = trends.shown.volumes
    assert timedelta(days=6) < week.starts[-1] - week.starts[0] < timedelta(days=8)
    assert week.counts.sum() == sum(now - timedelta(hours=ago) >= week.starts[0] for ago in hours)
    assert not trends.cycles.isVisible()
    desk.click("Show cycles")
    assert not trends.volume.image.isNull() and not trends.cycles.image.isNull()


def test_coming_back_to_a_story_shows_what_is_new(desk, view):
    story, view.reading_seconds = view.detail.story.id, 0
    desk.show("monitor")
    desk.project.add([report(2, 7)])
    desk.sync()
    desk.show("stories", story=story)
    assert "Since you last read it: 1 document" in desk.text(view) and view.table.currentItem().text(1) == "+1"
    view.table.choose(story_of(desk.project)["4-0"])
    desk.wait()
    assert desk.project.stories.get(story).unread == 0

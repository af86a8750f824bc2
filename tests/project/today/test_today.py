"""Today, in the project and in the real window."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from events import report, story_of
from PySide6.QtCore import Qt
from ui_support import desk, open_desk  # noqa: F401

from tdt_app import Document, Project
from tdt_app.project import Query
from tdt_app.ui import preferences
from tdt_app.ui.monitor.places import since_last_look

# ruff: noqa: F811


def reports(event, numbers, outlets=9, hours_ago=1):
    date = datetime.now(UTC) - timedelta(hours=hours_ago)
    return [report(event, n, date=date + timedelta(minutes=n), source=f"paper {n % outlets}") for n in numbers]


def a_night(project):
    """Returns the last row of the evening before. The lone reports arrive last, as a football coach might."""
    project.add([each for event in range(20, 40) for each in reports(event, range(2), hours_ago=60)])
    project.add(reports("port", range(3), hours_ago=40))
    project.stories.promote(story_of(project)["port-0"], "Port")
    evening = project.library.last_row()
    project.add([*reports("quake", range(9)), *reports("port", range(3, 7)), *reports("echo", range(6), outlets=1)])
    project.add([*reports("old", range(8), hours_ago=300), *(reports(n, [0])[0] for n in range(9))])
    return evening


def events(project, entries):
    return [project.stories.documents(entry.story.id)[0].split("-")[0] for entry in entries]


def test_stories_rank_by_outlets_freshness_and_relevance(empty):
    digest = empty.today.digest(a_night(empty))
    assert (digest.arrivals, events(empty, digest.first)) == (36, ["quake", "port", "echo"])
    assert [(entry.topic, entry.reports) for entry in digest.first[:2]] == [(None, 9), ("Port", 4)]
    assert "old" in events(empty, digest.groups[-1].entries)
    news = empty.today.news(digest)[digest.first[1].story.id]
    assert news and any(news in each.text for each in reports("port", range(3, 7)))
    ordered = empty.library.ids_of(empty.today.by_importance(Query(after_row=digest.after_row, fold="stories")))
    assert ordered[:2] == ["quake-8", "port-6"]


def test_the_biggest_story_leads_though_no_topic_tracks_it(empty):
    tracked = ["port", "strike", "flood"]
    empty.add([each for event in range(20, 40) for each in reports(event, range(2), hours_ago=60)])
    for event in tracked:
        empty.add(reports(event, range(3), hours_ago=40))
        empty.stories.promote(story_of(empty)[f"{event}-0"], event)
    evening = empty.library.last_row()
    empty.add([each for event in tracked for each in reports(event, range(3, 11))] + reports("quake", range(9)))
    assert [entry.topic is None for entry in empty.today.digest(evening).first] == [False, False, True]


def test_outlets_that_carry_a_copy_are_counted_but_add_little(empty):
    (wire,) = reports("port", [0])
    empty.add(replace(wire, id=f"port-{n}", source=f"paper {n}") for n in range(4))
    empty.add(reports("quake", range(3)))
    first = empty.today.digest().first
    assert (events(empty, first), [entry.outlets for entry in first]) == (["quake", "port"], [3, 4])
    assert [item.outlets for item in empty.reports.draft().sections[0].items] == [3, 4]


def test_a_story_that_may_not_belong_is_marked(empty):
    empty.add(reports("port", range(8)))
    empty.judge((f"port-{n}", "Port", n < 3) for n in range(8))
    assert [(entry.topic, entry.is_doubtful) for entry in empty.today.digest().first] == [("Port", True)]
    empty.judge([("port-3", "Port", True)])
    assert not empty.today.digest().first[0].is_doubtful


def test_one_story_does_not_fill_the_rising_names(empty):
    empty.add(Document(f"It rained on day {n}.") for n in range(100))
    evening = empty.library.last_row()
    empty.add(Document(f"A blast in Yinchuan, Ningxia, hurt {n} people.") for n in range(8))
    empty.add(Document(f"A leak near Denmark lasted {n} hours.") for n in range(5))
    assert len(empty.names.ranked(rising=True, after_row=evening)) == 3
    assert [name.recent for name in empty.today.rising_names(empty.today.digest(evening))] == [8, 5]


def test_with_nothing_new_it_is_of_the_latest_day(empty):
    assert empty.today.digest().entries == []
    a_night(empty)
    digest = empty.today.digest(empty.library.last_row())
    assert digest.arrivals == 0 and "old" not in events(empty, digest.entries)


def test_an_alert_is_raised_once_and_kept_until_dismissed(empty):
    a_night(empty)
    quake = story_of(empty)["quake-0"]
    assert quake in [alert.story for alert in empty.today.alerts.check()]
    empty.close()
    with Project.open(empty.path) as project:
        alerts = project.today.alerts
        assert alerts.check() == []
        alerts.dismiss([alert for alert in alerts.missed() if alert.story != quake])
        assert [(alert.story, alert.documents) for alert in alerts.missed()] == [(quake, 9)]
        project.library.delete(project.stories.documents(quake))
        assert alerts.missed() == []


def test_a_feed_is_quiet_only_beside_its_own_habits(empty):
    from email.utils import format_datetime

    from source_support import serving

    def feed(name, hours):
        dates = (format_datetime(datetime.now(UTC) - timedelta(hours=ago)) for ago in hours)
        items = (f"<item><title>{name} {n}</title><pubDate>{date}</pubDate></item>" for n, date in enumerate(dates))
        return f"<rss version='2.0'><channel><title>{name}</title>{''.join(items)}</channel></rss>"

    with serving() as web:
        web.pages = {"/a": feed("Hourly", range(72, 80)), "/b": feed("Weekly", range(72, 1000, 168))}
        for path in ("/a", "/b", "/gone"):
            empty.sources.add(web.url(path))
        empty.sources.check_once()
    failing, hourly = empty.today.quiet_sources()
    assert (failing.is_failing, hourly.name, hourly.silence.days) == (True, "Hourly", 3)


@pytest.mark.parametrize("closed", [False, True])
def test_the_window_reopens_the_last_project_on_today(qtbot, tmp_path, closed):
    with open_desk(tmp_path / "desk.tdt") as evening:
        evening.project.add(reports("port", range(3)))
        evening.sync()
        evening.session.last_look.note_state(Qt.ApplicationState.ApplicationActive)
        if closed:
            evening.press("Ctrl+W")
    with Project.open(tmp_path / "desk.tdt") as project:
        project.add(reports("quake", range(2)))
    with open_desk(tmp_path / "none") as morning:
        morning.window.reopen_last_project()
        morning.wait()
        assert morning.window.has_project != closed
        if not closed:
            assert morning.window.view_stack.current == "today"
            morning.window.set_language("zh_CN")
            morning.wait()
            morning.window.set_language("en")
            morning.window.set_theme("dark")
            morning.wait()
            assert "2 documents since you last looked" in morning.text()
            assert (
                len(
                    morning.show(
                        "monitor", query=since_last_look(morning.session.last_look.row).query
                    ).documents.contents.keys
                )
                == 2
            )
    assert preferences.REOPENS.get() != closed


def test_the_monitor_sorts_by_importance(desk):
    a_night(desk.project)
    monitor = desk.show("monitor")
    monitor.listing.menu.aboutToShow.emit()
    next(action for action in monitor.listing.menu.actions() if action.text() == "Most important first").trigger()
    desk.wait()
    leading = desk.project.library.ids_of(monitor.documents.contents.keys[:16])
    assert {id_.split("-")[0] for id_ in leading} == {"quake", "port"}


def test_the_demo_shows_it_all_on_one_screen(desk):
    desk.window.open_demo()
    desk.wait()
    desk.click("Skip to the end")
    today = desk.show("today")
    assert [source.name for source in today.quiet.things] == ["The Skerrin Lamp"]
    (_, first), *_ = desk.project.reports.draft().key_items()
    assert first.id in desk.project.stories.documents(today.page.current.story.id)
    assert today.alerts.things and today.names.things
    assert {source.group for source in desk.project.sources} == {"English", "Chinese"}
    assert today.page.visibleRegion().boundingRect() == today.page.rect()


def test_today_is_worked_by_keyboard(desk):
    desk.session.last_look.begin_after(a_night(desk.project))
    desk.project.today.alerts.check()
    today, story = desk.show("today"), story_of(desk.project)
    assert today.alerts.table.topLevelItemCount() > 0
    desk.press("J", "Return")
    assert desk.window.view_stack.views["stories"].detail.story.id == story["port-0"]
    desk.press("Ctrl+1", "K", "M")
    assert today.page.current.story.id == story["port-0"] and len(today.page.digest.first) == 3
    desk.press("R")
    assert desk.project.library.count(Query(story=story["port-0"], state="unread")) == 0
    desk.press("L")
    assert len(desk.window.view_stack.monitor.documents.contents.keys) == 6
    desk.press("Ctrl+1", "Shift+R")
    assert "Nothing has arrived since you last looked" in desk.text() and "You have missed none." in desk.text()

"""The three jobs, from start to finish, by clicks and keys."""

import csv
import json

from news import SUBJECTS, article, articles
from ui_support import open_desk

from tdt_app.ui import preferences


def drop(folder, documents):
    for document in documents:
        (folder / f"{document.id}.txt").write_text(f"{document.title}\n\n{document.text}", encoding="utf-8")


def test_watch_a_folder_teach_a_topic_correct_it_and_reopen(newcomer, tmp_path):
    desk, inbox = newcomer.desk, tmp_path / "inbox"
    inbox.mkdir()
    assert "Add a folder or a feed" in desk.text()

    desk.click("Add a folder or feed")
    with desk.choosing(inbox):
        newcomer.choose("Watch a folder…")
    drop(inbox, articles(8))
    desk.wait_until(lambda: len(newcomer.listed()) == 32)
    desk.wait()
    assert newcomer.entry("inbox").source is not None
    assert newcomer.entry("New stories").count > 0

    desk.click("Name what you care about")
    desk.type("Oil")
    desk.press("Tab")
    desk.type("crude, refinery")
    desk.press("Return")
    assert "Suggestions for “Oil”" in desk.text()
    for _ in range(10):
        desk.press("y" if "oil-" in newcomer.current.id else "n")
    assert not newcomer.monitor.steps.isVisible()
    assert "All answered." in desk.text()

    drop(inbox, [article("oil", 50), article("music", 50)])
    newcomer.go("All documents")
    desk.wait_until(lambda: len(newcomer.listed()) == 34)
    arrived = {name: next(id_ for id_ in newcomer.listed() if f"{name}-50" in id_) for name in ("oil", "music")}
    assert list(newcomer.stored(arrived["oil"]).topics) == ["Oil"]
    assert not newcomer.stored(arrived["music"]).topics

    newcomer.open(arrived["music"])
    desk.wait_until(lambda: not newcomer.monitor.chart.chart.image.isNull())
    chart, chance = (
        newcomer.monitor.chart.chart.image,
        desk.project.classify([article("music", 99)])[0].probabilities["Oil"],
    )
    desk.press("1")
    assert "Added to “Oil”." in newcomer.status
    assert "moved." in newcomer.status
    assert desk.project.classify([article("music", 99)])[0].probabilities["Oil"] > chance
    assert newcomer.monitor.chart.chart.image != chart
    newcomer.go("Oil")
    in_topic = newcomer.listed()
    assert arrived["music"] in in_topic

    desk.window.close_project()
    desk.wait()
    with open_desk(tmp_path / "desk.tdt") as reopened:
        later = type(newcomer)(reopened)
        assert reopened.window.view_stack.current == "today"
        reopened.press("Ctrl+2")
        assert len(later.listed()) == 34
        later.go("Oil")
        assert later.listed() == in_topic
        assert later.stored(arrived["music"]).verdicts == {"Oil": True}
        later.go("Since I last looked")
        assert later.listed() == []
        drop(inbox, [article("oil", 51)])
        reopened.wait_until(lambda: len(later.listed()) == 1)
        assert not reopened.complaints


def test_filter_an_archive_to_a_table(analyst, tmp_path):
    desk, archive, table = analyst.desk, tmp_path / "archive.jsonl", tmp_path / "routed.csv"
    lines = [json.dumps({"title": subject, "text": article(subject, 70).text}) for subject in SUBJECTS]
    archive.write_text("\n".join(lines), encoding="utf-8")
    analyst.choose("Filter an archive…")
    with desk.choosing(archive, tmp_path / "missing.txt"):
        desk.click("Choose files…")
    with desk.choosing(table):
        desk.click("Filter…")
    with table.open(encoding="utf-8-sig", newline="") as stream:
        routed = {row["title"]: row["topics"] for row in csv.DictReader(stream)}
    assert routed == {"oil": "oil", "football": "football", "医疗": "", "music": ""}
    assert "These could not be read" in desk.text()
    assert len(desk.project.library) == 48


def test_the_demo_says_that_it_is_a_sample_streams_in_and_leaves_nothing(newcomer, tmp_path):
    desk = newcomer.desk
    newcomer.choose("Try the demo")
    folder, before = desk.project.path.parent, len(desk.project.library)
    assert "fictional and model-written" in desk.text()
    assert len(desk.session.topics) >= 3
    desk.wait_until(lambda: len(desk.project.library) > before)
    desk.wait()
    desk.click("Skip to the end")
    assert desk.project.demo.remains == 0
    assert desk.window.view_stack.current == "today"
    desk.press("Ctrl+2")
    assert len(newcomer.listed()) > 100
    desk.press("Ctrl+W")
    assert not folder.exists()
    assert preferences.RECENT_PROJECTS.get() == [str(tmp_path / "desk.tdt")]

"""Take the manual's pictures, of the demo's fictional sample.

    python -m tools.screenshots [FOLDER] [--dark] [--language zh_CN]

The verdicts that fill the charts are the sample's own labels, given as the articles arrive.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from tdt_app import Document, Project
from tdt_app.resources import RESOURCES
from tdt_app.ui.shell import demo
from tdt_app.ui.topics.editor import BALANCE, TopicEditor
from tests.support.ui_support import Desk, open_desk

LEFT_UNJUDGED, LEFT_TO_COME, ARCHIVE_ANSWERS = 36, 1, 35
ARTICLES = [json.loads(line) for line in (RESOURCES / "demo" / "sample.jsonl").read_bytes().splitlines()]
TRUTH = {article["id"]: article["labels"] for article in ARTICLES}


def work_through_the_demo(desk: Desk) -> None:
    demo.ARTICLE_MS = 3_600_000  # articles arrive only when told to, so that every run gives the same pictures
    desk.window.open_demo()
    desk.wait()
    banner, project = desk.window.findChild(demo.DemoBanner), desk.project
    while project.demo.remains > LEFT_UNJUDGED:
        for decision in project.demo.step(2):
            if decision.status in ("routed", "unsure") or TRUTH[decision.id]:
                project.label({decision.id: TRUTH[decision.id]})
        project.quality.history()  # a point on the live chart, as an open window would add
    project.library.mark_read(project.library.ids_of(project.library.find()))
    desk.session.last_look.begin_after(project.library.last_row())
    banner.step(project.demo.remains - LEFT_TO_COME)
    desk.sync()


def open_a_routed_article(desk: Desk, in_chinese: bool) -> None:
    documents = desk.show("monitor").documents
    rows = [documents.contents.at(position) for position in range(9)]
    fitting = [row for row in rows if row.title.isascii() != in_chinese and len(row.topics | row.unsure) == 1] or rows
    documents.go_to(rows.index(max(fitting, key=lambda row: row.confidence)))
    desk.wait()


def skip_to_a_question(desk: Desk, in_chinese: bool) -> None:
    flow = desk.window.view_stack.views["review"].flow
    while flow.current.document.title.isascii() == in_chinese:
        desk.press("s")


def review_the_sample_as_an_archive(desk: Desk, path: Path) -> None:
    desk.project.review.start_archive(path, [], name="Shipping", keywords="port, ferry, cargo, 港口, 渡轮, 货轮")
    desk.window.open_project(path)
    desk.wait()
    desk.project.add(Document(each["text"], each["id"], each["title"], source=each["source"]) for each in ARTICLES)
    flow = desk.show("review", topic="Shipping", aim="find").flow
    for _ in range(ARCHIVE_ANSWERS):
        desk.press("y" if "Shipping" in TRUTH[flow.current.id] else "n")


def merge_two_colleagues(desk: Desk, folder: Path) -> None:
    """Each judges blind, and gets one document in twelve wrong."""
    project, topic = desk.project, desk.session.topics[0].name
    project.team.author = "Ada"
    shares = project.team.share(["Wen", "Omar"], folder, topic=topic, count=20, overlap=0.9, blind=True)
    for turn, share in enumerate(shares):
        with Project.open(share.path, author=share.person) as copy:
            ids = [document.id for document in copy.documents]
            slips = ids[3 * turn :: 12]
            copy.judge((id_, topic, (topic in TRUTH[id_]) != (id_ in slips)) for id_ in ids)
            for id_ in slips:
                copy.documents.note(id_, "Borderline. It depends on how widely we read the topic.")
        project.team.merge(share.path)


def main() -> None:
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--language", default="en")
    options = parser.parse_args()
    look, in_chinese = "dark" if options.dark else "light", options.language != "en"
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_desk(Path(scratch, "none"), look=look, language=options.language) as desk,
    ):

        def take(name: str) -> None:
            desk.screenshot(options.folder / f"{name}.png")

        work_through_the_demo(desk)
        desk.show("today")
        take("today")
        desk.press("Ctrl+B")
        take("briefing")
        desk.dialog().reject()
        open_a_routed_article(desk, in_chinese)
        take("monitor")
        for name in ("stories", "names", "trends", "quality"):
            desk.show(name)
            take(name)
        the_map = desk.show("map")
        the_map.canvas.select([place for place, topic in enumerate(the_map.canvas.map.topics) if topic == "Energy"])
        take("map")
        desk.show("review")
        skip_to_a_question(desk, in_chinese)
        take("review")
        editor = TopicEditor(desk.session, desk.window, desk.session.topics[0], BALANCE)
        editor.open()
        editor.balance.slider.setValue(-4)
        take("balance")
        editor.reject()
        desk.show("monitor", suggestions=desk.session.topics[0].name)
        desk.press("y")
        take("suggestions")
        merge_two_colleagues(desk, Path(scratch))
        desk.show("team")
        take("team")
        review_the_sample_as_an_archive(desk, Path(scratch, "Archive.tdt"))
        skip_to_a_question(desk, in_chinese)
        take("archive")


if __name__ == "__main__":
    main()

"""Take the manual's pictures, of the demo's fictional sample.

    python tools/screenshots.py [FOLDER] [--dark] [--language zh_CN]

The verdicts that fill the charts are the sample's own labels, given as the articles arrive.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests" / "support"))
os.environ.setdefault("QT_SCALE_FACTOR", "1.5")

from ui_support import Desk, open_desk  # noqa: E402

from tdt_app.resources import RESOURCES  # noqa: E402
from tdt_app.ui.shell.demo import DemoBanner  # noqa: E402
from tdt_app.ui.topics.editor import BALANCE, RULES, TopicEditor  # noqa: E402

LEFT_UNJUDGED, LEFT_TO_COME = 30, 8


def work_through_the_demo(desk: Desk) -> None:
    articles = map(json.loads, (RESOURCES / "demo" / "sample.jsonl").read_bytes().splitlines())
    truth = {article["id"]: article["labels"] for article in articles}
    desk.window.open_demo()
    desk.wait()
    banner, project = desk.window.findChild(DemoBanner), desk.project
    banner.timer.stop()
    while project.demo.remains > LEFT_UNJUDGED:
        for decision in project.demo.step(2):
            if decision.status in ("routed", "unsure") or truth[decision.id]:
                project.label({decision.id: truth[decision.id]})
    project.library.mark_read(project.library.ids_of(project.library.find()))
    banner.step(project.demo.remains - LEFT_TO_COME)
    desk.sync()


def open_a_routed_article(desk: Desk, in_chinese: bool) -> None:
    documents = desk.show("monitor").documents
    rows = [documents.contents.at(position) for position in range(9)]
    fitting = [row for row in rows if row.title.isascii() != in_chinese] or rows
    documents.go_to(rows.index(max(fitting, key=lambda row: row.confidence)))
    desk.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs" / "images")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--language", default="en")
    options = parser.parse_args()
    look = "dark" if options.dark else "light"
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_desk(Path(scratch, "none"), look=look, language=options.language) as desk,
    ):

        def take(name: str) -> None:
            desk.screenshot(options.folder / f"{name}.png")

        take("welcome")
        work_through_the_demo(desk)
        open_a_routed_article(desk, in_chinese=options.language != "en")
        take("monitor")
        for name in desk.window.workspace.buttons.keys() - {"monitor", "sources", "lab"}:
            desk.show(name)
            take(name)
        topic = desk.session.topics[0]
        for name, tab in (("balance", BALANCE), ("rules", RULES)):
            editor = TopicEditor(desk.session, desk.window, topic, tab)
            editor.open()
            editor.balance.slider.setValue(-4)
            editor.rules.always.setPlainText("petrol\ntanker")
            editor.rules.never.setPlainText("hydro")
            editor.rules.try_out()
            take(name)
            editor.reject()
        desk.show("monitor", suggestions=topic.name)
        desk.press("y", "y")
        take("suggestions")


if __name__ == "__main__":
    main()

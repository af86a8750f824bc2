"""A day's work in small, on the demo's sample, which compiles the engine's loops."""

import tempfile
from pathlib import Path

from tdt_app.engine.stories import segment
from tdt_app.project.project import Project


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with Project.open(Path(folder, "warm-up.tdt")) as project:
            project.demo.prepare()
            last = project.demo.step(project.demo.remains)[-1].id
            topic = project.topics.create("Warm-up", "bridge", [last]).name
            project.judge([(id_, topic, False) for id_ in project.review_queue(topic, 2)])
            project.routing.explain(last, topic)
            project.routing.doubts()
        with Project.open(project.path) as reopened:
            reopened.stories.similar(last)
            segment(reopened.library.get(last).text * 2)

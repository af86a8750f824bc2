"""How quickly the window answers with 100,000 documents and 50 topics, while an import runs.

    xvfb-run -a -s "-screen 0 1280x720x24" python -m benchmarks.window CORPORA --keep FOLDER

Given a project in place of CORPORA, such as that of scale.py, it times corrections in it instead, with no import.

The documents are those of the corpora, and then blends of two of them. The window runs in a new process, on a copy of
the project. A key counts from when it was due, so waiting for a busy event loop is included, until the paint is done.
"""

import argparse
import inspect
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

TOPICS, EXAMPLES = 50, 20
SUBJECT_CORPORA = ("reuters", "newsgroups", "fudan-zh")
OTHER_CORPORA = ("dtels-zh", "incidents", "current-events", "headlines", "sms")
KEYS = "jjyjn1jksj"
SEARCHES = (
    "oil",
    "the",
    "interest rates",
    '"space shuttle"',
    "wheat OR corn NOT export",
    "经济",
    "中国 发展",
    "gun",
    "th",
    "police",
)
PATIENCE = 30.0  # seconds
READING = 3.0  # seconds from the first list to the first correction
CORRECTIONS = 40
TARGETS = {"launch": 2000, "key": 50, "reader": 50, "stall": 100, "search": 200, "correct": 100}
Wait = Callable[[], bool] | float  # what a script yields: a condition, or seconds


def build(corpora: Path, folder: Path, size: int) -> None:
    from benchmarks.measuring import write_lines
    from research.corpora import corpus
    from tdt_app import Document, Project

    rng = random.Random(0)
    labelled = [record for name in SUBJECT_CORPORA for record in corpus(corpora, name)]
    records = labelled + [record | {"labels": []} for name in OTHER_CORPORA for record in corpus(corpora, name)]
    rng.shuffle(records)

    def documents() -> Iterator[Document]:
        for number, record in enumerate(cycle(records)):
            title, text = record["title"], record["text"]
            if number >= len(records):
                other = rng.choice(records)["text"]
                text = text[: len(text) // 2] + " " + other[len(other) // 2 :]
            yield Document(text, str(number), title)

    stream = documents()
    topics = [name for name, _ in Counter(name for each in labelled for name in each["labels"]).most_common(TOPICS)]
    labels: dict[str, list[str]] = {}
    for topic in topics:
        for number in [n for n, record in enumerate(records[:size]) if topic in record["labels"]][:EXAMPLES]:
            labels[str(number)] = [name for name in records[number]["labels"] if name in topics]
    with Project.open(folder / "window.tdt") as project:
        project.add(islice(stream, size))
        project.label(labels)
    write_lines(folder / "import.jsonl", ((document, []) for document in islice(stream, size)))


class Probe:
    """Opens the window, and plays a script on it from inside the event loop."""

    def __init__(self, project: Path, archive: Path, launched: float, seconds: float) -> None:
        from PySide6.QtCore import QSettings, Qt, QTimer

        from tdt_app.ui import app

        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(project.parent))
        self.window = app.start(project)
        self.times: dict[str, list[float]] = {name: [] for name in TARGETS}
        self._script = self._play(archive, launched, seconds) if archive.name else self._correct(launched)
        self._waiting: Wait = 0.0
        self._ticked = self._due = time.time()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        now = time.time()
        if self.times["launch"]:
            self.times["stall"].append(now - self._ticked)
        self._ticked = now
        if self._waiting() if callable(self._waiting) else now >= self._due:
            self._waiting = next(self._script, lambda: False)
            self._due = time.time() + (PATIENCE if callable(self._waiting) else self._waiting)
        elif now >= self._due:
            self._timer.stop()
            print(
                f"No answer at {inspect.getsource(self._waiting).strip()}",
                self.window.alert.text.text(),
                file=sys.stderr,
            )
            self.window.shut_down()
            sys.exit(1)

    def _painted(self, name: str, since: float) -> None:
        from PySide6.QtCore import QCoreApplication, QEvent

        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        self.times[name].append(time.time() - since)

    def _launch(self, launched: float) -> Generator[Wait, None, Any]:
        window = self.window
        yield lambda: window.has_project and window.view_stack.views["today"].page.digest is not None
        self._painted("launch", launched)
        monitor = window.view_stack.show_view("monitor")
        yield lambda: monitor.documents.contents.at(0) is not None
        window.activateWindow()
        yield window.isActiveWindow
        return monitor

    def _finish(self, facts: dict[str, object]) -> None:
        self._timer.stop()
        print(json.dumps({"times": self.times, "facts": facts}), flush=True)
        self.window.quit()

    def _correct(self, launched: float) -> Generator[Wait, None, None]:
        """From the key that adds a document to a topic until the rows in sight have been routed by the new filter."""
        from PySide6.QtTest import QTest

        from tdt_app.ui.kit import Change

        monitor = yield from self._launch(launched)
        session, events = self.window.session, []
        session.changed.connect(lambda change: change & Change.LABELS and events.append("labelled"))
        session.rerouter.progressed.connect(lambda: "labelled" in events and events.append("routed"))
        yield READING
        monitor.listing.setFocus()
        for key in islice(cycle("123456789"), CORRECTIONS):
            QTest.keyClick(monitor.documents, "j")
            yield 0.5
            due = self._due
            events.clear()
            QTest.keyClick(monitor.documents, key)
            yield lambda: "routed" in events
            self._painted("correct", due)
        self._finish({"topics": len(session.topics), "first correction, ms": round(1000 * self.times["correct"][0])})

    def _play(self, archive: Path, launched: float, seconds: float) -> Generator[Wait, None, None]:
        from PySide6.QtGui import QKeySequence
        from PySide6.QtTest import QTest

        from tdt_app.ui.kit import Change

        monitor = yield from self._launch(launched)
        session, documents = self.window.session, monitor.documents
        before, files = documents.contents.newest + 1, session.project.files
        job = session.job("Importing", lambda progress: files.add(archive, progress=progress), changes=Change.ALL)
        yield 0.5
        rng, searches, end = random.Random(0), cycle(SEARCHES), time.time() + seconds
        while time.time() < end and job in session.runner.jobs:
            monitor.listing.setFocus()
            for key in KEYS:
                yield rng.uniform(0.15, 0.35)
                due = self._due
                QTest.keySequence(documents, QKeySequence(key))
                self._painted("key", due)
                if key in "jkyn":
                    yield lambda: bool(monitor.reader.opened) and monitor.reader.opened.row.id == documents.current.id
                    self._painted("reader", due)
            text = next(searches)
            for typed in (text[:-1], text, ""):
                yield 0.15 if typed else 0.5
                due = self._due
                monitor.listing.search.field.setText(typed)
                if typed != text[:-1]:
                    yield lambda: monitor.listing.is_up_to_date
                    self._painted("search", due)
        facts = {
            "documents at the start": before,
            "topics": len(session.topics),
            "imported meanwhile": job.done,
            "import ran throughout": job in session.runner.jobs,
        }
        self._finish(facts)


def measure(original: Path, archive: Path, seconds: float) -> dict:
    from tdt_app.project.state.warm_up import ensure_compiled

    ensure_compiled(lambda: print("Compiling, as at a first start.", file=sys.stderr))
    with tempfile.TemporaryDirectory(dir=original.parent) as scratch:
        project = shutil.copy(original, scratch)
        words = [sys.executable, "-m", "benchmarks.window", "--probe", project, archive, time.time(), seconds]
        return json.loads(subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, check=True).stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="a folder of corpora, or a project")
    parser.add_argument("--keep", type=Path, help="where a project is built from the corpora, once")
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=40)
    options = parser.parse_args()
    if options.source.is_file():
        return report(measure(options.source, Path(), 0))
    if options.keep is None:
        parser.error("corpora need --keep")
    if not (options.keep / "import.jsonl").exists():
        options.keep.mkdir(parents=True, exist_ok=True)
        build(options.source, options.keep, options.documents)
    return report(measure(options.keep / "window.tdt", options.keep / "import.jsonl", options.seconds))


def report(result: dict) -> int:
    missed = False
    print(", ".join(f"{name}: {value}" for name, value in result["facts"].items()))
    print(f"{'ms':8}{'count':>7}{'median':>8}{'95%':>8}{'worst':>8}{'target':>8}")
    for name, target in TARGETS.items():
        if not (times := sorted(1000 * each for each in result["times"][name])):
            continue
        median, high, worst = (times[min(int(share * len(times)), len(times) - 1)] for share in (0.5, 0.95, 1))
        judged, which = (high, "95%") if name in ("key", "reader", "correct") else (worst, "worst")
        missed |= judged > target
        verdict = "MISSED" if judged > target else "met"
        print(f"{name:8}{len(times):7}{median:8.0f}{high:8.0f}{worst:8.0f}{target:8} ({which}) {verdict}")
    return int(missed)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--probe"]:
        from PySide6.QtWidgets import QApplication

        probe = Probe(Path(sys.argv[2]), Path(sys.argv[3]), float(sys.argv[4]), float(sys.argv[5]))
        sys.exit(QApplication.exec())
    sys.exit(main())

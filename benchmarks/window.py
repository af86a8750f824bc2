"""How quickly the window answers with 100,000 documents and 50 topics, while an import runs.

    xvfb-run -a -s "-screen 0 1280x720x24" python benchmarks/window.py CORPORA --keep FOLDER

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
TARGETS = {"launch": 2000, "key": 50, "reader": 50, "stall": 100, "search": 200}
Wait = Callable[[], bool] | float  # what a script yields: a condition, or seconds


def build(corpora: Path, folder: Path, size: int) -> None:
    from measuring import corpus, write_lines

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
        self.facts: dict[str, object] = {}
        self._script = self._play(archive, launched, seconds)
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

    def _play(self, archive: Path, launched: float, seconds: float) -> Generator[Wait, None, None]:
        from PySide6.QtGui import QKeySequence
        from PySide6.QtTest import QTest

        from tdt_app.ui.kit import Change

        window = self.window
        yield lambda: window.has_project and window.workspace.views["monitor"].documents.contents.at(0) is not None
        self._painted("launch", launched)
        monitor: Any = window.workspace.views["monitor"]
        session, documents = window.session, monitor.documents
        window.activateWindow()
        yield window.isActiveWindow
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
        self.facts = {
            "documents at the start": before,
            "topics": len(session.topics),
            "imported meanwhile": job.done,
            "import ran throughout": job in session.runner.jobs,
        }
        self._timer.stop()
        print(json.dumps({"times": self.times, "facts": self.facts}), flush=True)
        window.quit()


def measure(folder: Path, seconds: float) -> dict:
    from tdt_app.project.state.warm_up import ensure_compiled

    ensure_compiled(lambda: print("Compiling, as at a first start.", file=sys.stderr))
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        project = shutil.copy(folder / "window.tdt", scratch)
        words = [sys.executable, __file__, "--probe", project, folder / "import.jsonl", time.time(), seconds]
        return json.loads(subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, check=True).stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--keep", type=Path, required=True, help="where the project is built, once")
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=40)
    options = parser.parse_args()
    if not (options.keep / "import.jsonl").exists():
        options.keep.mkdir(parents=True, exist_ok=True)
        build(options.corpora, options.keep, options.documents)
    result, missed = measure(options.keep, options.seconds), False
    print(", ".join(f"{name}: {value}" for name, value in result["facts"].items()))
    print(f"{'ms':8}{'count':>7}{'median':>8}{'95%':>8}{'worst':>8}{'target':>8}")
    for name, target in TARGETS.items():
        times = sorted(1000 * each for each in result["times"][name])
        median, high, worst = (times[min(int(share * len(times)), len(times) - 1)] for share in (0.5, 0.95, 1))
        judged, which = (high, "95%") if name in ("key", "reader") else (worst, "worst")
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

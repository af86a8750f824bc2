"""How soon Today paints, beside the Monitor's list of the same arrivals, with 100,000 documents and 20 topics.

    QT_QPA_PLATFORM=offscreen python -m benchmarks.today FOLDER

The project is made in FOLDER if it is not there. Times are of the processor, on all threads, from asking for the view.
"""

import argparse
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from benchmarks.synthetic import stream
from tdt_app import Project
from tdt_app.project import Query
from tdt_app.ui.kit import Session, theme
from tdt_app.ui.monitor.view import MonitorView
from tdt_app.ui.today.view import TodayView

TOPICS = 20


def build(path: Path, size: int) -> None:
    wanted = {f"subject {number}" for number in range(TOPICS)}
    with Project.open(path) as project:
        taught = list(islice(documents := stream(size), 2000))
        project.add(document for document, _ in taught)
        project.label({document.id: wanted & {subject} for document, subject in taught})
        project.add(document for document, _ in documents)


def until(condition: Callable[[], object]) -> float:
    while not condition():
        QApplication.processEvents()
        time.sleep(0.005)
    return time.process_time()


def measure(path: Path, arrivals: int) -> None:
    project = Project.open(path, live=True)
    project.library.find("预热", limit=1)
    session, after = Session(project), project.library.last_row() - arrivals
    session.last_look.begin_after(after)
    started = until(lambda: session.runner.idle)
    today = TodayView(session)
    today.resize(1280, 720)
    today.show()
    until(lambda: today.page.digest)
    today.repaint()
    painted, complete = time.process_time() - started, until(lambda: session.runner.idle) - started
    today.hide()
    started, monitor = time.process_time(), MonitorView(session)
    monitor.reveal(query=Query(after_row=after))
    monitor.show()
    until(lambda: monitor.listing.is_up_to_date)
    monitor.repaint()
    listed = time.process_time() - started
    print(
        f"{arrivals:>7,} arrivals: Today paints in {1000 * painted:.0f} ms ({painted / listed:.1f} of the Monitor's "
        f"time), and has its news and names after {1000 * complete:.0f} ms"
    )
    until(lambda: session.runner.idle)
    session.runner.stop()
    session.runner.join()
    monitor.hide()
    project.close(settle=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=100_000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if not (path := options.folder / "today.tdt").exists():
        build(path, options.size)
    application = QApplication([])
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(options.folder))
    theme.apply("light")
    for arrivals in (500, 500, 5000, options.size):  # the first run also loads fonts and compiled code
        measure(path, arrivals)
    application.quit()


if __name__ == "__main__":
    main()

"""Merging a colleague's verdicts into a large project, beside giving the same verdicts directly.

    python -m benchmarks.team FOLDER [--documents N] [--verdicts N]

The project is built in FOLDER once. Times are this process's processor time.
"""

import argparse
import random
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.synthetic import stream
from tdt_app import Project

TOPICS = [f"subject {number}" for number in range(10)]


def timed(what: str, work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    print(f"{what}: {(spent := time.process_time() - started):.2f} s", flush=True)
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--verdicts", type=int, default=10_000)
    options, rng = parser.parse_args(), random.Random(0)
    options.folder.mkdir(exist_ok=True)
    if not (base := options.folder / f"{options.documents}.tdt").exists():
        with Project.open(base) as project:
            documents = list(stream(options.documents))
            project.add(document for document, _ in documents)
            project.judge([(d.id, subject, True) for d, subject in documents if subject in TOPICS][:200])
    own, theirs = (shutil.copy(base, options.folder / name) for name in ("own.tdt", "theirs.tdt"))
    colleague = Project.open(theirs, author="Wen")
    ids = colleague.library.ids_of(rng.sample(range(options.documents), options.verdicts))
    verdicts = [(id_, rng.choice(TOPICS), rng.random() < 0.3) for id_ in ids]
    direct = timed("judging directly", lambda: colleague.judge(verdicts))
    colleague.close(settle=False)
    with Project.open(own, author="Ada") as project:
        project.judge((id_, topic, rng.random() < 0.3) for id_, topic, _ in verdicts[::10])
        timed("preview", lambda: project.team.preview(theirs))
        merging = timed("merge", lambda: project.team.merge(theirs))
        timed("merge again", lambda: project.team.merge(theirs))
        timed("disagreements", project.team.disagreements)
        timed("agreement", project.team.agreement)
        timed("refit and route every document again", project.routing.reroute)
        timed("undo", project.history.undo)
    print(f"merging over judging: {merging / direct:.1f}x")


if __name__ == "__main__":
    main()

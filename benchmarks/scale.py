"""A project of a million documents and a hundred topics, and an archive of a gigabyte.

    python -m benchmarks.scale FOLDER [STEP...] [--documents N] [--megabytes N]

The steps are build, use, labels, contend, archive, delete, watch and small. Each leaves its files in FOLDER for the
next, and is best run in a process of its own, for its peak memory.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from itertools import islice, product
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measuring import command, measured, seconds, write_lines
from benchmarks.synthetic import stream
from tdt_app import Project
from tdt_app.project import Query

TOPICS = [f"subject {number}" for number in range(100)]
EXAMPLES = 20
BATCH = 2000
CLASSICAL = [("none", "svm"), ("none", "naive-bayes"), ("pca", "knn"), ("rlda", "gmm")]


def fill(project: Project, documents: int, topics: list[str]) -> tuple[list[float], float]:
    """Add documents, teaching the topics as examples come. Returns each batch's seconds, and the bytes allowed."""
    arriving, taught, allowed, spent = stream(documents), Counter(), 0.0, []
    while batch := list(islice(arriving, BATCH)):
        spent.append(seconds(project.add, [document for document, _ in batch]))
        allowed += sum(2.5 * len((document.title + document.text).encode()) + 2000 for document, _ in batch)
        verdicts = []
        for document, subject in batch:
            if subject in topics and taught[subject] < EXAMPLES:
                taught[subject] += 1
                verdicts.append((document.id, subject, True))
        project.judge(verdicts)
    return spent, allowed


def build(path: Path, options: argparse.Namespace) -> None:
    with measured() as whole, Project.open(path) as project:
        spent, allowed = fill(project, options.documents, TOPICS)
        project.routing.reroute()
        stories = len(project.library.find(Query(fold="stories")))
    tenths = [1e6 * tenth.mean() / BATCH for tenth in np.array_split(np.array(spent), 10)]
    print("microseconds a document, by tenth:", *(f"{value:.0f}" for value in tenths))
    print(f"last tenth over second: {tenths[-1] / tenths[1]:.2f}x; {stories:,} stories; peak {whole.megabytes:.0f} MB")
    print(f"text {(allowed - 2000 * options.documents) / 2.5e6:.0f} MB; {_size(path, allowed)}")


def use(path: Path, options: argparse.Namespace) -> None:
    sample = list(stream(4000))
    wrong = [(document, subject) for document, subject in sample[3000:] if subject in TOPICS][:41]
    with measured() as whole:
        began = time.perf_counter()
        with Project.open(path, live=True) as project:
            project.library.rows(project.library.find(limit=100))
            project.routing.prepare()
            print(f"open, to the first page and a filter that is ready: {time.perf_counter() - began:.2f} s")
            first, *later = (_correction(project, document, subject, False) for document, subject in wrong)
            print(f"a correction: median {np.median(later):.0f} ms, worst {max(later):.0f}, the first {first:.0f}")
            arriving = (document for document, _ in stream(2, seed=2 + len(project.library) % 97))
            jobs = {
                "re-routing a page": lambda: project.routing.refresh(project.library.find(limit=100)),
                "listing all": project.library.find,
                "listing a topic": lambda: project.library.find(Query(topic=TOPICS[3])),
                "searching": lambda: project.library.find(sample[0][0].title),
                "the sidebar's counts": lambda: (project.library.counts(), project.topics.summaries()),
                "the first document added": lambda: project.add([next(arriving)]),
                "the next": lambda: project.add([next(arriving)]),
                "the first review queue": lambda: project.review_queue(TOPICS[3], 10),
                "the next queue": lambda: project.review_queue(TOPICS[3], 10),
            }
            for name, job in jobs.items():
                print(f"{name}: {1000 * seconds(job):.0f} ms")
            for _ in wrong:
                project.history.undo()
            print(f"re-routing all: {seconds(project.routing.reroute):.1f} s")
    print(f"peak {whole.megabytes:.0f} MB")


def labels(path: Path, options: argparse.Namespace) -> None:
    """Ten thousand verdicts, one at a time, each followed by a decision. Every other one is a no."""
    pairs = list(islice(stream(options.documents), 5000, 15_000))
    with measured() as whole, Project.open(path) as project:
        spent = []
        for place, (document, subject) in enumerate(pairs):
            topic = subject if subject in TOPICS and place % 2 else TOPICS[place % len(TOPICS)]
            spent.append(_correction(project, document, topic, topic == subject))
    print("median ms a label, by tenth:", *(f"{np.median(tenth):.1f}" for tenth in np.array_split(spent, 10)))
    print(f"the first {spent[0]:.0f} ms, 99th percentile {np.percentile(spent, 99):.0f}, worst {max(spent):.0f}")
    print(f"peak {whole.megabytes:.0f} MB")


def contend(path: Path, options: argparse.Namespace) -> None:
    """An import alone, and beside a thread that does nothing but correct."""
    arriving, stop, spent = stream(20_001, seed=98), threading.Event(), []
    first, alone, beside = ([document for document, _ in islice(arriving, count)] for count in (1, 10_000, 10_000))
    with Project.open(path, live=True) as project:

        def correct() -> None:
            for place, (document, subject) in enumerate(stream(options.documents)):
                if stop.is_set():
                    return
                spent.append(_correction(project, document, topic := TOPICS[place % len(TOPICS)], topic == subject))

        project.add(first)
        print(f"importing alone: {len(alone) / seconds(project.add, alone):,.0f} a second")
        (thread := threading.Thread(target=correct)).start()
        print(f"beside constant corrections: {len(beside) / seconds(project.add, beside):,.0f} a second")
        stop.set()
        thread.join()
    print(f"{len(spent)} corrections: median {np.median(spent):.0f} ms, worst {max(spent):.0f}")


def archive(path: Path, options: argparse.Namespace) -> None:
    lines = path.with_name("archive.jsonl")
    if not lines.exists():
        write_lines(lines, ((document, []) for document, _ in stream(10**9, seed=1)), options.megabytes * 1e6)
    with lines.open("rb") as opened:
        count = sum(1 for _ in opened)
    sample = [document for document, _ in stream(61_000, seed=1)]
    with Project.open(path, readonly=True) as project:
        project.classify(sample[:1000])
        api = 30_000 / min(seconds(project.classify, sample[at : at + 30_000]) for at in (1000, 31_000))
    cost = command("filter", path, lines, "-o", path.with_name("filtered.jsonl"))
    rate = count / cost.seconds
    print(f"tdt filter: {rate:,.0f} a second, {rate / api:.0%} of the API's {api:,.0f}; peak {cost.megabytes:.0f} MB")
    print(_filtering_one_file(path))
    print(f"tdt --help: {min(command('--help').seconds for _ in range(3)):.2f} s")


def delete(path: Path, options: argparse.Namespace) -> None:
    with measured() as whole, Project.open(path, live=True) as project:
        spent = seconds(project.library.delete, project.library.ids_of(project.library.find(limit=1)))
        after = seconds(project.add, [document for document, _ in stream(1, seed=99)])
    print(f"deleting a document: {spent:.0f} s; the next added: {after:.1f} s; peak {whole.megabytes:.0f} MB")


def watch(path: Path, options: argparse.Namespace) -> None:
    """The memory of `tdt watch` in a project of its own, while half the documents arrive in files of a thousand."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with Project.open(made := Path(folder, path.name)) as project:
            fill(project, BATCH, TOPICS[:20])
        (inbox := Path(folder, "inbox")).mkdir()
        arriving = ((document, []) for document, _ in stream(options.documents // 2, seed=1))
        with subprocess.Popen([sys.executable, "-m", "tdt_app", "watch", made, inbox], stdout=subprocess.PIPE) as child:
            for step in range(options.documents // 50_000):
                count = sum(write_lines(inbox / f"{step}-{n}.jsonl", islice(arriving, 1000)) for n in range(25))
                count = sum(1 for _ in islice(child.stdout, count))
                resident = psutil.Process(child.pid).memory_info().rss
                print(f"{(step + 1) * count:,} documents: {resident / 1e6:.0f} MB", flush=True)
            child.terminate()


def small(path: Path, options: argparse.Namespace) -> None:
    """The size of smaller projects, and how soon a command answers from them."""
    for documents, topics in product((1000, 10_000, 100_000), (10, 100)):
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with Project.open(made := Path(folder, path.name)) as project:
                _, allowed = fill(project, documents, TOPICS[:topics])
            print(f"{documents:,} documents, {topics} topics: {_size(made, allowed)}; {_filtering_one_file(made)}")
            for reducer, filter_ in CLASSICAL if (documents, topics) == (10_000, 10) else ():
                with Project.open(copy := Path(shutil.copy(made, made.with_stem(filter_)))) as project:
                    project.routing.choose(filter_, reducer)
                print(f"  with {reducer} + {filter_}: {_size(copy, allowed)}; {_filtering_one_file(copy)}")


def _size(path: Path, allowed: float) -> str:
    return f"file {path.stat().st_size / 1e6:.1f} MB, {path.stat().st_size / allowed:.0%} of what is allowed"


def _filtering_one_file(path: Path) -> str:
    one = path.with_name("one.txt")
    one.write_text(next(stream(1, seed=1))[0].text, encoding="utf-8")
    return f"tdt filter on one file: {min(command('filter', path, one).seconds for _ in range(3)):.2f} s"


def _correction(project: Project, document, topic: str, relevant: bool) -> float:
    return 1000 * seconds(lambda: (project.judge([(document.id, topic, relevant)]), project.classify([document])))


if __name__ == "__main__":
    steps = {step.__name__: step for step in (build, use, labels, contend, archive, delete, watch, small)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("steps", nargs="*", default=list(steps))
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--megabytes", type=int, default=1000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.steps:
        steps[name](options.folder / "scale.tdt", options)

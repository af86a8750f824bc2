"""What the benchmarks share: clocks, peak memory, whole commands, and files of documents."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import orjson
import psutil

from tdt_app import Document


@dataclass
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0  # the peak of resident memory, with a command's child processes


@contextmanager
def measured(pid: int | None = None) -> Iterator[Cost]:
    cost, process, done = Cost(), psutil.Process(pid), threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while not done.wait(0.1):
                # Listing children reads the whole process table, which would slow the job that is being timed.
                children = process.children(recursive=True) if pid else []
                resident = sum(each.memory_info().rss for each in [process, *children])
                cost.megabytes = max(cost.megabytes, resident / 1e6)

    cost.megabytes = process.memory_info().rss / 1e6  # a quick job is not disturbed by looking
    watcher = threading.Thread(target=watch)
    watcher.start()
    began = time.perf_counter()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - began
        done.set()
        watcher.join()


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def command(*arguments: object) -> Cost:
    """The cost of `tdt` as a whole process."""
    words = [sys.executable, "-m", "tdt_app", *map(str, arguments)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        with measured(process.pid) as cost:
            errors = process.communicate()[1]
        if process.returncode:
            raise RuntimeError(errors.decode())
    return cost


def write_lines(path: Path, labelled: Iterable[tuple[Document, list[str]]], most_bytes: float = float("inf")) -> int:
    """Write documents as JSON Lines, and return how many."""
    count = 0
    with path.open("wb") as stream:
        for document, labels in labelled:
            fields = {name: getattr(document, name) for name in ("id", "title", "text", "date")}
            stream.write(orjson.dumps(fields | {"labels": labels}, option=orjson.OPT_APPEND_NEWLINE))
            count += 1
            if stream.tell() >= most_bytes:
                break
    return count

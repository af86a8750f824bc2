"""`tdt watch` and `tdt sources`."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from functools import partial

import orjson
import psutil
import pytest
from commands import TDT, rows, run
from source_support import ENGLISH, PATIENCE, eventually, rss, texts, write

from tdt_app import Project


def test_once(tmp_path, inbox, web):
    path = tmp_path / "a.tdt"
    write(inbox / "a.csv", "Notes,Day,text\nTugs,01/02/2026,x\n")
    web.pages["/feed"] = rss({"title": "Harbour", "description": ENGLISH})
    options = ("--text-column", "notes", "--date-column", "day", "--date-order", "dmy", "--group", "Desk")
    decisions = rows(run("watch", path, inbox, web.url("/feed"), "--once", *options))
    assert [decision["backlog"] for decision in decisions] == [True, True]
    write(inbox / "b.exe", b"\0\0\0")
    listed = rows(run("sources", path, "--pause", 2))
    assert [(row["group"], row["health"]) for row in listed] == [("Desk", "paused"), ("Desk", "ok")]
    assert "b.exe: This kind of file is not supported" in run("watch", path, "--once", status=1).stderr
    assert [row["cause"] for row in rows(run("sources", path, "--problems"))] == ["unsupported"]
    with Project.open(path) as project:
        assert texts(project) == [ENGLISH, "Tugs"]


def test_nothing_to_watch(tmp_path):
    run("watch", tmp_path / "a.tdt", status=1)
    assert not (tmp_path / "a.tdt").exists()
    assert "no folder" in run("watch", tmp_path / "a.tdt", tmp_path / "absent", status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="signals cannot be sent there")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly(tmp_path, inbox, number):
    write(inbox / "a.eml", f"Subject: Harbour\n\n{ENGLISH}")
    command = [*TDT, "watch", tmp_path / "a.tdt", inbox]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            line = process.stdout.readline()
            assert line, process.stderr.read().decode()
            assert orjson.loads(line)["id"].endswith("a.eml")
            parsers = psutil.Process(process.pid).children()
            process.send_signal(number)
            said = process.communicate(timeout=PATIENCE)[1].decode()
        finally:
            process.kill()
    assert (process.returncode, said.splitlines()[-1]) == (0, "Added 1 document."), said
    assert parsers
    assert not any(parser.is_running() for parser in parsers)
    assert not (tmp_path / "a.tdt-wal").exists()


def test_a_soak_leaves_no_threads_handles_or_memory_behind(project, inbox, web):
    """Each round edits a message and a feed's item, and waits for both. TDT_SOAK_ROUNDS=2000 makes a long run."""
    process = psutil.Process()
    handles = process.num_handles if sys.platform == "win32" else process.num_fds
    folder, feed = project.sources.add(inbox), project.sources.add(web.url("/feed"))
    numbers = itertools.count()

    def has_arrived(text):
        return [project.library.get(decision.id).text for decision in project.decisions()] == [text, text]

    def soak(rounds):
        for number in itertools.islice(numbers, rounds):
            text = f"{ENGLISH} {number % 10}"
            write(inbox / "a.part", f"Subject: Harbour\n\n{text}").replace(inbox / "a.eml")
            web.pages["/feed"] = rss({"title": "Harbour", "guid": "1", "description": text})
            project.sources.check_now(feed.id)
            if number % 2:
                project.sources.update(folder.id, name=text)  # which starts its watch afresh
            eventually(partial(has_arrived, text))
        eventually(lambda: not any(thread.name.startswith("tdt-feed") for thread in threading.enumerate()))
        web.requests.clear()
        gc.collect()
        used = threading.active_count(), handles(), tracemalloc.get_traced_memory()[0], process.memory_info().rss
        print("threads {}, handles {}, Python's bytes {:,}, resident bytes {:,}".format(*used))
        return used

    half = int(os.environ.get("TDT_SOAK_ROUNDS", 24)) // 2
    project.sources.start()
    soak(3)
    tracemalloc.start()
    try:
        grown = [after - before for before, after in zip(soak(half), soak(half), strict=True)]
    finally:
        tracemalloc.stop()
    # Pools of parsers and of connections fill up only when their work happens to overlap.
    assert [more <= most for more, most in zip(grown, (5, 10, 300_000, 30_000_000), strict=True)] == [True] * 4, grown
    project.sources.stop()
    watching = ("tdt-feed", "tdt-folder", "tdt-monitor", "tdt-parser")
    eventually(lambda: not any(thread.name.startswith(watching) for thread in threading.enumerate()))

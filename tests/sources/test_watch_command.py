"""`tdt watch` and `tdt sources`."""

import gc
import signal
import subprocess
import sys
import threading
import tracemalloc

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
    write(inbox / "b.png", b"\0\0\0")
    listed = rows(run("sources", path, "--pause", 2))
    assert [(row["group"], row["health"]) for row in listed] == [("Desk", "paused"), ("Desk", "ok")]
    assert "b.png: This kind of file is not supported" in run("watch", path, "--once", status=1).stderr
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
    assert (process.returncode, said.splitlines()[-1]) == (0, "Added 1 document.")
    assert parsers
    assert not any(parser.is_running() for parser in parsers)
    assert not (tmp_path / "a.tdt-wal").exists()


def test_a_soak_leaves_no_threads_handles_or_memory_behind(project, inbox, web):
    process = psutil.Process()
    handles = process.num_handles if sys.platform == "win32" else process.num_fds
    web.pages["/feed"] = rss({"title": "Harbour", "description": ENGLISH})
    folder, feed = project.sources.add(inbox), project.sources.add(web.url("/feed"))

    def soak(rounds):
        project.sources.start()
        for _ in range(rounds):
            seen = project.sources[feed.id].checked
            write(inbox / "a.txt", f"{ENGLISH} {seen}")
            project.sources.update(folder.id, name=str(seen))
            project.sources.check_now()
            eventually(lambda: project.sources[feed.id].checked != seen)  # noqa: B023
        project.sources.stop()
        eventually(
            lambda: not [t for t in threading.enumerate() if t.name.startswith(("tdt-feed", "tdt-fold", "tdt-mon"))]
        )
        gc.collect()
        return threading.active_count(), handles(), tracemalloc.get_traced_memory()[0]

    threads, opened, _ = soak(3)
    tracemalloc.start()
    try:
        after = soak(25)
    finally:
        tracemalloc.stop()
    # The store keeps a connection, with two handles, for each thread that has read at the same time.
    assert (after[0] <= threads + 1, after[1] <= opened + 8, after[2] < 1_500_000) == (True, True, True), after

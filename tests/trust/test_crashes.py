"""Whatever happens to the process or the disk, the project reopens whole. TDT_KILLS=200 gives the long run."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from commands import TDT, rows, run, run_process, write_lines
from news import article, articles, snapshot
from trust.work import DOCUMENTS, SLOW_MIGRATION

from tdt_app import Project
from tdt_app.store import schema

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX limits and permissions")


def start_work(path):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, Path(__file__).with_name("work.py"), path]
    worker = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    assert worker.stdout.readline() == "ready\n"
    return worker


def test_nothing_acknowledged_is_lost_when_killed(tmp_path, monkeypatch):
    with start_work(tmp_path / "whole.tdt") as worker:
        began = time.monotonic()
        assert len(worker.stdout.read().split()) == 36
    duration, rng, kills = time.monotonic() - began, random.Random(0), int(os.environ.get("TDT_KILLS", 6))
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, SLOW_MIGRATION])
    for kill in range(kills):
        path = tmp_path / "killed" / "desk.tdt"
        path.parent.mkdir()
        with start_work(path) as worker:
            time.sleep(duration * (kill + rng.random()) / kills)
            worker.kill()
            acknowledged = worker.stdout.read().split()
        with Project.open(path) as project:
            for row in project.library.rows(project.library.rows_of(acknowledged)):
                assert row.verdicts == {row.id.split("-")[0]: True}
            assert [d.id for d in project.add(DOCUMENTS)] == [d.id for d in project.decisions()]
            assert len(project.library.find("NOT zzzz")) == len(DOCUMENTS)
        with Project.open(path, readonly=True) as project:
            assert project.upkeep.check() == []
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("SELECT count(*) FROM migrated").fetchone() == (400_000,)
        shutil.rmtree(path.parent)


@posix_only
def test_a_full_disk_gives_a_sentence_and_the_import_finishes_later(taught, tmp_path):
    import resource

    taught.close()
    archive = write_lines(tmp_path / "archive.jsonl", articles(2000, start=100))
    room = taught.path.stat().st_size + 1_000_000

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = run_process("add", taught.path, archive, preexec_fn=limit, text=True)
    assert (result.returncode, "is full" in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    run("add", taught.path, archive)
    (status,) = rows(run("status", taught.path))
    assert (status["documents"], status["topics"][0]["examples"]) == (8120, 8)
    result = run_process("export", taught.path, "-o", tmp_path / "all.jsonl", preexec_fn=limit, text=True)
    assert "Cannot write" in result.stderr
    assert not [path for path in tmp_path.iterdir() if path.suffix == ".jsonl" and path != archive]


@posix_only
def test_a_project_in_a_read_only_folder_can_be_read_and_refuses_writing(taught, tmp_path):
    as_root = os.geteuid() == 0
    if as_root and not shutil.which("setpriv"):
        pytest.skip("permissions do not bind root")
    command = [*(["setpriv", "--bounding-set=-dac_override"] if as_root else []), *TDT]
    taught.close()
    tmp_path.chmod(0o555)
    try:
        read = subprocess.run([*command, "export", taught.path], capture_output=True, text=True)
        write = subprocess.run([*command, "label", taught.path, "oil-9", "oil"], capture_output=True, text=True)
    finally:
        tmp_path.chmod(0o755)
    assert len(rows(read)) == 120
    assert (write.returncode, "read-only" in write.stderr) == (1, True)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM caches",
        "UPDATE caches SET data = randomblob(300)",
        "UPDATE caches SET data = substr(data, 1, 200) || zeroblob(50) || substr(data, 251)",
    ],
)
def test_harmed_caches_are_rebuilt_unasked(taught, harm):
    before = snapshot(taught)
    taught.close()
    with closing(sqlite3.connect(taught.path)) as db, db:
        assert db.execute(harm).rowcount >= 2
    with Project.open(taught.path) as project:
        assert [(d[0], d[1], d[4]) for d in snapshot(project)] == [(d[0], d[1], d[4]) for d in before]
        copy = article("oil", 3)
        copy.id = "copy"
        assert project.add([copy])[0].story == next(project.routing.decisions(["oil-3"])).story


@pytest.mark.parametrize("harm", ["DELETE FROM search_data", "UPDATE search_data SET block = randomblob(40)"])
def test_check_rebuilds_the_index_and_the_lists(taught, harm):
    taught.close()
    before = rows(run("search", taught.path, "refinery", "--topic", "oil"))
    with closing(sqlite3.connect(taught.path)) as db:
        db.executescript(f"{harm}; DELETE FROM claims; DELETE FROM caches")
    run("check", taught.path)
    assert (
        [row["id"] for row in rows(run("search", taught.path, "refinery", "--topic", "oil"))]
        == [row["id"] for row in before]
        != []
    )


def test_check_finds_a_changed_text_and_a_damaged_page(taught):
    taught.close()
    with closing(sqlite3.connect(taught.path)) as db, db:
        db.execute("UPDATE texts SET text = 'other' WHERE row = 0")
        (page,), (size,) = (
            db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'texts'").fetchone(),
            db.execute("PRAGMA page_size").fetchone(),
        )
    assert "“oil-0” is not what was stored" in run("check", taught.path, status=1).stderr
    with taught.path.open("r+b") as stream:
        stream.seek((page - 1) * size)
        stream.write(b"\xff" * 100)
    assert "damaged" in run("check", taught.path, status=1).stderr

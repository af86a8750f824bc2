"""Whatever happens to the process or the disk, the project reopens whole. TDT_KILLS=200 gives the long run."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import killable
import pytest
from commands import TDT, rows, run, run_process, write_lines
from killable import DOCUMENTS, SLOW_MIGRATION
from news import articles, snapshot

from tdt_app import Project
from tdt_app.errors import StorageError
from tdt_app.store import schema
from tdt_app.store.schema.step import Step

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX limits and permissions")


def start_work(path, stage="work"):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, killable.__file__, stage, path]
    worker = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    assert worker.stdout.readline() == "ready\n"
    return worker


def test_nothing_acknowledged_is_lost_when_killed(tmp_path, monkeypatch):
    with start_work(tmp_path / "whole.tdt") as worker:
        began = time.monotonic()
        assert len(worker.stdout.read().split()) == 36
    duration, rng, kills = time.monotonic() - began, random.Random(0), int(os.environ.get("TDT_KILLS", 6))
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, [Step(SLOW_MIGRATION)]])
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


@pytest.mark.parametrize("stage", ["migration", "check"])
def test_a_kill_in_the_middle_of_rewriting_the_file_changes_nothing(taught, tmp_path, stage):
    before = snapshot(taught)
    taught.close()
    with start_work(taught.path, stage) as worker:
        worker.kill()
    with Project.open(taught.path) as project:
        assert snapshot(project) == before
        assert len(project.library.find("NOT zzzz")) == 120 > len(project.library.find("refinery")) > 0
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == []


def test_a_label_that_finds_the_disk_full_is_not_acknowledged_and_leaves_nothing(taught):
    db, before = taught._workspace.db, snapshot(taught)
    labels = {document.id: [f"topic {n}" for n in range(50)] for document in articles(30)}
    db.rewrite(lambda _: None)
    db.execute("PRAGMA max_page_count = 1")  # SQLite takes that as "no more than now"
    with pytest.raises(StorageError, match="is full"):
        taught.label(labels)
    assert (snapshot(taught), len(taught.topics), len(taught.history.log())) == (before, 2, 1)
    db.execute("PRAGMA max_page_count = 1000000")
    taught.label(labels)
    assert len(taught.topics) == 52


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
    result = run_process("check", taught.path, preexec_fn=limit, text=True)
    assert (result.returncode, "is full" in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    run("check", taught.path, "--verify-only")
    result = run_process("export", taught.path, "-o", tmp_path / "all.jsonl", preexec_fn=limit, text=True)
    assert "Cannot write" in result.stderr
    assert not [path for path in tmp_path.iterdir() if path.suffix == ".jsonl" and path != archive]


@posix_only
@pytest.mark.parametrize("protected", ["folder", "file"])
def test_a_read_only_project_can_be_read_and_refuses_writing_until_it_is_released(taught, tmp_path, protected):
    as_root = os.geteuid() == 0
    if as_root and not shutil.which("setpriv"):
        pytest.skip("permissions do not bind root")

    def tdt(*words):
        command = [*(["setpriv", "--bounding-set=-dac_override"] if as_root else []), *TDT, *words]
        return subprocess.run(command, capture_output=True, text=True)

    taught.close()
    path = tmp_path if protected == "folder" else taught.path
    path.chmod(0o555)
    try:
        read, write = tdt("export", taught.path), tdt("label", taught.path, "oil-9", "oil")
    finally:
        path.chmod(0o755)
    assert len(rows(read)) == 120
    assert (write.returncode, "read-only" in write.stderr) == (1, True)
    assert tdt("label", taught.path, "oil-9", "oil").returncode == 0

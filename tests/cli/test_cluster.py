import json
import os
import signal
from functools import partial

import pytest
from commands import run, write_lines
from news import articles

from tdt_app.project.files import cluster
from tdt_app.sources import shares

distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_the_local_result_though_a_worker_is_killed(taught, tmp_path, monkeypatch):
    archive = write_lines(tmp_path / "archive.jsonl", articles(500, start=100))
    (tmp_path / "note.md").write_text("# Crude\n\nbarrel refinery pipeline")
    taught.files.filter([archive, tmp_path / "note.md"], tmp_path / "local.jsonl")
    local = (tmp_path / "local.jsonl").read_bytes()
    assert json.loads(local.splitlines()[0])["topics"] == ["oil"]
    monkeypatch.setattr(cluster, "shares", partial(shares, size=20_000))

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as workers:
        address, victims = workers.scheduler_address, [workers.workers[0].pid]

        def kill_one(done, total):
            if done > 300 and victims:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

        taught.files.filter(
            [archive, tmp_path / "note.md"], tmp_path / "far.jsonl", scheduler=address, progress=kill_one
        )
        assert not victims
        assert (tmp_path / "far.jsonl").read_bytes() == local
        assert run("filter", taught.path, archive, tmp_path / "note.md", "--scheduler", address).stdout_bytes == local

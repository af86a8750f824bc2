"""A merge that is killed has changed no verdict or all of them, and running it again finishes it."""

import os
import random
import shutil
import subprocess
import sys
import time

from news import articles
from team_support import disputes, shown, verdicts

from tdt_app import Project

MERGE = """
import sys, time
from tdt_app import Project
with Project.open(sys.argv[1] + ".warm", live=True) as project:
    project.team.merge(sys.argv[2])
    project.history.undo()
with Project.open(sys.argv[1], live=True) as project:
    started = time.monotonic()
    print("ready", flush=True)
    project.team.merge(sys.argv[2])
    print(time.monotonic() - started, flush=True)
    time.sleep(600)
"""


def test_a_merge_killed_at_a_random_moment(ada, wen, tmp_path):
    wen.add(articles(100, 10))
    wen.judge((row.id, "music", row.id.startswith("music")) for row in shown(wen))
    ada.judge([("music-0", "music", False)])
    before, theirs, rng, duration = verdicts(ada), verdicts(wen), random.Random(0), None
    after = theirs | before
    ada.close()
    for turn in range(1 + int(os.environ.get("TDT_MERGE_ROUNDS", 1))):
        path = shutil.copy(ada.path, tmp_path / f"{turn}.tdt")
        with subprocess.Popen([sys.executable, "-c", MERGE, path, wen.path], stdout=subprocess.PIPE) as child:
            assert child.stdout.readline().strip() == b"ready"
            if duration is None:  # the first is killed just after it is acknowledged
                duration = float(child.stdout.readline())
            else:
                time.sleep(rng.uniform(0, duration))
            child.kill()
        with Project.open(path, live=True) as project:
            assert verdicts(project) in ([before, after] if turn else [after])
            project.team.merge(wen.path)
            assert (verdicts(project), len(project.library)) == (after, 440)
            assert list(disputes(project)) == [("music-0", "music")]
            assert project.upkeep.check() == []

"""A program to be killed: `killable.py STAGE PROJECT`. It prints "ready" when its time has come."""

import sys
import time

from news import articles

from tdt_app import Project
from tdt_app.store import opening, schema, search
from tdt_app.store.schema.step import Step

DOCUMENTS = articles(300)
SLOW_MIGRATION = """
CREATE TABLE migrated AS
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400000) SELECT i FROM n;
"""


def work(path):
    """Import, label, retrain and migrate, and print each label once it is acknowledged."""
    with Project.open(f"{path}.warm") as warm:
        warm.add(DOCUMENTS[:8])
        warm.judge([("oil-0", "oil", True)])
    print("ready", flush=True)
    with Project.open(path, live=True) as project:
        for start in range(0, len(DOCUMENTS), 100):
            project.add(DOCUMENTS[start : start + 100])
            for document in DOCUMENTS[start : start + 3]:
                project.judge([(document.id, document.id.split("-")[0], True)])
                print(document.id, flush=True)
            project.routing.reroute()
    schema.MIGRATIONS.append([Step(SLOW_MIGRATION)])
    Project.open(path).close()


def await_the_kill(*_):
    print("ready", flush=True)
    time.sleep(600)


def migration(path):
    """Stop inside a migration whose damage has already spilled into the log."""
    connect = opening.connect

    def connect_with_function(*arguments):
        connection = connect(*arguments)
        connection.create_function("await_the_kill", 0, await_the_kill)
        return connection

    opening.connect = connect_with_function
    schema.MIGRATIONS.append(
        [Step(f"PRAGMA cache_size = 5; DELETE FROM verdicts; {SLOW_MIGRATION} SELECT await_the_kill();")]
    )
    Project.open(path)


def check(path):
    """Stop while the caches are being rebuilt."""
    search.index = await_the_kill
    Project.open(path).upkeep.check()


if __name__ == "__main__":
    {"work": work, "migration": migration, "check": check}[sys.argv[1]](sys.argv[2])

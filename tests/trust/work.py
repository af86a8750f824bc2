"""A program to be killed: it imports, labels, retrains and migrates, and prints each label once acknowledged."""

import sys

from news import articles

from tdt_app import Project
from tdt_app.store import schema

DOCUMENTS = articles(300)
SLOW_MIGRATION = """
CREATE TABLE migrated AS
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400000) SELECT i FROM n;
"""


def work(path):
    with Project.open(path, live=True) as project:
        for start in range(0, len(DOCUMENTS), 100):
            project.add(DOCUMENTS[start : start + 100])
            for document in DOCUMENTS[start : start + 3]:
                project.judge([(document.id, document.id.split("-")[0], True)])
                print(document.id, flush=True)
            project.routing.reroute()
    schema.MIGRATIONS.append(SLOW_MIGRATION)
    Project.open(path).close()


if __name__ == "__main__":
    with Project.open(f"{sys.argv[1]}.warm") as warm:
        warm.add(DOCUMENTS[:8])
        warm.judge([("oil-0", "oil", True)])
    print("ready", flush=True)
    work(sys.argv[1])

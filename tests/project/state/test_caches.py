"""Nothing is kept only in a cache, and `tdt check` tells damage that it can mend from damage that it cannot."""

import sqlite3
from contextlib import closing

import pytest
from commands import rows, run
from news import article, snapshot

from tdt_app import Project
from tdt_app.store import schema


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def spoil_page_of(path, table):
    ((page, size),) = query(
        path, f"SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = '{table}'"
    )
    with path.open("r+b") as stream:
        stream.seek((page - 1) * size)
        stream.write(b"\xff" * 100)


def found(path):
    return [row["id"] for row in rows(run("search", path, "refinery", "--topic", "oil"))]


def test_every_table_is_primary_or_a_cache(empty):
    names = query(empty.path, "SELECT name FROM sqlite_master WHERE type = 'table'")
    ours = [name for (name,) in names if not name.startswith(("sqlite_", "search_"))]
    assert sorted(ours) == sorted(schema.PRIMARY + schema.CACHES)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM caches",
        "UPDATE caches SET data = randomblob(300)",
        "UPDATE caches SET data = substr(data, 1, 200) || zeroblob(50) || substr(data, 251)",
    ],
)
def test_harmed_fitted_state_is_rebuilt_unasked(taught, monkeypatch, harm):
    monkeypatch.setattr("tdt_app.project.state.live_filter._FEW_DOCUMENTS", 0)  # or so small a filter is not saved
    before = snapshot(taught)
    taught.close()
    with closing(sqlite3.connect(taught.path)) as db, db:
        assert db.execute(harm).rowcount >= 2
    with Project.open(taught.path) as project:
        assert [(d[0], d[1], d[4]) for d in snapshot(project)] == [(d[0], d[1], d[4]) for d in before]
        copy = article("oil", 3)
        copy.id = "copy"
        assert project.add([copy])[0].story == next(project.routing.decisions(["oil-3"])).story


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM search_data; DELETE FROM claims; DELETE FROM caches",
        "UPDATE search_data SET block = randomblob(40); UPDATE claims SET accepted = 0",
        "; ".join(f"DROP TABLE {table}" for table in schema.CACHES),
    ],
)
def test_check_rebuilds_the_index_and_the_lists(taught, harm):
    taught.close()
    before = found(taught.path)
    with closing(sqlite3.connect(taught.path)) as db:
        db.executescript(harm)
    run("check", taught.path)
    assert found(taught.path) == before != []


@pytest.mark.parametrize("table", ["claims", "claims_by_topic", "routed", "search_data", "embeddings", "caches"])
def test_check_mends_a_damaged_page_of_a_cache(taught, table):
    taught.close()
    before = found(taught.path)
    spoil_page_of(taught.path, table)
    assert "Only the caches are damaged" in run("check", taught.path, "--verify-only", status=1).stderr
    run("check", taught.path)
    assert query(taught.path, "PRAGMA integrity_check") == [("ok",)]
    assert found(taught.path) == before


def test_check_keeps_every_primary_row_while_another_program_reads(taught, tmp_path):
    taught.library.delete(["music-3"])
    taught.stories.rename(0, "Wells")
    taught.review.queue("oil", "audit")
    taught.review.prove("oil")
    taught.sources.remove(taught.sources.add(tmp_path, paused=True).id)
    taught.routing.reroute()
    tables = [table for table in (*schema.PRIMARY, "sqlite_sequence") if table != "documents"]

    def primary():
        return [query(taught.path, f"SELECT * FROM {table}") for table in tables], [d[:2] for d in snapshot(taught)]

    before = primary()
    with Project.open(taught.path, readonly=True) as reader:
        hits = reader.library.find("refinery")
        assert taught.upkeep.check() == []
        assert reader.library.find("refinery") == hits
    assert primary() == before


def test_check_finds_a_changed_text_and_a_damaged_page_and_then_changes_nothing(taught):
    taught.close()
    with closing(sqlite3.connect(taught.path)) as db, db:
        db.execute("UPDATE texts SET text = 'other' WHERE row = 0")
    assert "“oil-0” is not what was stored" in run("check", taught.path, status=1).stderr
    spoil_page_of(taught.path, "verdicts")
    before = taught.path.read_bytes()
    assert "Go back to a backup" in run("check", taught.path, status=1).stderr
    assert taught.path.read_bytes() == before

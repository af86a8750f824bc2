"""A project saved by each released format opens whole. The saved files must never be made again."""

import lzma
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from news import article
from released import VERSION_1

from tdt_app import Document, Project
from tdt_app.project import Query, Rules


@pytest.fixture
def old_file(tmp_path):
    path = tmp_path / "old.tdt"
    path.write_bytes(lzma.decompress(VERSION_1.read_bytes()))
    return path


@pytest.fixture
def version_1(old_file):
    with Project.open(old_file) as project:
        yield project


def test_a_reader_gets_all_of_version_1_and_leaves_the_file_as_it_was(old_file):
    before = old_file.read_bytes()
    with Project.open(old_file, readonly=True) as project:
        assert len(list(project.decisions())) == 41
        assert project.library.rows(project.library.find("原油"))[0].verdicts == {"oil": True}
    assert [path.read_bytes() for path in old_file.parent.iterdir()] == [before]


def test_version_1_opens_whole(version_1):
    library, oil = version_1.library, version_1.topics["oil"]
    date = datetime(2026, 3, 2, 8, tzinfo=UTC)
    assert len(library) == 41
    assert library.get("zh") == Document(
        "原油价格上涨", "zh", "油价", date, "wire", "https://example.org/a", {"desk": "Asia"}
    )
    (row,) = library.rows(library.find("原油"))
    assert (row.starred, row.note, row.verdicts) == (True, "Ask Ada", {"oil": True})
    assert [revision.text for revision in library.revisions("oil-10")] == [article("oil", 10).text]
    assert library.arrival("oil-10") == {"oil": (0.98, True)}
    assert library.saved_searches() == {"Crude": Query("crude", topic="oil")}
    assert (oil.keywords, oil.rules, oil.lean) == ("crude", Rules(never=("olive oil",)), 0.25)
    assert [(s.examples, s.counterexamples) for s in version_1.topics.summaries()] == [(10, 11), (8, 8)]
    assert (version_1.stories.get(15).title, version_1.stories.documents(15)[0]) == ("Tour", "music-3")
    assert [(source.group, source.paused) for source in version_1.sources] == [("Wires", True)]
    assert [action.author for action in version_1.history.log()] == ["Wen"] * 10


def test_version_1_goes_on_working(version_1):
    assert version_1.add([article("football", 90)])[0].topics == ("football",)
    assert version_1.upkeep.check() == []
    while version_1.history.undo():
        pass
    assert list(version_1.topics) == []


def test_a_migrated_project_has_the_tables_of_a_new_one(version_1, empty):
    def tables(project):
        with closing(sqlite3.connect(project.path)) as db:
            return db.execute("SELECT name, sql FROM sqlite_master ORDER BY name").fetchall()

    assert tables(version_1) == tables(empty)


def test_version_1s_moved_files_loose_copies_and_bare_days_are_brought_up_to_date(old_file):
    with closing(sqlite3.connect(old_file)) as db, db:
        columns = "id, kind, location, scope, name, interval"
        db.execute(f"INSERT INTO sources ({columns}) VALUES (9, 'folder', '/in', '/in', 'in', 5)")
        for row, name, scope in ((0, "b.txt", "/in/a.txt"), (1, "a.txt", "/in/a.txt~2")):
            db.execute("INSERT INTO ledger VALUES (9, ?, 1, 1, '', ?, NULL)", [name, scope])
            db.execute("UPDATE documents SET id = ?, source = ? WHERE row = ?", [scope, f"/in/{name}", row])
        db.execute("UPDATE documents SET copy_of = 0, date = 86400 WHERE row = 2")
    with Project.open(old_file) as project:
        library = project.library
        assert library.ids_of([0, 1]) == ["/in/b.txt", "/in/a.txt"]
        assert library.rows_of(["/in/a.txt~2"]) == [1]
        assert (library.with_copies([0]), bool(project.stories.differences("医疗-0"))) == ([0], True)
        assert (library.get("医疗-0").date, project.upkeep.check()) == (datetime(1970, 1, 2), [])

import os
import random
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from commands import rows, run, run_process, write_lines
from news import article, articles, snapshot

from tdt_app import Document, Project, TdtError
from tdt_app.project import Query, Rules
from tdt_app.store import schema
from tdt_app.store.schema.step import Step


def everything(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("script", "sentence"),
    [
        (None, "not a TDT project"),
        ("CREATE TABLE accounts (name)", "not a TDT project"),
        (f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 99", "newer TDT"),
    ],
)
@pytest.mark.parametrize("readonly", [False, True])
def test_a_foreign_or_newer_file_is_refused_untouched(tmp_path, script, sentence, readonly):
    path = tmp_path / "other.tdt"
    if script:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)
    else:
        path.write_text("Minutes of the meeting\n" * 40)
    before = everything(tmp_path)
    with pytest.raises(TdtError, match=sentence):
        Project.open(path, readonly)
    assert everything(tmp_path) == before


def test_a_tiny_file_that_is_not_a_project_is_not_overwritten(tmp_path):
    (tmp_path / "note.txt").write_text("x")
    with pytest.raises(TdtError, match="not a TDT project"):
        Project.open(tmp_path / "note.txt")
    assert everything(tmp_path) == {"note.txt": b"x"}


def test_a_migration_backs_up_first_and_a_failed_one_changes_nothing(taught, monkeypatch):
    before, released = snapshot(taught), schema.MIGRATIONS
    taught.close()
    failing = [Step("DELETE FROM verdicts;"), Step(convert=lambda db: db.execute("SELECT no_such_function()"))]
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, failing])
    with pytest.raises(sqlite3.OperationalError):
        Project.open(taught.path)
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, [Step("CREATE TABLE later (x);")]])
    with Project.open(taught.path) as project:
        assert snapshot(project) == before
    monkeypatch.undo()
    with Project.open(taught.path.with_name(f"desk.v{len(released)}-backup.tdt")) as backup:
        assert snapshot(backup) == before


def test_other_programs_read_an_open_project_and_a_second_writer_is_told(taught, tmp_path):
    archive = write_lines(tmp_path / "in.jsonl", [article("oil", 90)])
    assert rows(run_process("filter", taught.path, archive))[0]["topics"] == ["oil"]
    assert len(rows(run("export", taught.path))) == 120
    second = run_process("add", taught.path, archive, text=True)
    assert (second.returncode, "already open for writing" in second.stderr) == (1, True)
    with Project.open(taught.path, readonly=True) as reader:
        assert len(reader.topics) == 2
        taught.judge([("music-0", "music", True)])
        assert next(reader.routing.decisions(["music-0"])).topics == ("music",)
        with pytest.raises(TdtError, match="reading only"):
            reader.add([Document("x")])


def test_counts_from_another_program_are_current(taught):
    routed = sum("oil" in decision.topics for decision in taught.decisions())
    assert rows(run("status", taught.path))[0]["topics"][0]["routed"] == routed > 8


def test_labels_and_backups_made_during_an_import_are_whole(taught, tmp_path):
    def bring():
        for start in range(100, 600, 50):
            taught.add(articles(50, start))

    importing = threading.Thread(target=bring)
    importing.start()
    for number in range(20):
        taught.judge([(f"music-{number}", "music", True)])
    run("backup", taught.path, tmp_path / "copy.tdt")
    importing.join()
    assert len(taught.library) == 2120
    with Project.open(tmp_path / "copy.tdt") as copy:
        assert copy.upkeep.check() == []
        assert (copy.topics.summaries()[2].examples, len(copy.library) % 200) == (20, 120)


def test_constant_labelling_does_not_starve_an_import(taught):
    imported = threading.Event()

    def label(number):
        return any(
            taught.judge([(f"music-{number}", "music", turn % 2 == 0)]) or imported.is_set() for turn in range(3000)
        )

    with ThreadPoolExecutor(3) as threads:
        labellers = [threads.submit(label, number) for number in range(3)]
        taught.add(articles(5, 100))
        imported.set()
        assert all(labeller.result() for labeller in labellers)


def test_a_backup_never_replaces_an_open_project(taught, tmp_path):
    with Project.open(tmp_path / "other.tdt") as other:
        other.add([Document("x")])
        for path in (taught.path, other.path, f"{taught.path}-wal"):
            with pytest.raises(TdtError, match="another name"):
                taught.upkeep.backup(path)


def test_handing_over_the_examples_leaves_the_rest_behind(taught, tmp_path):
    taught.add([Document("confidential xylophone", "secret")])
    taught.library.note("oil-0", "private zeppelin")
    taught.judge([("music-0", "music", True), ("music-1", "oil", False)])
    taught.topics.update("oil", rules=Rules(never=("palm",)), lean=0.25)
    run("backup", taught.path, tmp_path / "gift.tdt", "--examples-only")
    assert not any(word in (tmp_path / "gift.tdt").read_bytes() for word in (b"xylophone", b"zeppelin"))
    with Project.open(tmp_path / "gift.tdt") as gift:
        assert list(gift.topics) == list(taught.topics)
        judged = taught.library.rows(taught.library.rows_of(d.id for d in gift.decisions()))
        assert [row.verdicts for row in gift.library.rows(range(18))] == [row.verdicts for row in judged]
        assert len(gift.library) == 18


def test_a_colleague_points_a_paused_source_at_their_own_copy_and_gets_only_what_is_new(empty, tmp_path):
    def drop(folder, name):
        folder.mkdir(exist_ok=True)
        (folder / name).write_text(f"The report called {name}")
        os.utime(folder / name, (0, 1e9))  # long settled

    drop(tmp_path / "mine", "a.txt")
    empty.sources.add(tmp_path / "mine")
    empty.sources.check_once()
    empty.label({decision.id: ["reports"] for decision in empty.decisions()})
    run("backup", empty.path, tmp_path / "gift.tdt", "--hand-over")
    for name in ("a.txt", "b.txt"):
        drop(tmp_path / "theirs", name)
    with Project.open(tmp_path / "gift.tdt") as gift:
        (source,) = gift.sources
        assert source.paused
        gift.sources.relocate(source.id, tmp_path / "theirs")
        gift.sources.update(source.id, paused=False)
        gift.sources.check_once()
        listed = gift.library.rows(gift.library.find(Query(descending=False)))
        assert [(Path(row.source).parts[-2:], row.verdicts) for row in listed] == [
            (("theirs", "a.txt"), {"reports": True}),
            (("theirs", "b.txt"), {}),
        ]


def test_labels_given_while_the_file_is_rewritten_are_kept(taught):
    def rewrite():
        for number in range(5):
            taught.library.delete([f"医疗-{number}"])
            assert taught.upkeep.check() == []

    with ThreadPoolExecutor(1) as thread:
        rewriting, turns = thread.submit(rewrite), 0
        while not rewriting.done():
            taught.judge([("music-0", "music", turns % 2 == 0)])
            assert taught.library.find("refinery")
            turns += 1
        rewriting.result()
    assert (len(taught.history.log()), len(taught.library)) == (1 + turns, 115)


def test_deleting_really_removes_the_text(taught, tmp_path):
    secret = Document(
        "first xylophone " * 900, "quokka.txt", "Zeppelin 机密", source="/x/quokka.txt", meta={"a": "wombat"}
    )
    taught.add([secret, *articles(20, start=30)])
    taught.judge([("quokka.txt", "oil", True)])
    taught.add([replace(secret, text="second narwhal")])
    taught.add([replace(secret, text="second narwhal ocelot")])
    taught.library.note("quokka.txt", "pangolin")
    taught.upkeep.save_caches()
    taught.library.delete(["quokka.txt"])
    on_disk = b"".join(everything(tmp_path).values()).lower()
    words = ["xylophon", "quokka", "zeppelin", "机密", "wombat", "narwhal", "ocelot", "pangolin"]
    assert [word for word in words if word.encode() in on_disk] == []
    with closing(sqlite3.connect(taught.path)) as db:  # fitted state holds its terms, though hashed
        assert db.execute("SELECT count(*) FROM caches").fetchone() == (0,)
    taught.history.undo()
    taught.history.redo()
    assert (len(taught.library), taught.topics.summaries()[0].examples, taught.upkeep.check()) == (200, 8, [])


def test_no_copy_that_sqlite_left_behind_in_a_page_outlives_deleting(empty, tmp_path):
    """As pages split, rows move and leave their old bytes behind, which no secure delete overwrites."""
    rng = random.Random(0)
    marks = [f"mark{rng.randrange(10**9):09}" for _ in range(3000)]
    empty.add(Document(f"{mark} " * rng.randint(1, 99), mark * rng.randint(1, 20), mark) for mark in marks)
    empty.library.delete(d.id for d in list(empty.decisions())[::2])
    on_disk = b"".join(everything(tmp_path).values())
    assert {mark.decode() for mark in re.findall(rb"mark\d{9}", on_disk)} & set(marks) == set(marks[1::2])

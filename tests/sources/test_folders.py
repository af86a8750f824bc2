"""Watched folders, with real files."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from source_support import CHINESE, ENGLISH, eventually, lines, message, stored, texts, write

from tdt_app import Project
from tdt_app.errors import NotFoundError
from tdt_app.project import Columns, Query
from tdt_app.sources.folders.events import FolderEvents
from tdt_app.sources.folders.scanning import FolderScanner


def visit(project):
    """The ids that one visit brought."""
    updates = []
    project.sources.check_once(updates.append)
    return [decision.id for update in updates for decision in update.decisions]


def append(path, content):
    with path.open("ab") as stream:
        stream.write(content)


@pytest.fixture
def source(project, inbox):
    return project.sources.add(inbox)


def test_what_arrived_while_closed_is_found_once(tmp_path, inbox):
    write(inbox / "old.txt", ENGLISH)
    updates = []
    with Project.open(tmp_path / "a.tdt") as project:
        project.sources.add(inbox)
        project.sources.check_once(updates.append)
    write(inbox / "deep" / "new.txt", CHINESE)
    with Project.open(tmp_path / "a.tdt") as project:
        project.sources.check_once(updates.append)
        assert visit(project) == []
        (source,) = project.sources
    assert [(Path(d.id).name, update.backlog) for update in updates for d in update.decisions] == [
        ("old.txt", True),
        ("new.txt", False),
    ]
    assert (source.health, source.last_new is not None) == ("ok", True)


def test_live_drops_renames_into_place_and_moved_in_trees(project, tmp_path):
    (inbox := tmp_path / "live").mkdir()
    project.sources.start()
    source = project.sources.add(inbox)
    eventually(lambda: project.sources[source.id].health == "ok")
    write(inbox / "a.txt", "Dropped")
    write(inbox / "b.txt.part", "Downloaded").rename(inbox / "b.txt")
    write(tmp_path / "tree" / "deep" / "c.txt", "Moved in")
    (tmp_path / "tree").rename(inbox / "tree")
    eventually(lambda: texts(project) == ["Downloaded", "Dropped", "Moved in"])


def test_without_events_scans_still_find_files(project, inbox, source, monkeypatch):
    monkeypatch.setattr(FolderEvents, "dispatch", lambda *_: None)
    project.sources.start()
    eventually(lambda: project.sources[source.id].health == "ok")
    write(inbox / "a.txt", ENGLISH)
    eventually(lambda: texts(project) == [ENGLISH])


class Scanning:
    """A scanner on a clock that the test winds."""

    def __init__(self, folder):
        self.now = 0.0
        self.scanner = FolderScanner(str(folder), [], lambda: self.now)

    def after(self, seconds, being_written=()):
        self.now += seconds
        changes = list(self.scanner.scan(being_written).changes)
        for change in changes:
            self.scanner.record(change)
        return [(change.piece.start, change.piece.end or change.piece.size) for change in changes]


def test_a_half_written_file_waits_until_it_is_stable(tmp_path):
    scanning, path = Scanning(tmp_path), write(tmp_path / "a.txt", "Half")
    for _ in range(5):
        assert scanning.after(0.5) == []
        append(path, b".")
    assert scanning.after(0.5) == []
    assert scanning.after(5, being_written={str(path)}) == []
    assert scanning.after(0) == [(0, 9)]


def test_a_log_that_never_rests_is_read_up_to_its_last_whole_line(tmp_path):
    scanning, path = Scanning(tmp_path), write(tmp_path / "a.jsonl", '{"text":"a"}\n{"te')
    assert scanning.after(0) == []
    append(path, b'xt":"b"}')
    assert scanning.after(1.1) == [(0, 13)]
    assert scanning.after(0) + scanning.after(1) == [(13, 25)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports opening and closing")
def test_events_tell_which_files_are_still_open(tmp_path):
    events = FolderEvents(str(tmp_path), lambda: None)
    with (tmp_path / "a.txt").open("wb", buffering=0) as stream:
        stream.write(b"Half")
        eventually(lambda: events.being_written == {str(tmp_path / "a.txt")})
    eventually(lambda: not events.being_written)
    events.close()


def test_a_busy_file_is_retried(project, inbox, source, monkeypatch):
    write(inbox / "a.txt", ENGLISH)
    opener = Path.open

    def locked(path, *args, **options):
        if path.name == "a.txt":
            raise PermissionError(13, "In use by another program", str(path))
        return opener(path, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        assert visit(project) == []
    assert [problem.cause for problem in project.sources.problems.latest()] == ["busy"]
    assert (len(visit(project)), len(project.sources.problems)) == (1, 0)


def test_a_renamed_file_is_not_new_and_its_old_name_is_free(project, inbox, source):
    write(inbox / "a.txt", ENGLISH)
    (first,) = visit(project)
    project.label({first: ["ships"]})
    (inbox / "done").mkdir()
    (inbox / "a.txt").rename(inbox / "done" / "b.md")
    assert visit(project) == []
    write(inbox / "a.txt", CHINESE)
    write(inbox / "done" / "b.md", ENGLISH + " Later.")
    assert len(visit(project)) == 1
    moved, new = stored(project)
    assert (moved["id"], moved["labels"], new["id"]) == (str(inbox / "done" / "b.md"), ["ships"], first)
    assert (moved["text"], new["text"]) == (ENGLISH + " Later.", CHINESE)


def test_a_copy_is_a_document_and_a_touch_is_nothing(project, inbox, source):
    write(inbox / "a.txt", ENGLISH)
    visit(project)
    os.utime(inbox / "a.txt", (1, 1))
    shutil.copy(inbox / "a.txt", inbox / "b.txt")
    assert [Path(id_).name for id_ in visit(project)] == ["b.txt"]


def test_a_deleted_document_stays_deleted_until_its_file_says_something_else(project, inbox, source):
    write(inbox / "a.txt", ENGLISH)
    write(inbox / "b.csv", "id,text\n1,One\n")
    project.library.delete(visit(project))
    os.utime(inbox / "a.txt", (1, 1))
    append(inbox / "b.csv", b"2,Two\n")
    visit(project)
    assert texts(project) == ["Two"]
    write(inbox / "a.txt", CHINESE)
    visit(project)
    assert texts(project) == ["Two", CHINESE]


def test_growing_files_add_only_their_new_records(project, inbox, source):
    log, box = (
        write(inbox / "a.jsonl", lines({"text": "One"}) + b'{"text": "Tw'),
        write(inbox / "a.mbox", message(1)[:-8]),
    )
    assert len(visit(project)) == 2
    append(log, b'o"}\n' + lines({"text": "Three"}))
    append(box, (message(1)[-8:] + message(2)).encode())
    visit(project)
    assert texts(project) == ["Body of report 1.", "Body of report 2.", "One", "Three", "Two"]
    assert len(project.sources.problems) == 0


def test_a_rotated_log_brings_nothing_twice(project, inbox, source):
    log = write(inbox / "a.jsonl", lines({"id": 1, "text": "One"}, {"id": 2, "text": "Two"}))
    visit(project)
    log.rename(inbox / "a.1.jsonl")
    write(log, lines({"id": 1, "text": "Three"}))
    assert len(visit(project)) == 1
    assert (texts(project), visit(project)) == (["One", "Three", "Two"], [])


def test_a_vanished_folder_loses_nothing_and_may_be_relocated(project, inbox, source, tmp_path):
    write(inbox / "a.txt", ENGLISH)
    visit(project)
    moved = inbox.rename(tmp_path / "elsewhere")
    assert (visit(project), project.sources[source.id].health, texts(project)) == ([], "failing", [ENGLISH])
    source = project.sources.relocate(source.id, moved)
    assert (visit(project), project.sources[source.id].health, len(project.sources.problems)) == ([], "ok", 0)
    assert len(project.library.find(Query(source=source.location))) == 1
    (moved / "a.txt").unlink()
    project.sources.remove(source.id)
    assert (list(project.sources), texts(project)) == ([], [ENGLISH])


def test_what_is_passed_over(inbox):
    for name in ("~$a.docx", ".~lock.a.odt#", ".git/config", "a.txt~", "Thumbs.db", "a.crdownload", "p_files/a.js"):
        write(inbox / name, "Noise")
    write(inbox / "p.html", f"<p>{ENGLISH}</p>")
    if sys.platform != "win32":
        (inbox / "loop").symlink_to(inbox)
        (inbox / "up").symlink_to(inbox.parent)
        (inbox / "self").symlink_to(inbox / "self")
        os.mkfifo(inbox / "pipe.txt")
    with Project.open(inbox / "own.tdt") as project:
        project.sources.add(inbox)
        assert ([Path(id_).name for id_ in visit(project)], len(project.sources.problems)) == (["p.html"], 0)


def test_problems_are_listed_retried_and_cleared(project, inbox, source):
    write(inbox / "a.csv", "text,date\nOne,01/02/2026\n")
    program = write(inbox / "b.exe", b"\0\0\0\0")
    visit(project)
    assert sorted(problem.cause for problem in project.sources.problems.latest()) == ["ambiguous", "unsupported"]
    before = {problem.id for problem in project.sources.problems.latest()}
    project.sources.problems.retry()
    visit(project)
    assert len({problem.id for problem in project.sources.problems.latest()} - before) == 2
    project.sources.update(source.id, columns=Columns(date_order="dmy"))
    program.unlink()
    assert (len(visit(project)), len(project.sources.problems)) == (1, 0)


def test_a_retried_import_still_learns_from_its_subfolder(project, tmp_path):
    path = write(tmp_path / "corpus" / "ships" / "a.txt", b"\0\0\0\0")
    project.files.learn(tmp_path / "corpus")
    assert [(problem.source, problem.cause) for problem in project.sources.problems.latest()] == [(None, "unsupported")]
    write(path, ENGLISH)
    project.sources.problems.retry()
    assert ([document["labels"] for document in stored(project)], len(project.sources.problems)) == ([["ships"]], 0)


def test_bulletins_are_cut_into_items_where_the_source_says_so(project, inbox):
    oil = "Crude prices fell by a tenth in Tarsk as the northern wells came back into production."
    write(inbox / "a.txt", f"{ENGLISH}\n\n---\n\n{oil}")
    project.sources.add(inbox, segment=True)
    assert len(visit(project)) == 2
    write(inbox / "a.txt", f"{CHINESE}\n\n---\n\n{ENGLISH}\n\n---\n\n{oil}")
    visit(project)
    assert [text.strip("-\n") for text in texts(project)].count(CHINESE) == 1
    assert len(texts(project)) == 3


def test_a_paused_source_waits(project, inbox, source):
    write(inbox / "a.txt", ENGLISH)
    assert (project.sources.update(source.id, paused=True).health, visit(project)) == ("paused", [])
    assert project.sources.add(inbox, paused=False, group="Desk").id == source.id
    assert len(visit(project)) == 1
    with pytest.raises(NotFoundError):
        project.sources.add(inbox / "absent")


def test_many_files_arrive_exactly_once_though_interrupted(project, inbox, source):
    for number in range(1500):
        write(inbox / str(number % 7) / f"{number}.txt", f"Item {number}")
    updates = []
    project.sources.start(updates.append)
    eventually(lambda: any(update.decisions for update in updates))
    project.sources.stop()
    ids = [decision.id for update in updates for decision in update.decisions] + visit(project)
    assert len(ids) == len(set(ids)) == len(stored(project)) == 1500


def test_learning_from_a_watched_folder_finds_its_moved_files(project, inbox):
    first = write(inbox / "a.txt", "Crude fell in Tarsk.")
    project.sources.add(inbox)
    project.sources.check_once()
    (inbox / "oil").mkdir()
    first.rename(inbox / "oil" / "a.txt")
    project.sources.check_once()
    write(first, "The harbour reopened.")
    assert project.files.learn(inbox).added == 1
    project.sources.check_once()
    assert len(project.library) == 2
    (row,) = project.library.rows(project.library.rows_of([str(inbox / "oil" / "a.txt")]))
    assert (row.snippet, row.verdicts) == ("Crude fell in Tarsk.", {"oil": True})

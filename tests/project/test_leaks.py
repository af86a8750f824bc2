"""What must not stay in a project's file, or leave with a copy of it."""

import os

import pytest
from commands import run
from news import article, articles, snapshot
from source_support import ENGLISH, stored, write, zipped

from tdt_app import Document, Project, TdtError
from tdt_app.project import Query
from tdt_app.sources.folders import scanning
from tdt_app.store import borrowed

SECRET = "The zeppelin refinery in Quokka buys crude oil by the tanker"


@pytest.mark.parametrize("option", ["--hand-over", "--examples-only"])
def test_a_hand_over_names_no_folder_above_those_that_are_watched(empty, tmp_path, monkeypatch, option):
    monkeypatch.setattr(scanning, "SETTLE_SECONDS", -60)
    home = tmp_path.resolve() / "wombat"
    write(home / "inbox" / "deep" / "a.txt", f"- {ENGLISH}\n\n- Measles has closed two schools in Tarnwick.")
    empty.sources.add(home / "inbox", segment=True)
    empty.sources.check_once()
    empty.files.add(write(home / "one" / "b.txt", "A moved note"))
    (home / "one").rename(home / "wombat 2")
    write(home / "wombat 3" / "b.txt", "Another note of the same name")
    write(home / "c.zip", zipped({"in/d.csv": "id,text\n1,A row"}))
    empty.files.add([home / "wombat 2", home / "wombat 3", home / "c.zip", home / "absent.txt"])
    empty.library.save_search("Deep", Query(source=str(home / "inbox" / "deep")))
    empty.library.remember("last folder", str(home))
    empty.label({decision.id: ["all"] for decision in empty.decisions()})
    run("backup", empty.path, gift := tmp_path / "gift.tdt", option)
    assert b"wombat" not in gift.read_bytes() and tmp_path.name.encode() not in gift.read_bytes()
    with Project.open(gift) as theirs:
        assert [row["text"] for row in stored(theirs)] == [row["text"] for row in stored(empty)]
        assert stored(theirs)[-1]["id"].endswith("/c.zip!in/d.csv#1")
        for query in theirs.library.saved_searches().values():
            assert theirs.library.find(query) == [1, 0]
        theirs.files.add(home / "wombat 2")
        assert len(theirs.library) == 5
    assert not empty.team.preview(gift).documents


def test_an_archives_project_holds_no_text_of_its_examples_and_can_forget_them(taught, tmp_path):
    taught.add([Document(SECRET, "/home/wombat/memo.txt", "Narwhal")])
    taught.judge([("/home/wombat/memo.txt", "oil", True)])
    taught.review.start_archive(path := tmp_path / "archive.tdt", ["oil"])
    assert not any(word in path.read_bytes().lower() for word in (b"zeppelin", b"wombat", b"narwhal", b"refinery"))
    with Project.open(path) as archive:
        archive.add(articles(10, 50))
        assert archive.upkeep.check() == []
        assert all(id_.startswith("oil") for id_ in archive.review_queue("oil", 10) if id_.isascii())
        archive.upkeep.hand_over(tmp_path / "gift.tdt")
        assert archive.library.has_borrowed_examples
        archive.review.forget_examples()
        assert (archive.library.has_borrowed_examples, archive.topics.summaries()[0].examples) == (False, 0)
    with Project.open(tmp_path / "gift.tdt") as gift:
        assert (gift.library.has_borrowed_examples, len(gift.library), gift.upkeep.check()) == (False, 40, [])


def test_an_archive_of_release_1_0_loses_the_texts_when_it_is_opened(taught, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(borrowed, "with_texts", lambda _: [])
        taught.review.start_archive(path := tmp_path / "archive.tdt", name="oil", example=Document(SECRET))
    assert b"zeppelin" in path.read_bytes()
    with Project.open(path) as archive:
        assert (b"zeppelin" in path.read_bytes(), archive.topics.summaries()[0].examples) == (False, 1)


@pytest.mark.parametrize("title", ["Zeppelin deal | The Wire", ""])
def test_a_deleted_title_leaves_the_log(taught, title):
    (decision,) = taught.add([Document(f"{SECRET}. More follows.", "memo", title)])
    story = decision.story if decision.is_new else taught.stories.split(["memo"])
    taught.topics.update(taught.stories.promote(story), rename="Airships")
    taught.library.delete(["memo"])
    assert b"zeppelin" not in taught.path.read_bytes().lower()
    assert taught.history.undo() and [topic.name for topic in taught.topics][-1].startswith("Deleted title")


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX limits")
def test_a_delete_that_finds_the_disk_full_deletes_nothing(taught):
    import resource

    taught.add([article("oil", 99), Document(SECRET * 20_000, "memo")])
    before, limits = snapshot(taught), resource.getrlimit(resource.RLIMIT_FSIZE)
    taught.close()
    with Project.open(taught.path) as project:
        resource.setrlimit(resource.RLIMIT_FSIZE, (project.path.stat().st_size // 2, limits[1]))
        try:
            with pytest.raises(TdtError, match="is full"):
                project.library.delete(["oil-99"])
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert snapshot(project) == before
        project.library.delete(["oil-99"])
        assert len(project.library) == 121

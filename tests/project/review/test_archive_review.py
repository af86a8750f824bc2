import io
import json

import pytest
from news import article
from newsroom import belongs, start, stream, work

from tdt_app import Document, Project
from tdt_app.engine.review import pool, turns
from tdt_app.errors import InputError
from tdt_app.resources import RESOURCES


@pytest.fixture
def desk(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as opened:
        start(opened, 50)
        yield opened


@pytest.fixture
def archive(desk, tmp_path):
    desk.review.start_archive(tmp_path / "archive.tdt", ["oil"])
    with Project.open(tmp_path / "archive.tdt") as opened:
        opened.add(stream(250, seed=5))
        yield opened


def test_borrowed_examples_teach_but_are_no_part_of_the_archive(desk, archive):
    assert (len(desk.library), len(archive.library)) == (50, 250)
    assert [topic.name for topic in archive.topics] == ["oil"]
    assert (archive.review.is_archive, desk.review.is_archive) == (True, False)
    assert archive.review.gain("oil").found == 0
    assert archive.files.export(io.BytesIO()) == 250
    assert sum(belongs(q.id, "oil") for q in archive.review.queue("oil", "find", 10)) >= 8


@pytest.mark.parametrize("kind", ["keywords", "document", "file"])
def test_starting_from_keywords_or_one_example(desk, tmp_path, kind):
    text = "The judge told the jury at the trial that the court would hear the appeal of the lawyer."
    (tmp_path / "example.txt").write_text(text)
    how = {
        "keywords": {"keywords": "court, judge, jury"},
        "document": {"example": Document(text)},
        "file": {"example": tmp_path / "example.txt"},
    }
    desk.review.start_archive(tmp_path / "a.tdt", name="law", **how[kind])
    with Project.open(tmp_path / "a.tdt") as archive:
        archive.add(stream(100, seed=5))
        assert sum(belongs(q.id, "law") for q in archive.review.queue("law", "find", 5)) >= 4


def test_a_bad_start_leaves_nothing_and_replaces_nothing(desk, tmp_path):
    with pytest.raises(InputError, match="keywords or an example"):
        desk.review.start_archive(tmp_path / "a.tdt", name="law")
    assert not (tmp_path / "a.tdt").exists()
    with pytest.raises(InputError, match="exists already"):
        desk.review.start_archive(desk.path, ["oil"])


def test_a_review_from_first_read_to_proof_with_a_break(archive):
    work(archive, "oil", "find", 30)
    assert archive.review.gain("oil").forecast.pays
    work(archive, "oil", "find", 130)
    gain = archive.review.gain("oil")
    assert (gain.read, gain.unread, gain.curve[-1], gain.proof) == (160, 90, gain.found, None)
    assert gain.can_stop
    plan = archive.review.plan_proof("oil", 0.9, 0.95)
    assert archive.review.plan_proof("oil", 0.8).least < plan.least <= plan.likely < plan.unread
    archive.review.prove("oil", 0.9, 0.95)
    work(archive, "oil", "prove", 10)
    early, upcoming = archive.review.gain("oil").proof, archive.review.queue("oil", "prove")
    assert not early.is_reached and early.read == 10
    archive.close()
    with Project.open(archive.path) as resumed:
        resumed.review.prove("oil", 0.9, 0.95)
        assert (resumed.review.gain("oil").proof, resumed.review.queue("oil", "prove")) == (early, upcoming)
        while not (gain := resumed.review.gain("oil")).proof.is_reached:
            work(resumed, "oil", "prove", gain.proof.to_read)
        assert early.bound < 0.9 <= gain.proof.bound <= gain.found / 50
        assert gain.proof.hits or gain.proof.read == plan.least
        assert resumed.quality.estimate("oil").recall_range[0] >= gain.proof.bound - 1e-6
        resumed.history.undo()
        assert not resumed.review.gain("oil").proof.is_reached


def test_a_proof_begun_too_early_fails_and_can_be_taken_up_again(archive):
    work(archive, "oil", "find", 10)
    archive.review.prove("oil", 0.8)
    work(archive, "oil", "prove", archive.review.plan_proof("oil", 0.8).least // 4)
    gain = archive.review.gain("oil")
    assert gain.proof.hits > 0 and gain.proof.bound <= gain.found / 50 < 0.8
    work(archive, "oil", "find", 70)
    plan = archive.review.plan_proof("oil", 0.8)
    archive.review.prove("oil", 0.8)
    work(archive, "oil", "prove", plan.least + 15)
    assert plan.least < plan.unread / 2 and archive.review.gain("oil").proof.is_reached


def test_documents_that_arrive_after_the_sample_are_not_taken_on_trust(archive):
    work(archive, "oil", "find", 90)
    archive.review.prove("oil", 0.8)
    work(archive, "oil", "prove", 60)
    before = archive.review.gain("oil").proof
    late = stream(15, seed=9)
    archive.add(late)
    after = archive.review.gain("oil").proof
    assert (before.is_reached, after.is_reached, after.most_left) == (True, False, before.most_left + 15)
    assert [q.id for q in work(archive, "oil", "prove", 15)] == [d.id for d in late]
    assert archive.review.gain("oil").proof.is_reached


def test_bad_requests_are_refused(archive):
    for call in (
        lambda: archive.review.prove("oil", 95),
        lambda: archive.review.prove("oil", 0.9, 1),
        lambda: archive.review.queue("oil", "prove"),
        lambda: archive.review.queue("oil", "guess"),
        lambda: archive.review.queue(None, "find"),
    ):
        with pytest.raises(InputError):
            call()


@pytest.mark.parametrize("keywords", ["port, ferry, cargo", "港口", "port, ferry, cargo, 港口"])
def test_no_advice_to_stop_before_both_languages_are_found(empty, keywords):
    sample = list(map(json.loads, (RESOURCES / "demo" / "sample.jsonl").read_bytes().splitlines()))
    wanted = {each["id"] for each in sample if "Shipping" in each["labels"]}
    empty.topics.create("shipping", keywords)
    empty.add(Document(each["text"], each["id"], each["title"]) for each in sample)
    while not (gain := empty.review.gain("shipping")).can_stop:
        for question in empty.review.queue("shipping", "find", 5):
            empty.review.answer(question, question.id in wanted)
    assert gain.found >= len(wanted) - 3 and gain.unread  # a third of them are in Chinese


def test_each_part_of_an_archive_is_tried_before_the_advice_to_stop(archive, monkeypatch):
    monkeypatch.setattr(pool, "_DOCUMENTS_A_PART", 30)
    monkeypatch.setattr(turns, "_TRIAL_OF_A_PART", 22)
    archive.add(article("music", number) for number in range(40))
    read = []
    while (gain := archive.review.gain("oil")).forecast is None or gain.forecast.pays:
        read += work(archive, "oil", "find", 10)
    assert gain.untried > 0 and not gain.can_stop
    while not (gain := archive.review.gain("oil")).can_stop:
        read += work(archive, "oil", "find", gain.untried or 10)
    assert gain.unread > 0 and sum(question.id.startswith("music") for question in read) >= 22

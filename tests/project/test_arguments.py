"""Arguments as scripts really pass them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest

from tdt_app import Document, Project, TdtError
from tdt_app.project import Rules
from tdt_app.project.trends import Trends


def test_numpy_numbers_are_stored_as_numbers(taught):
    taught.topics.update("oil", lean=np.float32(0.5), muted=np.True_, colour=np.int64(3))
    taught.topics.update("oil", muted=np.False_)
    taught.library.star(["oil-0"], np.False_)
    taught.close()
    with Project.open(taught.path) as project:
        topic = project.topics["oil"]
        assert (topic.lean, topic.muted, topic.colour) == (0.5, False, 3)
        assert not any(row.starred for row in project.library.rows(project.library.find()))


def test_classify_takes_what_add_takes(taught):
    taught.topics.update("oil", rules=Rules(always=("source:wire",)))
    documents = [Document("anything", source=Path("wire/a.txt"), url=Path("a")), Document("else", id="a\udcb9\0")]
    classified, added = taught.classify(documents), taught.add(documents)
    assert [d.id for d in classified] == [d.id for d in added]
    assert classified[0].topics == ("oil",)


def test_ids_from_undecodable_file_names_stay_apart(empty):
    ids = ["\udcb9.txt", "\udcba.txt"]
    empty.add([Document("crude", ids[0]), Document("wheat", ids[1], meta={np.str_("desk"): np.int64(4)})])
    empty.label(zip(ids, [["oil"], []], strict=True))
    assert [d.topics for d in empty.decisions()] == [("oil",), ()]
    assert empty.library.get(ids[1]).meta == {"desk": 4}


def test_an_id_that_is_not_a_number_is_a_missing_one(empty):
    empty.add([Document("crude", float("nan")), Document("wheat", float("nan"))])
    assert len(empty.library) == 2


def test_one_name_a_moment_and_a_path_as_text_are_taken_for_what_they_mean(taught, tmp_path):
    now = datetime.now()
    assert taught.reports.draft(now, now, "oil") == taught.reports.draft(now.date(), now.date(), ["oil"])
    (tmp_path / "example.txt").write_text("guitar concert")
    taught.review.start_archive(f"{tmp_path}/archive.tdt", name="music", example=f"{tmp_path}/example.txt")
    with Project.open(tmp_path / "archive.tdt") as archive:
        assert archive.topics.summaries()[0].examples == 1


def test_an_answer_that_says_nothing_new_cannot_undo_another_step(taught):
    (question,) = taught.review.queue("oil", count=1)
    taught.judge([(question.id, "oil", True)])
    assert taught.history.undo(taught.review.answer(question, True, together=False)) is None


def test_threads_that_ask_for_a_part_together_get_the_same_one(empty, monkeypatch):
    both_inside = threading.Barrier(2)

    def wait_for_the_other(*_):
        both_inside.wait(60)

    monkeypatch.setattr(Trends, "__init__", wait_for_the_other)
    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(lambda _: empty.trends, range(2))
    assert one is other


@pytest.mark.parametrize(
    "call",
    [
        lambda project: project.label({"oil-0": {"oil": False, "football": True}}),
        lambda project: project.judge(("oil-0", "oil", False)),
        lambda project: project.judge([("oil-0", "oil")]),
        lambda project: project.judge([("oil-0", "oil", "no")]),
        lambda project: project.label(["a1"]),
        lambda project: project.label({"oil-0": []}, representative="no"),
        lambda project: project.review_queue(None, 5),
        lambda project: project.topics.update("oil", muted="no"),
        lambda project: project.topics.update("oil", lean="0.5"),
        lambda project: project.topics.update("oil", colour="red"),
        lambda project: project.topics.update("oil", rules={"never": ["palm"]}),
        lambda project: project.topics.create("music", keywords=[2026]),
        lambda project: project.topics.update("oil", rules=Rules(always=["source: "])),
        lambda project: project.topics.update("oil", rules=Rules(require=["!!!"])),
        lambda project: project.library.star(["oil-0"], "no"),
        lambda project: project.stories.link(Document(None), "oil-0"),
        lambda project: project.upkeep.backup(project.path.parent),
        lambda project: Project.open(project.path.with_name("long" * 99)),
        lambda project: project.stories.mute(0, "no"),
        lambda project: project.reports.draft("2026-03-02"),
        lambda project: project.reports.copy_originals(project.path),
        lambda project: project.quality.report().save_table("histogram", "table.csv"),
        lambda project: project.add(Document("one")),
        lambda project: project.add([Document("one", meta={"n": 2**70})]),
        lambda project: project.classify([Document("one", date=date(2026, 3, 2))]),
    ],
)
def test_a_misshapen_argument_is_refused_with_a_sentence(taught, call):
    before = len(taught.history.log()), len(taught.library)
    with pytest.raises(TdtError):
        call(taught)
    assert (len(taught.history.log()), len(taught.library)) == before

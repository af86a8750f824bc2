"""Arguments as scripts really pass them."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest

from tdt_app import Document, Project, TdtError
from tdt_app.project import Rules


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


@pytest.mark.parametrize(
    "call",
    [
        lambda project: project.label({"oil-0": {"oil": False, "football": True}}),
        lambda project: project.judge(("oil-0", "oil", False)),
        lambda project: project.judge([("oil-0", "oil")]),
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

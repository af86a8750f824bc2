"""What the window does, from Python and from the commands."""

import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from commands import rows, run
from news import article, articles

from tdt_app import Project, TdtError
from tdt_app.project import Columns


def test_stored_documents_are_read_searched_marked_and_deleted_by_id(taught):
    documents = taught.documents
    documents.star(["oil-0"])
    documents.note("oil-0", "Ask Ada")
    first = documents["oil-0"]
    assert (first.text, first.verdicts) == (article("oil", 0).text, {"oil": True, "football": False})
    assert (first.note, first.starred, first.topics, first.status) == ("Ask Ada", True, ("oil",), "routed")
    assert [each.id for each in documents] == [each.id for each in articles(30)]
    assert documents.search(state="starred") == [first]
    expected = [each.id for each in reversed(articles(30)) if "guitar" in f"{each.title} {each.text}"]
    assert [each.id for each in documents.search("guitar", limit=3)] == expected[:3]
    documents.unlabel(["oil-1"])
    assert documents.search(until="2001-01-01") == []
    with pytest.raises(ValueError, match="not a date"):
        documents.search(since="soon")
    documents.delete([first])
    assert (documents["oil-1"].verdicts, "oil-0" in documents, len(documents)) == ({}, False, 119)
    with pytest.raises(LookupError):
        documents.get("oil-0")


def test_a_frame_with_missing_values_goes_in_and_comes_out(empty, tmp_path):
    frame = pd.DataFrame(
        {
            "ID": [1, 2, np.nan],
            "Headline": ["Crude", pd.NA, "只有标题"],
            "body": ["Crude oil rose.", "The striker scored.", None],
            "date": pd.to_datetime(["2026-03-02 08:00Z", None, None]),
            "labels": [np.array(["oil", "prices"]), (), np.nan],
            "pages": pd.array([3, None, 5], dtype="Int64"),
        }
    )
    assert empty.documents.learn(frame).labelled == 2
    one, two, three = empty.documents
    assert (one.id, one.date, one.meta) == ("1", datetime(2026, 3, 2, 8, tzinfo=UTC), {"pages": 3})
    assert (two.title, two.date, two.meta, two.verdicts) == ("", None, None, {"oil": False, "prices": False})
    assert (three.title, three.verdicts) == ("只有标题", {})
    assert [d.id for d in empty.add(frame)] == [d.id for d in empty.classify(frame)] == ["1", "2", three.id]

    out = empty.documents.to_frame()
    assert (out.labels.tolist(), out.date[0], out.date.isna().sum()) == ([["oil", "prices"], [], None], one.date, 2)
    assert list(empty.documents.to_frame([]).text) == []
    with Project.open(tmp_path / "other.tdt") as other:
        other.documents.learn(out.set_index("id"))
        kept = [[(d.id, d.text, d.date, d.meta, d.verdicts) for d in each.documents] for each in (empty, other)]
        assert kept[0] == kept[1]
    empty.judge([("1", "prices", False)])
    assert empty.documents.learn(out).held_back == 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"text": None}, "neither a text"),
        ({"text": 7}, "no text"),
        ({"date": "soon"}, "'soon', cannot be read"),
        ({"id": "a"}, "An earlier row has its id"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_added(empty, cells, cause):
    frame = pd.DataFrame([{"id": "a", "text": "Oil"}, {"id": "b", "text": "Gas"} | cells], index=[10, 42])
    with pytest.raises(TdtError, match=f"Row 42: .*{cause}"):
        empty.add(frame)
    with pytest.raises(TdtError, match="There is no column “story”"):
        empty.documents.learn(frame, Columns(text="story"))
    assert len(empty.documents) == 0


def test_pandas_is_not_needed(empty):
    code = "import sys; sys.modules['pandas'] = None; import tdt_app\n"
    code += "tdt_app.Project.open(sys.argv[1], True).documents.to_frame()"
    assert (
        b"TdtError: That needs pandas"
        in subprocess.run([sys.executable, "-c", code, empty.path], capture_output=True).stderr
    )


def test_commands_explain_doubt_try_rules_and_delete(taught):
    taught.label({f"oil-{n}": ["oil"] for n in range(8, 20)} | {f"football-{n}": ["football"] for n in range(8, 20)})
    taught.label({"oil-20": ["football"]})
    taught.close()
    (why,) = rows(run("explain", taught.path, "oil-25"))
    assert (why["topic"], why["routed"], why["verdict"]) == ("oil", True, None)
    assert why["words_for"][0][0] in f"{article('oil', 25).title} {article('oil', 25).text}"
    assert not rows(run("explain", taught.path, "oil-25", "Football"))[0]["routed"]
    assert rows(run("doubts", taught.path))[0]["id"] == "oil-20"
    guitars = {row["id"] for row in rows(run("search", taught.path, "guitar"))}
    tried = rows(run("try", taught.path, "oil", "--always", "guitar"))
    assert {(row["id"], row["change"]) for row in tried} == {(id_, "added") for id_ in guitars}
    assert rows(run("search", taught.path, "guitar", "--topic", "oil")) == []
    run("delete", taught.path, "oil-0", "nothing", status=1)
    run("delete", taught.path, *guitars)
    assert len(rows(run("search", taught.path))) == 120 - len(guitars)

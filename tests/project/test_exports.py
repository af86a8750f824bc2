import csv
import json
from datetime import UTC, datetime

import pytest
from news import articles
from python_calamine import CalamineWorkbook

from tdt_app import Document, Project, TdtError
from tdt_app.errors import CancelledError
from tdt_app.project import Query

AWKWARD = Document(
    "=1+1 中文\n" + "long " * 9000 + "end", "@id", "-2+3", datetime(2024, 5, 6, 7, tzinfo=UTC), meta={"desk": "+cmd"}
)


def verdicts(project):
    return {row.id: row.verdicts for row in project.library.rows(project.library.find())}


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_an_export_reads_back_whole(taught, tmp_path, extension):
    taught.add([AWKWARD])
    taught.judge(
        [("music-0", "=a; b", True), ("music-1", "oil", False), ("@id", "oil", True), ("@id", "football", False)]
    )
    taught.label({"music-2": [], "music-3": ["=a; b", "oil"]})
    assert taught.files.export(tmp_path / f"all.{extension}") == 121
    with Project.open(tmp_path / "copy.tdt") as copy:
        assert copy.files.learn(tmp_path / f"all.{extension}").problems == []
        assert verdicts(copy) == verdicts(taught)
        back = copy.library.get("@id")
    assert (back.text, back.title, back.date, back.meta["desk"]) == (AWKWARD.text, "-2+3", AWKWARD.date, "+cmd")


def test_no_cell_becomes_a_formula(taught, tmp_path):
    taught.add([AWKWARD])
    taught.files.export(tmp_path / "one.csv", ["@id"])
    taught.files.export(tmp_path / "one.xlsx", ["@id"])
    assert (tmp_path / "one.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with (tmp_path / "one.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert (row["id"], row["title"], row["text"][:8], row["desk"]) == ("'@id", "'-2+3", "'=1+1 中文", "'+cmd")
    cells = (
        CalamineWorkbook.from_path(tmp_path / "one.xlsx", load_merged_cells=False).get_sheet_by_index(0).to_python()[1]
    )
    assert (cells[0], cells[1], cells[2][:7]) == ("@id", "-2+3", "=1+1 中文")


def test_a_filtered_file_has_the_decisions_of_the_api(taught, tmp_path):
    documents = articles(5, start=90)
    lines = (json.dumps({"id": d.id, "title": d.title, "text": d.text}) for d in documents)
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    taught.files.filter(tmp_path / "in.jsonl", tmp_path / "out.jsonl")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    for row, decision in zip(rows, taught.classify(documents), strict=True):
        assert (row["original_id"], tuple(row["topics"]), row["status"]) == (
            decision.id,
            decision.topics,
            decision.status,
        )
        assert row["probabilities"] == pytest.approx(dict(decision.probabilities), abs=1e-4)


def test_a_stopped_export_leaves_the_old_file(taught, tmp_path):
    def stop(done, total):
        raise CancelledError

    (tmp_path / "out").mkdir()
    target = tmp_path / "out" / "all.csv"
    assert taught.files.export(target, Query("refinery", topic="oil")) > 0
    before = target.read_bytes()
    with pytest.raises(CancelledError):
        taught.files.export(target, progress=stop)
    assert (list(target.parent.iterdir()), target.read_bytes()) == ([target], before)


def test_an_input_is_never_overwritten(taught, tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text('{"text": "crude"}')
    with pytest.raises(TdtError, match="overwrite"):
        taught.files.filter(path, path)
    assert path.read_text() == '{"text": "crude"}'

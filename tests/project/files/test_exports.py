import csv
import json
from datetime import UTC, datetime

import pytest
from commands import rows, run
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


@pytest.mark.parametrize(("search", "ids"), [("€", ["euro"]), ("£", []), ("€ prices", ["euro"])])
def test_a_search_for_a_symbol_does_not_export_everything(taught, search, ids):
    taught.add([Document("Gas prices rose to 40 €.", "euro")])
    assert [row["id"] for row in rows(run("export", taught.path, "--search", search))] == ids


def test_no_cell_becomes_a_formula(taught, tmp_path):
    taught.add([AWKWARD])
    taught.files.export(tmp_path / "one.csv", ["@id"])
    taught.files.export(tmp_path / "one.xlsx", ["@id"])
    assert (tmp_path / "one.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with (tmp_path / "one.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert (row["id"], row["title"], row["text"][:8], row["desk"]) == ("'@id", "'-2+3", "'=1+1 中文", "'+cmd")
    with (tmp_path / "one.xlsx").open("rb") as stream:
        cells = CalamineWorkbook.from_filelike(stream).get_sheet_by_index(0, load_merged_cells=False).to_python()[1]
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


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_filtered_results_never_pass_for_the_documents(taught, tmp_path, extension):
    inbox = tmp_path / "in"
    inbox.mkdir()
    (inbox / "a.csv").write_text("id,title,text\n1,Wells,crude barrel refinery\n")
    taught.files.add(inbox)
    for _ in range(2):
        tally = taught.files.filter(inbox, inbox / f"out.{extension}")
        assert (tally.read, tally.problems) == (1, [])
    assert [problem.cause for problem in taught.files.add(inbox).problems] == ["empty"]
    assert taught.library.get(f"{inbox / 'a.csv'}#1").text == "crude barrel refinery"
    with pytest.raises(TdtError, match="overwrite"):
        taught.files.filter(inbox, inbox / "a.csv")


def test_a_mistyped_input_leaves_the_last_results(taught, tmp_path):
    (tmp_path / "out.csv").write_text("last week")
    assert len(taught.files.filter(tmp_path / "missing", tmp_path / "out.csv").problems) == 1
    assert (tmp_path / "out.csv").read_text() == "last week"


def test_labels_corrected_in_a_spreadsheet_win(taught, tmp_path):
    taught.judge([("music-0", "oil", True), ("music-1", "oil", False)])
    corrected = {"oil-0": "football", "oil-1": "oil;Football", "music-0": "football", "music-1": "oil, football"}
    taught.files.export(tmp_path / "all.csv", corrected)
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = [row | {"labels": corrected[row["id"]]} for row in csv.DictReader(stream)]
    with (tmp_path / "all.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])
    taught.files.learn(tmp_path / "all.csv")
    one, both = {"oil": False, "football": True}, {"oil": True, "football": True}
    assert [verdicts(taught)[id_] for id_ in corrected] == [one, both, one, both]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_any_topic_name_survives_a_table(empty, tmp_path, extension):
    names = ["a, b", "(none)", "[1]", "-", "N/A", "a|b", "甲；乙", "'=x", "007", "a\nb", "oil", "$x$ <b> ../"]
    empty.add([Document(f"text {n}", f"d{n}") for n in range(len(names))])
    empty.label({f"d{n}": [name] for n, name in enumerate(names)})
    empty.files.export(tmp_path / f"all.{extension}")
    with Project.open(tmp_path / "copy.tdt") as copy:
        copy.files.learn(tmp_path / f"all.{extension}")
        assert verdicts(copy) == verdicts(empty)


def test_a_log_of_revisions_can_be_read_again(empty, tmp_path):
    log, id_ = tmp_path / "log.jsonl", f"{tmp_path / 'log.jsonl'}#1"
    first, second = (
        '{"id": 1, "text": "crude fell", "label": "oil"}\n',
        '{"id": 1, "text": "wheat", "label": "grain"}\n',
    )
    log.write_text(first + second)
    empty.files.learn(log)
    assert empty.files.add(log).added == 0
    assert verdicts(empty) == {id_: {"grain": True}}
    log.write_text(first)
    empty.files.add(log)
    assert empty.library.get(id_).text == "crude fell"


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_an_export_gives_the_original_id_and_reads_back_with_it(empty, tmp_path, suffix):
    empty.add([Document("from a table", "a", meta={"original_id": "7"}), Document("typed in", "b")])
    empty.files.export(path := tmp_path / f"all{suffix}")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream) if suffix == ".csv" else map(json.loads, stream))
    assert [row["original_id"] or None for row in rows] == ["7", None]
    with Project.open(tmp_path / "copy.tdt") as copy:
        copy.files.add(path)
        assert [copy.library.get(id_).meta for id_ in "ab"] == [{"original_id": "7"}, None]

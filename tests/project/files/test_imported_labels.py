"""A verdict is replaced only by a later edit of it."""

import csv
import io
import time

import pytest
from commands import run
from news import article
from source_support import stored, write

from tdt_app import Document, Project


@pytest.fixture
def desk(empty):
    empty.add([article("oil", number) for number in range(4)])
    empty.label({"oil-0": ["oil"], "oil-1": ["oil"], "oil-2": ["oil"]})
    empty.judge([("oil-3", "oil", True)])
    return empty


def labels(project):
    return [row["labels"] for row in stored(project)]


def edit(path, **cells):
    """As in a spreadsheet, some time later."""
    table = list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
    for row in table:
        row["labels"] = cells.get(row["id"].replace("-", "_"), row["labels"])
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, table[0])
        writer.writeheader()
        writer.writerows(table)
    time.sleep(0.02)


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_an_older_export_reverts_nothing_even_when_copied_later(desk, tmp_path, extension):
    desk.files.export(old := tmp_path / f"old.{extension}")
    desk.label({"oil-0": []})
    desk.judge([("oil-1", "gas", True), ("oil-3", "oil", False)])
    desk.library.unlabel(["oil-2"])
    desk.topics.update("oil", rename="crude")
    desk.add([Document(article("oil", 1).text + " Corrected.", "oil-1", article("oil", 1).title)])
    before = stored(desk)
    tally = desk.files.learn(write(tmp_path / f"copy.{extension}", old.read_bytes()))
    assert (stored(desk), tally.changed, tally.held_back) == (before, 0, 4)


def test_only_the_cells_that_were_edited_count_however_often_the_sheet_comes_back(desk, tmp_path):
    desk.files.export(sheet := tmp_path / "sheet.csv")
    desk.judge([("oil-0", "oil", False), ("oil-3", "oil", False)])
    edit(sheet, oil_1="gas")
    tally = desk.files.learn(sheet)
    assert ([each or [] for each in labels(desk)], tally.changed, tally.held_back) == ([[], ["gas"], ["oil"], []], 1, 2)
    desk.judge([("oil-1", "gas", False)])
    edit(sheet, oil_2="(none)")
    desk.files.learn(sheet)
    assert not any(labels(desk))
    edit(sheet, oil_2="oil")
    desk.files.learn(sheet)
    desk.history.undo()
    assert not any(labels(desk))
    assert (desk.files.learn(sheet).changed, labels(desk)[2]) == (1, ["oil"])


@pytest.mark.parametrize("order", ["01", "10"])
def test_exports_give_the_newest_verdicts_in_either_order(desk, tmp_path, order):
    desk.files.export(tmp_path / "0.jsonl")
    desk.label({"oil-0": []})
    desk.files.export(tmp_path / "1.jsonl")
    said = [run("learn", tmp_path / "new.tdt", tmp_path / f"{number}.jsonl").stderr for number in order]
    assert ("changed: 1." if order == "01" else "are newer: 1.") in said[1]
    with Project.open(tmp_path / "new.tdt") as new:
        assert labels(new) == labels(desk)


def test_learning_a_folder_again_keeps_corrections_and_follows_moved_files(empty, tmp_path):
    paths = [write(tmp_path / "train" / "oil" / f"{n}.txt", article("oil", n).text) for n in range(2)]
    empty.files.learn(tmp_path / "train")
    time.sleep(0.02)
    empty.judge([(str(paths[0].resolve()), "oil", False)])
    (tmp_path / "train" / "gas").mkdir()
    paths[1].rename(tmp_path / "train" / "gas" / "1.txt")
    (tmp_path / "train").rename(tmp_path / "moved")
    empty.files.learn(tmp_path / "moved")
    assert labels(empty) == [[], ["gas"]]


def test_a_sheet_of_ids_and_labels_labels_the_documents_that_it_names(desk, tmp_path):
    note = write(tmp_path / "note.txt", "A note").resolve()
    tables = [write(tmp_path / f"{name}.csv", f"id,text\n1,First {name}\n{name},Second {name}\n") for name in "ab"]
    desk.files.add([note, *tables])
    sheet = write(tmp_path / "sheet.csv", "id,labels\noil-0,gas\nnote.txt,memo\nb,memo\n1,memo\nabsent,memo\n")
    assert [problem.cause for problem in desk.files.add(sheet).problems] == ["empty"]
    tally = desk.files.learn(sheet)
    assert (tally.labelled, [problem.cause for problem in tally.problems]) == (3, ["ambiguous", "missing"])
    assert labels(desk) == [["gas"], ["oil"], ["oil"], ["oil"], ["memo"], None, None, None, ["memo"]]
    desk.files.learn(write(tmp_path / "signed.jsonl", '{"id": "oil-1", "labels": [], "checker": "Ada"}'))
    assert (labels(desk)[1], len(desk.library)) == ([], 9)


def test_an_export_made_while_documents_are_replaced_is_one_moments(empty, tmp_path):
    empty.add(Document(f"Entry {n}", str(n)) for n in range(2001))

    def replace(done, total):
        empty.add([Document("Something else entirely", "2000")])

    assert empty.files.export(tmp_path / "all.csv", progress=replace) == 2001
    last = list(csv.DictReader(io.StringIO((tmp_path / "all.csv").read_text("utf-8-sig"))))[-1]
    assert (last["id"], last["text"]) == ("2000", "Entry 2000")


def test_an_export_names_the_first_copy(empty):
    text = article("oil", 0).text
    empty.add([Document(text, "first"), Document(text, "second")])
    assert [row["copy_of"] for row in stored(empty)] == [None, "first"]


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_an_export_brings_its_stars_and_notes_but_overwrites_none(desk, tmp_path, extension):
    desk.library.star(["oil-0"])
    desk.library.note("oil-1", "=Ask Ada")
    desk.files.export(path := tmp_path / f"all.{extension}")
    with Project.open(tmp_path / "new.tdt") as new:
        new.files.learn(path)
        assert [(row["starred"], row["note"]) for row in stored(new)[:2]] == [(True, ""), (False, "=Ask Ada")]
        new.library.note("oil-1", "Asked")
        new.files.learn(path)
        assert stored(new)[1]["note"] == "Asked"

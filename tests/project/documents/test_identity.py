"""A document is its content and not its path, whether its folder is watched or imported again."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from news import article
from source_support import CHINESE, ENGLISH, lines, stored, write, zipped

from tdt_app import Project
from tdt_app.project import Columns
from tdt_app.sources.folders import scanning

OIL = "Crude prices fell by a tenth in Tarsk as the northern wells came back into production."
FORM = "Daily return of the harbour office. Vessels berthed: {}. Containers handled: {}. The channel is open to all."


class Desk:
    def __init__(self, project, folder, watched):
        self.project, self.folder, self.watched = project, folder, watched

    def read(self):
        if self.watched:
            self.project.sources.add(self.folder)
            self.project.sources.check_once()
        else:
            assert not self.project.files.add(self.folder).problems

    def put(self, name, content):
        write(self.folder / name, content)
        return str(self.folder / name)

    def mark(self, id_, word):
        self.project.label({id_: [word]})
        self.project.library.note(id_, word)
        self.project.library.star([id_])

    def marks(self):
        """By text, the word that the document was marked with."""
        rows = stored(self.project)
        assert len({row["text"] for row in rows}) == len(rows)
        for row in rows:
            assert (row["labels"], row["starred"]) == (([row["note"]], True) if row["note"] else (None, False))
        return {row["text"]: row["note"] for row in rows}

    def text_at(self, name):
        return self.project.library.get(str(self.folder / name)).text


@pytest.fixture(params=["watched", "imported"])
def desk(request, empty, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "SETTLE_SECONDS", -60)
    return Desk(empty, tmp_path.resolve() / "inbox", request.param == "watched")


@pytest.mark.parametrize(
    ("old", "new"),
    [(ENGLISH, OIL), (FORM.format(12, 340), FORM.format(15, 410)), (f"Memo 41\n{ENGLISH}", f"Memo 42\n{ENGLISH}")],
)
def test_an_overwritten_file_leaves_its_document_and_marks(desk, old, new):
    path = desk.put("scan.txt", old)
    desk.read()
    desk.mark(path, "old")
    desk.put("scan.txt", new)
    desk.read()
    assert (desk.marks(), desk.text_at("scan.txt")) == ({old: "old", new: ""}, new)
    assert len(desk.project.library.find(f'"{old}"')) == 1
    desk.put("scan.txt", old)
    desk.read()
    assert (desk.marks(), desk.text_at("scan.txt")) == ({old: "old", new: ""}, old)


@pytest.mark.parametrize("new", [ENGLISH.replace("Tuesday", "Monday"), f"{ENGLISH} {OIL} {CHINESE}"])
def test_an_edited_or_grown_file_is_the_same_document(desk, new):
    path = desk.put("a.txt", ENGLISH)
    desk.read()
    desk.mark(path, "mine")
    desk.put("a.txt", new)
    desk.read()
    assert desk.marks() == {new: "mine"}


@pytest.mark.parametrize("name", ["today.csv", "today.jsonl"])
def test_a_table_that_counts_from_one_again_keeps_every_day(desk, name):
    def save(*texts):
        table = "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts, 1))
        desk.put(
            name, table if name.endswith("csv") else lines(*({"id": n, "text": t} for n, t in enumerate(texts, 1)))
        )
        desk.read()

    save(ENGLISH, "Rain is due", "The ferry is late")
    for number in (1, 2):
        desk.mark(f"{desk.folder / name}#{number}", f"mark {number}")
    desk.project.library.delete([f"{desk.folder / name}#3"])
    save(OIL, "Rain is due again", CHINESE)
    expected = {ENGLISH: "mark 1", "Rain is due": "mark 2", OIL: "", "Rain is due again": "", CHINESE: ""}
    assert desk.marks() == expected
    desk.mark(f"{desk.folder / name}#1", "oil")
    save("A late entry", OIL, "Rain is due again", CHINESE)
    assert (desk.marks(), desk.text_at(f"{name}#2")) == (expected | {OIL: "oil", "A late entry": ""}, OIL)


@pytest.mark.parametrize("edit", ["", " More soon."])
def test_marks_follow_a_renamed_file_whose_name_is_taken_by_another(desk, edit):
    path = desk.put("latest.txt", ENGLISH)
    desk.read()
    desk.mark(path, "mine")
    Path(path).rename(desk.folder / "monday.txt")
    desk.put("monday.txt", ENGLISH + edit)
    desk.put("latest.txt", OIL)
    desk.read()
    assert desk.marks() == {ENGLISH + edit: "mine", OIL: ""}
    assert (desk.text_at("monday.txt"), desk.text_at("latest.txt")) == (ENGLISH + edit, OIL)


def test_a_similar_report_is_no_edit_of_one_that_was_removed(desk):
    path = desk.put("a.txt", FORM.format(12, 340))
    desk.read()
    Path(path).unlink()
    desk.put("b.txt", FORM.format(13, 340))
    desk.read()
    assert len(desk.marks()) == 2


def test_marks_follow_their_texts_through_any_shuffle_of_names(desk):
    rng, texts, expected = random.Random(0), {}, {}
    for turn in range(12):
        names = rng.sample([f"{letter}.txt" for letter in "abcdef"], 4)
        kept = rng.sample(sorted(texts), min(3, len(texts)))
        for old, new in zip(kept, names, strict=False):
            (desk.folder / old).rename(desk.folder / f"{new}.tmp")
        for path in desk.folder.glob("*.txt"):
            path.unlink()
        texts = {new: texts[old] for old, new in zip(kept, names, strict=False)}
        for name in texts:
            (desk.folder / f"{name}.tmp").rename(desk.folder / name)
        texts[names[-1]] = new = FORM.format(turn + 10, turn + 500)
        os.utime(path := desk.put(names[-1], new), (1e9, 1e9))  # all of one size and date
        desk.read()
        desk.mark(path, expected.setdefault(new, f"mark {turn}"))
        assert (desk.marks(), {name: desk.text_at(name) for name in texts}) == (expected, texts)


def test_a_moved_folder_and_a_second_copy_of_an_archive_bring_nothing_twice(desk, tmp_path):
    path = desk.put("deep/a.txt", ENGLISH)
    desk.put("rows.csv", "id,text\n1,The ferry is late\n2,Rain is due on the coast tonight\n")
    archive = desk.put("post.zip", zipped({"b.txt": OIL, "c.txt": CHINESE}))
    desk.read()
    desk.mark(path, "mine")
    desk.mark(f"{desk.folder}/rows.csv#2", "rain")
    desk.folder = desk.folder.rename(desk.folder.with_name("moved"))
    desk.put("rows.csv", "id,text\n1,The ferry is late\n2,Rain is due on the coast tomorrow\n")
    desk.read()
    shutil.copy(desk.folder / "post.zip", desk.folder / "post (1).zip")
    desk.read()
    desk.mark(f"{desk.folder}/post (1).zip!b.txt", "oil")
    rain = "Rain is due on the coast tomorrow"
    assert desk.marks() == {ENGLISH: "mine", "The ferry is late": "", rain: "rain", OIL: "oil", CHINESE: ""}
    assert all(row["id"].startswith(str(desk.folder)) for row in stored(desk.project))
    assert desk.project.library.get(f"{archive}!c.txt").text == CHINESE  # an id that was handed out goes on working


def test_a_rotated_log_keeps_the_last_text_of_each_id(desk):
    path = desk.put("a.jsonl", lines({"id": 1, "text": ENGLISH}, {"id": 2, "text": CHINESE}, {"id": 1, "text": OIL}))
    desk.read()
    desk.mark(f"{path}#1", "mine")
    Path(path).rename(desk.folder / "a.1.jsonl")
    desk.put("a.jsonl", lines({"id": 1, "text": "A new day"}))
    desk.read()
    assert desk.marks() == {OIL: "mine", CHINESE: "", "A new day": ""}


def test_reading_the_same_file_by_another_column_corrects_its_documents(empty, tmp_path):
    path = write(tmp_path / "a.csv", f"id,wrong,right\n1,{ENGLISH},{OIL}\n")
    for column in ("wrong", "right"):
        empty.files.add(path, Columns(text=column))
    assert [row["text"] for row in stored(empty)] == [OIL]


def test_an_old_export_labels_the_text_that_it_holds(desk, tmp_path):
    path = desk.put("scan.txt", ENGLISH)
    desk.read()
    with Project.open(tmp_path / "other.tdt") as other:
        other.files.add(path)
        other.label({path: ["ships"]})
        other.files.export(tmp_path / "export.csv")
    desk.put("scan.txt", OIL)
    desk.read()
    desk.project.files.learn(tmp_path / "export.csv")
    assert [(row["text"], row["labels"]) for row in stored(desk.project)] == [(ENGLISH, ["ships"]), (OIL, None)]


@pytest.mark.parametrize("how", ["named", "in a folder", "watched", "linked"])
def test_reading_the_project_itself_loses_no_later_label(tmp_path, monkeypatch, how):
    monkeypatch.setattr(scanning, "SETTLE_SECONDS", -60)
    with Project.open(tmp_path / "desk.db") as project:
        project.add([article("oil", 0), article("oil", 1)])
        if how == "watched":
            project.sources.add(tmp_path)
            project.sources.check_once()
        elif how == "linked":
            os.link(project.path, tmp_path / "notes.txt")
            project.files.add(tmp_path / "notes.txt")
        else:
            project.files.add(tmp_path if how == "in a folder" else list(tmp_path.glob("desk*")))
        # As the last to close the file, another program would remove its log.
        closing = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('SELECT * FROM topics'); c.close()"
        subprocess.run([sys.executable, "-c", closing, project.path], check=True)
        project.judge([("oil-1", "oil", True)])
        counting = closing.replace("c.close()", "print(len(c.execute('SELECT * FROM verdicts').fetchall()))")
        assert subprocess.check_output([sys.executable, "-c", counting, project.path]).strip() == b"1"
        assert len(project.library) == 2


def test_a_log_that_is_started_afresh_and_grows_keeps_the_old_one(desk):
    path = desk.put("today.jsonl", lines(*({"id": n, "text": t} for n, t in enumerate([ENGLISH, CHINESE, "Gone"]))))
    desk.read()
    desk.mark(f"{path}#1", "mine")
    desk.project.library.delete([f"{path}#2"])
    today = [{"id": n, "text": text} for n, text in enumerate(["A new day", OIL, "Rain is due", "Gone"])]
    for count in range(1, 5):
        desk.put("today.jsonl", lines(*today[:count]))
        desk.read()
    assert desk.marks() == {ENGLISH: "", CHINESE: "mine"} | {row["text"]: "" for row in today}


def test_a_deleted_row_stays_out_of_a_watched_table_that_is_renamed(desk):
    path = desk.put("a.csv", f"id,text\n1,{ENGLISH}\n2,{OIL}\n")
    desk.read()
    desk.project.library.delete([f"{path}#1"])
    Path(path).rename(desk.folder / "b.csv")
    desk.read()
    assert list(desk.marks()) == ([OIL] if desk.watched else [OIL, ENGLISH])


def test_a_file_that_is_renamed_only_in_letter_case_is_the_same(empty, tmp_path):
    empty.files.add(path := write(tmp_path.resolve() / "report.txt", ENGLISH))
    if not (other := path.with_name("Report.txt")).exists():  # as on Windows and macOS, both names lead to it
        os.link(path, other)
    assert empty.files.add(other).added == 0

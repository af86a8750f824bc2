"""What the analyst says goes to the document on the screen, whatever has happened to its file."""

from source_support import CHINESE, ENGLISH, stored, write

from tdt_app import Document


def test_a_verdict_and_a_note_stay_with_a_document_whose_file_was_just_overwritten(analyst, tmp_path):
    desk = analyst.desk
    desk.project.files.add(path := write(tmp_path.resolve() / "scan.txt", ENGLISH))
    desk.sync()
    analyst.open(str(path))
    desk.project.files.add(write(path, CHINESE))
    desk.press("1", "w")
    desk.type("Ask Ada")
    analyst.monitor.reader.save_note()
    desk.wait()
    marks = [(row["text"], row["labels"], row["note"]) for row in stored(desk.project)[-2:]]
    assert marks == [(ENGLISH, ["oil"], "Ask Ada"), (CHINESE, None, "")]


def test_an_archive_offers_to_forget_its_examples(analyst, tmp_path):
    desk = analyst.desk
    desk.project.review.start_archive(tmp_path / "archive.tdt", name="ports", example=Document(ENGLISH))
    desk.window.open_project(tmp_path / "archive.tdt")
    desk.wait_until(lambda: desk.session and desk.project.path.stem == "archive")
    desk.wait()
    analyst.choose("Forget the borrowed examples…")
    assert desk.project.library.has_borrowed_examples
    desk.click("Delete")
    assert not desk.project.library.has_borrowed_examples

"""What Review offers besides yes and no, and the spot check in the Monitor."""

import threading

from newsroom import WORDS, start, stream
from ui_support import desk, nothing_amiss, open_desk  # noqa: F401

from tdt_app.ui.kit import Change
from tdt_app.ui.quality import spot_check

# ruff: noqa: F811


def row_of(desk, question):
    return desk.project.library.rows(desk.project.library.rows_of([question.id]))[0]


def test_evidence_criteria_a_star_a_note_and_a_reason(desk):
    start(desk.project, 60)
    view = desk.show("review", topic="oil", aim="find")
    first = view.flow.current
    marked = {each.cursor.selectedText() for each in view.question.text.extraSelections()}
    assert marked & set(WORDS["oil"].split())
    for key, text in (("c", "Crude <b>only</b>"), ("w", "Ask Ada")):
        desk.press(key)
        desk.type(text)
        desk.click("Save")
        assert text in desk.text()
    desk.press("Shift+S", "r")
    desk.type("Olive oil")
    desk.press("Return")
    row = row_of(desk, first)
    assert (row.starred, row.note, row.verdicts) == (True, "Ask Ada", {"oil": False})
    assert desk.project.review.reasons("oil") == ["Olive oil"]
    assert "Crude <b>only</b>" in desk.text() and "Ask Ada" not in desk.text()
    desk.press("Shift+S", "u", "u", "u")  # the next document's star, the no, and the first star
    row = row_of(desk, first)
    assert (view.flow.current.id, row.starred, row.note, row.verdicts) == (first.id, False, "Ask Ada", {})
    desk.press("n")
    assert desk.project.review.reasons("oil") == []


def test_a_spot_check_comes_after_some_corrections_and_takes_one_key(desk, monkeypatch):
    monkeypatch.setattr(spot_check, "CORRECTIONS_BETWEEN", 1)
    start(desk.project, 60)
    monitor = desk.show("monitor", topic="oil")
    strip = monitor.spot_check
    desk.sync()
    asked = strip.question
    assert "Spot check: does this belong to" in desk.text() and not strip.isAncestorOf(desk.window.focusWidget())
    desk.press("j", "-")
    assert row_of(desk, asked).verdicts == {asked.topic: False}
    assert (strip.isVisible(), desk.project.quality.estimate().audits) == (False, 1)
    desk.sync()
    desk.project.judge([(strip.question.id, strip.question.topic, True)])  # answered in the list instead
    desk.sync()
    assert (strip.isVisible(), desk.project.quality.estimate().audits) == (False, 2)
    desk.sync(), desk.sync()
    desk.click("No more spot checks until I open the project again")
    desk.sync(), desk.sync()
    assert not strip.isVisible()


def test_an_archive_from_the_start_screen_is_not_called_finished_while_it_is_read_in(qtbot, tmp_path, caplog):
    (archive := tmp_path / "archive").mkdir()
    (archive / "one.txt").write_text(stream(1)[0].text)
    with nothing_amiss(caplog), open_desk(tmp_path / "none") as desk:
        desk.click("Review an archive")
        with desk.choosing(archive):
            desk.click("Choose a folder…")
        desk.dialog().keywords.setText("crude, barrel")
        with desk.choosing(tmp_path / "archive.tdt"):
            desk.click("Start…")
        desk.wait_until(lambda: desk.window.has_project and desk.window.is_idle)
        desk.wait()
        desk.press("y")
        assert "Every document has been judged." in desk.text()
        finish = threading.Event()
        desk.session.job("Importing", lambda _: finish.wait(60), changes=Change.ALL)
        desk.wait_until(lambda: desk.text().count("still being read in") == 2)
        assert "has been judged" not in desk.text() and "Nothing left" not in desk.text()
        finish.set()
        assert not desk.complaints

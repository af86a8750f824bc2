import json

from newsroom import belongs, start, stream
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from ui_support import desk  # noqa: F401

from tdt_app.ui.quality.live import LiveChart

# ruff: noqa: F811


def answer(desk, view, count):
    for _ in range(count):
        question = view.flow.current
        desk.press("y" if belongs(question.id, question.topic) else "n")


def verdicts(desk, question):
    return desk.project.library.rows(desk.project.library.rows_of([question.id]))[0].verdicts


def test_the_five_keys(desk):
    start(desk.project, 100)
    view, asked = desk.show("review", topic="oil", aim="teach"), []
    assert "Does this belong to “oil”?" in desk.text()
    for key in "ynso":
        asked.append(view.flow.current)
        assert view.question.text.toPlainText().endswith(asked[-1].document.text)
        desk.press(key)
    desk.type("gr")
    desk.press("Return")
    assert [verdicts(desk, q) for q in asked] == [{"oil": True}, {"oil": False}, {}, {"oil": False, "grain": True}]
    for question in reversed(asked[1:]):
        desk.press("u")
        assert (view.flow.current.id, verdicts(desk, question)) == (question.id, {})
    assert verdicts(desk, asked[0]) == {"oil": True}
    (live,) = view.findChildren(LiveChart)
    assert live.history.estimate == desk.project.quality.estimate("oil")
    assert [point.verdicts for point in live.history.points] == [30, 31]


def test_undo_never_takes_back_somebody_elses_step(desk):
    start(desk.project, 100)
    desk.show("review", topic="oil", aim="find")
    desk.press("y")
    desk.project.topics.create("film", "cinema")
    desk.press("u")
    assert "film" in desk.project.topics


def test_the_topic_under_review_may_vanish(desk):
    start(desk.project, 50)
    for name in ("review", "quality"):
        desk.project.topics.create("film", "cinema")
        view = desk.show(name, topic="film")
        desk.press("Ctrl+Z")
        assert view.picker.topic != "film"


def test_keys_faster_than_the_filter_answer_each_document_once(desk):
    start(desk.project, 100)
    view, asked = desk.show("review", topic="oil", aim="find"), []
    desk.press("Space")
    while len(asked) < 25:
        desk.wait_until(lambda: view.flow.current)
        asked.append(view.flow.current)
        QTest.keyClick(view.question.text, Qt.Key.Key_N)
    desk.wait()
    assert len({question.id for question in asked}) == 25 == desk.project.quality.estimate("oil").verdicts - 30


def test_quality_shows_the_estimate_and_what_it_rests_on(desk, tmp_path):
    assert "Nothing to measure yet" in desk.text(desk.show("quality"))
    start(desk.project, 150)
    desk.sync()
    view = desk.show("quality", topic="oil")
    assert "not yet spot-checked" in desk.text()
    desk.click("Spot-check now")
    answer(desk, desk.window.view_stack.views["review"], 22)
    desk.show("quality")
    assert "spot checks so far: 22" in desk.text()
    assert view.values[1].text() == f"{desk.project.quality.estimate('oil').recall:.0%}"
    desk.click("More detail")
    view.by_date.pick(True)
    desk.wait()
    assert not any(chart.image.isNull() for chart in view.charts.values())
    for suffix, mark in ((".png", b"PNG"), (".svg", b"<svg"), (".csv", b"recall_low")):
        with desk.choosing(path := tmp_path / f"chart{suffix}"):
            desk.click("Save as PNG, SVG or CSV")
        assert mark in path.read_bytes()


def test_an_archive_from_the_desk_to_a_proof_and_out(desk, tmp_path):
    start(desk.project, 50)
    archive = tmp_path / "archive"
    archive.mkdir()
    for document in stream(60, seed=4):
        (archive / f"{document.id}.txt").write_text(document.text)
    desk.show("review")
    desk.click("Review an archive…")
    desk.click("Start…")
    assert "Choose the archive's folder" in desk.text()
    with desk.choosing(archive):
        desk.click("Choose a folder…")
    desk.dialog().topics.item(0).setCheckState(Qt.CheckState.Checked)
    with desk.choosing(tmp_path / "archive.tdt"):
        desk.click("Start…")
    desk.wait_until(lambda: desk.window.is_idle and desk.project.path.stem == "archive")
    desk.wait()
    view = desk.window.view_stack.views["review"]
    assert view.picker.topic == view.flow.topic == "oil"

    def read(count):
        for _ in range(count):
            desk.press("y" if "oil-4-" in view.flow.current.id else "n")

    read(22)
    assert view.gain.gain.read == 22 and view.gain.gain.found >= 11
    desk.click("Prove it…")
    assert f"Read {desk.project.review.plan_proof('oil').least} of the 38 documents left" in desk.text()
    assert desk.dialog().height() >= desk.dialog().heightForWidth(desk.dialog().width())
    desk.click("Read the sample")
    question = view.flow.current
    desk.press("s")
    assert view.flow.current is question
    while not view.gain.gain.proof.is_reached:
        read(1)
    assert "The aim of 80% is proved." in desk.text()
    export, copy, _, record = desk.button("Results").menu().actions()
    for action, path in ((copy, tmp_path / "out"), (export, tmp_path / "out.jsonl")):
        with desk.choosing(path):
            action.trigger()
        desk.wait()
    exported = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert len(list((tmp_path / "out" / "oil").iterdir())) == len(exported) >= view.gain.gain.found
    record.trigger()
    with desk.choosing(tmp_path / "record.json"):
        desk.click("Save as…")
    assert len(json.loads((tmp_path / "record.json").read_text())["manifest"]) == view.gain.gain.found


def test_picking_ordering_and_annotating_a_briefing(desk, tmp_path):
    start(desk.project, 100)
    desk.project.library.star(starred := ["oil-0-85", "oil-0-90", "oil-0-95"])
    desk.project.judge([(id_, "oil", True) for id_ in starred])
    desk.sync()
    desk.press("Ctrl+B")
    dialog = desk.dialog()
    outline = dialog.outline
    first, second, third = dialog.briefing.sections[0].items[:3]
    outline.topLevelItem(0).child(2).setCheckState(0, Qt.CheckState.Unchecked)
    outline.setCurrentItem(outline.topLevelItem(0).child(1))
    dialog.note.setFocus()
    desk.type("Worth a call")
    dialog.days[0].setDate(dialog.days[0].date().addDays(-1))
    desk.wait()
    outline.setCurrentItem(outline.topLevelItem(0).child(1))
    desk.click("Move up")
    desk.press("Escape")
    assert "have not been saved" in desk.text()
    desk.click("Cancel")
    with desk.choosing(tmp_path / "b.html"):
        desk.click("Save as…")
    desk.press("Escape")
    assert desk.dialog() is None
    page = (tmp_path / "b.html").read_text("utf-8").partition(">grain</h2>")[0]
    assert "2026-03-03 to 2026-03-10" in page
    assert page.index(second.url) < page.index(first.url)
    assert page.index(second.title) < page.index("Worth a call") < page.index(second.url)
    assert f'"{third.url}"' not in page

"""The Lab and the Map, through the real window."""

import json
from threading import Event

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPolygonF
from PySide6.QtTest import QTest
from subjects import texts
from ui_support import desk  # noqa: F401

from tdt_app import Document
from tdt_app.engine import SVMFilter
from tdt_app.project.lab import Pair
from tdt_app.ui.kit import Change


@pytest.fixture
def taught(desk):  # noqa: F811
    for subject in ("oil", "grain", "chess"):
        titled = enumerate(texts(subject, 12))
        desk.project.add([Document(text, f"{subject}{n}", f"<b>{subject}</b> {n}") for n, text in titled])
    desk.project.judge([(f"{subject}{n}", subject, True) for subject in ("oil", "grain") for n in range(5)])
    return desk


def choose_methods(window, view, *pairs):
    window.click(view.methods)
    window.click("No pair")
    for pair in pairs:
        window.dialog().boxes[Pair(*pair)].click()
    window.click("OK")


def test_compare_export_and_adopt_the_winner_in_one_click(taught, tmp_path):
    view = taught.show("lab")
    choose_methods(taught, view, ("none", "cosine"), ("lda-qr", "euclidean"))
    taught.click("Compare")
    best = view.results.comparison.best
    assert [view.results.table.topLevelItem(0).text(column) for column in (0, 3)] == [
        str(best.pair),
        f"{best.measures['micro_f1']:.1%}",
    ]
    assert view.results.table.topLevelItem(0).text(9) == f"{best.errors['leave_one_out']:.1%}"
    assert not view.results.charts["det"].image.isNull()
    with taught.choosing(tmp_path / "lab.json"):
        view.export.menu().actions()[0].trigger()
        taught.wait()
    assert len(json.loads((tmp_path / "lab.json").read_bytes())["results"]) == 2
    taught.click(f"Adopt {best.pair}")
    assert taught.project.routing.method == best.pair
    assert not taught.button("In use").isEnabled()


def test_replay_a_corpus_from_a_file(desk, tmp_path):  # noqa: F811
    rows = [{"text": texts(subject, 1, n)[0], "label": subject} for n in range(8) for subject in ("oil", "grain")]
    (path := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)))
    view = desk.show("lab")
    desk.click("Compare")
    assert "No topic has an example yet" in desk.text()
    with desk.choosing(path):
        view.source.pick("files")
        view.source.activated.emit(1)
    view.protocol.setCurrentIndex(1)
    choose_methods(desk, view, ("none", "knn"))
    desk.click("Compare")
    assert "corpus.jsonl · 16 labelled documents, 2 topics · replayed in time order" in desk.text()
    assert not view.results.charts["stream"].image.isNull()


def test_a_pair_that_cannot_work_is_refused(taught):
    taught.click(taught.show("lab").in_use)
    method = taught.dialog().method
    method.filter.pick("gmm")
    taught.click("Use it")
    assert "needs a covariance" in taught.text()
    method.reducer.pick("pca")
    taught.click("Use it")
    assert taught.project.routing.method == ("pca", "gmm")


def test_hover_lasso_and_label(taught):
    canvas = taught.show("map").canvas
    chess = [canvas.to_widget(*point) for point in canvas.map.points[24:]]
    QTest.mouseMove(canvas, chess[3].toPoint())
    assert canvas.map.titles[canvas.hovered].startswith("<b>chess</b>")
    box = QPolygonF(chess).boundingRect().toRect().adjusted(-6, -6, 6, 6)
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=box.topLeft())
    for corner in (box.topRight(), box.bottomRight(), box.bottomLeft()):
        QTest.mouseMove(canvas, corner)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=box.topLeft() + QPoint(0, 1))
    assert "12 documents selected" in taught.text()
    taught.click("New topic…")
    taught.type("games")
    taught.click("OK")
    assert canvas.map.topics[24:] == ["games"] * 12
    assert all(canvas.map.labelled[24:])


def test_a_click_selects_one_document_to_keep_out_of_a_topic(taught):
    view = taught.show("map")
    view.by.pick("topic")
    taught.wait()
    QTest.mouseClick(
        view.canvas, Qt.MouseButton.LeftButton, pos=view.canvas.to_widget(*view.canvas.map.points[8]).toPoint()
    )
    (chosen,) = view.canvas.selected_ids
    view.topic.pick("oil")
    taught.click("Not in it")
    library = taught.project.library
    assert library.rows(library.rows_of([chosen]))[0].verdicts == {"oil": False}


def test_an_empty_map_says_what_to_do(desk):  # noqa: F811
    desk.show("map")
    assert "Nothing to map yet" in desk.text()


def test_the_last_model_serves_while_a_slow_one_is_refitted(taught, monkeypatch):
    project, fit, started, release = taught.project, SVMFilter._fit, Event(), Event()
    project.lab.adopt(("rlda", "svm"))
    taught.sync()

    def slow_fit(*arguments):
        started.set()
        release.wait()
        fit(*arguments)

    monkeypatch.setattr(SVMFilter, "_fit", slow_fit)
    try:
        taught.session.write(lambda: project.judge([(f"chess{n}", "games", True) for n in range(4)]), Change.LABELS)
        taught.wait_until(started.is_set)
        assert [list(row.topics) for row in project.library.rows([11, 35])] == [["oil"], []]
    finally:
        release.set()
    taught.wait()
    assert [list(row.topics) for row in project.library.rows([11, 35])] == [["oil"], ["games"]]

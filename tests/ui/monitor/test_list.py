import random

from news import article, articles
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from tdt_app import Document
from tdt_app.project import Query
from tdt_app.ui.kit import last_look


def test_arrivals_move_neither_the_selection_nor_the_rows_on_the_screen(analyst):
    documents = analyst.monitor.documents
    analyst.open("music-5")
    analyst.open("oil-5", Qt.KeyboardModifier.ControlModifier)

    def on_screen():
        return documents.keys_in_sight(), documents.selected_keys(), documents.visualRect(documents.currentIndex())

    before = on_screen()
    analyst.desk.project.add(articles(2, start=100))
    analyst.desk.sync()
    assert len(analyst.listed()) == 56
    assert on_screen() == before
    analyst.desk.click("8 new")
    assert analyst.monitor.documents.keys_in_sight()[0] == 55


def test_search_as_you_type_in_both_languages_and_with_any_text(analyst):
    desk, field = analyst.desk, analyst.monitor.listing.search.field
    every = articles(12)

    def holding(word):
        return {each.id for each in every if word in f"{each.title} {each.text}"}

    desk.press("/")
    desk.type("guit")
    assert set(analyst.listed()) == holding("guitar") != set()
    desk.type("ar NOT piano")
    assert set(analyst.listed()) == holding("guitar") - holding("piano")
    desk.press("Esc", "Ctrl+F")
    desk.type("疫苗")
    assert set(analyst.listed()) == holding("疫苗") != set()
    desk.press("Return")
    assert "疫苗" in analyst.monitor.reader.page.toPlainText()
    rng = random.Random(1)
    for _ in range(25):
        field.setText("".join(rng.choices(['"', "(", ")", "*", " OR ", "NOT ", "-", "\\", "oil", "医", "%", "["], k=6)))
        desk.wait()
    desk.press("Esc")
    assert len(analyst.listed()) == 48
    assert not any(each.verdicts for each in map(analyst.stored, ("music-11", "医疗-11")))  # letters were not commands


def test_narrowing_and_a_saved_search(analyst):
    desk, search = analyst.desk, analyst.monitor.listing.search
    desk.click("Narrow by topic, source, date or state")
    search.topic.pick("oil")
    search.state.setCurrentText("Not labelled")
    search.days.setCurrentText("Last 7 days")
    desk.wait()
    found = analyst.listed()
    assert set(found) == {f"oil-{n}" for n in range(8, 12)}
    desk.click("Save this search")
    desk.type("To do")
    desk.press("Return")
    analyst.go("Starred")
    assert "Nothing is starred" in desk.text()
    desk.project.topics.update("oil", rename="Energy")
    desk.sync()
    analyst.go("To do")
    assert analyst.listed() == found
    analyst.on_entry("To do", "Forget this search")
    assert desk.project.library.saved_searches() == {}


def test_a_search_within_a_saved_search_stays_within_it(analyst):
    library = analyst.desk.project.library
    library.save_search("Mine", Query("(crude OR refinery"))
    analyst.desk.sync()
    analyst.go("Mine")
    analyst.desk.press("/")
    analyst.desk.type("guitar OR pipel")
    expected = library.ids_of(library.find("(crude OR refinery) pipeline"))
    assert analyst.listed() == expected != []


def test_sorting_folding_and_reading_a_whole_story(newcomer):
    desk, text = newcomer.desk, article("oil", 1).text * 3
    desk.project.add(
        [Document(text, "a", "Zebra"), Document("Violin encore", "music-1", "Music"), Document(text, "b", "Zebra")]
    )
    desk.sync()
    assert newcomer.listed() == ["music-1", "a"]
    menu = newcomer.monitor.listing.menu
    for choice, expected in (
        ("Fold nothing", ["b", "music-1", "a"]),
        ("Fold stories", ["b", "music-1"]),
        ("By title", ["music-1", "b"]),
    ):
        menu.aboutToShow.emit()
        newcomer.choose(choice, menu)
        assert newcomer.listed() == expected
    newcomer.open("b")
    desk.press("Return")
    assert newcomer.listed() == ["b", "a"]
    desk.press("r", "Esc")
    assert [newcomer.stored(id_).read for id_ in ("a", "b", "music-1")] == [True, True, False]
    desk.press("Shift+R")
    assert newcomer.entry("All documents").count == 0


def test_since_i_last_looked_begins_again_after_a_long_absence(analyst, monkeypatch):
    monkeypatch.setattr(last_look, "LONG_ABSENCE", -1)
    analyst.go("Since I last looked")
    analyst.desk.session.last_look.note_state(Qt.ApplicationState.ApplicationActive)
    analyst.desk.session.last_look.note_state(Qt.ApplicationState.ApplicationInactive)
    analyst.desk.project.add([article("oil", 77)])
    analyst.desk.sync()
    analyst.desk.session.last_look.note_state(Qt.ApplicationState.ApplicationActive)
    analyst.desk.wait()
    assert analyst.listed() == ["oil-77"]


def test_the_reader_marks_the_evidence_and_shows_markup_as_text(analyst):
    text = '😀😀 <img src="x.png"> $x$\r\n' + article("oil", 60).text
    analyst.desk.project.add([Document(text, "odd", "<h1>{title}</h1> &amp;")])
    analyst.desk.sync()
    analyst.open("odd")
    reader = analyst.monitor.reader
    assert "<h1>{title}</h1> &amp;" in reader.page.toPlainText()
    assert '<img src="x.png">' in reader.page.toPlainText()
    marked = {selection.cursor.selectedText() for selection in reader.page.extraSelections()}
    assert reader.why.picker.topic == "oil"
    assert reader.why.words_for.text().split()[0] in marked
    assert marked <= {*text.split(), "img", "src", "png", "x"}
    assert reader.why.neighbours.topLevelItemCount() > 0


def test_a_document_in_no_topic_is_explained_when_asked_or_once_it_has_one(analyst):
    why = analyst.monitor.reader.why
    analyst.open("医疗-11")
    analyst.desk.wait_until(lambda: "Choose a topic" in why.verdict.text())
    assert why.words_for.text() == ""
    why.picker.pick("oil")
    analyst.desk.wait_until(lambda: "likely to belong" in why.verdict.text())
    analyst.open("医疗-10")
    analyst.desk.press("2")
    analyst.desk.wait_until(lambda: why.verdict.text() == "You put this in the topic.")
    assert why.picker.topic == "football"


def test_a_long_text_comes_in_as_it_is_scrolled(newcomer):
    newcomer.desk.project.add([Document("word " * 4000 + "omega", "long")])
    newcomer.desk.sync()
    newcomer.open("long")
    page = newcomer.monitor.reader.page
    assert "omega" not in page.toPlainText()
    newcomer.desk.press(*["Space"] * 40)
    assert page.toPlainText().endswith("omega")


def test_only_pages_and_documents_are_opened_never_programs(newcomer, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    for name in ("a.txt", "b.bat"):
        (tmp_path / name).touch()
    origins = [
        {"source": str(tmp_path / "a.txt")},
        {"source": str(tmp_path / "b.bat")},
        {"url": "https://example.org/a"},
        {"url": "file:///x"},
    ]
    newcomer.desk.project.add(Document(article("oil", n).text, str(n), **origin) for n, origin in enumerate(origins))
    newcomer.desk.sync()
    for id_ in "0123":
        newcomer.open(id_)
        newcomer.desk.press("o")
    assert [url.toLocalFile() or url.toString() for url in opened] == [
        (tmp_path / "a.txt").as_posix(),
        tmp_path.as_posix(),
        "https://example.org/a",
    ]
    assert "not on this computer" in newcomer.desk.take_complaints()[0]

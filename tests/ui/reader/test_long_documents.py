"""A long report in the reader: its pages, its hits, and the passage that matters."""

import pytest
from news import article

from tdt_app import Document
from tdt_app.document import PAGE_BREAK
from tdt_app.project.documents import hits
from tdt_app.project.sources import Recognising, Update

FILLER = "The committee met again and approved the minutes of its last meeting without a change. 😀 " * 12


def report(analyst, special):
    pages = [special.get(number, FILLER) for number in range(1, 41)]
    analyst.desk.project.add([Document(PAGE_BREAK.join(pages), "report", "Annual report")])
    analyst.desk.sync()
    return analyst.monitor.reader


def current_hit(reader):
    return [selection.cursor.selectedText() for selection in reader.page.extraSelections()][-1]


def test_pages_find_and_stepping(analyst):
    reader, desk = (
        report(analyst, {7: f"Tankers waited. {FILLER}", 33: f"A tanker left 青嵐港. {FILLER}"}),
        analyst.desk,
    )
    analyst.open("report")
    finder = reader.finder
    assert (finder.number.value(), finder.number.maximum()) == (1, 40)
    desk.press("Ctrl+Shift+F")
    desk.type("TANKER")
    assert (finder.count.text(), finder.number.value()) == ("1 / 2", 7)
    desk.press("Return")
    assert (finder.count.text(), finder.number.value()) == ("2 / 2", 33)
    assert current_hit(reader) == "tanker"
    desk.press("Esc")
    finder.number.setValue(12)
    assert (reader.page.page_in_sight(), finder.field.hasFocus()) == (12, False)

    reader.show_document("report", search="tankers 青岚港 -committee")
    desk.wait()
    assert (finder.count.text(), finder.number.value()) == ("1 / 3", 7)
    desk.press("[")
    assert (current_hit(reader), finder.number.value()) == ("青嵐港", 33)


def test_a_report_opens_at_the_passage_on_its_topic(analyst):
    reader = report(analyst, {29: " ".join(article("oil", number).text for number in range(60, 64))})
    analyst.desk.project.judge([("report", "oil", True)])
    reader.show_document("report", "oil")
    analyst.desk.wait_until(lambda: reader.finder.current)
    assert reader.finder.number.value() == 29


def test_the_list_and_review_lead_to_the_passage_too(analyst):
    oil = " ".join(f"{article('oil', number).text.capitalize()}." for number in range(60, 66))
    report(analyst, {29: oil})
    documents, desk = analyst.monitor.documents, analyst.desk
    (row,) = (row for row in documents.contents.rows.values() if row.id == "report")
    assert documents.look_of(row).snippet in oil
    desk.project.judge((each.id, "oil", "oil" in each.id) for each in desk.project.decisions() if each.id != "report")
    card = desk.show("review", topic="oil", aim="find").question
    assert card.finder.number.value() == 29
    desk.press("Ctrl+Shift+F")
    desk.type("any")  # its letters are keys of this view, but must not answer
    assert (card.flow.current.id, card.finder.field.text()) == ("report", "any")


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("ships port", ["Shipping", "ship", "port"]),
        ('"oil spills" NOT ship', ["oil\nspill"]),
        ("ship* source:oil", ["Shipping", "ship", "shipyard"]),
    ],
)
def test_a_searchs_hits_are_the_forms_that_it_matches(search, found):
    text = "Shipping news: a ship left the shipyard's port after an oil\nspill. Oil is an export."
    assert [text[start:stop] for start, stop in hits.of_search(text, search)] == found


def test_the_status_bar_follows_text_recognition(desk):
    desk.window.watcher.note(Update(0, recognising=Recognising("a.pdf", 3, 12, 2)))
    assert "page 3 of 12" in desk.text()
    desk.window.watcher.note(Update(0))
    assert "page 3 of 12" not in desk.text()

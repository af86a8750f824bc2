"""Stars, read marks and saved searches are undone in their turn, among the labels."""

from tdt_app.project import Query


def rows(analyst, state):
    return set(analyst.desk.project.library.find(Query(state=state)))


def test_marking_all_read_is_undone_to_exactly_what_was_unread(analyst):
    desk = analyst.desk
    desk.press("j", "j", "1")
    analyst.monitor.corrections.save_seen()
    desk.wait()
    unread = rows(analyst, "unread")
    desk.press("Shift+R")
    assert (len(unread), rows(analyst, "unread")) == (46, set())
    assert "Marked 46 documents as read." in analyst.status
    assert desk.window.menus.of_project.undoing.undo.text() == "Undo: Mark 46 documents read"
    desk.click("Undo")
    assert rows(analyst, "unread") == unread
    assert analyst.entry("All documents").count == 46
    assert analyst.current.verdicts == {"oil": True}


def test_marks_and_labels_go_back_and_forth_in_the_order_that_they_were_made(analyst):
    desk = analyst.desk

    def state():
        return rows(analyst, "starred"), rows(analyst, "labelled")

    states = [state()]
    for keys in (["j", "s"], ["1"], ["Shift+J", "s"], ["2"], ["s"]):
        desk.press(*keys)
        states.append(state())
        assert states[-1] != states[-2]
    for key, expected in (("Ctrl+Z", states[-2::-1]), ("Ctrl+Shift+Z", states[1:])):
        for each in expected:
            desk.press(key)
            assert state() == each
    desk.press("Ctrl+Z", "c", "Ctrl+Z", "Ctrl+Shift+Z")  # the star that was undone is not what comes back
    assert state() == (states[-2][0], states[0][1])


def test_undo_is_offered_only_for_the_step_that_it_would_take_back(analyst):
    desk, undo = analyst.desk, analyst.desk.window.status.undo
    desk.press("j", "c")  # it had no label to clear
    assert not undo.isVisible()
    desk.press("1")
    assert undo.isVisible()
    desk.show("review", topic="oil")
    desk.press("n")
    assert not undo.isVisible()


def test_a_saved_search_that_was_forgotten_or_written_over_comes_back(analyst):
    desk, library = analyst.desk, analyst.desk.project.library
    for text in ("crude", "guitar"):
        analyst.monitor.listing.search.field.setText(text)
        analyst.choose("Save this search…")
        desk.type("Mine")
        desk.press("Return")
    analyst.on_entry("Mine", "Forget this search")
    for text in ("guitar", "crude"):
        desk.press("Ctrl+Z")
        assert library.saved_searches()["Mine"].text == text


def test_a_note_is_undone_in_its_turn_and_the_reader_follows(analyst):
    desk, reader = analyst.desk, analyst.monitor.reader
    desk.press("j", "w")
    for words in ("Ask Ada", " and Wen"):
        desk.type(words)
        reader.save_note()
        desk.wait()
    analyst.monitor.documents.setFocus()
    desk.press("Ctrl+Z")
    assert reader.note.toPlainText() == analyst.stored(analyst.current.id).note == "Ask Ada"

from news import article
from PySide6.QtCore import Qt

from tdt_app.ui.monitor.row_painter import chip_sentence


def names(analyst):
    return [topic.name for topic in analyst.desk.project.topics]


def test_a_topic_from_selected_examples_says_what_it_needs(analyst):
    desk = analyst.desk
    analyst.open("music-11")
    analyst.open("music-10", Qt.KeyboardModifier.ControlModifier)
    desk.press("Ctrl+T")
    desk.type("OIL")
    desk.press("Return")
    assert "already a topic" in desk.text()
    desk.dialog().name.setText("<b>R&B</b> $5")
    desk.click("Create")
    assert analyst.stored("music-10").verdicts == {"<b>R&B</b> $5": True}
    assert analyst.current.id.startswith("music")
    desk.press("Esc")
    assert "Learning\n2 in, 0 out" in desk.text()
    documents = analyst.monitor.documents
    guessed = next(
        row for row in documents.contents.rows.values() if "<b>R&B</b> $5" in row.topics and not row.verdicts
    )
    assert "Provisional" in chip_sentence(documents.look_of(guessed).chips[0])


def test_rename_merge_and_delete_can_be_undone(analyst):
    desk = analyst.desk
    analyst.go("oil")
    listed = analyst.listed()
    analyst.on_entry("oil", "Rename or edit…")
    desk.type("Energy")
    desk.press("Return")
    assert analyst.monitor.listing.title.text() == "Energy"
    assert analyst.listed() == listed
    analyst.on_entry("football", "Merge into…")
    desk.click("Merge")
    assert names(analyst) == ["Energy"]
    assert "football-0" in analyst.listed()
    analyst.on_entry("Energy", "Delete topic")
    assert names(analyst) == []
    assert len(analyst.listed()) == 48
    desk.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert names(analyst) == [topic.name for topic in desk.session.topics] == ["oil", "football"]


def test_muting_hides_and_pausing_stops(analyst):
    analyst.on_entry("football", "Mute")
    assert "football-11" not in analyst.listed()
    analyst.go("football")
    assert "football-11" in analyst.listed()
    analyst.on_entry("oil", "Pause")
    analyst.desk.project.add([article("oil", 80)])
    analyst.desk.sync()
    analyst.go("oil")
    assert "oil-11" in analyst.listed()
    assert "oil-80" not in analyst.listed()
    assert "Paused" in analyst.desk.text()
    analyst.go("All documents")
    analyst.open("oil-80")
    why = analyst.monitor.reader.why
    why.picker.pick("oil")
    analyst.desk.wait()
    assert "The topic is paused" in why.verdict.text()


def test_the_line_above_a_topic_leads_to_its_commands_and_to_teaching_it(analyst):
    analyst.go("oil")
    menu = analyst.desk.button("Manage this topic").menu()
    menu.aboutToShow.emit()
    analyst.choose("Notify me", menu)
    assert analyst.desk.project.topics["oil"].notify
    analyst.desk.click("Teach it")
    assert "Does this belong to “oil”?" in analyst.desk.text()


def test_rules_are_tried_before_they_are_saved(analyst):
    desk = analyst.desk
    analyst.on_entry("oil", "Rules…")
    desk.type("guitar")
    desk.click("Try the rules")
    would = sum("guitar" in f"{(each := article('music', n)).title} {each.text}" for n in range(12))
    assert f"{would} would join the topic and 0 would leave" in desk.text()
    assert not desk.project.topics["oil"].rules
    desk.click("Save")
    analyst.go("oil")
    assert sum(id_.startswith("music") for id_ in analyst.listed()) == would > 0


def test_the_balance_shows_its_effect_before_it_is_applied(analyst):
    desk = analyst.desk
    analyst.on_entry("oil", "Precision or recall…")
    balance = desk.dialog().balance
    desk.press("End")
    strict = int(balance.figures[0].text())
    desk.press("Home")
    loose = int(balance.figures[0].text())
    assert loose >= strict
    assert desk.project.topics["oil"].lean == 0
    desk.click("Save")
    assert desk.project.topics["oil"].lean == -1
    analyst.go("oil")
    assert len(analyst.listed()) == loose + 8

"""Names, and searches across languages. The texts are model-written."""

import json
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from ui_support import desk  # noqa: F401

from tdt_app import Document
from tdt_app.cli.group import tdt
from tdt_app.language import set_language
from tdt_app.project.names.finding import mentions

# ruff: noqa: F811

TEXTS = {
    "a": "Russian President Vladimir Putin met Chinese officials in Moscow on Monday. Putin then flew home.",
    "b": "The talks will go on, Putin said. The U.S. and the World Health Organization (WHO) declined to comment.",
    "c": "俄羅斯總統普京周一在莫斯科会见了客人。美国和世卫组织均未置评。",
    "d": "Yesterday the Kremlin spokesman Dmitry Peskov said that Voltmere Networks had hired Guo Ailun.",
    "e": "发言人佩斯科夫表示，球员郭艾伦表示不会离开。这段时间还有强降雨。",
}


def filled(project):
    project.add(Document(text, id_) for id_, text in TEXTS.items())
    return project


def named(project, *query, **options):
    ranked = project.names.ranked(*query, **options)
    return {name.name: "".join(sorted(project.library.ids_of(name.rows))) for name in ranked}


def test_names_are_found_and_joined_across_languages(empty):
    found = named(filled(empty))
    assert next(iter(found)) == "Vladimir Putin"
    expected = {"Vladimir Putin": "abc", "Moscow": "ac", "U.S.": "bc", "World Health Organization": "bc"}
    expected |= {"Dmitry Peskov": "de", "Guo Ailun": "de", "Voltmere Networks": "d", "Kremlin": "d", "Russia": "c"}
    assert found == expected
    assert set(named(empty, kind="place")) == {"Moscow", "U.S.", "Russia"}
    assert named(empty, "flew") == {"Vladimir Putin": "a", "Moscow": "a"}
    try:
        set_language("zh_CN")
        assert named(empty)["普京"] == "abc"
    finally:
        set_language("en")


def test_the_analyst_joins_parts_and_hides_with_undo(empty):
    names = filled(empty).names
    names.join(["Kremlin", "莫斯科"])
    assert "acd" in named(empty).values()
    names.part(["普京"])
    assert (named(empty)["Vladimir Putin"], named(empty)["普京"]) == ("ab", "c")
    assert empty.search.in_both_languages("Putin") is None
    names.hide(["Guo Ailun"])
    assert "de" not in [ids for name, ids in named(empty).items() if name != "Dmitry Peskov"]
    for _ in range(3):
        empty.history.undo()
    assert (named(empty)["Vladimir Putin"], named(empty)["Kremlin"]) == ("abc", "d")


def test_two_people_with_one_surname_stay_apart(empty):
    empty.add([Document("Press secretary Sarah Sanders said no."), Document("参议员伯尼·桑德斯表示反对。")])
    assert set(named(empty)) == {"Sarah Sanders", "伯尼·桑德斯"}


def test_a_name_rises_against_its_own_past(empty):
    day = datetime(2026, 3, 9)
    empty.add(Document(f"Rain fell in London, day {n}.", date=day - timedelta(n)) for n in range(2, 40))
    empty.add(Document(f"Ships left London for Gibraltar at {n}.", date=day) for n in range(5))
    assert list(named(empty, rising=True)) == ["Gibraltar"]


def test_a_tracked_name_catches_both_languages_and_not_the_word_us(empty):
    topic = empty.names.track(next(name for name in filled(empty).names.ranked() if "U.S." in name.spellings))
    later = empty.classify(
        [Document("美国宣布新的关税。"), Document("The United States agreed."), Document("Tell us.")]
    )
    assert [topic in decision.topics for decision in later] == [True, True, False]


@given(
    st.lists(st.sampled_from([*"AB. -'\n·张伟公司\ud800", "The ", " of ", "President ", " and ", "Bank", "Inc", "May"]))
)
def test_any_text_can_be_read_for_names(pieces):
    assert all(mention.spelling and mention.meaning for mention in mentions("", "".join(pieces)))


@pytest.mark.parametrize(
    ("typed", "spelling", "found"),
    [
        ("Putin", "普京", "abc"),
        ("普京", "Putin", "abc"),
        ("putin moscow", "莫斯科", "ac"),
        ('"world health organization"', "世界卫生组织", "bc"),
    ],
)
def test_a_search_offers_the_other_language(empty, typed, spelling, found):
    offer = filled(empty).search.in_both_languages(typed)
    assert spelling in offer.spellings
    assert "".join(sorted(empty.library.ids_of(empty.library.find(offer.text)))) == found


def test_names_that_share_only_their_consonants_stay_apart(empty):
    empty.add([Document("The analyst William Masters said so.", "en"), Document("车手梅赛德斯表示同意。", "zh")])
    assert sorted(named(empty).values()) == ["en", "zh"]


def test_a_name_is_no_fuller_than_its_documents_allow(empty):
    empty.add([Document("普京周一会见了记者。"), Document("Second Norrey farm is closed. Shares of Japan Inc fell.")])
    assert sorted(name.name for name in empty.names.ranked()) == ["Japan Inc", "Norrey", "Putin"]


def test_the_commands(empty):
    filled(empty).close()
    first = json.loads(CliRunner().invoke(tdt, ["names", str(empty.path)]).stdout.splitlines()[0])
    assert (first["kind"], first["documents"]) == ("person", 3) and {"Putin", "普京"} <= set(first["spellings"])
    assert "普京" in CliRunner().invoke(tdt, ["search", str(empty.path), "Putin"]).stderr


def test_names_search_and_trends_in_the_window(desk):
    filled(desk.project)
    view, monitor = desk.show("names"), desk.window.view_stack.monitor
    assert view.current.name == "Vladimir Putin"
    view.spellings.choose("普京")
    desk.click("Part from this name")
    assert "普京" in view.names
    desk.press("Ctrl+Z")
    view.table.choose("Putin")
    desk.click("Show its trend")
    trends = desk.window.view_stack.views["trends"]
    trends.field.setFocus()
    desk.type("Moscow")
    desk.press("Return")
    assert [volume.counts.sum() for volume in trends.shown.volumes] == [3, 2]
    assert [(each.english, each.chinese) for each in trends.shown.shares] == [(2, 1), (1, 1)]
    desk.press("Ctrl+F")
    desk.type("Putin")
    assert "Also spelt 普京, which finds 1 more." in desk.text()
    desk.click("Include them")
    assert len(monitor.documents.contents.keys) == 3 and not monitor.listing.offers.isVisible()
    desk.click("Names in this list")
    assert "Guo Ailun" not in view.names and "Moscow" in [name.name for name in view.names.values()]

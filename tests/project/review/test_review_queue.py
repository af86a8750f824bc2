import json

import pytest
from news import article, articles

from tdt_app import Document
from tdt_app.engine.review import ranker, shortlist
from tdt_app.project.state.live_filter import LiveFilter
from tdt_app.resources import RESOURCES


def subjects(ids):
    return [id_.partition("-")[0] for id_ in ids]


@pytest.mark.parametrize("subject", ["oil", "医疗"])
def test_a_project_too_large_to_hold_is_read_where_the_topics_words_are(empty, monkeypatch, subject):
    for module, name, value in ((shortlist, "SWEEP", 40), (shortlist, "SHORTLIST", 60), (ranker, "TYPICAL", 40)):
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(ranker, "WHOLE", 100)
    empty.add(articles(100))
    empty.judge([(f"{subject}-0", "wanted", True), ("music-0", "wanted", False)])
    read = []
    while subjects(read).count(subject) < 99 and len(read) < 200:
        read += (queue := empty.review_queue("wanted", 10))
        empty.judge([(id_, "wanted", id_.startswith(subject)) for id_ in queue])
    assert len(read) == len(set(read)) <= 130
    assert len(empty.review_queue("wanted", 1000)) == 398 - len(read)


@pytest.mark.parametrize("name", ["Shipping", "航运"])
def test_suggestions_for_a_bare_name_cover_both_languages(empty, name):
    sample = {
        each["id"]: each for each in map(json.loads, (RESOURCES / "demo" / "sample.jsonl").read_bytes().splitlines())
    }
    empty.add(Document(each["text"], id_, each["title"]) for id_, each in sample.items())
    empty.topics.create(name)
    suggested = [sample[id_] for id_ in empty.review_queue(name, 10)]
    right = [each for each in suggested if "Shipping" in each["labels"]]
    assert {each["title"].isascii() for each in right} == {True, False}
    assert len(right) >= 5


def test_near_misses_come_until_there_has_been_a_no(empty):
    empty.add([*(article("oil", n) for n in range(30)), *(each for each in articles(150) if each.id[0] in "mf")])
    empty.judge([("oil-0", "oil", True)])
    first = empty.review_queue("oil", 10)
    assert subjects(first)[:8] == ["oil"] * 8 and subjects(first)[-1] != "oil"
    empty.judge([(id_, "oil", id_.startswith("oil")) for id_ in first])
    assert subjects(empty.review_queue("oil", 10)) == ["oil"] * 10


def test_a_round_of_review_fits_no_filter(taught, monkeypatch):
    taught.routing.prepare()
    monkeypatch.setattr(LiveFilter, "current", None)
    for _ in range(2):
        taught.judge([(id_, "oil", id_.startswith("oil")) for id_ in taught.review_queue("oil", 5)])
    monkeypatch.undo()
    assert taught.topics.summaries()[0].examples >= 16


def test_a_record_with_no_words_is_read_once_finds_are_rarer_than_chance(empty):
    empty.add([Document("", "bare"), *(each for each in articles(30) if each.id.startswith(("oil", "music", "foot")))])
    empty.judge([("oil-0", "oil", True), ("music-0", "oil", False)])
    read = []
    while "bare" not in read:
        read += (queue := empty.review_queue("oil", 1))
        empty.judge([(queue[0], "oil", queue[0].startswith("oil"))])
    assert subjects(read).count("oil") == 29 and len(read) <= 35

"""What rests on the shared meaning of both languages: search by a sentence, the Map, and the demo's last story."""

import json

import numpy as np
import pytest
from ui_support import desk  # noqa: F401

from tdt_app import Document
from tdt_app.errors import InputError
from tdt_app.project import Query, search
from tdt_app.resources import RESOURCES

# ruff: noqa: F811

SAMPLE = {row["id"]: row for row in map(json.loads, (RESOURCES / "demo" / "sample.jsonl").read_bytes().splitlines())}


def filled(project):
    project.add(Document(row["text"], row["id"], row["title"]) for row in SAMPLE.values())
    return project


def test_a_sentence_finds_both_languages_and_never_what_was_deleted(empty, monkeypatch):
    monkeypatch.setattr(search, "_PAGE", 40)

    def found(sentence, *within):
        return [SAMPLE[id_] for id_ in empty.library.ids_of(empty.search.by_meaning(sentence, *within, count=5))]

    filled(empty)
    for sentence in ("criminals broke into a harbour's IT systems for money", "网络罪犯入侵港口电脑勒索钱财"):
        hits = [row for row in found(sentence) if row["event"] == "halvane-port-cyberattack"]
        assert {row["title"].isascii() for row in hits} == {True, False}
    (first, *_) = found("a measles outbreak and vaccination", Query("lang:zh"))
    assert first["event"] == "tarnwick-measles" and not first["title"].isascii()
    empty.library.delete([first["id"]])
    assert first not in found("a measles outbreak and vaccination")
    with pytest.raises(InputError, match="known"):
        found("zqxjk")


def test_the_map_mixes_the_languages_and_names_its_clusters(empty):
    shown = filled(empty).lab.map()
    is_chinese = np.array([not title.isascii() for title in shown.titles])
    distances = np.linalg.norm(shown.points[is_chinese, None] - shown.points[~is_chinese], axis=2)
    chinese, english = (np.array(shown.ids)[side] for side in (is_chinese, ~is_chinese))
    pairs = [
        (SAMPLE[one]["labels"], SAMPLE[other]["labels"])
        for one, other in zip(chinese, english[distances.argmin(axis=1)], strict=True)
    ]
    assert np.mean([bool(set(one) & set(other)) for one, other in pairs if one]) > 0.7
    assert len(shown.clusters) > 4 and any("port" in cluster.name.lower() for cluster in shown.clusters)


def test_the_window_offers_a_search_by_meaning(desk):
    filled(desk.project)
    monitor = desk.show("monitor")
    desk.press("/")
    desk.type("pupils fall ill with a rash")
    desk.click("Search by meaning")
    assert "Public health" in SAMPLE[monitor.documents.current.id]["labels"]


def test_the_demo_ends_with_a_story_that_breaks_in_both_languages(empty):
    empty.demo.prepare()
    empty.demo.step(empty.demo.remains)
    first = empty.today.digest().first[0]
    assert {SAMPLE[id_]["title"].isascii() for id_ in empty.stories.documents(first.story.id)} == {True, False}
    assert "马斯科夫" in empty.names.ranked(kind="person", rising=True)[0].spellings

"""Grouping a stream, through the project."""

import json
import random
from dataclasses import replace
from datetime import timedelta

import pytest
from events import START, groups, report, story_of, stream

from tdt_app import Document, Project
from tdt_app.engine import policy
from tdt_app.engine.evaluation.streams import b_cubed
from tdt_app.errors import NotFoundError
from tdt_app.project import Query
from tdt_app.resources import RESOURCES

FIRES = {
    "ashby-1": "Fire destroys Ashby furniture factory. A fire destroyed the Hollin furniture factory in Ashby on "
    "Monday night. Fire chief Dana Okoro said sixty firefighters fought the blaze, and nobody was hurt.",
    "moxley-1": "Fire guts Moxley primary school. A fire gutted the Fernhill primary school in Moxley on Monday night. "
    "Fire chief Piet Varga said forty firefighters fought the blaze, and nobody was hurt.",
    "ashby-2": "Ashby factory blaze began in paint store. The blaze at the Hollin furniture factory in Ashby began in "
    "a paint store, according to fire chief Dana Okoro. About 200 workers at Hollin are now without a workplace.",
    "moxley-2": "Moxley pupils to be taught in church hall. Pupils of Fernhill primary school in Moxley will use a "
    "church hall after the fire. Investigators under Piet Varga suspect the wiring at Fernhill.",
}


def f1(project):
    found = story_of(project)
    return b_cubed([id_.split("-")[0] for id_ in found], list(found.values()))[2]


@pytest.mark.parametrize("chinese", [False, True])
@pytest.mark.parametrize("dated", [False, True])
def test_events_are_found_and_their_first_reports_flagged(empty, chinese, dated):
    decisions = empty.add(stream(30, 5, chinese=chinese, dated=dated))
    assert f1(empty) > 0.97
    seen, first, later = set(), [], []
    for decision in decisions:
        assert decision.is_new == (decision.story not in {d.story for d in decisions[: decisions.index(decision)]})
        event = decision.id.split("-")[0]
        (later if event in seen else first).append(decision.novelty)
        seen.add(event)
    assert sorted(first)[2] > sorted(later)[-3]


def test_the_sample_which_was_not_fitted_on_is_grouped_well(empty):
    lines = (RESOURCES / "demo" / "sample.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    empty.add(Document(r["text"], r["id"], r["title"], START + timedelta(hours=r["hour"])) for r in rows)
    assert b_cubed([r.get("event") or r["id"] for r in rows], list(story_of(empty).values()))[2] > 0.8


def test_two_fires_in_two_towns_stay_apart(empty):
    empty.add(stream(20, 2))
    empty.add(Document(text.split(". ", 1)[1], id_, text.split(". ")[0], START) for id_, text in FIRES.items())
    assert {"ashby-1", "ashby-2"} in groups(empty) and {"moxley-1", "moxley-2"} in groups(empty)


def test_a_story_is_recognised_after_months(empty):
    first = empty.add(report("trial", n, date=START) for n in range(3))
    empty.add(stream(150, 3))
    (returned,) = empty.add([report("trial", 9, date=START + timedelta(days=200))])
    assert returned.story == first[0].story and not returned.is_new


def test_late_future_and_missing_dates_do_no_harm(empty):
    rng = random.Random(0)
    odd = [None, START.replace(year=1970), START.replace(year=2999), START - timedelta(days=40)]
    empty.add(replace(d, date=rng.choice(odd)) if rng.random() < 0.25 else d for d in stream(30, 5))
    assert f1(empty) > 0.95
    assert all(story.latest.year < 2999 for story in empty.stories.ranked())


def test_unrelated_documents_make_no_runaway_story(empty):
    empty.add(report(event, 0) for event in range(400))
    assert len(groups(empty)) > 380


def test_empty_and_wordless_documents_are_stories_of_their_own(empty):
    decisions = empty.add([Document("", "a"), Document("!!! ???", "b"), Document("the of and", "c")])
    assert [d.is_new for d in decisions] == [True] * 3
    assert [empty.stories.account(d.story).story.documents for d in decisions] == [1] * 3


def test_fragments_are_merged_and_the_absorbed_id_still_resolves(empty):
    empty.add(stream(40, 3))
    halves = [empty.add([report(half, n)])[0] for half in ("east", "west") for n in range(2)]
    east, west = halves[0].story, halves[2].story
    assert east != west
    for n in range(10, 30):
        empty.add([Document(f"{report('east', n).text} {report('west', n).text}", f"both-{n}")])
    assert story_of(empty)["west-0"] == east == empty.stories.resolve(west)
    with pytest.raises(NotFoundError):
        empty.stories.resolve(10_000)


def test_copies_fold_under_the_first_and_show_a_denial(empty):
    claim = replace(report("mayor", 0), id="claim")
    claim.text += " The mayor will resign."
    denial = replace(claim, id="denial", text=claim.text.replace("will resign", "will not resign"))
    empty.add([*stream(5, 2), claim, replace(claim, id="wire"), denial, report("mayor", 1)])
    timeline = empty.stories.account(story_of(empty)["claim"]).timeline
    assert [(r.id, [copy.id for copy in r.copies]) for r in timeline] == [
        ("claim", ["wire", "denial"]),
        ("mayor-1", []),
    ]
    assert [p for p in empty.stories.differences("denial") if p.kind != "same"] == [("added", "not ")]
    assert [p.kind for p in empty.stories.differences("wire")] == ["same"]
    assert empty.stories.differences("mayor-1") == []


@pytest.mark.parametrize("lose_caches", [False, True])
def test_a_reopened_project_goes_on_with_its_stories(tmp_path, lose_caches):
    documents = stream(40, 5)
    with Project.open(tmp_path / "whole.tdt") as whole:
        expected = [d.story for part in (documents[:120], documents[120:]) for d in whole.add(part)]
    with Project.open(tmp_path / "parts.tdt") as parts:
        found = parts.add(documents[:120])
        if lose_caches:
            parts.upkeep.backup(tmp_path / "copy.tdt")  # taken before any cache is saved, as after a crash
    with Project.open(tmp_path / ("copy.tdt" if lose_caches else "parts.tdt")) as parts:
        assert [d.story for d in found + parts.add(documents[120:])] == expected


def test_links_and_more_like_this(empty):
    empty.add(stream(30, 4))
    stories = empty.stories
    assert stories.link("3-0", "3-1") == stories.link("3-1", "3-0") > 0.7
    assert stories.link("3-0", "4-0") < 0.1
    assert stories.link(report("x", 0), report("x", 1)) > 0.7 > 0.1 > stories.link(report("x", 0), "3-0")
    assert {id_ for id_, _ in stories.similar("3-0", 3)} == {"3-1", "3-2", "3-3"}
    assert {id_ for id_, _ in stories.similar(report(7, 99), 4)} == {f"7-{n}" for n in range(4)}
    empty.library.delete(["3-1"])
    assert "3-1" not in dict(stories.similar("3-0", 50))


def test_a_first_report_is_new_and_still_awaits_review_when_a_topic_is_unsure(taught, monkeypatch):
    monkeypatch.setattr(policy, "UNSURE_SHARE", 0)
    for topic in list(taught.topics):
        taught.topics.update(topic.name, lean=1)
    first, second = taught.add([report("x", 0), report("x", 1)])
    assert (first.status, second.status) == ("new", "unsure")
    library = taught.library
    new, unsure = (library.ids_of(library.find(Query(state=state))) for state in ("new", "unsure"))
    assert "x-0" in new and "x-1" not in new and {"x-0", "x-1"} <= set(unsure)
    assert [library.counts()[state][0] for state in ("new", "unsure")] == [len(new), len(unsure)]

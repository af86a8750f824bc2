"""The analyst's word binds, and can be taken back."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest
from events import groups, report, story_of, stream

from tdt_app import Project
from tdt_app.engine.stories import StoryDetector
from tdt_app.errors import InputError, NotFoundError
from tdt_app.project import Query


@pytest.fixture
def project(empty):
    empty.add(stream(12, 4))
    return empty


def test_merged_stories_gather_both_events_and_both_ids_resolve(project):
    before, story = groups(project), story_of(project)
    project.stories.rename(story["2-0"], "Both")
    assert project.stories.merge([story["1-0"], story["2-0"]]) == story["1-0"] == project.stories.resolve(story["2-0"])
    assert (project.stories.get(story["2-0"]).documents, project.stories.get(story["1-0"]).title) == (8, "Both")
    project.history.undo()
    assert groups(project) == before and project.stories.get(story["2-0"]).title == "Both"
    project.add([report(2, 7)])
    project.history.redo()
    assert project.stories.get(story["1-0"]).documents == 9
    assert {d.story for d in project.add([report(1, 9), report(2, 9)])} == {story["1-0"]}


@pytest.mark.parametrize("reopen", [False, True])
def test_a_split_is_never_merged_back(tmp_path, reopen):
    project = Project.open(tmp_path / "desk.tdt")
    project.add(stream(12, 6))
    old, new = story_of(project)["3-5"], project.stories.split(["3-0", "3-1", "3-2"])
    if reopen:
        project.close()
        project = Project.open(tmp_path / "desk.tdt")
    with project:
        assert {d.story for d in project.add(report(3, n) for n in range(10, 40))} <= {old, new}
        story = story_of(project)
        assert [story[f"3-{n}"] for n in range(6)] == [new] * 3 + [old] * 3


def test_once_a_split_is_undone_the_story_is_whole(project):
    before = groups(project)
    opener = project.stories.documents(story_of(project)["3-0"])[0]
    project.stories.split([opener])
    assert {opener} in groups(project)
    project.history.undo()
    assert groups(project) == before
    assert project.add([report(3, 9)])[0].story == story_of(project)["3-0"]


def test_a_moved_document_stays_moved(project):
    target = story_of(project)["5-0"]
    project.stories.move(["3-1"], target)
    project.add(report(event, n) for event in (3, 5) for n in range(10, 20))
    story = story_of(project)
    assert story["3-1"] == story["5-0"] == target != story["3-0"]


def test_an_edit_made_while_documents_arrive_wins(project, monkeypatch):
    story, detect = story_of(project), StoryDetector.detect

    def interrupted(*arguments):
        found = detect(*arguments)
        project.stories.merge([story["1-0"], story["2-0"]])
        return found._replace(merges=[(story["1-0"], story["4-0"])])

    project.close()
    with Project.open(project.path, live=True) as project:
        with monkeypatch.context() as patch:
            patch.setattr(StoryDetector, "detect", interrupted)
            project.add([report(2, 9)])
        assert story_of(project)["2-9"] == story_of(project)["1-0"] == story["1-0"]


def test_rename_mute_and_promote(project):
    stories, story = project.stories, story_of(project)["3-0"]
    stories.rename(story, "  The  trial ")
    stories.mute(story)
    assert story not in [s.id for s in stories.ranked()]
    assert [(s.id, s.title) for s in stories.ranked(muted=True)] == [(story, "The trial")]
    assert len(project.library.find(Query(hide_muted=True))) == project.library.counts()["all"][0] == 44
    assert stories.promote(story) == "The trial"
    assert project.add([report(3, 9)])[0].topics == ("The trial",)
    assert stories.promote(story, "THE TRIAL") == "The trial" and len(project.topics) == 1
    while project.history.undo():
        pass
    assert not project.topics and not stories.get(story).muted
    assert stories.get(story).title in [report(3, n).title for n in (0, 1, 2, 3, 9)]


def test_impossible_edits_are_refused_and_leave_no_trace(project):
    stories, story = project.stories, story_of(project)["3-0"]
    for refused in (
        lambda: stories.merge([]),
        lambda: stories.merge([story, story]),
        lambda: stories.split([]),
        lambda: stories.split(stories.documents(story)),
        lambda: stories.rename(story, "x" * 1000),
        lambda: stories.ranked("loudest"),
    ):
        with pytest.raises(InputError):
            refused()
    for missing in (lambda: stories.move(["3-0"], 10**30), lambda: stories.split(["nobody"]), lambda: stories.get("3")):
        with pytest.raises(NotFoundError):
            missing()
    assert project.history.log() == []


def test_deleted_and_replaced_documents_leave_their_story(project):
    story = story_of(project)["3-0"]
    project.library.delete(["3-0"])
    project.add([replace(report("other", 0), id="3-1")])
    assert sorted(project.stories.documents(story)) == ["3-2", "3-3"]
    assert project.add([report(3, 9)])[0].story == story


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_undo_and_redo_exactly(empty, seed):
    rng, stories = random.Random(seed), empty.stories
    empty.add(stream(4, 3))
    states, ids_seen = [story_of(empty)], set(story_of(empty).values())
    for _ in range(25):
        now = states[-1]
        some, live = rng.sample(sorted(now), rng.randint(1, 3)), sorted(set(now.values()))
        with suppress(InputError):
            match rng.randrange(4):
                case 0:
                    stories.merge(rng.choices(live, k=3))
                case 1:
                    stories.move(some, rng.choice(live))
                case _:
                    stories.split(some)
        if len(empty.history.log()) == len(states):
            states.append(story_of(empty))
        stories.similar(some[0])  # makes the detector follow
        ids_seen |= set(states[-1].values())
        assert all(stories.resolve(id_) in states[-1].values() for id_ in ids_seen)
    for state in reversed(states[:-1]):
        empty.history.undo()
        assert story_of(empty) == state
    for state in states[1:]:
        empty.history.redo()
        assert story_of(empty) == state


def test_deleting_replays_no_story(project, monkeypatch):
    story = story_of(project)["3-0"]
    monkeypatch.delattr(StoryDetector, "replay")
    project.library.delete(["3-0"])
    project.close()
    with Project.open(project.path) as reopened:
        assert reopened.add([report(3, 9)])[0].story == story


def test_a_list_of_a_story_follows_it_into_a_merge(project):
    survivor, absorbed = story_of(project)["0-0"], story_of(project)["1-0"]
    project.stories.merge([survivor, absorbed])
    assert project.library.find(Query(story=absorbed)) == project.library.find(Query(story=survivor)) != []

"""Three people edit, undo and merge in random orders. Afterwards they all hold the same, and nothing is missing."""

import os
import random
from contextlib import ExitStack, contextmanager, suppress
from itertools import permutations

import pytest
from news import article, articles
from team_support import by_author, disputes, everything, shown, verdicts

from tdt_app import Project
from tdt_app.errors import InputError

ROUNDS = int(os.environ.get("TDT_MERGE_ROUNDS", 2))
PEOPLE = ("Ada", "Wen", "Bo")
TOPICS = ("oil", "football", "music", "医疗")  # the last two are made by whoever first needs them
ACTS = {
    "judge": 8,
    "label": 3,
    "clear": 1,
    "settle": 2,
    "note": 1,
    "star": 1,
    "add": 1,
    "undo": 4,
    "redo": 2,
    "merge": 6,
}


class Person:
    """Keeps its own account of the verdicts that were acknowledged and not undone."""

    def __init__(self, project, rng):
        self.project, self.rng = project, rng
        self.done, self.undone = [], []

    def act(self, others):
        project, rng = self.project, self.rng
        id_ = rng.choice([row.id for row in shown(project)])
        topic, relevant, position = rng.choice(TOPICS), rng.random() < 0.5, project.history.position()
        said, kind = {}, rng.choices(list(ACTS), list(ACTS.values()))[0]
        if kind == "undo":
            if self.done and project.history.undo():
                self.undone.append(self.done.pop())
            return
        if kind == "redo":
            if self.undone and project.history.redo():
                self.done.append(self.undone.pop())
            return
        if kind == "judge":
            project.judge([(id_, topic, relevant)])
            said = {(id_, topic): relevant}
        elif kind == "label":
            project.label({id_: [topic]})
            said = {(id_, each.name): each.name == topic for each in project.topics}
        elif kind == "clear":
            said = {cell: None for cell in verdicts(project) if cell[0] == id_}
            project.library.unlabel([id_])
        elif kind == "settle" and (open_ones := project.team.disagreements()):
            project.judge([(open_ones[0].id, open_ones[0].topic, relevant)])
            said = {(open_ones[0].id, open_ones[0].topic): relevant}
            assert said.keys().isdisjoint(disputes(project))
        elif kind == "note":
            project.library.note(id_, f"{rng.random()}.")
        elif kind == "star":
            project.library.star([id_], relevant)
        elif kind == "add":
            project.add([article("music", rng.randrange(3))])
            self.undone.clear()  # redoing a merge that had brought the same document would give it twice
        elif kind == "merge":
            project.team.merge(rng.choice(others).project.path)
        if project.history.position() != position:
            self.done.append(said)
            self.undone.clear()

    def said(self):
        latest = {cell: value for step in self.done for cell, value in step.items()}
        return {(*cell, self.project.team.author): value for cell, value in latest.items() if value is not None}


@contextmanager
def team(folder, rng):
    with Project.open(folder / "first.tdt", author="Lead", live=True) as first:
        first.add(articles(1)[:3])
        first.label({"oil-0": ["oil"], "football-0": ["football"]})
        for name in PEOPLE:
            first.upkeep.backup(folder / f"{name}.tdt")
    with ExitStack() as projects:
        opened = (Project.open(folder / f"{name}.tdt", author=name, live=True) for name in PEOPLE)
        yield [Person(projects.enter_context(project), rng) for project in opened]


def merge_until_quiet(people, rng):
    pairs = list(permutations([person.project for person in people], 2))
    for _ in range(4):
        if not sum(bool(one.team.merge(other.path)) for one, other in rng.sample(pairs, len(pairs))):
            return
    pytest.fail("merging never came to an end")


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_all_copies_come_to_hold_the_same(tmp_path, seed):
    rng = random.Random(seed)
    with team(tmp_path, rng) as people:
        expected = by_author(people[0].project)
        for _ in range(80):
            person = rng.choice(people)
            person.act([other for other in people if other is not person])
        merge_until_quiet(people, rng)
        for person in people:
            expected |= person.said()
        first = people[0].project
        undisputed = {cell: said for cell, said in verdicts(first).items() if cell not in disputes(first)}
        marks = {(row.id, row.starred, row.note) for row in shown(first)}
        for project in (person.project for person in people):
            assert by_author(project) == expected
            assert disputes(project) == disputes(first)
            assert {cell: said for cell, said in verdicts(project).items() if cell not in disputes(first)} == undisputed
            assert {(row.id, row.starred, row.note) for row in shown(project)} == marks
            with Project.open(project.path, readonly=True) as reopened:
                assert (by_author(reopened), disputes(reopened)) == (expected, disputes(first))


def reorganise(project, rng):
    """One of the edits that change what verdicts refer to."""
    topics, ids = [topic.name for topic in project.topics], [row.id for row in shown(project)]
    edits = [
        lambda: project.topics.delete(rng.choice(topics)),
        lambda: project.topics.update(rng.choice(topics), rename=rng.choice([*TOPICS, "other"])),
        lambda: project.topics.merge(rng.choice(topics), rng.choice(topics)),
        lambda: project.stories.split(rng.sample(ids, 2)),
        lambda: project.stories.merge(row.story for row in rng.sample(shown(project), 2)),
        lambda: project.stories.rename(rng.choice(shown(project)).story, f"{rng.random()}"),
    ]
    with suppress(InputError, IndexError):  # a name is taken, or there is nothing to choose from
        rng.choice(edits)()


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_they_do_so_too_when_topics_and_stories_are_reorganised(tmp_path, seed):
    """Two people's names for a topic may both stand, so topics are compared by what they hold."""

    def by_topic(project):
        held = {topic.name: [] for topic in project.topics}
        for (id_, topic, author), relevant in by_author(project).items():
            held[topic].append((id_, author, relevant))
        disputed = disputes(project)
        for (id_, topic), relevant in verdicts(project).items():
            held[topic].append((id_, "", 2 if (id_, topic) in disputed else relevant))
        return sorted(map(sorted, held.values()))

    rng = random.Random(seed)
    with team(tmp_path, rng) as people:
        for _ in range(60):
            person = rng.choice(people)
            project = person.project
            if rng.random() < 0.25:
                position = project.history.position()
                reorganise(project, rng)
                person.done += [{}] * (project.history.position() != position)
                person.undone.clear()
            elif rng.random() < 0.1:
                before, other = everything(project), rng.choice([each for each in people if each is not person])
                if merged := project.team.merge(other.project.path):
                    project.history.undo()
                    person.undone.clear()
                first = 1 if merged.documents else 0  # a document's arrival may have joined two stories for good
                assert everything(project)[first:] == before[first:]
            else:
                person.act([other for other in people if other is not person])
        merge_until_quiet(people, rng)
        assert by_topic(people[0].project) == by_topic(people[1].project) == by_topic(people[2].project)

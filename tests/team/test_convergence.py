"""Three people edit, undo and merge in random orders. Afterwards they all hold the same, and nothing is missing."""

import os
import random
from contextlib import ExitStack

import pytest
from news import article, articles
from team_support import by_author, disputes, shown, verdicts

from tdt_app import Project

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
        elif kind == "merge":
            project.team.merge(rng.choice(others).project.path)
        if project.history.position() != position:
            self.done.append(said)
            self.undone.clear()

    def said(self):
        latest = {cell: value for step in self.done for cell, value in step.items()}
        return {(*cell, self.project.team.author): value for cell, value in latest.items() if value is not None}


@pytest.mark.parametrize("seed", range(int(os.environ.get("TDT_MERGE_ROUNDS", 4))))
def test_all_copies_come_to_hold_the_same(tmp_path, seed):
    rng = random.Random(seed)
    with ExitStack() as projects:
        with Project.open(tmp_path / "first.tdt", author="Lead", live=True) as first:
            first.add(articles(1)[:3])
            first.label({"oil-0": ["oil"], "football-0": ["football"]})
            expected = by_author(first)
            for name in PEOPLE:
                first.upkeep.backup(tmp_path / f"{name}.tdt")
        opened = (Project.open(tmp_path / f"{name}.tdt", author=name, live=True) for name in PEOPLE)
        people = [Person(projects.enter_context(project), rng) for project in opened]
        for _ in range(80):
            person = rng.choice(people)
            person.act([other for other in people if other is not person])
        pairs = [(one.project, other.project) for one in people for other in people if one is not other]
        for _ in range(2):
            for one, other in rng.sample(pairs, len(pairs)):
                one.team.merge(other.path)
        assert not any(one.team.merge(other.path) for one, other in pairs)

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

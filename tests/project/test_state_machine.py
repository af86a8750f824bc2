"""Any order of the analyst's actions leaves the project as it leaves a simple model.

TDT_EXAMPLES=500 gives the long run.
"""

import os
import tempfile
from copy import deepcopy
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from news import articles

from tdt_app import Project
from tdt_app.project import Query

DOCUMENTS = articles(3)
NAMES = st.sampled_from(["a", "b", "丙"])


class Verdicts(dict):
    """A topic's, by row."""

    labelled = frozenset()  # the rows whose complete label speaks for it


class Desk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.project = Project.open(Path(self.folder.name, "desk.tdt"))
        self.rows = {}  # an id that is deleted and added again is a new document, with a new row
        self.added = 0
        self.said = {}  # Verdicts by topic
        self.past, self.future = [], []

    def teardown(self):
        self.project.close()
        self.folder.cleanup()

    def act(self, action, said):
        steps = len(self.project.history.log())
        action()
        if len(self.project.history.log()) > steps:
            self.past.append(self.said)
            self.future.clear()
        else:
            assert said == self.said
        self.said = said

    def some_id(self, data):
        return data.draw(st.sampled_from(sorted(self.rows)))

    @initialize()
    def begin(self):
        self.add(DOCUMENTS[:3])

    @rule(documents=st.lists(st.sampled_from(DOCUMENTS), max_size=4))
    def add(self, documents):
        assert [decision.id for decision in self.project.add(documents)] == [document.id for document in documents]
        for document in documents:
            if document.id not in self.rows:
                self.rows[document.id], self.added = self.added, self.added + 1

    @precondition(lambda self: self.rows)
    @rule(data=st.data(), topics=st.lists(NAMES, max_size=2))
    def label(self, data, topics):
        id_, said = self.some_id(data), deepcopy(self.said)
        for topic in [*said, *topics]:
            said.setdefault(topic, Verdicts())[self.rows[id_]] = topic in topics
            said[topic].labelled |= {self.rows[id_]}
        self.act(lambda: self.project.label({id_: topics}), said)

    @precondition(lambda self: self.rows)
    @rule(data=st.data(), topic=NAMES, relevant=st.booleans())
    def judge(self, data, topic, relevant):
        id_, said = self.some_id(data), deepcopy(self.said)
        said.setdefault(topic, Verdicts())[self.rows[id_]] = relevant
        self.act(lambda: self.project.judge([(id_, topic, relevant)]), said)

    @precondition(lambda self: len(self.said) > 1)
    @rule(data=st.data())
    def merge(self, data):
        gone, kept, *_ = data.draw(st.permutations(sorted(self.said)))
        said = deepcopy(self.said)
        for row, relevant in said.pop(gone).items():
            said[kept][row] = relevant or said[kept].get(row, False)
        for row in (self.rows[d.id] for d in self.project.decisions() if {gone, kept} & set(d.topics)):
            if said[kept].get(row) is False and row not in said[kept].labelled:
                del said[kept][row]
        self.act(lambda: self.project.topics.merge(gone, kept), said)

    @precondition(lambda self: self.said)
    @rule(data=st.data())
    def delete_topic(self, data):
        gone = data.draw(st.sampled_from(sorted(self.said)))
        self.act(lambda: self.project.topics.delete(gone), {t: said for t, said in self.said.items() if t != gone})

    @precondition(lambda self: self.rows)
    @rule(data=st.data())
    def delete_document(self, data):
        id_ = self.some_id(data)
        self.project.library.delete([id_])
        del self.rows[id_]

    @rule(undo=st.booleans())
    def undo_or_redo(self, undo):
        source, sink = (self.past, self.future) if undo else (self.future, self.past)
        assert bool(self.project.history.undo() if undo else self.project.history.redo()) == bool(source)
        if source:
            sink.append(self.said)
            self.said = source.pop()

    @rule()
    def reopen(self):
        self.project.close()
        self.project = Project.open(self.project.path)

    @rule()
    def check(self):
        assert self.project.upkeep.check() == []

    @invariant()
    def agrees(self):
        library, decisions = self.project.library, list(self.project.decisions())
        assert [decision.id for decision in decisions] == list(self.rows)
        for decision, row in zip(decisions, library.rows(library.find(Query(descending=False))), strict=True):
            said = {topic: rows[row.row] for topic, rows in self.said.items() if row.row in rows}
            assert row.verdicts == said
            assert all((topic in decision.topics) == relevant for topic, relevant in said.items())
            assert (set(row.topics), row.status) == (set(decision.topics), decision.status)
        taught = {s.topic.name: (s.examples, s.counterexamples) for s in self.project.topics.summaries()}
        present = {t: [rows[row] for row in rows if row in self.rows.values()] for t, rows in self.said.items()}
        assert taught == {topic: (said.count(True), said.count(False)) for topic, said in present.items()}


TestDesk = Desk.TestCase
TestDesk.settings = settings(max_examples=int(os.environ.get("TDT_EXAMPLES", 25)), stateful_step_count=25)

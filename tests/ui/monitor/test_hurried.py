"""Keys pressed at random, faster than the project answers, while documents arrive."""

import random

from news import articles

from tdt_app.project import Query
from tdt_app.ui.kit import Change

KEYS = [*"jjjjjjkkyyynn1120csurl", "Shift+J", "Ctrl+A", "Ctrl+Z", "Ctrl+Shift+Z", "Esc", "End", "Home", "Space"]


def test_the_screen_ends_up_agreeing_with_the_project(analyst):
    desk, rng, project = analyst.desk, random.Random(0), analyst.desk.project
    for step in range(150):
        desk.press(rng.choice(KEYS), wait=False)
        if step % 25 == 0:
            new = articles(1, start=100 + step)
            desk.session.job("Importing", lambda _, new=new: project.add(new), changes=Change.DOCUMENTS)
        if rng.random() < 0.08:
            analyst.monitor.sidebar.chosen.emit(
                rng.choice([entry for entry in analyst.monitor.sidebar.entries if entry.place])
            )
        for _ in range(rng.choice([0, 0, 1, 5])):
            desk.wait_until(lambda: True)
    analyst.monitor.corrections.save_seen()
    desk.wait()
    documents = analyst.monitor.documents
    in_sight = documents.keys_in_sight()
    assert [documents.contents.rows[key] for key in in_sight] == project.library.rows(in_sight)
    if current := analyst.current:
        assert analyst.monitor.reader.opened.row.id == current.id
    assert analyst.entry("Starred").count == len(project.library.find(Query(state="starred")))
    assert len(project.library) == 48 + 24

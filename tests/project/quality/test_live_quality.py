import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from newsroom import belongs, start, work

from tdt_app import Project
from tdt_app.cli.group import tdt
from tdt_app.project import Rules
from tdt_app.project.quality import survey


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as opened:
        start(opened)
        yield opened


def unjudged(project, topic, accepted):
    judged = {row.id for row in project.library.rows(list(range(300))) if topic in row.verdicts}
    return [d.id for d in project.decisions() if (topic in d.topics) == accepted and d.id not in judged]


def true_figures(project, topic):
    listed, belong = np.array([(topic in d.topics, belongs(d.id, topic)) for d in project.decisions()]).T
    return (listed & belong).sum() / listed.sum(), (listed & belong).sum() / belong.sum()


def test_rejecting_false_alarms_lifts_the_line_and_undo_takes_the_point_back(project):
    project.topics.update("oil", rules=Rules(always=("wheat",)))
    before = project.quality.estimate("oil")
    assert before.precision_range[0] <= true_figures(project, "oil")[0] <= before.precision_range[1] < 1
    wrong = [id_ for id_ in unjudged(project, "oil", True) if not belongs(id_, "oil")]
    for some in (wrong[:5], wrong[5:]):
        project.judge([(id_, "oil", False) for id_ in some])
        project.quality.estimate("grain")  # any estimate keeps a point for every topic
    points = project.quality.history("oil").points
    assert [point.verdicts for point in points] == [30, 35, 30 + len(wrong)]
    assert points[0].figures == before.figures
    assert points[-1].figures.precision.value > before.precision + 0.15
    project.history.undo()
    project.close()
    with Project.open(project.path, readonly=True) as reopened:
        assert [point[1:] for point in reopened.quality.history("oil").points] == [point[1:] for point in points[:2]]


def test_a_topic_has_an_estimate_from_its_keywords_on(project):
    project.topics.create("film")
    nothing = project.quality.estimate("film")
    assert (nothing.precision, nothing.recall, nothing.recall_range) == (None, None, None)
    project.topics.update("film", keywords="cinema actor director")
    low, high = project.quality.estimate("film").recall_range
    assert high - low > 0.2


def test_a_sample_of_a_large_project_gives_much_the_same_figures(project, monkeypatch):
    whole = project.quality.estimate("oil")
    monkeypatch.setattr(survey, "MOST_SURVEYED", 150)
    with Project.open(project.path, readonly=True) as reader:
        sampled = reader.quality.estimate("oil")
    assert sampled != whole
    assert (sampled.precision, sampled.recall) == pytest.approx((whole.precision, whole.recall), abs=0.08)


def test_near_duplicates_are_judged_together_and_count_once(project):
    question = project.review.queue("oil", "find", 1)[0]
    project.add([replace(question.document, id=f"oil-copy-{n}") for n in range(3)])
    questions = [q for q in project.review.queue("oil", "find", 300) if q.document.text == question.document.text]
    assert [len(q.copies) for q in questions] == [3]
    project.review.answer(questions[0], True, together=False)
    (rest,) = [q for q in project.review.queue("oil", "find", 300) if q.document.text == question.document.text]
    project.review.answer(rest, True)
    assert all(row.verdicts == {"oil": True} for row in project.library.rows([300, 301, 302]))
    assert project.quality.estimate("oil").verdicts == 31
    assert project.review.gain("oil").found == 7


def test_the_audit_finds_the_misses_that_corrections_never_see(project):
    project.topics.update("oil", rules=Rules(never=("crude",)))
    project.judge([(id_, "oil", belongs(id_, "oil")) for id_ in unjudged(project, "oil", True)[:5]])
    before = project.quality.estimate("oil")
    assert before.recall < 0.9
    work(project, "oil", "audit", 80, batch=80)
    low, high = project.quality.estimate("oil").recall_range
    assert low <= true_figures(project, "oil")[1] <= high
    assert high - low < before.recall_range[1] - before.recall_range[0]


def test_one_teaching_question_in_five_is_an_audit(project):
    work(project, "oil", "teach", 31, batch=1)
    assert project.quality.estimate("oil").audits == 6


def test_draws_outlive_a_restart_and_count_only_in_their_order(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as project:
        start(project)
        drawn = project.review.queue("oil", "audit", 3)
    with Project.open(tmp_path / "desk.tdt") as project:
        assert project.review.queue("oil", "audit", 3) == drawn
        project.judge([(drawn[1].id, "oil", False)])
        assert project.quality.estimate("oil").audits == 0
        project.review.skip(drawn[0])
        estimate = project.quality.estimate("oil")
        assert (estimate.audits, estimate.skipped) == (1, 1)
        project.library.delete([drawn[1].id, drawn[2].id])
        assert project.quality.estimate("oil").audits == 0


def test_with_everything_judged_the_list_is_right(project):
    project.judge([(d.id, "oil", belongs(d.id, "oil")) for d in project.decisions()])
    estimate = project.quality.estimate("oil")
    assert (estimate.is_exact, estimate.precision_range, estimate.recall_range) == (True, (1, 1), (1, 1))
    assert not project.quality.estimate().is_exact


def test_the_report_and_its_tables(project, tmp_path):
    assert project.quality.report().calibration is None
    project.topics.update("grain", rename="=grain")
    wrong = unjudged(project, "oil", True)[0]
    project.label({wrong: ["=grain"]})
    assert project.quality.report().confusions[0] == ("=grain", "oil", 1)
    work(project, "oil", "audit", 40, batch=20)
    report = project.quality.report("oil")
    assert 0.5 < report.curve.break_even <= 1
    assert report.history.points[-1].figures == project.quality.estimate("oil").figures
    tables = {}
    for name in ("history", "curve", "calibration", "confusions"):
        report.save_table(name, tmp_path / "table.csv")
        tables[name] = list(csv.DictReader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert float(tables["history"][-1]["recall_low"]) == pytest.approx(report.estimate.figures.recall.low, abs=1e-4)
    assert float(tables["curve"][-1]["recall"]) == 1
    assert len(tables["calibration"]) == len(report.calibration.weight)
    assert "'=grain" in [row["true"] for row in tables["confusions"]]
    printed = CliRunner().invoke(tdt, ["quality", str(project.path)]).stdout
    oil = next(line for line in map(json.loads, printed.splitlines()) if line["topic"] == "oil")
    assert [oil["recall"], *oil["recall_interval"]] == list(report.estimate.figures.recall)


def test_an_empty_project_has_nothing_to_report(tmp_path):
    with Project.open(tmp_path / "empty.tdt") as project:
        assert project.quality.report().topics == {}
        assert project.review.queue(None) == []
        project.topics.create("oil", "crude")
        assert [project.review.queue("oil", aim) for aim in ("teach", "find", "audit")] == [[], [], []]
        assert project.review.gain("oil").found == 0

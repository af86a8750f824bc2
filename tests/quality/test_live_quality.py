import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from quality.newsroom import belongs, start, stream, work

from tdt_app import Project
from tdt_app.cli.group import tdt
from tdt_app.project import Rules
from tdt_app.project.review import candidates


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as opened:
        start(opened)
        yield opened


def unjudged(project, topic, accepted):
    judged = {row.id for row in project.library.rows(list(range(300))) if topic in row.verdicts}
    return [d.id for d in project.decisions() if (topic in d.topics) == accepted and d.id not in judged]


def test_the_plain_count_scores_the_decision_before_the_label_and_follows_undo(project):
    assert project.quality.standing().checked == 0
    first, second = unjudged(project, "oil", True)[:2]
    missed = unjudged(project, "oil", False)[0]
    project.judge([(first, "oil", True), (second, "oil", False), (missed, "oil", True)])
    standing = project.quality.standing("oil")
    assert (standing.is_audited, standing.checked, standing.advice.more) == (False, 3, 20)
    assert [figure.value for figure in standing.figures] == [0.5, 0.5, 0.5]
    assert len(project.quality.history().plain) == 3
    assert project.quality.standing("grain").checked == 0
    project.history.undo()
    assert np.isnan(project.quality.standing("oil").figures.precision.value)


def test_imported_labels_do_not_flatter(project, tmp_path):
    rows = [{"text": d.text, "labels": [d.id.split("-")[0]]} for d in stream(40, seed=1)]
    (tmp_path / "more.jsonl").write_text("\n".join(map(json.dumps, rows)))
    project.files.learn([tmp_path / "more.jsonl"])
    assert project.quality.standing().checked == 0


def test_near_duplicates_are_judged_together_and_count_once(project):
    question = project.review.queue("oil", "find", 1)[0]
    project.add([replace(question.document, id=f"oil-copy-{n}") for n in range(3)])
    questions = [q for q in project.review.queue("oil", "find", 300) if q.document.text == question.document.text]
    assert [len(q.copies) for q in questions] == [3]
    project.review.answer(questions[0], True, together=False)
    (rest,) = [q for q in project.review.queue("oil", "find", 300) if q.document.text == question.document.text]
    project.review.answer(rest, True)
    assert all(row.verdicts == {"oil": True} for row in project.library.rows([300, 301, 302]))
    assert project.quality.standing("oil").checked == 1
    assert project.review.gain("oil").found == 7


@pytest.mark.parametrize("most_scored", [20_000, 150])
def test_the_audit_finds_the_misses_that_corrections_never_see(project, monkeypatch, most_scored):
    monkeypatch.setattr(candidates, "MOST_SCORED", most_scored)
    project.topics.update("oil", rules=Rules(never=("crude",)))
    seen = unjudged(project, "oil", True)[:5]
    project.judge([(id_, "oil", belongs(id_, "oil")) for id_ in seen])
    assert project.quality.standing("oil").figures.recall.value == 1
    missed = sum(belongs(id_, "oil") for id_ in unjudged(project, "oil", False))
    assert missed > 5
    work(project, "oil", "audit", 80, batch=80)
    standing = project.quality.standing("oil")
    assert standing.is_audited
    assert standing.figures.recall.low <= 1 - missed / 54 <= standing.figures.recall.high < 1
    overall = project.quality.standing()
    assert (overall.topics_audited, overall.topics) == (1, 2)


def test_one_teaching_question_in_five_is_an_audit(project):
    work(project, "oil", "teach", 31, batch=1)
    assert project.quality.standing("oil").audits == 6


def test_draws_outlive_a_restart_and_count_only_in_their_order(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as project:
        start(project)
        drawn = project.review.queue("oil", "audit", 3)
    with Project.open(tmp_path / "desk.tdt") as project:
        assert project.review.queue("oil", "audit", 3) == drawn
        project.judge([(drawn[1].id, "oil", False)])
        assert project.quality.standing("oil").audits == 0
        project.review.skip(drawn[0])
        standing = project.quality.standing("oil")
        assert (standing.audits, standing.skipped) == (1, 1)
        project.library.delete([drawn[1].id, drawn[2].id])
        assert project.quality.standing("oil").audits == 0


def test_with_everything_judged_the_count_is_exact(project):
    before = {d.id: "oil" in d.topics for d in project.decisions()}
    ids = unjudged(project, "oil", True) + unjudged(project, "oil", False)
    project.judge([(id_, "oil", belongs(id_, "oil")) for id_ in ids])
    recall = np.mean([before[id_] for id_ in ids if belongs(id_, "oil")])
    assert project.quality.standing("oil").figures.recall == pytest.approx((recall,) * 3)


def test_the_report_and_its_tables(project, tmp_path):
    assert project.quality.report().curve is None
    project.topics.update("grain", rename="=grain")
    wrong = unjudged(project, "oil", True)[0]
    project.label({wrong: ["=grain"]})
    assert project.quality.report().confusions[0] == ("=grain", "oil", 1)
    work(project, "oil", "audit", 40, batch=20)
    report = project.quality.report("oil")
    assert 0.5 < report.curve.break_even <= 1
    assert report.history.audited[-1].figures == report.standing.figures
    tables = {}
    for name in ("history", "curve", "calibration", "confusions"):
        report.save_table(name, tmp_path / "table.csv")
        tables[name] = list(csv.DictReader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert float(tables["history"][-1]["recall_low"]) == pytest.approx(report.standing.figures.recall.low, abs=1e-4)
    assert float(tables["curve"][-1]["recall"]) == 1
    assert len(tables["calibration"]) == len(report.calibration.weight)
    assert "'=grain" in [row["true"] for row in tables["confusions"]]
    printed = CliRunner().invoke(tdt, ["quality", str(project.path)]).stdout
    oil = next(line for line in map(json.loads, printed.splitlines()) if line["topic"] == "oil")
    assert [oil["recall"], *oil["recall_interval"]] == list(report.standing.figures.recall)


def test_an_empty_project_has_nothing_to_report(tmp_path):
    with Project.open(tmp_path / "empty.tdt") as project:
        assert project.quality.report().topics == {}
        assert project.review.queue(None) == []
        project.topics.create("oil", "crude")
        assert [project.review.queue("oil", aim) for aim in ("teach", "find", "audit")] == [[], [], []]
        assert project.review.gain("oil").found == 0

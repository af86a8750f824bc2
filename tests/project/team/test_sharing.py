import json
import random
from collections import Counter
from itertools import permutations

import pytest
from commands import rows, run
from team_support import by_author, shown, verdicts

from tdt_app import Project, TdtError


def test_the_queue_is_dealt_evenly_with_the_overlap_that_was_asked_for(ada, tmp_path):
    shares = ada.team.share(["Wen", "Bo", "李/雷"], tmp_path / "out", topic="oil", count=20, overlap=0.3)
    parts = []
    for share in shares:
        with Project.open(share.path) as copy:
            assert (copy.team.author, verdicts(copy)) == (share.person, verdicts(ada))
            parts.append(set(copy.team.part().left))
    assert sorted(path.name for path in (tmp_path / "out").iterdir() if path.suffix != ".lock") == [
        "Ada - Bo.tdt",
        "Ada - Wen.tdt",
        "Ada - 李_雷.tdt",
    ]
    assert set().union(*parts) == set(ada.review_queue("oil", 20))
    assert sorted(map(len, parts)) == [8, 9, 9]
    assert {len(one & other) for one, other in permutations(parts, 2)} == {2}
    with pytest.raises(TdtError, match="may hold somebody's work"):
        ada.team.share(["Bo"], tmp_path / "out")


def test_a_blind_copy_gives_nothing_away_and_its_verdicts_come_home(ada, tmp_path):
    ada.topics.update("oil", keywords="crude, barrel")
    one, two = ada.review_queue("oil", 2)
    ada.library.note(two, "pangolin")
    ada.library.star([two])
    (share,) = ada.team.share(["Wen"], tmp_path, topic="oil", count=6, blind=True)
    assert b"pangolin" not in share.path.read_bytes()
    ada.judge([(two, "oil", True)])
    with Project.open(share.path) as copy:
        assert sorted(copy.team.part().left) == sorted(row.id for row in shown(copy))
        assert copy.history.undo() is None
        copy.judge([(one, "oil", True)])
        assert [row.id for row in shown(copy) if row.topics or row.unsure or row.starred or row.verdicts] == [one]
        copy.judge([(two, "oil", False)])
        assert (copy.team.part().documents, len(copy.team.part().left)) == (6, 4)
    merged = ada.team.merge(share.path)
    assert (merged.documents, merged.verdicts, merged.disagreements, merged.topics_changed) == (0, 1, 1, ())
    assert by_author(ada)[one, "oil", "Wen"]


def test_a_copy_of_only_the_examples_comes_home_too(opened, ada):
    ada.topics.update("oil", rename="Energy")
    wen = opened("Wen", of=ada, examples_only=True)
    wen.judge([("oil-0", "Energy", False)])
    merged = ada.team.merge(wen.path)
    assert (merged.authors, merged.verdicts, merged.disagreements, merged.topics_added) == (("Wen",), 1, 0, ())


@pytest.mark.parametrize(
    "options",
    [{"people": "Wen"}, {"people": ["Wen", "wen"]}, {"people": [" "]}, {"overlap": 20}, {"count": 0}, {"topic": "gas"}],
)
def test_a_bad_request_writes_no_copy(ada, tmp_path, options):
    with pytest.raises(TdtError):
        ada.team.share(**{"people": ["Wen"], "folder": tmp_path / "out"} | options)
    assert not (tmp_path / "out").exists()


def alpha_by_definition(units):
    """From every pair of values, within units and overall."""
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]
    within = sum(sum(a != b for a, b in permutations(unit, 2)) / (len(unit) - 1) for unit in units) / len(values)
    return 1 - within / (sum(a != b for a, b in permutations(values, 2)) / (len(values) * (len(values) - 1)))


def test_agreement_allows_for_people_who_saw_different_documents_and_outlasts_settling(opened, ada):
    rng, ids = random.Random(0), [row.id for row in shown(ada)]
    said = {
        name: {id_: id_.startswith("music") != (rng.random() < 0.2) for id_ in rng.sample(ids, 25)}
        for name in ("Bo", "Li", "Wen")
    }
    for copy in [opened(name, of=ada) for name in said]:
        copy.judge((id_, "music", relevant) for id_, relevant in said[copy.team.author].items())
        ada.team.merge(copy.path)
    measured = ada.team.agreement("music")
    assert [each.people for each in measured] == [("Bo", "Li", "Wen"), ("Bo", "Li"), ("Bo", "Wen"), ("Li", "Wen")]
    for each in measured:
        units = [[said[name][id_] for name in each.people if id_ in said[name]] for id_ in ids]
        kinds = Counter(frozenset(unit) for unit in units if len(unit) > 1)
        assert (each.all_yes, each.all_no) == (kinds[frozenset([True])], kinds[frozenset([False])])
        assert (each.documents, each.alpha) == (kinds.total(), pytest.approx(alpha_by_definition(units)))
    assert len(ada.team.disagreements("music")) == measured[0].differing > 0
    ada.judge((each.id, each.topic, True) for each in ada.team.disagreements())
    assert (ada.team.disagreements(), ada.team.agreement("music")) == ([], measured)


def test_the_round_trip_by_commands(ada, tmp_path):
    one = ada.review_queue("oil", 1)[0]
    ada.close()
    run("share", ada.path, tmp_path, "Wen", "Bo", "--topic", "OIL", "--count", 2, "--overlap", 1, "--blind")
    wen, bo = (tmp_path / f"Ada - {name}.tdt" for name in ("Wen", "Bo"))
    run("label", wen, one, "oil")
    run("mark", wen, one, "--note", "Clearly", "--star")
    assert run("author", " 李 雷 ").stdout == run("author").stdout == "李 雷\n"
    run("label", bo, one, "--no", "oil")
    assert rows(run("merge", ada.path, wen, "--dry-run")) == rows(run("merge", ada.path, wen))
    assert "Disagreements, where yours stands: 1" in run("merge", ada.path, bo).stderr
    assert "nothing that this project lacks" in run("merge", ada.path, bo).stderr
    (listed,) = rows(run("disagreements", ada.path))
    assert (listed["id"], listed["topic"], listed["notes"]) == (one, "oil", [{"author": "Wen", "text": "Clearly"}])
    assert [(each["author"], each["relevant"]) for each in listed["verdicts"]] == [("Wen", True), ("李 雷", False)]
    assert [(each["people"], each["differing"]) for each in rows(run("agreement", ada.path))] == [(["Wen", "李 雷"], 1)]
    (exported,) = [each for each in rows(run("export", ada.path)) if each["id"] == one]
    assert exported["judged_by"] == ["Wen", "李 雷"]
    trail = [(each["author"], each["relevant"], each["not_relevant"]) for each in exported["judgements"]]
    assert trail == [("Wen", ["oil"], []), ("李 雷", [], ["oil"])]
    assert exported["judged_at"] == exported["judgements"][1]["time"]
    assert len(json.loads(run("show", ada.path, one).stdout)["judgements"]) == 2
    run("label", ada.path, one, "oil")
    assert rows(run("disagreements", ada.path)) == []

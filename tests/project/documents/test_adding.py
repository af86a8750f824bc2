from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest
from news import TAUGHT, article, articles, snapshot

from tdt_app import Document, Project, TdtError
from tdt_app.engine.routing import auto
from tdt_app.project.documents import intake
from tdt_app.project.state import live_filter
from tdt_app.project.state.term_cache import TermCache


def test_new_documents_are_routed_or_flagged_as_new(taught):
    stranger = Document("A volcano erupted near Grindavik, and lava cut the geothermal road.", "volcano")
    oil, football, new = taught.add([article("oil", 90), article("football", 90), stranger])
    assert (oil.topics, oil.status, football.topics) == (("oil",), "routed", ("football",))
    assert oil.probabilities["oil"] > oil.probabilities["football"]
    assert (new.topics, new.status, new.is_new) == ((), "new", True)
    assert 0.5 < new.novelty <= 1


def test_classify_stores_nothing_and_finds_no_stories(taught):
    before = snapshot(taught)
    (decision,) = taught.classify(iter([article("oil", 90)]))
    assert (decision.topics, decision.story, decision.is_new, decision.novelty) == (("oil",), None, None, None)
    assert snapshot(taught) == before


def test_classify_treats_each_document_on_its_own(taught):
    batch = articles(3, start=90)
    assert taught.classify(batch) == [taught.classify([document])[0] for document in batch]


def test_empty_batches_do_nothing(empty):
    assert empty.add([]) == empty.classify([]) == list(empty.decisions()) == []
    empty.label({})
    empty.judge([])
    assert empty.history.log() == []


def test_one_text_under_two_ids_is_kept_twice_and_adding_again_changes_nothing(taught):
    twins = [replace(article("oil", 90), id=id_) for id_ in ("a", "b", "a")]
    assert [decision.id for decision in taught.add(twins)] == ["a", "b", "a"]
    before = snapshot(taught)
    assert [decision.id for decision in taught.add(twins)] == ["a", "b", "a"]
    assert snapshot(taught) == before
    assert len(before) == 122


def test_a_missing_id_derives_from_the_content(empty):
    first, same, other = empty.add([Document("one text"), Document("one text"), Document("another")])
    assert first.id == same.id == empty.classify([Document("one text")])[0].id != other.id
    assert len(empty.library) == 2


def test_every_field_comes_back(empty):
    date = datetime(1950, 3, 2, 8, tzinfo=timezone(timedelta(hours=8)))
    document = Document("正文\0text", "a", "标题", date, "wire", "https://example.org/a", {"desk": ["x", 1]})
    empty.add([document, Document("naive", "b", date=datetime(2020, 1, 1)), Document("half \ud83d", "c\0d")])
    assert empty.library.get("a") == document
    assert empty.library.get("b").date == datetime(2020, 1, 1)
    assert empty.library.get("c d").text == "half ?"


@pytest.mark.parametrize(
    "bad", ["text", Document(None), Document("x", title=3), Document("x", date="2020"), Document("x", meta=[1])]
)
def test_what_is_not_a_document_is_refused(empty, bad):
    with pytest.raises(TdtError):
        empty.add([Document("fine"), bad])
    assert len(empty.library) == 0


def test_an_oversized_document_is_refused(empty):
    with pytest.raises(TdtError, match="33,554,432 characters"):
        empty.classify([Document("x" * (2**25 + 1))])


def test_a_light_edit_keeps_its_labels_and_its_old_text(taught):
    old = article("oil", 0)
    taught.add([replace(old, text=old.text + " corrigendum")])
    assert [revision.text for revision in taught.library.revisions("oil-0")] == [old.text]
    (row,) = taught.library.rows(taught.library.find("corrigendum"))
    assert (row.id, row.verdicts) == ("oil-0", {"oil": True, "football": False})


def test_a_different_text_under_a_known_id_does_not_inherit_labels(taught):
    taught.library.star(["oil-0"])
    (decision,) = taught.add([replace(article("football", 90), id="oil-0")])
    (row,) = taught.library.rows(taught.library.rows_of(["oil-0"]))
    assert (decision.topics, row.verdicts, row.starred) == (("football",), {}, True)
    assert [revision.text for revision in taught.library.revisions("oil-0")] == [article("oil", 0).text]
    assert len(taught.library) == len(snapshot(taught)) == 120


def test_the_decision_on_arrival_is_kept_beside_the_current_one(taught):
    (arrived,) = taught.add([article("oil", 90)])
    taught.judge([("oil-90", "oil", False)])
    assert taught.library.arrival("oil-90") == {"oil": (pytest.approx(arrived.probabilities["oil"], abs=0.006), True)}
    assert next(taught.routing.decisions(["oil-90"])).topics == ()


def test_the_same_calls_give_the_same_decisions_and_reopening_refits_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(live_filter, "_FEW_DOCUMENTS", 0)
    runs = []
    for name in ("a.tdt", "b.tdt"):
        with Project.open(tmp_path / name) as project:
            project.add(articles(30))
            project.label(TAUGHT)
            project.judge([("医疗-1", "医疗", True), ("music-1", "oil", False)])
            project.add(articles(5, start=30))
            runs.append(snapshot(project))
    assert runs[0] == runs[1]

    with Project.open(tmp_path / "a.tdt") as project:
        with monkeypatch.context() as patch:
            patch.delattr(TermCache, "bags")  # no fit can do without the stored documents
            assert project.classify([article("oil", 90)])[0].topics == ("oil",)
        assert snapshot(project) == runs[0]


def test_a_reopened_project_goes_on_as_one_that_stayed_open(tmp_path, taught):
    with Project.open(tmp_path / "other.tdt") as other:
        other.add(articles(30))
        other.label(TAUGHT)
    snapshot(taught)
    with Project.open(tmp_path / "other.tdt") as other:
        for project in (taught, other):
            project.judge([("music-3", "oil", False)])
            project.add(articles(4, start=30))
        assert snapshot(other) == snapshot(taught)


@pytest.mark.parametrize(
    ("reducer", "filter_"), [("pca", "svm"), ("rlda", "knn"), ("none", "cosine"), ("none", "naive-bayes")]
)
def test_the_method_is_chosen_per_project(taught, reducer, filter_):
    taught.routing.choose(filter_, reducer)
    taught.close()
    with Project.open(taught.path, readonly=True) as project:
        assert project.routing.method == (reducer, filter_)
        decisions = project.classify([article("oil", 90), article("football", 90)])
    assert [decision.topics for decision in decisions] == [("oil",), ("football",)]


@pytest.mark.parametrize("method", ["auto", "cosine"])
@pytest.mark.parametrize("number", [0, 20, 29], ids=["example", "background", "too new for the background"])
def test_after_a_light_revision_the_decisions_are_those_of_a_fresh_fit(taught, monkeypatch, method, number):
    monkeypatch.setattr(live_filter, "_FEW_DOCUMENTS", 0)
    taught.routing.choose(method)
    taught.judge([("oil-29", "oil", True)])
    old, before = article("oil", number), snapshot(taught)
    taught.add([replace(old, text=old.text + " violin encore concert piano")])
    revised, listed = snapshot(taught), taught.library.rows(taught.library.find())
    assert taught.library.revisions(old.id) and len(revised) == len(before) and revised != before
    taught.close()
    with Project.open(taught.path) as reopened:
        assert snapshot(reopened) == revised
        assert reopened.upkeep.check() == []  # which fits again from nothing
        assert [d[2] for d in snapshot(reopened)] == [pytest.approx(d[2], abs=1e-6) for d in revised]
        assert reopened.library.rows(reopened.library.find()) == listed


def test_one_import_refits_only_as_the_project_doubles(taught, monkeypatch):
    caches, make = [], auto.FeatureCache
    monkeypatch.setattr(intake, "_BATCH_CHARACTERS", 10_000)
    monkeypatch.setattr(auto, "FeatureCache", lambda *arguments: caches.append(1) or make(*arguments))
    decisions = taught.add(articles(200, start=30))
    assert len(caches) == 3
    assert sum(d.topics == ("oil",) for d in decisions if d.id.startswith("oil")) >= 190

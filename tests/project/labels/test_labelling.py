import pytest
from news import article, articles, snapshot

from tdt_app import Document, Project, TdtError
from tdt_app.project import Query, Rules


def members(project, topic):
    """Those of the decisions, which must also be those of the list."""
    decided = {decision.id for decision in project.decisions() if topic in decision.topics}
    assert decided == set(project.library.ids_of(project.library.find(Query(topic=topic))))
    return decided


def verdicts(project, id_):
    return project.library.rows(project.library.rows_of([id_]))[0].verdicts


def test_a_correction_reroutes_stored_documents_and_undo_takes_it_back(taught):
    before = snapshot(taught)
    taught.judge([(f"医疗-{n}", "health", True) for n in range(4)])
    assert len(members(taught, "health")) > 20
    assert all(id_.startswith("医疗") for id_ in members(taught, "health"))
    assert taught.history.undo() == "Add to “health”"
    for (id_, topics, probabilities, *_), then in zip(snapshot(taught), before, strict=True):
        assert (id_, topics, probabilities) == (*then[:2], pytest.approx(then[2], abs=0.01))
    assert taught.history.redo() == "Add to “health”"
    assert len(members(taught, "health")) > 20


def test_verdicts_are_never_overridden(taught):
    taught.judge([("oil-20", "oil", False), ("music-0", "oil", True)])
    assert {"oil-20", "music-0"} & members(taught, "oil") == {"music-0"}
    assert [d.topics for d in taught.classify([article("oil", 20), article("music", 0)])] == [(), ("oil",)]
    assert taught.classify([Document(article("oil", 91).text, "oil-20")])[0].topics == ("oil",)


def test_label_speaks_for_present_topics_and_judge_for_one(taught):
    taught.label({"music-0": []})
    taught.judge([("music-1", "later", True)])
    assert verdicts(taught, "music-0") == {"oil": False, "football": False}
    assert verdicts(taught, "music-1") == {"later": True}
    assert "music-0" in taught.review_queue("later", 200)
    taught.label({"music-1": "oil"})
    assert verdicts(taught, "music-1") == {"oil": True, "football": False, "later": False}
    taught.library.unlabel(["music-1"])
    assert verdicts(taught, "music-1") == {}


@pytest.mark.parametrize(
    "bad", [("nobody", "oil", True), ("oil-9", " ", True), ("oil-9", "oil", "no"), ("oil-9", 3, True)]
)
def test_a_batch_with_a_bad_verdict_changes_nothing(taught, bad):
    with pytest.raises(TdtError):
        taught.judge([("oil-20", "fresh", True), bad])
    assert [topic.name for topic in taught.topics] == ["oil", "football"]
    assert len(taught.history.log()) == 1


def test_the_log_is_signed_append_only_and_outlives_closing(tmp_path):
    with Project.open(tmp_path / "a.tdt", author="Wen") as project:
        project.add(articles(2))
        project.judge([("oil-0", "oil", True)])
        project.judge([("oil-0", "oil", True)])
    with Project.open(tmp_path / "a.tdt", author="Ada") as project:
        assert project.history.undo() == "Add to “oil”"
        assert project.history.undo() is None
        assert [(action.author, action.kind) for action in project.history.log()] == [("Wen", "do"), ("Ada", "undo")]
        assert list(project.topics) == []


def test_the_review_queue_puts_the_topic_first_and_leaves_out_the_judged(taught):
    queue = [id_ for id_ in taught.review_queue("oil", 50) if id_.isascii()][:22]  # Chinese gets its turns
    assert set(queue) == {f"oil-{n}" for n in range(8, 30)}
    assert len(taught.review_queue("oil", 500)) == 104
    with pytest.raises(TdtError, match="no topic called"):
        taught.review_queue("gas", 1)


def test_a_topic_starts_from_keywords_alone(taught):
    taught.topics.create("Music", keywords=["album", "guitar", "concert"])
    assert sum(id_.startswith("music") for id_ in members(taught, "Music")) > 0.8 * len(members(taught, "Music")) > 4
    with pytest.raises(TdtError, match="already a topic"):
        taught.topics.create("music")


def test_rename_merge_and_delete_are_undoable(taught):
    oil, football = members(taught, "oil"), members(taught, "football")
    taught.topics.update("oil", rename="energy")
    assert members(taught, "energy") == oil
    taught.topics.merge("football", "energy")
    assert verdicts(taught, "football-0") == {"energy": True}
    taught.topics.delete("energy")
    assert {decision.topics for decision in taught.decisions()} == {()}
    for _ in range(3):
        taught.history.undo()
    assert (members(taught, "oil"), members(taught, "football")) == (oil, football)


def test_merging_takes_no_document_out_of_either_topic(taught):
    taught.judge([("football-20", "oil", False), ("oil-20", "football", False), ("music-0", "football", False)])
    before = {d.id for d in taught.decisions() if d.topics}
    taught.topics.merge("football", "oil")
    assert {"football-20", "oil-20"} <= before <= {d.id for d in taught.decisions() if d.topics}
    rows = taught.library.rows(taught.library.rows_of(["football-20", "oil-20", "music-0"]))
    assert [row.verdicts for row in rows] == [{}, {}, {"oil": False}]


def test_merging_into_a_newer_topic_keeps_the_counterexamples(taught):
    taught.topics.create("energy")
    taught.topics.merge("oil", "energy")
    assert [(s.examples, s.counterexamples) for s in taught.topics.summaries()] == [(8, 8), (8, 8)]


def test_a_paused_topic_keeps_what_it_has_and_catches_up_when_resumed(taught):
    oil = members(taught, "oil")
    taught.topics.update("oil", paused=True)
    assert taught.add([article("oil", 90)])[0].topics == taught.classify([article("oil", 91)])[0].topics == ()
    assert members(taught, "oil") == oil
    taught.topics.update("oil", paused=False)
    assert members(taught, "oil") == oil | {"oil-90"}


def test_a_muted_topic_hides_only_what_no_other_claims(taught):
    taught.topics.update("football", muted=True)
    taught.judge([("football-20", "oil", True), ("football-20", "football", True)])
    shown = set(taught.library.ids_of(taught.library.find(Query(hide_muted=True))))
    assert "football-20" in shown
    assert "football-0" in members(taught, "football") - shown


def test_rules_are_tried_and_then_do_what_was_shown(taught):
    taught.add(
        [
            Document("Two quiet harbours were opened", "phrase"),
            Document("Harbours are quiet", "not-phrase"),
            Document("國際油畫展", "chinese"),
            Document("Minutes of the board", "by-source", source="https://OilWire.example/feed"),
        ]
    )
    rules = Rules(always=("Quiet Harbour", "油", "source:oilwire"), never=("tanker",))
    before, effect = members(taught, "oil"), taught.routing.try_rules("oil", rules)
    added, removed = (set(taught.library.ids_of(rows)) for rows in (effect.added, effect.removed))
    assert added == {"phrase", "chinese", "by-source"}
    assert removed
    assert all("tanker" in f"{d.title} {d.text}" for d in map(taught.library.get, removed))
    taught.topics.update("oil", rules=rules)
    assert members(taught, "oil") == (before | added) - removed
    taught.topics.update("oil", rules=Rules(require=("zeppelin",)))
    assert members(taught, "oil") == {f"oil-{n}" for n in range(8)}


def test_the_lean_does_what_its_preview_says(empty):
    empty.demo.prepare()
    empty.demo.step(200)
    effects = empty.routing.try_leans("Energy", [-1, 0, 1])
    assert effects[0].routed > effects[1].routed > effects[2].routed
    assert effects[0].recall > effects[1].recall
    assert effects[0].precision < effects[1].precision
    examples = empty.topics.summaries()[0].examples
    for effect in effects:
        empty.topics.update("Energy", lean=effect.lean)
        assert len(members(empty, "Energy")) == effect.routed + examples


def test_a_decision_explains_itself(taught):
    text = "crude barrel refinery pipeline, but a striker scored a goal"
    taught.add([Document(text, "mixed")])
    why = taught.routing.explain("mixed", "oil")
    assert {"crude", "barrel", "refinery", "pipeline"} <= {word for word, _ in why.words_for}
    assert {"striker", "goal"} <= {word for word, _ in why.words_against}
    assert "crude" in {text[start:stop] for start, stop, weight in why.highlights if weight > 0}
    assert (why.neighbours[0].id[:3], why.neighbours[0].relevant, why.verdict) == ("oil", True, None)


def test_a_slip_is_the_most_doubted_label(taught):
    taught.label({"football-9": ["oil"]})
    assert taught.routing.doubts()[0].id == "football-9"


def test_a_live_project_shows_a_label_at_once_and_reroutes_on_request(tmp_path):
    with Project.open(tmp_path / "live.tdt", live=True) as project:
        project.add(articles(30))
        project.judge([(f"oil-{n}", "oil", True) for n in range(4)])
        assert len(project.library.find(Query(topic="oil"))) == 4
        assert project.routing.stale_rows() == 120
        first = project.routing.reroute(limit=40)
        assert project.routing.stale_rows() == 80 <= min(first)
        moved = first | project.routing.reroute()
        assert project.routing.stale_rows() == 0
        assert len(members(project, "oil")) == 4 + len(moved)

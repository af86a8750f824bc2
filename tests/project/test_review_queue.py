import pytest
from news import articles

from tdt_app import TdtError
from tdt_app.engine.routing import shortlist


@pytest.mark.parametrize("subject", ["oil", "医疗"])
def test_a_project_too_large_to_read_at_once_is_read_where_the_topics_words_are(empty, monkeypatch, subject):
    monkeypatch.setattr(shortlist, "_SWEEP", 40)
    empty.add(articles(100))
    empty.judge([(f"{subject}-{number}", "wanted", True) for number in range(3)])
    assert {id_.partition("-")[0] for id_ in empty.review_queue("wanted", 30)} == {subject}
    for _ in range(9):
        queue = empty.review_queue("wanted", 97)
    assert set(queue) == {f"{subject}-{number}" for number in range(3, 100)}


def test_a_topic_that_is_deleted_during_the_call_is_not_found(taught, monkeypatch):
    live = taught._workspace.filter
    fitted_router = live.fitted_router

    def after_a_deletion():
        taught.topics.delete("oil")
        return fitted_router()

    monkeypatch.setattr(live, "fitted_router", after_a_deletion)
    with pytest.raises(TdtError, match="deleted"):
        taught.review_queue("oil", 5)

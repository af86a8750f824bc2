import pytest
from news import articles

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

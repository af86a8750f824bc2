"""Floors on realistic text in both languages: the demo's fictional news, which is model-written and model-labelled."""

import json

import numpy as np
import pytest

from tdt_app import Document, Project
from tdt_app.resources import RESOURCES

ARTICLES = [json.loads(line) for line in (RESOURCES / "demo" / "sample.jsonl").read_text("utf-8").splitlines()]
CHINESE_NAMES = {"Energy": "能源", "Shipping": "航运", "Farming": "农业", "Public health": "公共卫生"}
TOPICS = list(CHINESE_NAMES)
ENGLISH = [article for article in ARTICLES if article["title"].isascii()]
CHINESE = [article for article in ARTICLES if any("\u4e00" <= letter <= "\u9fff" for letter in article["title"])]


def documents(articles):
    return [Document(article["text"], article["id"], article["title"]) for article in articles]


@pytest.fixture
def desk(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as project:
        project.add(documents(ARTICLES))
        yield project


def accepted(project, articles):
    return np.array([[topic in made.topics for topic in TOPICS] for made in project.classify(documents(articles))])


def gold(articles):
    return np.array([[topic in article["labels"] for topic in TOPICS] for article in articles])


def f1(project, articles):
    said, truth = accepted(project, articles), gold(articles)
    return (2 * (said & truth).sum(0) / (said.sum(0) + truth.sum(0))).mean()


def teach(project, articles, count):
    """Examples from all through the stream, and so of several events."""
    for topic in TOPICS:
        own = [article["id"] for article in articles if topic in article["labels"]]
        project.judge([(id_, topic, True) for id_ in own[:: len(own) // count][:count]])


@pytest.mark.parametrize("names", [dict(zip(TOPICS, TOPICS, strict=True)), CHINESE_NAMES], ids=["english", "chinese"])
def test_a_name_in_either_language_finds_its_subject_in_both(desk, names):
    for name in names.values():
        desk.topics.create(name, name)
    made = desk.classify(documents(ARTICLES))
    said = np.array([[name in decision.topics for name in names.values()] for decision in made])
    for part in (ENGLISH, CHINESE):
        own, truth = said[[article in part for article in ARTICLES]], gold(part)
        assert (2 * (own & truth).sum(0) / (own.sum(0) + truth.sum(0))).mean() >= 0.6


def test_a_sentence_is_enough_to_start(desk):
    desk.topics.create("Mine", "Anything about outbreaks of disease, hospitals and vaccination.")
    likeliest = sorted(desk.classify(documents(ARTICLES)), key=lambda made: -made.probabilities["Mine"])[:10]
    labels = {article["id"]: article["labels"] for article in ARTICLES}
    assert sum("Public health" in labels[made.id] and made.topics == ("Mine",) for made in likeliest) >= 8


@pytest.mark.parametrize(("taught", "other"), [(ENGLISH, CHINESE), (CHINESE, ENGLISH)], ids=["english", "chinese"])
def test_examples_in_one_language_catch_the_other(desk, taught, other):
    teach(desk, taught, 4)
    assert f1(desk, other) >= 0.6


def test_a_language_that_the_project_has_never_held_is_understood(empty):
    empty.add(documents(ENGLISH))
    teach(empty, ENGLISH, 6)
    assert f1(empty, CHINESE) >= 0.5


def test_examples_in_the_other_language_do_not_teach_that_language(desk):
    teach(desk, CHINESE, 3)
    before = f1(desk, ENGLISH)
    teach(desk, ENGLISH, 3)
    assert f1(desk, ENGLISH) >= before
    assert (accepted(desk, ENGLISH) & ~gold(ENGLISH)).mean() <= 0.04


def test_short_examples_do_not_teach_shortness(desk):
    headlines = [
        article | {"id": f"short {article['id']}", "text": article["title"], "title": ""} for article in ARTICLES
    ]
    desk.add(documents(headlines))
    teach(desk, headlines, 5)
    assert f1(desk, ARTICLES) >= 0.65
    assert (accepted(desk, headlines) & ~gold(headlines)).mean() <= 0.06


def test_true_verdicts_on_the_suggestions_help_and_few_documents_are_unsure(desk):
    for topic in TOPICS:
        desk.topics.create(topic, topic)
    labels, scores = {article["id"]: article["labels"] for article in ARTICLES}, [f1(desk, ARTICLES)]
    for _ in range(2):
        desk.judge([(id_, topic, topic in labels[id_]) for topic in TOPICS for id_ in desk.review_queue(topic, 10)])
        scores.append(f1(desk, ARTICLES))
        assert np.mean([made.status == "unsure" for made in desk.decisions()]) <= 0.1
    assert np.diff(scores).min() > -0.015  # which is one document in one topic
    assert scores[-1] >= 0.85


def test_why_gives_the_words_and_the_nearest_examples_across_the_languages(desk):
    teach(desk, ENGLISH, 5)
    article = next(article for article in CHINESE if article["labels"] == ["Shipping"])
    why = desk.routing.explain(article["id"], "Shipping")
    assert sum(any(letter in word for letter in "船港航运货海码装") for word, _ in why.words_for[:4]) >= 3
    assert why.neighbours
    assert all(neighbour.title.isascii() for neighbour in why.neighbours)

import json
import pickle
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from news import TAUGHT, article, articles, snapshot
from scipy.special import logit

from tdt_app import Document, Project
from tdt_app.cli.group import tdt
from tdt_app.engine.passages import LONG, long_texts, passages_of
from tdt_app.project.files.filtering import Sieve


def section(subject, first, count=8):
    return "\n\n".join(f"{article(subject, first + n).text.capitalize()}." for n in range(count))


def report(id_, inside="", first=1000, subject="music"):
    """About 30,000 characters on one subject, with something else two thirds of the way through."""
    return Document("\n\n".join([section(subject, first, 120), inside, section(subject, first + 120, 60)]), id_, "Year")


OIL = section("oil", 500)


def test_a_passage_routes_its_report_by_every_door(taught, tmp_path):
    reports = [report("with", OIL), report("without", first=2000)]
    assert [each.topics for each in taught.add(reports)] == [("oil",), ()]
    stored = [dict(each.probabilities) for each in taught.routing.decisions(["with", "without"])]
    assert [dict(each.probabilities) for each in taught.classify(reports)] == stored
    assert taught.routing.explain("with", "oil").probability == stored[0]["oil"]
    sent = pickle.loads(pickle.dumps(Sieve(taught._workspace)))  # as a cluster's worker gets it
    assert sent.sift(reports, ["a", "b"]).probabilities.tolist() == [list(each.values()) for each in stored]
    (tmp_path / "report.txt").write_text(reports[0].text)
    printed = CliRunner().invoke(tdt, ["filter", str(tmp_path / "desk.tdt"), str(tmp_path / "report.txt")]).stdout
    assert json.loads(printed)["topics"] == ["oil"]


def test_a_chinese_report_is_long_in_fewer_characters(taught):
    taught.label({f"医疗-{n}": ["医疗"] for n in range(8)})
    weather = "".join(f"第{n}天上午多云转晴，傍晚山区有阵雨，最高气温略有回升。" for n in range(90))
    text = weather + section("医疗", 500) + weather
    assert len(text) < LONG
    assert taught.add([Document(text, "zh")])[0].topics == ("医疗",)
    assert taught.routing.explain("zh", "医疗").passages[0][0] > 2000


def test_the_same_passage_says_less_of_a_longer_report(taught):
    faint = section("oil", 500, 2)
    reports = [Document(f"{faint}\f{section('music', 1000, count)}") for count in (100, 3000)]
    shorter, longer = (each.probabilities["oil"] for each in taught.classify(reports))
    assert longer < shorter


def test_why_and_what_is_quoted_come_from_the_passage(taught):
    (decision,) = taught.add([long := report("with", OIL)])
    first = long.text.index(OIL)
    why = taught.routing.explain("with", "oil")
    assert all(start < first + len(OIL) and stop > first for start, stop in why.passages)
    assert "crude" in {long.text[start:stop].lower() for start, stop, weight in why.highlights if weight > 0}
    assert all(any(start <= at < stop for start, stop in why.passages) for at, _, _ in why.highlights)
    assert taught.routing.explain("oil-20", "oil").passages == []
    taught.library.star(["with"])
    (item,) = (item for item in taught.reports.draft(topics=["oil"]).sections[0].items if item.id == "with")
    assert item.summary and item.summary in OIL
    quoted = [sentence for sentence, id_ in taught.stories.account(decision.story).summary if id_ == "with"]
    assert quoted and all(sentence in OIL for sentence in quoted)


def test_a_yes_teaches_the_passage_and_not_the_rest(empty):
    empty.add([*articles(30), *(report(f"r{n}", section("oil", 500 + 8 * n), 1000 * n + 1000) for n in range(3))])
    empty.judge([(id_, "oil", True) for id_ in ("oil-0", "r0", "r1", "r2")])
    routed = [each.id.partition("-")[0] for each in empty.classify(articles(10, 100)) if each.topics]
    assert set(routed) == {"oil"} and len(routed) >= 8
    assert [doubt.id for doubt in empty.routing.doubts()] == []


def test_a_no_teaches_the_passage_that_misled(taught):
    def cooking(first):
        kitchen = {"opec": "olive", "drilling": "salad", "rig": "frying", "brent": "pan", "diesel": "garlic"}
        return re.sub(r"\w+", lambda word: kitchen.get(word[0].lower(), word[0]), section("oil", first))

    taught.add([report("misled", cooking(500))])
    later = [Document(cooking(600)), report("later", cooking(700), 3000)]

    def behind_real_oil():
        real, *others = logit([each.probabilities["oil"] for each in taught.classify([article("oil", 777), *later])])
        return real - np.array(others)

    before = behind_real_oil()
    taught.judge([("misled", "oil", False)])
    assert (behind_real_oil() > before + 0.3).all()
    assert "olive" in {word.lower() for word, _ in taught.routing.explain("misled", "oil").words_against}


def test_the_model_depends_on_documents_and_verdicts_alone(taught, tmp_path):
    """Through an undo, growth that moves the passages' rows, a revision, a deletion and reopening."""
    reports = [report("yes", OIL), report("no", section("football", 500), 2000), report("gone", OIL, 3000)]
    taught.add(reports)
    before = snapshot(taught)
    verdicts = [("yes", "oil", True), ("no", "oil", False), ("gone", "oil", True)]
    taught.judge(verdicts)
    assert snapshot(taught) != before
    taught.history.undo()
    assert snapshot(taught) == before
    for verdict in reversed(verdicts):
        taught.judge([verdict])
        snapshot(taught)
    for change in (
        lambda: taught.add(articles(40, 30)),
        lambda: taught.add([replace(reports[0], text=section("music", 9000, 30) + reports[0].text)]),
        lambda: taught.library.delete(["gone"]),
    ):
        change()
        found = [each[:3] for each in snapshot(taught)]
        with Project.open(tmp_path / "desk.tdt", readonly=True) as other:
            assert [each[:3] for each in snapshot(other)] == found


def test_one_book_does_not_become_the_background(taught):
    taught.add([Document(section("oil", 1000, 3000), "book")])
    assert all(each.topics == ("oil",) for each in taught.classify(article("oil", n) for n in range(100, 110)))


def test_a_classical_filter_judges_and_learns_passages_too(empty):
    empty.routing.choose("cosine", "none")
    empty.add([*articles(30), report("yes", OIL)])
    empty.label(TAUGHT | {"yes": ["oil"]})
    found = empty.classify([report("with", section("oil", 600), 2000), report("without", first=3000)])
    assert [each.topics for each in found] == [("oil",), ()]


def test_a_long_quotation_does_not_route_a_reply(taught):
    quoted = report("", OIL).text.replace("\n", "\n> ")
    reply = Document(f"{section('football', 500, 3)}\n\nOn Monday, Ines wrote:\n> {quoted}", "reply", "Re: Year")
    assert taught.add([reply])[0].topics == ("football",)
    taught.judge([("reply", "football", True), ("reply", "oil", False)])
    assert taught.routing.explain("reply", "football").passages == [(0, len(reply.text))]


def test_the_store_and_the_engine_agree_on_what_is_long(empty):
    texts = ["a" * LONG, "b" * (LONG + 1), "油" * (LONG // 3), "油" * (LONG // 3) + "c", " " * 2 * LONG + "."]
    empty.add(map(Document, texts))
    assert dict(empty._workspace.terms.long().tolist()) == long_texts(texts)
    assert list(long_texts(texts)) == [1, 3, 4]
    empty.label({each.id: ["odd"] for each in empty.decisions()})
    assert np.isfinite([each.probabilities["odd"] for each in empty.classify(map(Document, texts))]).all()


@settings(max_examples=25)
@given(st.text("ab 油。.\n\f😀", min_size=1, max_size=900))
def test_passages_overlap_and_cover_the_text(piece):
    text = piece * (LONG // len(piece) + 1)
    spans, bags = passages_of("", text)
    assert (spans[0, 0], spans[-1, 1], len(bags)) == (0, len(text), len(spans))
    assert all(first[0] <= second[0] <= first[1] <= second[1] for first, second in pairwise(spans))


def test_a_huge_text_has_a_bounded_number_of_passages():
    assert len(passages_of("", "Crude rose again today. " * 200_000).spans) == 4096

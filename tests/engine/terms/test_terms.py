import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdt_app.engine.terms import COMMON, IN_TITLE, NAME, Bags, Frequencies, count_terms, tokenise, wording

TEXTS = st.text(st.one_of(st.characters(), st.sampled_from("ab U.S.1,2'中國的\r\n\0\ud800")), max_size=60)


def terms(text):
    return tokenise([text]).terms.tolist()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Running TANKERS", "runs tanker"),
        ("café ﬁre Ｏｉｌ", "cafe\u0301 fire oil"),
        ("ship’s crew", "ship crew"),
        ("co\u00adoperate", "cooperate"),
        ("7,095", "７０９５"),
        ("臺灣經濟發展", "台湾经济发展"),
        ("经济\r\n发展", "经济发展"),
        ("ΟΔΟΣ Москва", "οδός москва"),
        ("苹果iPhone发布", "苹果 iphone 发布"),
    ],
)
def test_spellings_of_the_same_words_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(("one", "other"), [("U.S.", "us"), ("3.5", "35"), ("книга", "книги"), ("中国", "国中")])
def test_different_words_stay_apart(one, other):
    assert terms(one) != terms(other)


def test_a_bag_counts_title_words_twice_and_flags_names():
    bag = count_terms(["Oil"], ["Prices of oil rose in Oslo"])
    assert bag.terms.tolist() == terms("oil price of rose in oslo")
    assert bag.counts.tolist() == [3, 1, 1, 1, 1, 1]
    assert bag.flags.tolist() == [IN_TITLE, 0, COMMON, 0, COMMON, NAME]


def test_weights_are_sublinear_and_favour_rare_terms():
    frequencies = Frequencies(count_terms(["", ""], ["oil gas", "coal"]))
    bag = count_terms([""], ["oil oil oil gas"])
    oil, gas = frequencies.weights(bag)
    assert oil / gas == pytest.approx(1 + np.log(3))
    assert oil**2 + gas**2 == pytest.approx(1)
    oil, gas = Frequencies(count_terms([""] * 20, ["oil"] * 20)).weights(bag)
    assert oil < gas


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=6))
def test_a_bag_depends_on_its_own_document_alone(documents):
    together = count_terms(*zip(*documents, strict=True))
    apart = Bags.stack([count_terms([title], [text]) for title, text in documents])
    for column in ("indptr", "terms", "counts", "flags"):
        assert np.array_equal(getattr(together, column), getattr(apart, column))


@given(TEXTS)
def test_tokens_lie_inside_their_text(text):
    tokens = tokenise(["before", text])
    assert all(0 <= start < stop <= len(text) for start, stop in zip(tokens.starts[1:], tokens.stops[1:], strict=True))


def test_terms_are_shown_as_whole_words_in_their_own_spelling():
    text = "Tankers 駛入國際機場附近"
    weights = {terms("tanker")[0]: 3.0, terms("国际")[0]: 2.0, terms("入国")[0]: 1.0}
    assert wording([text], weights, 5) == [("Tankers", 3.0), ("國際", 2.0)]

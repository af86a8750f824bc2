"""Every valid pair as a live filter."""

import io
import pickle

import numpy as np
import pytest
from subjects import texts

from tdt_app.engine import FILTERS, REDUCTIONS, CosineFilter
from tdt_app.engine.evaluation.curves import calibration_bins
from tdt_app.engine.pairs import Pair, choose_pair, refusal
from tdt_app.engine.routing.classical.router import ClassicalRouter
from tdt_app.engine.routing.held import HeldCollection, labels_from
from tdt_app.engine.routing.labels import Labels
from tdt_app.engine.terms import count_terms
from tdt_app.errors import InputError
from tdt_app.project.lab import pairs_from

VALID = pairs_from("all", "all")[0]
PAIRS = [pair for pair in VALID if pair.filter != "auto"]
# Every filter and every reduction at least once.
SOME = [pair for pair in PAIRS if pair.reducer == "none" or pair.filter == "svm"] + [
    Pair("pca", name) for name in FILTERS if FILTERS[name].space == "reduced"
]


def bags(*groups):
    flat = [text for group in groups for text in group]
    return count_terms([""] * len(flat), flat)


def by_topic(verdicts, seeds=None):
    labels = Labels()
    labels.set_topics({topic: "" for topic, _, _ in verdicts} | (seeds or {}))
    labels.set_verdicts(verdicts)
    return labels.by_topic()


@pytest.fixture(scope="module")
def stored():
    """Rows 0-9 are oil, 10-19 grain and 20-39 chess."""
    return HeldCollection(bags(texts("oil", 10), texts("grain", 10), texts("chess", 20)))


@pytest.fixture(scope="module")
def coming():
    return bags(*(texts(subject, 6, seed=1) for subject in ("oil", "grain", "chess", "opera", "oil grain")))


FEW = [(1, row, True) for row in range(5)] + [(2, row, True) for row in range(10, 15)]


def by_subject(model, coming):
    """Subjects × topics: the share accepted."""
    return (model.probabilities(coming) >= model.thresholds).reshape(5, 6, -1).mean(axis=1)


@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_from_positives_alone_it_routes_and_rejects(pair, stored, coming):
    shares = by_subject(ClassicalRouter(pair).fit(stored, by_topic(FEW)), coming)
    assert min(shares[0, 0], shares[1, 1]) > 0.6
    assert max(shares[0, 1], shares[1, 0], shares[2:4].max()) == 0


@pytest.mark.parametrize("pair", [Pair("none", "svm"), Pair("none", "cosine"), Pair("rlda", "euclidean")], ids=str)
def test_a_document_can_have_two_topics(pair, stored, coming):
    assert by_subject(ClassicalRouter(pair).fit(stored, by_topic(FEW)), coming)[4].min() > 0.6


@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_one_topic_with_one_example(pair, stored, coming):
    model = ClassicalRouter(pair).fit(stored, by_topic([(1, 0, True)]))
    follow_up = " ".join(texts("oil", 1)[0].split()[:9] + texts("oil", 2)[1].split())
    assert model.probabilities(bags([follow_up]))[0, 0] > 0.5
    assert by_subject(model, coming)[1:4].mean() < 0.2


@pytest.mark.parametrize("pair", SOME, ids=str)
def test_a_project_of_one_document(pair):
    only = bags(texts("oil", 1))
    model = ClassicalRouter(pair).fit(HeldCollection(only), by_topic([(1, 0, True)]))
    assert model.provisional.all()
    assert model.probabilities(only)[0, 0] > 0.5 > model.probabilities(bags(texts("opera", 3), [""])).max()


def test_keywords_start_a_topic_and_a_topic_with_nothing_is_left_out(stored, coming):
    router = ClassicalRouter(Pair("none", "cosine"))
    assert router.fit(stored, {}).probabilities(coming).shape == (30, 0)
    model = router.fit(stored, by_topic([(1, 3, False)], {2: "wheat harvest maize barley"}))
    assert model.topics.tolist() == [2]
    assert by_subject(model, coming)[:4, 0].round().tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize("pair", SOME, ids=str)
def test_saved_arrays_give_the_same_model_without_a_refit(pair, stored, coming):
    router, file = ClassicalRouter(pair), io.BytesIO()
    model = router.fit(stored, by_topic(FEW))
    np.savez(file, **router.state())
    file.seek(0)
    reopened = ClassicalRouter(pair)
    reopened.restore(dict(np.load(file, allow_pickle=False)))
    assert reopened.is_current(stored, by_topic(FEW))
    for same in (reopened.fit(stored, by_topic(FEW)), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(same.probabilities(coming), model.probabilities(coming))
    more = by_topic([*FEW, (1, 21, False), (2, 16, True)])
    np.testing.assert_allclose(
        *(each.fit(stored, more).probabilities(coming) for each in (router, reopened)), atol=1e-5
    )


@pytest.mark.parametrize(
    "pair", [Pair("none", "naive-bayes"), Pair("pca", "gaussian-bayes"), Pair("rlda", "svm")], ids=str
)
def test_a_correction_equals_a_batch_and_undoing_it_leaves_no_trace(pair, stored, coming):
    router, corrected = ClassicalRouter(pair), by_topic([*FEW, (1, 25, True), (2, 17, False)])
    first = router.fit(stored, by_topic(FEW))
    before = first.probabilities(coming)
    after = router.fit(stored, corrected).probabilities(coming)
    assert abs(after - before).max() > 0.01
    np.testing.assert_allclose(after, ClassicalRouter(pair).fit(stored, corrected).probabilities(coming), atol=1e-5)
    np.testing.assert_array_equal(first.probabilities(coming), before)  # the last model can go on serving
    np.testing.assert_allclose(router.fit(stored, by_topic(FEW)).probabilities(coming), before, atol=1e-5)


def test_a_correction_is_not_a_refit(stored, monkeypatch):
    router = ClassicalRouter(Pair("pca", "cosine"))
    first = router.fit(stored, by_topic(FEW))
    monkeypatch.delattr(CosineFilter.__base__, "_fit")
    assert router.fit(stored, by_topic([*FEW, (1, 25, True)])).scorer.reduction is first.scorer.reduction


def test_the_basis_is_renewed_only_after_real_growth(stored):
    router = ClassicalRouter(Pair("pca", "cosine"))
    router.fit(HeldCollection(stored.bags(np.arange(32))), by_topic(FEW))
    assert router.is_current(HeldCollection(stored.bags(np.arange(35))), by_topic(FEW))
    assert not router.is_current(stored, by_topic(FEW))


def test_evidence_and_doubts(stored):
    router, slip = ClassicalRouter(Pair("rlda", "euclidean")), by_topic([*FEW, (1, 30, True)])
    evidence = router.fit(stored, slip).evidence(bags(["wheat harvest crude barrel"]), 2)
    assert evidence[:2].min() > max(evidence[2:].max(), 0)
    assert router.doubts(1).argmin() == 5


@pytest.mark.parametrize("pair", [Pair("none", "naive-bayes"), Pair("lda-gsvd", "gaussian-bayes")], ids=str)
def test_probabilities_are_calibrated_though_the_filter_is_overconfident(pair):
    random = np.random.default_rng(0)
    truth = random.random(1800) < 0.4
    words = [random.integers(500, size=25) + 60 * relevant for relevant in truth]
    documents = bags([" ".join(f"w{word}x" for word in each) for each in words])
    taught = labels_from(truth[:300, None].astype(np.int8), representative=True)
    model = ClassicalRouter(pair).fit(HeldCollection(documents.take(np.arange(300))), taught)
    assert not model.provisional.any()
    bins = calibration_bins(truth[300:], model.probabilities(documents)[300:], bins=5)
    assert np.average(abs(bins.predicted - bins.observed), weights=bins.weight) < 0.08


def test_every_pair_is_valid_or_refused_with_a_reason():
    assert len(VALID) == 10 + 8 * 10
    for reducer in REDUCTIONS:
        for name in FILTERS:
            if Pair(reducer, name) not in VALID:
                with pytest.raises(InputError) as refused:
                    choose_pair(reducer, name)
                assert str(refused.value) == refusal(Pair(reducer, name))
    assert "never negative" in refusal(Pair("pca", "naive-bayes"))
    assert "covariance" in refusal(Pair("none", "gmm"))
    assert "singular" in refusal(Pair("lda", "svm"))


def test_a_missing_name_is_what_suits_the_other():
    assert [choose_pair(*names) for names in [(None, None), (None, " GMM"), (None, "knn"), ("pca", None)]] == [
        ("none", "auto"),
        ("rlda", "gmm"),
        ("none", "knn"),
        ("pca", "svm"),
    ]
    with pytest.raises(InputError, match=r"no method named forest.*svm"):
        choose_pair(None, "forest")

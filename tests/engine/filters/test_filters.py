"""The filters against their definitions, theory, SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn import datasets, discriminant_analysis, mixture, naive_bayes, neighbors, svm

from tdt_app.engine import (
    FILTERS,
    CityBlockFilter,
    CosineFilter,
    EuclideanFilter,
    GaussianBayesFilter,
    GaussianMixtureFilter,
    MahalanobisFilter,
    NaiveBayesFilter,
    NearestNeighboursFilter,
    PerClassMahalanobisFilter,
    StandardisedFilter,
    SVMFilter,
)
from tdt_app.engine.evaluation.normal import theoretical_error
from tdt_app.engine.filters.base import Summing
from tdt_app.errors import InputError

X, Y = datasets.load_iris(return_X_y=True)
CLASSES = [X[each == Y] for each in range(3)]
CLASSICAL = [name for name in FILTERS if name != "auto"]
SUMMING = [name for name in CLASSICAL if issubclass(FILTERS[name].load(), Summing)]
POOLED = np.mean([np.cov(members.T) for members in CLASSES], axis=0)


def counts(seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=90)
    return random.poisson(random.uniform(0.2, 2, (3, 12))[y]) * random.uniform(0.9, 1, (90, 12)), y


@pytest.mark.parametrize(
    ("rule", "metric", "setting", "factor"),
    [
        (EuclideanFilter(), "sqeuclidean", lambda members: {}, 1),
        (CityBlockFilter(), "cityblock", lambda members: {}, 1),
        (CosineFilter(), "cosine", lambda members: {}, 1),
        (StandardisedFilter(0, 0), "seuclidean", lambda members: {"V": members.var(axis=0, ddof=1)}, 1),
        (MahalanobisFilter(0), "mahalanobis", lambda members: {"VI": np.linalg.inv(POOLED)}, 2),
        (PerClassMahalanobisFilter(0, 0), "mahalanobis", lambda members: {"VI": np.linalg.inv(np.cov(members.T))}, 2),
    ],
)
def test_distances_agree_with_scipy(rule, metric, setting, factor):
    distances = np.hstack([cdist(X, [members.mean(axis=0)], metric, **setting(members)) for members in CLASSES])
    distances **= 2 if setting(X) else 1
    scores = rule.fit(sparse.csr_array(X), Y).margins(sparse.csr_array(X))
    rivals = np.column_stack([np.delete(distances, each, axis=1).min(axis=1) for each in range(3)])
    np.testing.assert_allclose(factor * scores, rivals - distances, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("rule", [GaussianBayesFilter, lambda **given: GaussianMixtureFilter(1, **given)])
def test_gaussian_posteriors_agree_with_scipy_and_scikit_learn(rule):
    priors = [0.2, 0.7, 0.1]
    joint = np.column_stack([stats.multivariate_normal(c.mean(axis=0), np.cov(c.T)).pdf(X) for c in CLASSES]) * priors
    fitted = rule(priors=priors, shrinkage=0, floor=0).fit(X, Y)
    np.testing.assert_allclose(fitted.predict_proba(X), joint / joint.sum(axis=1, keepdims=True), atol=1e-5)
    theirs = discriminant_analysis.QuadraticDiscriminantAnalysis(priors=priors).fit(X, Y)
    assert (fitted.predict(X) == theirs.predict(X)).all()


def test_a_mixture_separates_what_one_normal_cannot_and_agrees_with_scikit_learn():
    places = np.arange(1200) % 4
    points = np.random.default_rng(0).standard_normal((1200, 2)) + np.outer(places, [8, 0])
    gmm = GaussianMixtureFilter(2, shrinkage=0, floor=0).fit(points, places % 2)
    assert gmm.score(points, places % 2) > 0.99
    assert GaussianBayesFilter().fit(points, places % 2).score(points, places % 2) < 0.7
    theirs = mixture.GaussianMixture(2, random_state=0).fit(points[::2]).means_
    np.testing.assert_allclose(np.sort(gmm.means_[0, 0], axis=0), np.sort(theirs, axis=0), atol=0.01)


def test_the_worked_case_of_spam():
    has_word = np.array([1] * 21 + [0] * 9 + [1] * 28 + [0] * 42)[:, None]
    bayes = NaiveBayesFilter("bernoulli", alpha=0).fit(has_word, ["spam"] * 30 + ["ham"] * 70)
    assert bayes.predict_proba([[1]])[0, 1] == pytest.approx(21 / 49)
    assert bayes.predict([[1]]) == ["ham"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (NaiveBayesFilter("multinomial", 0.5, informed=False), naive_bayes.MultinomialNB(alpha=0.5)),
        (NaiveBayesFilter("bernoulli", 0.5, informed=False), naive_bayes.BernoulliNB(alpha=0.5)),
        (NaiveBayesFilter("complement", 0.5, informed=False), naive_bayes.ComplementNB(alpha=0.5)),
        (NearestNeighboursFilter(7, "euclidean", weighted=False), neighbors.KNeighborsClassifier(7)),
        (NearestNeighboursFilter(7, weighted=False), neighbors.KNeighborsClassifier(7, metric="cosine")),
    ],
    ids=repr,
)
def test_probabilities_agree_with_scikit_learn(ours, theirs):
    other = counts(1)[0]
    np.testing.assert_allclose(ours.fit(*counts()).predict_proba(other), theirs.fit(*counts()).predict_proba(other))


def test_a_term_that_no_class_has_is_no_evidence_for_the_smaller():
    bayes = NaiveBayesFilter().fit([[9, 0, 0]] * 9 + [[0, 1, 0]], [0] * 9 + [1])
    np.testing.assert_allclose(bayes.predict_proba([[0, 0, 5]]), [[0.9, 0.1]])


def test_svm_agrees_with_scikit_learn_on_unit_rows_whatever_their_scale():
    rows, y = counts()
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    ours = SVMFilter(tol=1e-8).fit(rows * 50, y)
    np.testing.assert_allclose(ours.coef_ * 50, svm.LinearSVC(tol=1e-8).fit(rows, y).coef_, atol=1e-5)


def test_neighbours_are_drawn_in_the_set_proportion():
    points, y = np.ones((10, 1)), [0] * 8 + [1] * 2
    for proportions, share in ((None, 0.2), ("equal", 0.5), ([0.1, 0.9], 0.9)):
        votes = NearestNeighboursFilter(10, proportions=proportions).fit(points, y).predict_proba([[1]])
        assert votes[0, 1] == pytest.approx(share)


@pytest.mark.parametrize("gap", [0.5, 1.5, 3])
def test_the_theoretical_error_is_met_in_simulation(gap):
    random, y = np.random.default_rng(0), np.arange(60_000) % 2
    covariance, mean = np.array([[2, 0.9, 0], [0.9, 1, 0.2], [0, 0.2, 0.5]]), gap * np.array([1, -0.3, 0.2])
    points = random.multivariate_normal(np.zeros(3), covariance, len(y)) + np.outer(y, mean)
    error = 1 - MahalanobisFilter(floor=0).fit(points[:10_000], y[:10_000]).score(points[10_000:], y[10_000:])
    theory = theoretical_error(np.zeros(3), mean, covariance)
    assert abs(error - theory) < 4 * np.sqrt(theory * (1 - theory) / 50_000)


@pytest.mark.parametrize("name", CLASSICAL)
def test_each_topic_is_a_contest_with_its_background_which_unjudged_documents_sit_out(name):
    rows, y = counts()
    topics = np.column_stack([y == 0, y < 2]).astype(int)
    topics[:10, 1] = -1
    together = FILTERS[name].build().fit(rows, topics).margins(rows)
    for topic, judged in enumerate((slice(None), slice(10, None))):
        alone = FILTERS[name].build().fit(rows[judged], topics[judged, topic]).margins(rows)[:, 1]
        # Floors, scales and neighbourhoods are those of all the documents, so only the first topic is exact.
        assert np.corrcoef(together[:, topic], alone)[0, 1] > (0.98 if topic or name == "gmm" else 1 - 1e-5)


@pytest.mark.parametrize("name", SUMMING)
@pytest.mark.parametrize("multilabel", [False, True])
def test_learning_and_unlearning_equal_a_batch(name, multilabel):
    rows, y = counts()
    y = np.random.default_rng(1).integers(-1, 2, (90, 3)) if multilabel else y
    rule = FILTERS[name].build()
    for part in np.array_split(np.arange(90), [1, 2, 40]):
        rule.partial_fit(sparse.csr_array(rows[part]), y[part], classes=[0, 1, 2])
    np.testing.assert_allclose(rule.margins(rows), FILTERS[name].build().fit(rows, y).margins(rows), atol=1e-8)
    batch = FILTERS[name].build().fit(rows[30:], y[30:])
    np.testing.assert_allclose(rule.forget(rows[:30], y[:30]).margins(rows), batch.margins(rows), atol=1e-8)


def test_what_was_never_learned_cannot_be_forgotten():
    rule = EuclideanFilter().fit(X[::50], Y[::50])
    with pytest.raises(InputError, match="cannot forget"):
        rule.forget(X[:2], Y[:2])
    with pytest.raises(InputError, match="not among"):
        rule.partial_fit(X[:1], [7])


def test_a_covariance_of_all_the_terms_is_refused():
    with pytest.raises(InputError, match="Reduce them first"):
        GaussianBayesFilter().fit(sparse.eye_array(4, 50_000), [0, 1, 0, 1])

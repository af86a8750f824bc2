"""The reductions against their definitions, against each other, and against SciPy and scikit-learn."""

import tracemalloc

import numpy as np
import pytest
from scipy import linalg, sparse
from sklearn import datasets, decomposition, discriminant_analysis, linear_model

from tdt_app.engine import (
    GSVDLDA,
    ICA,
    LDA,
    PCA,
    PCALDA,
    QRLDA,
    REDUCTIONS,
    MahalanobisFilter,
    NullSpaceLDA,
    RegularisedLDA,
    RobustDiscriminant,
)
from tdt_app.errors import InputError

IRIS = datasets.load_iris(return_X_y=True)
ON_TEXT = [name for name in REDUCTIONS if name not in ("none", "lda")]


def wide(documents=40, terms=150, classes=4, seed=0):
    """Sparse, with more terms than documents, and classes of unequal size."""
    random = np.random.default_rng(seed)
    y = np.append(np.arange(classes), random.integers(classes, size=documents - classes))
    rates = 0.15 + 0.5 * (random.random((classes, terms)) < 0.15)
    return sparse.csr_array(random.poisson(rates[y]) * random.uniform(0.5, 1, (documents, terms))), y


def factors(X, y):
    """Hb and Hw, straight from their definitions."""
    X = sparse.csr_array(X).toarray()
    means = np.array([X[y == each].mean(axis=0) for each in np.unique(y)])
    return (np.sqrt(np.bincount(y))[:, None] * (means - X.mean(axis=0))).T, (X - means[y]).T


def angle(first, second):
    first, second = (getattr(each, "components_", each) for each in (first, second))
    assert first.shape == second.shape
    return linalg.subspace_angles(first.T, second.T).max()


def assert_same_directions(reduction, columns):
    for ours, theirs in zip(reduction.components_, columns.T, strict=True):
        assert angle(ours[None], theirs[None]) < 1e-5


@pytest.mark.parametrize(("documents", "terms"), [(40, 150), (200, 12), (1600, 1700)])
def test_pca_agrees_with_scikit_learn(documents, terms):
    X, _ = wide(documents, terms, classes=6)
    ours, theirs = PCA(5).fit(X), decomposition.PCA(5, svd_solver="arpack", random_state=0).fit(X)
    np.testing.assert_allclose(ours.explained_variance_, theirs.explained_variance_)
    np.testing.assert_allclose(abs(ours.transform(X)), abs(theirs.transform(X)), atol=1e-4)
    np.testing.assert_allclose(np.cov(ours.transform(X).T), np.diag(ours.explained_variance_), atol=1e-5)


def test_ica_unmixes_independent_sources():
    random = np.random.default_rng(0)
    sources = random.laplace(size=(3000, 3))
    found = ICA(3).fit_transform(sources @ random.standard_normal((3, 8)))
    assert (abs(np.corrcoef(found.T, sources.T)[:3, 3:]).max(axis=0) > 0.99).all()


def test_lda_on_fishers_iris():
    X, y = IRIS
    lda = LDA().fit(X, y)
    assert_same_directions(lda, discriminant_analysis.LinearDiscriminantAnalysis().fit(X, y).scalings_)
    between, within = factors(lda.transform(X), y)
    np.testing.assert_allclose((between**2).sum(axis=1) / (within**2).sum(axis=1), [32.1919, 0.2854], atol=1e-4)
    assert (MahalanobisFilter(floor=0).fit(lda.transform(X), y).predict(lda.transform(X)) != y).sum() == 3


@pytest.mark.parametrize("form", [GSVDLDA(), RegularisedLDA(1e-6), PCALDA(4)], ids=repr)
def test_where_plain_lda_works_its_forms_are_the_same(form):
    assert_same_directions(form.fit(*IRIS), LDA().fit(*IRIS).components_.T)


@pytest.mark.parametrize("data", [wide(), (IRIS[0][:, [0, 1, 1]], IRIS[1])], ids=["wide", "repeated column"])
def test_lda_says_when_it_is_singular_and_names_the_other_forms(data):
    with pytest.raises(InputError, match=r"singular.*rlda, pca-lda, null-lda, lda-qr, lda-gsvd or rdm"):
        LDA().fit(*data)


@pytest.mark.parametrize("seed", range(3))
def test_the_identities_for_more_terms_than_documents(seed):
    X, y = wide(seed=seed)
    gsvd, null = GSVDLDA().fit(X, y), NullSpaceLDA().fit(X, y)
    assert angle(gsvd, null) < 1e-6
    assert null.null_dimensions_ == 3
    assert abs(null.components_ @ factors(X, y)[1]).max() < 1e-6
    assert angle(RegularisedLDA(1e-7).fit(X, y), gsvd) < 1e-5
    assert angle(RegularisedLDA(1e9).fit(X, y), QRLDA().fit(X, y)) < 1e-5
    assert angle(gsvd, QRLDA().fit(X, y)) > 0.1
    ridge = linear_model.Ridge(alpha=7).fit(X.toarray(), np.eye(4)[y])
    assert angle(RegularisedLDA(7).fit(X, y), ridge.coef_[:3]) < 1e-6


def test_rlda_solves_its_eigenproblem():
    X, y = wide()
    between, within = factors(X, y)
    vectors = linalg.eigh(between @ between.T, within @ within.T + 3 * np.eye(150))[1]
    assert_same_directions(RegularisedLDA(3).fit(X, y), vectors[:, :-4:-1])


def test_lda_qr_follows_its_definition():
    X, y = wide()
    between, within = factors(X, y)
    q = linalg.orth(between)
    vectors = linalg.eigh(q.T @ between @ between.T @ q, q.T @ within @ within.T @ q)[1]
    assert_same_directions(QRLDA().fit(X, y), q @ vectors[:, ::-1])


def test_lda_gsvd_agrees_with_the_direct_decomposition_when_copies_disagree():
    X, y = wide()
    X, y = sparse.vstack([X, X[:2]]), np.append(y, [2, 3])
    stacked = np.hstack(factors(X, y)).T
    left, values, right = linalg.svd(stacked, full_matrices=False)
    rank = (values > 1e-9).sum()
    _, alphas, rotation = linalg.svd(left[:4, :rank])
    gsvd = GSVDLDA().fit(X, y)
    assert_same_directions(gsvd, (right[:rank].T / values[:rank]) @ rotation[:3].T)
    np.testing.assert_allclose(gsvd.within_share_, 1 - alphas[:3] ** 2, atol=1e-6)


def test_null_lda_maximises_between_class_scatter_in_the_null_space():
    X, y = wide()
    between, within = factors(X, y)
    total = linalg.orth(np.hstack([between, within]))
    null = total @ linalg.null_space(within.T @ total, rcond=1e-9)
    assert_same_directions(NullSpaceLDA().fit(X, y), null @ linalg.svd(null.T @ between)[0])


def test_null_lda_reports_an_empty_null_space():
    assert NullSpaceLDA().fit(IRIS[0][50:], IRIS[1][50:]).null_dimensions_ == 0


def test_rdm_takes_sigma_from_the_energy_spectrum():
    X, y = wide()
    pca = PCA(20).fit(X)
    between, within = factors(pca.transform(X), y)
    values, vectors = (each[..., ::-1] for each in linalg.eigh(within @ within.T))
    sigma = next(value for count, value in enumerate(values, 1) if values[:count].sum() >= 0.8 * values.sum())
    whiten = vectors / np.sqrt(values + sigma)
    rdm = RobustDiscriminant(20, energy=0.8).fit(X, y)
    assert rdm.sigma_ == pytest.approx(sigma)
    assert_same_directions(rdm, pca.components_.T @ whiten @ linalg.svd(whiten.T @ between)[0][:, :3])


def test_validation_regularises_noise_more_than_signal():
    random = np.random.default_rng(0)
    y = np.arange(300) % 2
    X = random.standard_normal((300, 60)) * np.linspace(3, 0.3, 60)
    hidden = X + np.outer(y, np.eye(60)[50] * 6)  # along an axis of little variance
    plain = X + np.outer(y, np.eye(60)[0] * 12)
    assert RegularisedLDA().fit(X, y).sigma_ > RegularisedLDA().fit(hidden, y).sigma_
    assert PCALDA().fit(plain, y).n_components_ < 20
    assert PCALDA().fit(X + np.outer(y, np.eye(60)[50] * 2), y).n_components_ > 30


def test_topics_and_a_background_are_classes_and_a_document_is_shared_among_its_topics():
    X, y = wide()
    topics = np.eye(4, dtype=int)[y][:, :3]
    assert angle(RegularisedLDA(2).fit(X, topics), RegularisedLDA(2).fit(X, y)) < 1e-6
    topics[0] = 1, 1, 0
    # Every document twice, the shared one once in each topic, doubles both scatters.
    twice = RegularisedLDA(4).fit(sparse.vstack([X, X]), np.concatenate([y, [1], y[1:]]))
    assert_same_directions(RegularisedLDA(2).fit(X, topics), twice.components_.T)


@pytest.mark.parametrize("name", ON_TEXT)
def test_neither_a_dense_copy_nor_a_square_of_the_terms_is_formed(name):
    X = sparse.random_array((300, 20_000), density=0.002, rng=0, format="csr")
    reduction = REDUCTIONS[name].build()
    reduction.set_params(**{key: 10 for key in ("n_components", "max_components") if key in reduction.get_params()})
    tracemalloc.start()
    reduction.fit_transform(X, np.arange(300) % 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300 * 20_000 * 8 / 3


@pytest.mark.parametrize("name", ON_TEXT)
@pytest.mark.parametrize("X", [np.zeros((6, 5)), np.full((6, 5), 0.1), np.eye(2).repeat(3, axis=0), np.eye(2)])
def test_degenerate_documents_give_finite_points(name, X):
    points = REDUCTIONS[name].build().fit_transform(sparse.csr_array(X), np.arange(len(X)) % 2)
    assert np.isfinite(points).all()

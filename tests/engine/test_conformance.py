"""One suite for every reduction and filter."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import parametrize_with_checks

import tdt_app.engine
from tdt_app.engine import FILTERS, REDUCTIONS

METHODS = {**REDUCTIONS, **FILTERS}


@parametrize_with_checks([method.build() for method in METHODS.values()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", METHODS)
def test_sparse_and_dense_rows_give_the_same(name):
    random = np.random.default_rng(0)
    y = np.arange(60) % 3
    X = random.poisson(0.6 + np.eye(3)[y].repeat(3, axis=1)) * random.uniform(0.5, 1, (60, 9))
    outputs = []
    for rows in (X, sparse.csr_matrix(X)):
        estimator = getattr(tdt_app.engine, METHODS[name].class_name)(**METHODS[name].settings).fit(rows, y)
        output = estimator.transform(rows) if name in REDUCTIONS else estimator.margins(rows)
        outputs.append(sparse.csr_array(output).toarray())
    if name == "ica":  # a rotation that rounding may steer
        outputs = [output @ output.T for output in outputs]
    np.testing.assert_allclose(*outputs, atol=0.02)


def test_the_tables_are_read_without_scikit_learn():
    code = "import sys, tdt_app.engine.pairs as p; p.choose_pair('pca', 'gmm'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

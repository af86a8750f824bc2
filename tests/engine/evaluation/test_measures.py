"""The measures against worked cases and scikit-learn."""

import numpy as np
import pytest
from sklearn import datasets, metrics

from tdt_app.engine.evaluation import curves, measures, streams
from tdt_app.engine.evaluation.folds import stratified_folds
from tdt_app.engine.evaluation.normal import box_m, theoretical_error
from tdt_app.errors import InputError


@pytest.fixture(params=range(3))
def judged(request):
    """Truth, and scores with many ties."""
    random = np.random.default_rng(request.param)
    truth = random.random((200, 4)) < [0.5, 0.2, 0.1, 0.03]
    return truth, np.round(truth + random.standard_normal(truth.shape), 1)


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_precision_recall_and_f_agree_with_scikit_learn(judged, average):
    truth, accepted = judged[0], judged[1] > 0.8
    expected = metrics.precision_recall_fscore_support(truth, accepted, beta=2, average=average, zero_division=0)
    assert getattr(measures, average)(truth, accepted, 2) == pytest.approx(expected[:3])
    assert measures.accuracy(truth, accepted) == metrics.accuracy_score(truth, accepted)


def test_curves_agree_with_scikit_learn(judged):
    truth, scores = (each[:, 1] for each in judged)
    for ours, theirs in zip(
        curves.precision_recall_curve(truth, scores), metrics.precision_recall_curve(truth, scores), strict=True
    ):
        np.testing.assert_allclose(ours[::-1], theirs[: len(ours)])
    false_alarms, hits, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    np.testing.assert_allclose(curves.det_curve(truth, scores)[:2], [false_alarms[1:], 1 - hits[1:]], atol=1e-12)


def test_break_even_points():
    assert curves.break_even([1, 0, 1, 1, 0], [5, 4, 3, 2, 1]) == pytest.approx(2 / 3)
    assert curves.break_even([1, 0, 0, 0], [1, 1, 1, 1]) == 0.25  # a tie is no better than chance
    assert curves.break_even([0, 0], [1, 2]) == 0
    truth = np.array([[1, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 0]], bool)
    assert curves.averaged_break_even(truth, np.arange(12)[::-1].reshape(4, 3)) == (0.75, 0.5)


def test_confusion(judged):
    true, found = (each.argmax(axis=1) for each in judged)
    usual = measures.confusion(np.eye(4)[true], np.eye(4)[found])
    np.testing.assert_array_equal(usual[:4, :4], metrics.confusion_matrix(true, found))
    np.testing.assert_allclose(measures.confusion(judged[0], judged[1] > 1).sum(axis=1)[:4], judged[0].sum(axis=0))
    assert measures.confusion([[1], [0], [0], [0]], [[0], [1], [0], [0]]).tolist() == [[0, 1], [1, 2]]


def test_calibration():
    truth, given = [1, 0, 0, 0, 1, 1], [0.25] * 4 + [0.5, 0.5]
    assert curves.calibration_bins(truth, given).observed.tolist() == [0.25, 1]


def test_stream_measures():
    truth = np.arange(100) < 4
    assert [streams.scaled_utility(truth, np.arange(100) < n) for n in (0, 4, 6, 100)] == pytest.approx(
        [1 / 3, 1, 5 / 6, 0]
    )
    assert [streams.detection_cost(truth, np.arange(100) < n) for n in (0, 3, 100)] == pytest.approx([1, 0.25, 4.9])
    assert streams.minimum_detection_cost(truth, np.isin(np.arange(100), [0, 1, 2])) == pytest.approx(0.25)
    assert streams.b_cubed(list("aabb"), [1, 1, 1, 2])[:2] == pytest.approx([2 / 3, 3 / 4])


def test_box_m_on_iris_and_under_its_null_hypothesis():
    result = box_m(*datasets.load_iris(return_X_y=True))
    assert result[:3] == pytest.approx([146.663, 140.943, 20], abs=1e-3)
    random = np.random.default_rng(0)
    chances = [box_m(random.standard_normal((90, 3)), np.arange(90) % 3).p_value for _ in range(300)]
    assert 0.05 < np.mean(np.less(chances, 0.1)) < 0.16
    with pytest.raises(InputError, match="varies in all 3"):
        box_m(np.eye(6, 3), np.arange(6) % 2)


def test_theoretical_error():
    assert theoretical_error(0, 4, 4) == pytest.approx(0.158655, abs=1e-6)


def test_folds_spread_even_a_rare_topic(judged):
    truth = judged[0]
    folds = stratified_folds(truth, 5)
    assert np.bincount(folds).tolist() == [40] * 5
    assert np.ptp(np.bincount(folds[truth[:, 3]], minlength=5)) <= 1

"""The statistics keep their promises on simulated analysts, where the truth is known."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from tdt_app.engine.quality import audit, estimates, remaining, stopping
from tdt_app.engine.quality.stopping import Stage
from tdt_app.engine.quality.teaching import teaching_order


def test_any_document_can_be_drawn_and_those_near_the_threshold_most_often():
    rng = np.random.default_rng(0)
    probabilities = np.linspace(1, 0, 200) ** 6
    times = np.bincount([audit.draw(probabilities, probabilities > 0.5, turn, rng) for turn in range(4000)])
    assert len(times) == 200 and times.min() > 0
    assert times[22:42].mean() > 2 * times[-50:].mean()


@pytest.mark.parametrize("accepted", [[True], [False], [True] * 3, [False] * 70])
def test_draws_from_one_side_alone(accepted):
    strata, shares = audit.chances(np.full(len(accepted), 0.5), np.array(accepted))
    assert sorted(np.concatenate(strata)) == list(range(len(accepted)))
    assert shares.sum() == pytest.approx(1)


def audited(rng, shift, budget, size=1500):
    """A filter whose log-odds are off by `shift`: the estimates after an audit, and the true precision and recall."""
    log_odds = rng.normal(-4, 3, size)
    probabilities, accepted, truth = expit(log_odds), log_odds > 0, rng.random(size) < expit(log_odds + shift)
    unjudged, answers = np.ones(size, bool), []
    for turn in range(budget):
        row = np.flatnonzero(unjudged)[audit.draw(probabilities[unjudged], accepted[unjudged], turn, rng)]
        answers.append((probabilities[row], accepted[row], truth[row], 10))
        unjudged[row] = False
    listed = np.where(unjudged, accepted, truth)
    open_ones = probabilities[unjudged], accepted[unjudged], np.ones(unjudged.sum())
    evidence = estimates.Evidence(truth[~unjudged].sum(), 10, *open_ones, np.array(answers, estimates.ANSWER))
    return estimates.posterior(evidence, 1).figures()[:2], (truth & listed).sum() / np.r_[listed.sum(), truth.sum()]


def test_ranges_hold_for_miscalibrated_filters_and_narrow_with_the_audit():
    rng, widths = np.random.default_rng(1), []
    for budget in (0, 60):
        figures, true = map(np.array, zip(*(audited(rng, rng.normal(), budget) for _ in range(30)), strict=True))
        assert ((figures[..., 1] <= true) & (true <= figures[..., 2])).mean() >= 0.9
        widths.append((figures[..., 2] - figures[..., 1]).mean())
    assert widths[1] < 0.65 * widths[0]


@pytest.mark.parametrize("shift", [-4, 4])
def test_the_audit_overrules_a_filter_that_is_far_out(shift):
    errors = []
    for budget in (0, 200):
        figures, true = audited(np.random.default_rng(2), shift, budget)
        errors.append(np.abs([figure.value for figure in figures] - true).max())
    assert errors[1] < 0.15 < 0.25 < errors[0]


def test_a_filter_that_is_sure_of_itself_does_not_rule_out_misses():
    rejected = np.full(2000, 1e-6), np.zeros(2000, bool), np.ones(2000)
    unchecked, sampled = (
        estimates.posterior(estimates.Evidence(80, 80, *rejected, np.zeros(read, estimates.ANSWER)), 1).figures().recall
        for read in (0, 1000)
    )
    assert unchecked.low < 0.85 < sampled.low < 0.99 and unchecked.value == sampled.value == 1


def test_a_proved_bound_caps_the_misses():
    rejected = np.full(1000, 0.2), np.zeros(1000, bool), np.ones(1000)
    evidence = estimates.Evidence(81, 81, *rejected, np.zeros(0, estimates.ANSWER))
    assert estimates.posterior(evidence, 1).figures().recall.value < 0.6
    assert estimates.posterior(evidence._replace(most_left=19), 1).figures().recall.low == pytest.approx(0.81)


@pytest.mark.parametrize(("left", "restart_every"), [(6, 1000), (20, 1000), (6, 25)])
def test_the_bound_survives_constant_looks_and_restarts(left, restart_every):
    rng, broken, runs = np.random.default_rng(3), 0, 150
    for _ in range(runs):
        order, stages = rng.permutation(200) < left, []
        for read in range(5, 150, 5):
            starts = range(0, read, restart_every)
            stages = [
                Stage(
                    200 - s,
                    min(read - s, restart_every),
                    order[s : min(read, s + restart_every)].sum(),
                    order[s:read].sum(),
                )
                for s in starts
            ]
            if stopping.most_left(stages, 200 - read, 0.8) < order[read:].sum():
                broken += 1
                break
    assert 0 < broken / runs <= 0.2


def test_proof_costs_little_more_than_a_sample_that_allows_one_look():
    cost = stopping.cost([Stage(5000, 0, 0, 0)], 5000, found=100, recall=0.9, confidence=0.95)
    one_look = next(n for n in range(900, 5000, 5) if stats.hypergeom.pmf(0, 5000, 12, n) <= 0.05)
    assert one_look < cost < 1.25 * one_look
    assert stopping.most_left([Stage(5000, cost, 0, 0)], 5000 - cost, 0.95) == 11
    assert stopping.most_left([Stage(5000, cost - 1, 0, 0)], 5001 - cost, 0.95) == 12
    assert stopping.cost([Stage(5000, 0, 0, 0)], 5000, 100, 0.9, 0.95, left=8) > cost


def test_nothing_read_proves_nothing_and_all_read_proves_all():
    assert stopping.most_left([Stage(50, 0, 0, 0)], 50, 0.95) == 50
    assert stopping.most_left([Stage(50, 50, 3, 3)], 0, 0.95) == 0


def test_the_forecast_follows_the_gain_curve():
    reads = np.arange(1, 4001)
    relevant = np.random.default_rng(4).random(4000) < 0.9 / (1 + (reads / 100) ** 3)
    early, late = (remaining.forecast(relevant[:n], 4000 - n) for n in (120, 900))
    assert early.pays and early.low <= relevant[120:].sum() <= early.high
    assert not late.pays and late.left < 3
    assert remaining.forecast(relevant[:5], 3995) is None
    assert remaining.forecast(np.zeros(200, bool), 3800) is None


def test_the_forecast_allows_for_a_topic_that_just_ends():
    relevant = np.r_[np.random.default_rng(4).random(480) < 0.92, np.arange(200) % 25 == 0]
    assert remaining.forecast(relevant, 3000).low < 1


def test_a_slow_start_is_not_taken_for_the_end():
    relevant = np.isin(np.arange(300), [0, 15])
    assert remaining.forecast(relevant[:70], 4000) is None
    assert not remaining.forecast(relevant, 4000).pays


def test_teaching_takes_both_sides_of_the_threshold_and_varies_the_story():
    probabilities = np.array([0.99, 0.9, 0.6, 0.45, 0.44, 0.3, 0.01])
    assert list(teaching_order(probabilities, 0.5, np.arange(7))[:4]) == [3, 2, 4, 1]
    assert list(teaching_order(probabilities, 0.5, np.array([0, 1, 2, 3, 3, 4, 5]))[:4]) == [3, 2, 1, 5]

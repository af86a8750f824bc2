"""The statistics keep their promises on simulated analysts, where the truth is known."""

import numpy as np
import pytest
from scipy import stats

from tdt_app.engine.quality import audit, estimates, evidence, remaining, stopping
from tdt_app.engine.quality.stopping import Stage
from tdt_app.engine.quality.teaching import teaching_order


def test_a_draw_carries_one_over_its_chance():
    rng = np.random.default_rng(0)
    probabilities = rng.random(300) ** 6
    draws = [audit.draw(probabilities, probabilities > 0.5, turn, 0.3, rng) for turn in range(6000)]
    stands_for = np.bincount([d.position for d in draws], [d.weight for d in draws], 300) / len(draws)
    assert stands_for.min() > 0
    by_rank = stands_for[np.argsort(probabilities)].reshape(6, 50).mean(axis=1)
    assert by_rank == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("accepted", [[True], [False], [True] * 3, [False] * 70])
def test_draws_from_one_side_alone(accepted):
    strata, shares = audit.chances(np.full(len(accepted), 0.5), np.array(accepted))
    assert sorted(np.concatenate(strata)) == list(range(len(accepted)))
    assert shares.sum() == pytest.approx(1)


def correcting_analyst(rng, separation, budget=80, size=1200):
    """The stream grows, the filter improves, and the analyst corrects the false alarms that they see."""
    truth, noise = rng.random(size) < 0.12, rng.normal(size=size)
    unjudged, checks, audits, totals, start = np.ones(size, bool), [], [], np.zeros(3), rng.random()
    decided = np.zeros(size, bool)
    for turn in range(budget):
        probability = 1 / (1 + np.exp(1.5 - noise - truth * separation * (1 + turn / budget / 3)))
        arrived = np.arange(size) < size * (0.5 + turn / budget / 2)
        decided[unjudged] = probability[unjudged] > 0.5
        totals += [(arrived & part).sum() for part in (decided & truth, decided & ~truth, ~decided & truth)]
        pool = np.flatnonzero(arrived & unjudged)
        position, weight = audit.draw(probability[pool], decided[pool], turn, start, rng)
        row, accepted = pool[position], decided[pool].sum()
        audits.append(
            (1, len(checks), probability[row], decided[row], truth[row], weight, accepted, len(pool) - accepted)
        )
        for seen in {row, *pool[decided[pool] & ~truth[pool]][: turn % 2]}:
            checks.append((1, len(checks) + 1, probability[seen], decided[seen], truth[seen]))
            unjudged[seen] = False
    true = totals[0] / (totals[0] + totals[1:])
    return np.array(checks, evidence.CHECK), np.array(audits, evidence.AUDIT), true


@pytest.mark.parametrize("separation", [0.8, 2.0])
def test_intervals_hold_where_the_plain_count_is_wrong(separation):
    rng = np.random.default_rng(1)
    held, errors, plain_errors = [], [], []
    for _ in range(50):
        checks, audits, true = correcting_analyst(rng, separation)
        figures = estimates.estimate(evidence.weigh(checks, audits))[:2]
        held.append([f.low <= t <= f.high and f.high - f.low < 0.7 for f, t in zip(figures, true, strict=True)])
        errors.append([f.value for f in figures] - true)
        plain_errors.append([f.value for f in estimates.estimate(evidence.unweighted(checks))[:2]] - true)
    assert (np.mean(held, axis=0) >= 0.88).all()
    assert (np.abs(np.mean(errors, axis=0)) < 0.05).all()
    assert np.mean(plain_errors, axis=0)[0] < -0.15


def test_with_equal_weights_the_interval_is_jeffreys():
    audits = np.array([(1, 0, 0.9, True, n < 32, 500, 500, 0) for n in range(40)], evidence.AUDIT)
    precision = estimates.estimate(evidence.weigh(np.zeros(0, evidence.CHECK), audits)).precision
    assert precision == pytest.approx((0.8, *stats.beta.ppf([0.025, 0.975], 32.5, 8.5)), abs=0.012)


def test_the_plain_count_is_the_count():
    rows = [(True, True)] * 6 + [(True, False)] * 2 + [(False, True)] * 4 + [(False, False)]
    checks = np.array([(1, n, 0.5, *row) for n, row in enumerate(rows)], evidence.CHECK)
    figures = estimates.estimate(evidence.unweighted(checks))
    assert [f.value for f in figures] == pytest.approx([0.75, 0.6, 2 / 3])
    assert np.isnan(estimates.estimate(evidence.unweighted(checks[8:])).precision.value)


def test_advice_says_what_more_answers_buy():
    checks, audits, _ = correcting_analyst(np.random.default_rng(2), 2.0)
    assert estimates.advise(evidence.weigh(checks, audits[:7]), 1).more == 13
    sample = evidence.weigh(checks, audits)
    recall, advice = estimates.estimate(sample).recall, estimates.advise(sample, 1)
    assert advice.more == 80
    assert 0 < advice.margin < (recall.high - recall.low) / 2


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

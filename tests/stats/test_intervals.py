"""Intervals are checked against second implementations, and their coverage in seeded simulations."""

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from claude_evals.stats.intervals import cluster_means, mean_interval, wilson
from tests.support.coverage import SIZES, coverage


@pytest.mark.parametrize("n", [1, 10, 68, 5000])
def test_wilson_agrees_with_statsmodels(n):
    for passed in {0, 1, n // 3, n - 1, n}:
        assert wilson(passed, n)[1:] == pytest.approx(
            proportion_confint(passed, n, method="wilson"), abs=1e-12
        )


def test_distinct_scores_with_no_lowest_value_get_the_t_interval():
    values = np.random.default_rng(0).normal(1, 2, 25)
    assert mean_interval(values)[1:] == pytest.approx(DescrStatsW(values).tconfint_mean())


@pytest.mark.parametrize("value", [0.0, 0.8, 1.0, 7.0, -3.0])
def test_equal_scores_do_not_give_certainty(value):
    found = mean_interval([value] * 5)
    assert found.low <= value <= found.high and found.high - found.low > 0.2


def rates(rng, n):
    truth = rng.uniform(0.5, 0.98)
    return truth, mean_interval(rng.random(n) < truth)


def repeats(rng, n):
    truth = rng.uniform(0.5, 0.95)
    return truth, mean_interval(rng.binomial(3, rng.beta(truth, 1 - truth, n)) / 3)


def skewed_scores(rng, n):
    return 5 / 6, mean_interval(rng.beta(5, 1, n))


def judge_grades(rng, n):
    grades, chances = np.array([0.2, 0.8, 0.9, 1.0]), [0.05, 0.15, 0.4, 0.4]
    return grades @ chances, mean_interval(rng.choice(grades, n, p=chances))


def clusters(rng, n):
    truth, cluster = rng.uniform(0.5, 0.9), rng.integers(0, n // 4, n)
    return truth, mean_interval(
        *cluster_means(rng.random(n) < rng.beta(truth, 1 - truth, n)[cluster], cluster)
    )


@pytest.mark.slow
@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("draw", [rates, repeats, skewed_scores, judge_grades, clusters])
def test_intervals_cover_the_truth(draw, n):
    assert 0.93 <= coverage(draw, n, 1000) < 1

"""The statistics against second implementations, and their error rates in seeded simulations."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from claude_evals.stats.intervals import cluster_means, mean_interval, wilson
from claude_evals.stats.multiple_comparisons import holm
from claude_evals.stats.paired import paired_difference, sign_flip_p
from tests.support.made_up import make_run

SIZES = [20, 68, 500]


@pytest.mark.parametrize("n", [1, 10, 68, 5000])
def test_wilson_agrees_with_statsmodels(n):
    for passed in {0, 1, n // 3, n - 1, n}:
        assert wilson(passed, n)[1:] == pytest.approx(
            proportion_confint(passed, n, method="wilson"), abs=1e-12
        )


@pytest.mark.parametrize(("won", "lost"), [(0, 0), (8, 0), (17, 1), (2, 1), (5, 5), (40, 70), (2600, 2400)])
def test_pass_or_fail_gets_mcnemars_exact_test(won, lost):
    expected = mcnemar([[30, won], [lost, 0]], exact=True).pvalue
    assert paired_difference([1] * won + [-1] * lost + [0] * 30).p_value == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(("n", "tolerance"), [(9, 1e-9), (50, 0.02), (400, 0.02)])
def test_scores_get_a_permutation_test(n, tolerance):
    differences = np.random.default_rng(n).normal(1 / math.sqrt(n), 1, n)
    expected = stats.permutation_test([differences], np.mean, permutation_type="samples", random_state=1)
    assert sign_flip_p(differences) == pytest.approx(expected.pvalue, abs=tolerance)
    assert sign_flip_p(-differences[::-1]) == pytest.approx(sign_flip_p(differences))


def test_holm_agrees_with_statsmodels():
    p_values = np.random.default_rng(0).random(30) ** 4
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_distinct_scores_with_no_lowest_value_get_the_t_interval():
    values = np.random.default_rng(0).normal(1, 2, 25)
    assert mean_interval(values)[1:] == pytest.approx(DescrStatsW(values).tconfint_mean())


@pytest.mark.parametrize("value", [0.0, 0.8, 1.0, 7.0, -3.0])
def test_equal_scores_do_not_give_certainty(value):
    found = mean_interval([value] * 5)
    assert found.low <= value <= found.high and found.high - found.low > 0.2


def test_cases_needed_agrees_with_a_power_calculation():
    differences = np.array([1] * 8 + [-1] * 5 + [0] * 87)
    expected = NormalIndPower().solve_power(0.03 / differences.std(), alpha=0.05, power=0.8, ratio=0)
    assert paired_difference(differences).cases_needed == pytest.approx(expected, abs=1)


def test_the_interval_and_the_verdict_never_disagree():
    rng = np.random.default_rng(0)
    for _ in range(300):
        n = rng.integers(1, 40)
        differences = rng.choice([rng.integers(-1, 2, n), rng.normal(0.4, 1, n), rng.integers(0, 4, n) / 3])
        clusters = rng.integers(0, 8, n) if rng.random() < 0.3 else None
        found, mirrored = paired_difference(differences, clusters), paired_difference(-differences, clusters)
        assert found.low - 1e-9 <= found.difference <= found.high + 1e-9
        assert (found.verdict != "undecided") == (found.low > 0 or found.high < 0) == (found.p_value < 0.05)
        assert (mirrored.low, mirrored.high) == pytest.approx((-found.high, -found.low))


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


def rate_differences(rng, n):
    won, lost = rng.uniform(0.01, 0.2), rng.uniform(0.01, 0.1)
    return won - lost, paired_difference(rng.choice([1, -1, 0], n, p=[won, lost, 1 - won - lost]))


def score_differences(rng, n):
    return 5 / 7 - 4 / 6, paired_difference(rng.beta(5, 2, n) - rng.beta(4, 2, n))


def coverage(draw, n, trials):
    rng = np.random.default_rng(n)
    return np.mean(
        [found.low <= truth <= found.high for truth, found in (draw(rng, n) for _ in range(trials))]
    )


DRAWS = [rates, repeats, skewed_scores, judge_grades, clusters, rate_differences, score_differences]


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("draw", DRAWS)
def test_intervals_cover_the_truth(draw, n):
    assert 0.93 <= coverage(draw, n, 1000) < 1


def false_findings(n, trials):
    """Among 15 equal variants, how often one is called the best, and how often any is called beaten."""
    rng = np.random.default_rng(n)
    run = make_run({f"v{number}": [True] * n for number in range(15)})
    found = []
    for _ in range(trials):
        run.df["passed"] = pd.array((rng.normal(size=(n, 1)) + rng.normal(size=(n, 15)) < 1).ravel())
        advice = run.recommend()
        found.append((advice.clear, bool(advice.beaten)))
    return np.mean(found, axis=0)


@pytest.mark.parametrize("n", SIZES)
def test_equal_variants_rarely_have_a_winner(n):
    winner, any_beaten = false_findings(n, trials := 100)
    assert winner <= 0.05
    assert any_beaten <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / trials)

"""The paired test is checked against second implementations, and its coverage in seeded simulations."""

import math

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

from claude_evals.stats.paired import paired_difference, sign_flip_p
from tests.support.coverage import SIZES, coverage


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


def rate_differences(rng, n):
    won, lost = rng.uniform(0.01, 0.2), rng.uniform(0.01, 0.1)
    return won - lost, paired_difference(rng.choice([1, -1, 0], n, p=[won, lost, 1 - won - lost]))


def score_differences(rng, n):
    return 5 / 7 - 4 / 6, paired_difference(rng.beta(5, 2, n) - rng.beta(4, 2, n))


@pytest.mark.slow
@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("draw", [rate_differences, score_differences])
def test_intervals_cover_the_truth(draw, n):
    assert coverage(draw, n, 1000) >= 0.93

"""The verdict that is drawn from a test."""

import numpy as np
import pytest
from statsmodels.stats.power import NormalIndPower

from claude_evals.stats.differences import more_cases_needed
from claude_evals.stats.paired import paired_difference, paired_test


def test_cases_needed_agrees_with_a_power_calculation():
    differences = np.array([1] * 8 + [-1] * 5 + [0] * 87)
    expected = NormalIndPower().solve_power(0.03 / differences.std(), alpha=0.025, power=0.8, ratio=0)
    # Adding cases makes a second look, at 2.5%. The count is rounded up to two digits.
    assert expected <= more_cases_needed(paired_test(differences), 0, 0.05) <= 1.1 * expected


def test_the_interval_and_the_verdict_never_disagree():
    rng = np.random.default_rng(0)
    for _ in range(300):
        n = rng.integers(1, 40)
        differences = rng.choice([rng.integers(-1, 2, n), rng.normal(0.4, 1, n), rng.integers(0, 4, n) / 3])
        clusters = rng.integers(0, 8, n) if rng.random() < 0.3 else None
        found, mirrored = paired_difference(differences, clusters), paired_difference(-differences, clusters)
        assert found.low - 1e-9 <= found.difference <= found.high + 1e-9
        assert (found.verdict != "undecided") == (found.low > 0 or found.high < 0)
        assert found.verdict == "undecided" or found.p_value < 0.05
        assert (mirrored.low, mirrored.high) == pytest.approx((-found.high, -found.low))

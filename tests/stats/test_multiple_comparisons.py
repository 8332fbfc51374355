"""The correction for many comparisons."""

import math

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

from claude_evals.stats.multiple_comparisons import conclude_family, holm
from claude_evals.stats.paired import paired_test
from tests.support.coverage import SIZES
from tests.support.made_up import make_run


def test_holm_agrees_with_statsmodels():
    p_values = np.random.default_rng(0).random(30) ** 4
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_a_comparison_without_scores_counts_towards_the_family():
    test = paired_test([1] * 8 + [0] * 92)
    scored, unscored = conclude_family([test, None])
    assert scored.p_value == 2 * test.p_value
    assert unscored.verdict == "undecided" and math.isnan(unscored.difference)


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


@pytest.mark.slow
@pytest.mark.parametrize("n", SIZES)
def test_equal_variants_rarely_have_a_winner(n):
    winner, any_beaten = false_findings(n, trials := 100)
    assert winner <= 0.05
    assert any_beaten <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / trials)

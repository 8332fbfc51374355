"""Runs on different cases are compared and gated, and checked against second implementations."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep

import claude_evals as ce
from tests.support.made_up import first, make_run


def week(outcomes, prefix):
    run = make_run({"app": outcomes})
    return ce.Results(run.df.assign(case_id=prefix + run.df["case_id"]))


@pytest.mark.filterwarnings("error")
def test_weeks_with_different_traffic():
    old, new = week(first(450, 500), "old"), week(first(320, 400), "new")
    found = new.compare(old, paired=False)
    expected = confint_proportions_2indep(320, 400, 450, 500, method="newcomb")
    assert (found.low, found.high) == pytest.approx(expected) and found.verdict == "worse"
    assert "mix of categories" in found.reason and found.changed.empty
    assert ce.gate(new, old, paired=False).status == "fail" and ce.gate(new, old).status == "inconclusive"
    assert ce.gate(week(first(450, 500), "new"), old, paired=False, margin=0.05)


def test_scores_on_different_cases_get_welchs_test():
    a, b = np.random.default_rng(0).beta(5, 2, (2, 40)) * [[1], [0.8]]
    found = week(b[:25].tolist(), "new").compare(week(a.tolist(), "old"), scorer="score", paired=False)
    welch = stats.ttest_ind(b[:25], a, equal_var=False)
    assert found.p_value == pytest.approx(welch.pvalue)
    low, high = welch.confidence_interval()
    assert low - 0.03 < found.low < low and high < found.high < high + 0.03  # Ours allows for a rare zero.
    flat = week([0.7] * 3, "new").compare(week([0.8] * 3, "old"), scorer="score", paired=False)
    assert flat.verdict == "undecided"

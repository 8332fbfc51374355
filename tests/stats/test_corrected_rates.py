"""Rates corrected by labels, against a second implementation and by simulation."""

import math

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from claude_evals.stats.corrected_rates import Share, Strata


def test_the_interval_is_the_formula_on_the_intervals_of_statsmodels():
    w, p1, p0 = 0.8, 0.9, 0.25
    w_low, w_high = proportion_confint(400, 500, method="wilson")
    p1_low, p1_high = proportion_confint(36, 40, method="beta")
    p0_low, p0_high = proportion_confint(5, 20, method="beta")
    rate = w * p1 + (1 - w) * p0
    low = rate - math.hypot(w * (p1 - p1_low), (1 - w) * (p0 - p0_low), (p1 - p0) * (w - w_low))
    high = rate + math.hypot(w * (p1_high - p1), (1 - w) * (p0_high - p0), (p1 - p0) * (w_high - w))
    assert Strata(Share(w, 500), Share(p1, 40), Share(p0, 20)).interval() == pytest.approx((rate, low, high))


@pytest.mark.parametrize("flagged", [6, 24])
@pytest.mark.parametrize("false_pass_rate", [0.2, 0.97])
def test_the_interval_covers_however_the_labels_are_split_by_the_verdict(flagged, false_pass_rate):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(300):
        truth = rng.random(400) < 0.7
        verdicts = (rng.random(400) < np.where(truth, 0.85, false_pass_rate)).astype(float)
        read = [*np.flatnonzero(verdicts == 0)[:flagged], *np.flatnonzero(verdicts == 1)[: 30 - flagged]]
        labels = np.where(np.isin(np.arange(400), read), truth, np.nan)
        _, low, high = Strata.of(labels, verdicts).interval()
        covered.append(low <= 0.7 <= high)
    assert np.mean(covered) >= 0.95


def test_sixty_uniform_labels_and_a_fair_judge_give_at_most_17_points():
    rng = np.random.default_rng(0)
    widths = []
    for _ in range(300):
        truth = rng.random(1000) < 0.84
        verdicts = (rng.random(1000) < np.where(truth, 0.93, 0.25)).astype(float)
        _, low, high = Strata.of(np.where(np.arange(1000) < 60, truth, np.nan), verdicts).interval()
        widths.append(high - low)
    assert np.mean(widths) <= 0.17


def test_repeats_of_a_case_do_not_narrow_the_interval():
    labels, verdicts = np.array([1, 0, 1, 0, np.nan]), np.array([1.0, 1, 0, 0, 1])
    repeated = Strata.of(labels.repeat(4), verdicts.repeat(4), np.arange(5).repeat(4))
    assert repeated.interval() == pytest.approx(Strata.of(labels, verdicts).interval())

"""Kappa, cross-validated thresholds and corrected rates, against other implementations and real labels."""

import numpy as np
import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.stats.agreement import cross_validated, kappa, later_rate, weighted_mistakes
from claude_evals.stats.corrected_rates import Share, Strata


def test_kappa_matches_scikit_learn():
    from sklearn.metrics import cohen_kappa_score

    for seed in range(20):
        labels, verdicts = np.random.default_rng(seed).random((2, 40)) < [[0.7], [0.4]]
        assert kappa(labels, verdicts).value == pytest.approx(cohen_kappa_score(labels, verdicts))


def test_cross_validation_does_not_flatter_a_useless_scorer():
    draws = [np.random.default_rng(seed).random((2, 30)) for seed in range(60)]
    assert np.mean([cross_validated(scores, coin < 0.5).mean() for scores, coin in draws]) < 0.54


@pytest.mark.parametrize(("name", "agreed"), [("gpt4", 159), ("chatgpt", 140)])
def test_mt_bench_agreement(shared_data, name, agreed):
    votes = pd.read_csv(shared_data / "mt-bench-judges.csv")
    experiment = ce.Experiment(
        votes, "{{pair}}", lambda request: request.text, lambda _, case: case[name] == 1
    )
    results = experiment.run(progress=False)
    sheet = ce.read_cases(results.label_sheet("sheet.csv", 200))
    assert results.calibrate(sheet.assign(acceptable=sheet["human"] == "1")).agreement.value == agreed / 200


@pytest.mark.parametrize("name", ["gpt4", "chatgpt"])
def test_the_corrected_interval_covers_the_humans_rate_and_is_close_to_ppi_python(shared_data, name):
    from ppi_py import ppi_mean_ci

    votes = pd.read_csv(shared_data / "mt-bench-judges.csv")
    human, verdicts = ((votes[column] == 1).to_numpy(float) for column in ("human", name))
    covered = []
    for seed in range(300):
        known = np.random.default_rng(seed).permutation(200) < 50
        found = Strata.of(np.where(known, human, np.nan), verdicts).estimate()
        covered.append(found.low <= human.mean() <= found.high)
        if seed < 100:
            theirs = ppi_mean_ci(human[known], verdicts[known], verdicts[~known], alpha=0.05)
            assert found.value == pytest.approx(np.mean(theirs), abs=0.05)
    print(f"{name}: covered in {np.mean(covered):.1%} of draws")
    assert np.mean(covered) >= 0.95


def test_error_rates_and_a_later_fall_are_covered_when_most_labels_are_of_flagged_rows():
    random, covered = np.random.default_rng(0), []

    def judged(rate):
        good = random.random(1000) < rate
        return good, (random.random(1000) < np.where(good, 0.95, 0.25)).astype(float)

    for _ in range(200):
        good, verdicts = judged(0.8)
        read = [*np.flatnonzero(verdicts == 0)[:80], *np.flatnonzero(verdicts == 1)[:40]]
        strata = Strata.of(np.where(np.isin(np.arange(1000), read), good, np.nan), verdicts)
        _, false_passes, false_fails = weighted_mistakes(strata)
        later = later_rate(strata, Share.of(judged(0.55)[1]))
        truths = zip((false_passes, false_fails, later), (0.25, 0.05, 0.55), strict=True)
        covered.append([found.low <= truth <= found.high for found, truth in truths])
    assert (np.mean(covered, axis=0) >= 0.93).all()

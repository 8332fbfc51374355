"""Kappa, cross-validated thresholds and corrected rates, against other implementations and real labels."""

import numpy as np
import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.stats.agreement import corrected_rate, cross_validated, kappa


def test_kappa_matches_scikit_learn():
    from sklearn.metrics import cohen_kappa_score

    for seed in range(20):
        labels, verdicts = np.random.default_rng(seed).random((2, 40)) < [[0.7], [0.4]]
        assert kappa(labels, verdicts).value == pytest.approx(cohen_kappa_score(labels, verdicts))


def test_cross_validation_does_not_flatter_a_useless_scorer():
    draws = [np.random.default_rng(seed).random((2, 30)) for seed in range(60)]
    assert np.mean([cross_validated(scores, coin < 0.5).value for scores, coin in draws]) < 0.54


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
def test_the_corrected_interval_covers_the_humans_rate_and_matches_ppi_python(shared_data, name):
    from ppi_py import ppi_mean_ci

    votes = pd.read_csv(shared_data / "mt-bench-judges.csv")
    human, verdicts = ((votes[column] == 1).to_numpy(float) for column in ("human", name))
    covered = []
    for seed in range(2000):
        known = np.random.default_rng(seed).permutation(200) < 50
        found = corrected_rate(np.where(known, human, np.nan), verdicts)
        covered.append(found.low <= human.mean() <= found.high)
        if seed < 100:
            theirs = ppi_mean_ci(human[known], verdicts[known], verdicts[~known], alpha=0.05)
            assert found[1:] == pytest.approx(np.ravel(theirs), abs=1e-9)
    print(f"{name}: covered in {np.mean(covered):.1%} of draws")
    assert np.mean(covered) >= 0.92


def test_the_corrected_interval_holds_when_the_labels_miss_a_good_scorers_mistakes():
    random, covered = np.random.default_rng(0), 0
    for _ in range(300):
        good = random.random(3000) < 0.6
        found = corrected_rate(
            np.where(np.arange(3000) < 30, good, np.nan), good | (random.random(3000) < 0.15)
        )
        covered += found.low <= 0.6 <= found.high
    assert covered >= 0.93 * 300

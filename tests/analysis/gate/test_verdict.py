"""The gate's regressed cases, and how often its verdict is wrong."""

import numpy as np

import claude_evals as ce
from tests.support.gated_runs import made_up


def test_regressed_cases_come_worst_first_with_both_outputs():
    gate = ce.gate(made_up({50: 0.7, 60: 0.1}, variants="ab"), made_up(variants="ab"))
    assert gate.regressed["case_id"].tolist() == ["t60", "t60", "t50", "t50"]
    assert gate.regressed.loc[0, ["old_output", "new_output", "category"]].tolist() == [
        "Reply 1.0",
        "Reply 0.1",
        "c6",
    ]


def failure_rate(drop, builds):
    """How often the default gate fails on 200 cases, of which a tenth are coin tosses: 5% flip between runs."""
    failures = 0
    old, new = made_up(cases=range(200)), made_up(cases=range(200))
    for seed in range(builds):
        random = np.random.default_rng(seed)
        chances = random.choice([0, 0.5, 1], 200, p=[0.1, 0.1, 0.8])
        lowered = chances * (1 - drop / chances.mean())
        for run, chance in ((old, chances), (new, lowered)):
            passed = random.random(200) < chance
            run.df["passed"], run.df["score"] = passed, passed.astype(float)
        failures += ce.gate(new, old).status == "fail"
    print(f"A drop of {drop}: {failures} of {builds} builds fail")
    return failures / builds


def test_noise_rarely_fails_the_default_gate():
    assert failure_rate(0, 100) <= 0.05


def test_a_ten_point_drop_is_caught():
    assert failure_rate(0.1, 60) >= 0.9

"""Whether a swap stays within a margin, from `compare`, the gate and the command line."""

import math

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import claude_evals as ce
from claude_evals.cli import main
from tests.support.made_up import first, make_run
from tests.support.simulations import flips
from tests.support.swaps import alone, classifiers, swap


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gained", "lost", "answer", "word", "code"),
    [(0, 8, True, "Yes", 0), (5, 20, None, "Not yet", 101), (5, 60, False, "No", 100)],
)
def test_a_margin_is_answered_everywhere(gained, lost, answer, word, code):
    run = swap(gained, lost, 1000)
    found = run.compare("large", "small", margin=0.02)
    assert found.within_margin is answer and found.reason.startswith(f"{word}: ")
    assert found.verdict == "worse" and bool(found.cases_needed) == (answer is None)
    assert found.saving == pytest.approx(2 / 3) and "67% less: $1.00 against $3.00" in found.reason
    assert run.compare("large", margin=0.02)["within_margin"].tolist() == [answer]
    assert alone(run, "small").compare(alone(run, "large"), margin=0.02).within_margin is answer
    run.save("run.jsonl")
    compared = CliRunner().invoke(main, "compare run.jsonl --variant large --variant small --margin 0.02")
    assert compared.output.startswith(f"{word}: ")
    table = CliRunner().invoke(main, "compare run.jsonl --variant large --margin 0.02").output
    assert f" {word.lower()} " in table and table.split()[-1] == "0.6667"
    flags = "--baseline run.jsonl --variant small --baseline-variant large --margin 0.02"
    gated = CliRunner().invoke(main, f"gate run.jsonl {flags}")
    assert gated.exit_code == code and "67% less" in " ".join(gated.output.split())


def test_the_cases_that_are_asked_for_settle_it():
    needed = swap(2, 3, 200).compare("large", "small", margin=0.02).cases_needed
    rng = np.random.default_rng(0)
    counts = rng.multinomial(needed, [0.01, 0.015, 0.975], 300)
    settled = [flips(gained, lost, needed).interval(0.025).low > -0.02 for gained, lost, _ in counts]
    assert 0.72 < np.mean(settled) < 0.92


def test_errors_cannot_buy_an_approval():
    run = make_run({"a": first(900, 1000), "b": [None] * 30 + first(870, 970)})
    found = run.compare("a", "b", margin=0.02)
    assert (found.difference, found.within_margin) == (0, None)
    assert "Fix what caused the errors" in found.reason


def test_a_default_gate_says_what_it_could_have_missed():
    run = swap(2, 8, 100)
    gate = ce.gate(alone(run, "small"), alone(run, "large"))
    missed = -run.compare("large", "small").low
    assert gate and f"cannot rule out a drop of up to {100 * missed:.1f} points" in gate.markdown()
    assert ce.gate(alone(run, "small"), alone(run, "large"), margin=0.02).status == "inconclusive"


@pytest.mark.slow
def test_a_comparison_that_loses_many_cases_says_so_first():
    def replayed(right):
        cases = [{"input": f"{n} yes" if n < right else f"{n} no"} for n in range(500)]
        experiment = ce.Experiment(
            cases, models=lambda request: request.text.split()[1], scorers=ce.scorers.equals("yes")
        )
        return experiment.run(cache=False, progress=False)

    old, new = replayed(450), replayed(350)
    with pytest.warns(UserWarning, match="not like for like"):
        found = new.compare(old, margin=0.02)
    assert found.reason.points[0].startswith("Only 400 of 600 cases could be compared")
    assert found.within_margin is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.recommend(min_pass_rate=90), "from 0 to 1"),
        (lambda run: run.compare("careful", "hasty", margin=1), "0.02 for two points"),
        (lambda run: run.compare("careful", "hasty", margin=math.nan), "0.02 for two points"),
        (lambda run: ce.gate(run, run, margin=-0.02), "0.02 for two points"),
        (lambda run: ce.gate(run, margin=0.02), "need a baseline"),
        (lambda run: ce.gate(run, run, paired=False, max_regressions=0), "same cases"),
        (lambda run: run.compare("careful", "hasty", metric="f1"), "macro_f1"),
        (lambda run: run.compare("careful", "hasty", metric="recall:frud"), "Did you mean 'fraud'"),
        (lambda run: run.compare("careful", "hasty", metric="macro_f1", scorer="score"), "not both"),
        (lambda run: swap(0, 0, 10).compare("large", "small", metric="macro_f1"), "right labels"),
        (lambda run: make_run({"a": [True], "b": [None]}).compare("a", "b"), '"b": No case was scored'),
        (lambda run: make_run({"a": [{"score": 0.5}]}).consistency(), "only scores"),
    ],
)
def test_mistakes_name_their_fix(call, message):
    with pytest.raises(ce.EvalError, match=message):
        call(classifiers(60)[0])


@pytest.mark.slow
def test_the_known_swaps_on_gsm8k(shared_data):
    table = pd.read_csv(shared_data / "zeroeval.csv", dtype=str, keep_default_na=False).query(
        "category == 'gsm'"
    )
    known = {
        "sonnet-3.5-jun": (1261, -1.96, -0.3, True),
        "haiku-3.5": (1246, -3.36, -1.18, None),
        "haiku-3": (1171, -9.64, -6.31, False),
    }
    log = pd.concat(
        table[["id"]].assign(model=name, reply=table[f"{name}:answer"], correct=table[f"{name}:correct"])
        for name in ("sonnet-3.5-oct", *known)
    )
    run = ce.score_logs(log, lambda output, case: case["correct"] == "1", progress=False)
    for name, expected in known.items():
        found = run.compare("sonnet-3.5-oct", name, margin=0.02)
        bounds = (round(100 * bound, 2) for bound in (found.margin_low, found.margin_high))
        assert (round(found.mean_b * 1319), *bounds, found.within_margin) == expected


def test_a_comparison_shows_the_text_of_each_case_and_no_latency_of_nothing():
    parts = {"a": {"latency": 1e-5}, "b": {"latency": 2e-5}}
    shown = repr(make_run({"a": [True, True], "b": [True, False]}, parts=parts).compare("a", "b"))
    assert "Case 1" in shown and "latency" not in shown

"""`ce.gate`, as a test suite uses it."""

import pytest

import claude_evals as ce
from tests.support.chinese_suite import CHINESE_EXAMPLES, neighbours_only
from tests.support.gated_runs import BROKEN, TIMED_OUT, made_up


def test_a_long_report_shows_every_failure_and_counts_the_passes():
    text = repr(ce.gate(made_up(variants=[f"v{n}" for n in range(15)]), min_score=1))
    assert text.count("it must be at least 1.") == 15
    assert text.endswith("3 more passed.")


def test_in_pytest():
    baseline = made_up().save("baseline.jsonl")
    ce.gate(made_up(), baseline).check()
    for run in (BROKEN, TIMED_OUT):
        gate = ce.gate(made_up(**run), baseline)
        assert not gate
        with pytest.raises(AssertionError, match="The gate"):
            gate.check()
    with pytest.raises(ce.EvalError, match="Did you mean 'min_score'"):
        ce.gate(made_up(), baseline, min_scor=1)
    with pytest.raises(ce.EvalError, match="not DataFrame"):
        ce.gate(made_up().df, baseline)
    with pytest.raises(ce.EvalError, match=r"\.md or \.xml"):
        gate.export("gate.html")


def test_a_run_of_baselines_alone_is_gated_and_diagnosed_without_the_guesses():
    before, after = neighbours_only(CHINESE_EXAMPLES), neighbours_only(CHINESE_EXAMPLES[:2])
    gate = ce.gate(after, before, max_regressions=2)
    failed = [(found.rule, found.variant) for found in gate.findings if found.status == "fail"]
    assert failed == [("max_regressions", "nearest neighbour")]
    assert len(after.diagnose().always_failed) == 3
    assert after.compare(before).difference == -0.5


def test_the_gate_and_the_history_say_which_cases_fell_and_that_the_examples_changed():
    before, after = (
        neighbours_only(CHINESE_EXAMPLES),
        neighbours_only([CHINESE_EXAMPLES[0], CHINESE_EXAMPLES[1] | {"类别": "长"}]),
    )
    gate = ce.gate(after, before)
    assert "物流物流" in repr(gate) and "物流物流" in gate.markdown()
    for run in (before, after):
        run.save(f"runs/{run is after:d}.jsonl")
    trend = ce.history("runs").df
    assert trend[["variant", "changed"]].to_numpy().tolist() == [
        ["nearest neighbour", c] for c in ("", "model")
    ]
    assert len(ce.history("runs", variant="random").df) == 2

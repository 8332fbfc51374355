"""`ce.gate`, as a test suite uses it."""

import pytest

import claude_evals as ce
from tests.support.gated_runs import BROKEN, TIMED_OUT, made_up


def test_a_long_report_shows_every_failure_and_counts_the_passes():
    text = repr(ce.gate(made_up(variants=[f"v{n}" for n in range(15)]), min_score=1))
    assert text.count("FAIL min_score") == 15
    assert text.endswith("15 more passed.")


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

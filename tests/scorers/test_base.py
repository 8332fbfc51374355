"""Any function is a scorer, and a run notices when its code changes."""

from functools import partial

import numpy as np

import claude_evals as ce
from tests.support.scoring import score_outputs


def test_any_function_is_a_scorer_and_one_that_fails_gives_an_error_not_a_zero():
    returns = {"a": np.True_, "b": 0.25, "c": ce.Score(0.1, passed=True), "d": "yes", "e": float("nan")}
    df = score_outputs([*returns, "f"], lambda output, case: returns[output]).df
    assert df["passed"][:3].tolist() == [True, False, True]
    assert df["status"][3:].tolist() == ["error"] * 3
    assert df["score"][3:].isna().all()
    assert "KeyError" in df["error"][5]


def test_a_functions_fingerprint_follows_its_code_and_settings():
    from claude_evals.scorers.base import code_fingerprint

    def longer_than(limit):
        return lambda output, case: len(output) > limit

    typed = [eval(f"lambda output, case: len(output) > {limit}") for limit in (3, 4)]
    functions = [longer_than(3), longer_than(4), partial(max, 3), partial(max, 4), *typed]
    assert len(set(map(code_fingerprint, functions))) == 6
    assert code_fingerprint(longer_than(3)) == code_fingerprint(longer_than(3))


def test_functions_made_from_strings_are_told_apart_whatever_source_python_offers(monkeypatch):
    from claude_evals.scorers.base import code_fingerprint

    monkeypatch.setattr("inspect.getsource", lambda function: "main()")
    assert code_fingerprint(eval("lambda output, case: 3")) != code_fingerprint(
        eval("lambda output, case: 4")
    )

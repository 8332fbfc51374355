"""The summary of each variant or group."""

import math

import pytest

from tests.support.made_up import first, make_run, sweep
from tests.support.verdicts import printed


def test_ten_of_ten_is_not_certainty():
    row = make_run({"a": [True] * 10}).summary().loc["a"]
    assert (row["pass_rate"], round(row["low"], 3), row["high"]) == (1, 0.722, 1)


def test_errors_lower_coverage_and_not_the_rate():
    run = make_run({"a": [True] * 6 + [None] * 4})
    row = run.summary().loc["a"]
    assert row[["cases", "scored", "passed", "errors", "coverage", "pass_rate"]].tolist() == [
        10,
        6,
        6,
        4,
        0.6,
        1,
    ]
    assert "6/6" in printed(run) and "60.0%" in printed(run) and "timed out" in printed(run)
    assert "passes between 60.0% and 100.0% of 10 cases" in run.recommend().reason


def test_truncated_replies_are_scored_and_counted():
    run = make_run({"a": [True, {"status": "truncated", "passed": False}]})
    assert run.summary().loc["a", ["pass_rate", "truncated"]].tolist() == [0.5, 1]
    assert "Raise max_tokens" in printed(run)


def test_summaries_by_a_column_agree_with_pandas():
    run = sweep()
    for by, keys in (("label", ["variant", "label"]), ("prompt", "prompt"), (["prompt", "label"],) * 2):
        expected = run.df.groupby(keys)["passed"].mean().to_dict()
        assert run.summary(by)["pass_rate"].to_dict() == pytest.approx(expected)


def test_missing_and_unhashable_values_make_groups():
    cases = [{"tag": tag} for tag in ("None", None, ["a"], ["a"])]
    table = make_run({"a": first(2, 4)}, cases=cases).summary("tag").loc["a"]
    assert table["cases"].to_dict() == {"None": 1, "(missing)": 1, '["a"]': 2}


def test_an_unknown_cost_is_not_zero():
    run = make_run({"a": [True, {"passed": True, "cost": None}]}, parts={"a": {"cost": 0.01}})
    assert math.isnan(run.summary()["cost"]["a"]) and "unknown" in printed(run)


def test_a_baseline_is_not_pooled_with_the_prompts():
    parts = {name: {"prompt": "p"} for name in ("a", "copy")}
    info = {"variants": {"copy": {"baseline": True}}}
    table = make_run({"a": first(1, 4), "copy": first(4, 4)}, parts=parts, info=info).summary("prompt")
    assert table["pass_rate"].to_dict() == {"p": 0.25, "copy": 1}

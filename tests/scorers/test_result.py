"""Each scorer's reason and error have columns of their own, in a new run and in a stored one."""

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals import scorers as s
from tests.support.paths import FORMATS
from tests.support.scoring import run_with_reasons


@pytest.fixture(params=["new", "run-2-reasons.jsonl", "run-3.jsonl"])
def results(request):
    return run_with_reasons() if request.param == "new" else ce.load_results(FORMATS / request.param)


def test_each_scorer_has_its_own_reason_and_error(results):
    df = results.df
    assert df["reason.city"].tolist() == [
        "Expected 'Paris'. Read 'Lyon'.",
        None,
        "Expected 'Paris'. Read '?'.",
    ]
    assert df["reason.tone"].tolist() == ["Curt; too short.", "Curt; too short.", None]
    assert df["error.tone"].tolist() == [None, None, "ValueError: No words."]
    assert df["reason"][0] == "city: Expected 'Paris'. Read 'Lyon'.; tone: Curt; too short."
    assert df["error"][2] == "tone: ValueError: No words."


def test_a_cases_column_with_a_name_like_ours_keeps_its_values(results):
    assert results.df["case.error.code"].tolist() == [404] * 3
    assert "error.code" not in results.df


def test_rescoring_replaces_the_reasons_and_errors(results):
    df = results.rescore({"code": s.number("{{error.code}}")}).df
    assert [name for name in df if name.startswith(("reason.", "error."))] == ["reason.code"]
    assert df["error"].isna().all()


def test_saving_a_run_again_changes_nothing(results):
    pd.testing.assert_frame_equal(ce.load_results(results.save("again.jsonl")).df, results.df)


def test_a_reason_that_quotes_another_scorers_name_stays_with_its_own_scorer():
    scorers = {"city": s.equals("Paris"), "short": lambda output, case: True}
    results = ce.Experiment([{"input": "a"}], None, lambda request: "x; short: no", scorers).run(
        progress=False
    )
    df = ce.load_results(results.save("run.jsonl")).df
    assert df["reason.city"][0] == "Expected 'Paris'. Read 'x; short: no'." and "reason.short" not in df

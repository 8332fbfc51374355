"""The run table: the roles of variants, the fair sample and the names of columns."""

import pytest

from claude_evals.core.table import RunTable, make_table, score_names, score_parts


def run_of(variants, baselines=(), **info):
    rows = [
        {"case_id": case_id, "variant": variant, "repeat": 0, "status": "ok", "passed": True, "score.x": 1}
        for case_id in "ab"
        for variant in variants
    ]
    cases = {case_id: {"score_band": "high"} for case_id in "ab"}
    records = {name: {"baseline": name in baselines} for name in variants}
    return RunTable(make_table(rows, cases), {"variants": records, **info})


@pytest.mark.parametrize(
    ("variants", "baselines", "contenders"),
    [
        (["rag", "nearest", "random"], ["nearest", "random"], ["rag"]),
        (["nearest", "random"], ["nearest", "random"], ["nearest"]),
        (["majority", "random"], ["majority", "random"], ["majority", "random"]),
        (["rag", "random"], [], ["rag", "random"]),
    ],
)
def test_baselines_contend_only_where_nothing_else_does(variants, baselines, contenders):
    assert run_of(variants, baselines).contenders == contenders


def test_the_fair_sample_clears_only_the_scores_of_rows_that_finished_out_of_turn():
    run = run_of(["rag", "cot"], beyond_sample={"cot": ["b"]})

    sample = run.fair_sample().df

    assert sample["status"].tolist() == ["ok", "ok", "ok", "skipped"]
    assert sample[["passed", "score.x", "score_band"]].count().tolist() == [3, 3, 4]
    assert run.df["passed"].count() == 4


def test_a_scorer_does_not_take_the_parts_of_one_with_a_longer_name():
    columns = ["score", "score_band", "score.tone", "score.tone.warm", "score.tones.cold"]
    assert score_names(columns) == ["tone", "tone.warm", "tones.cold"]
    assert score_parts(columns, "tone") == ["warm"]

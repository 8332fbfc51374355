"""Scorers can be weighted, sampled, staged, or only reported."""

import pytest

from claude_evals import scorers as s
from tests.support.scoring import score_outputs


def test_weights_and_a_threshold_decide_and_the_parts_are_reported():
    mix = s.weighted({s.keywords("a;b"): 3, (lambda output, case: 0.8): 7}, threshold=0.75)
    df = score_outputs(["a b", "a"], {"mix": mix}).df
    assert df["score"].tolist() == [0.86, 0.71]
    assert df["passed"].tolist() == [True, False]
    assert df["score.mix.keywords"].tolist() == [1, 0.5]
    assert mix("a").value == 0.71


def test_a_part_that_leaves_a_case_out_does_so_in_a_direct_call_too():
    mix = s.weighted({s.retrieval([], retrieved="{{found}}"): 1, s.equals("a"): 1})
    assert mix("a", {"found": "x"}).value == score_outputs(["a"], mix, found="x").df["score"][0] == 1


def test_a_scorer_that_only_reports_has_no_say():
    df = score_outputs(["a"], {"right": s.equals("a"), "style": s.report_only(s.equals("b"))}).df
    assert (df["passed"][0], df["score"][0], df["score.style"][0]) == (True, 1, 0)


@pytest.mark.slow
def test_a_sample_is_seeded_and_stays_as_the_suite_grows():
    def chosen(size, seed):
        df = score_outputs(["a"] * size, s.weighted({s.sampled(s.equals("a"), 0.1, seed=seed): 1})).df
        return set(df["case_id"][df["score"].notna()])

    assert 25 <= len(chosen(400, 0)) <= 55
    assert chosen(200, 0) < chosen(400, 0) != chosen(400, 1)


def test_only_borderline_answers_reach_the_second_scorer():
    seen = []

    def dear(output, case):
        seen.append(output)
        return output == "0.5"

    staged = s.borderline(lambda output, case: float(output), dear, between=(0.4, 0.8))
    assert score_outputs(["0.1", "0.5", "0.7", "0.8"], staged).df["passed"].tolist() == [
        False,
        True,
        False,
        True,
    ]
    assert sorted(seen) == ["0.5", "0.7"]

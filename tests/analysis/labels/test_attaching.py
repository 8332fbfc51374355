"""`with_labels` corrects every figure and verdict of a run."""

import math

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.analysis.labels.label_file import LabelFile
from tests.support.judged import backwards_run, judged_run, review_cases, true_labels
from tests.support.made_up import first, make_run

RUN = backwards_run()
SAMPLE = true_labels(RUN.df[:160])


def test_a_backwards_judge_is_overruled_everywhere_and_after_loading():
    assert (RUN.compare("old", "new").verdict, RUN.recommend().variant) == ("worse", "old")
    corrected = ce.load_results(RUN.with_labels(SAMPLE).save("run.jsonl"))
    truth = RUN.df["output"].str.endswith("good").groupby(RUN.df["variant"]).mean()
    for table in (corrected.summary(), corrected.summary(scorer="helpful")):
        assert truth.between(table["low"][truth.index], table["high"][truth.index]).all()
        assert table["score"].equals(table["pass_rate"])
    comparison = corrected.compare("old", "new")
    assert [comparison.mean_a, comparison.mean_b] == corrected.summary()["pass_rate"].tolist()
    assert comparison.verdict == corrected.compare()["verdict"][0] == "better"
    assert corrected.compare("old", "new", margin=0.02).within_margin
    assert corrected.compare("old", "new", by="language")["verdict"]["en"] == "better"
    assert corrected.where(language="en").compare("old", "new").difference > 0
    advice = corrected.recommend()
    assert (advice.variant, advice.decision) == ("new", "ship")
    assert "corrected by 160 labels" in advice.reason and "We did not draw these rows" in advice.reason
    assert RUN.summary()["pass_rate"].idxmax() == "old"


def test_with_every_row_labelled_the_figures_are_those_of_the_labels():
    labels = true_labels(RUN.df)
    people = make_run({name: rows["acceptable"].tolist() for name, rows in labels.groupby("variant")})
    ours, theirs = RUN.with_labels(labels).compare("old", "new"), people.compare("old", "new")
    assert (ours.low, ours.high, ours.p_value) == (theirs.low, theirs.high, theirs.p_value)


def test_an_unchecked_judge_is_named_and_review_comes_next():
    for reason in (RUN.recommend().reason, RUN.compare("old", "new").reason):
        assert 'the judge "helpful", which has not been checked' in reason
        assert "results.review(" in reason.points[-1]
    assert "not been checked" in repr(RUN.where(variant="old"))
    assert "not been checked" not in repr(RUN.with_labels(SAMPLE))
    assert "judge" not in repr(make_run({"a": first(9, 10), "b": first(5, 10)}))


@pytest.mark.parametrize("labelled", ["variant == 'old'", "~passed"])
def test_a_stratum_without_labels_gives_no_estimate(labelled):
    corrected = RUN.with_labels(true_labels(RUN.df.query(labelled)))
    line = corrected.summary().loc["new"]
    assert math.isnan(line["pass_rate"]) and line["low"] < 0.3 and line["high"] > 0.9
    comparison = corrected.compare("old", "new", margin=0.02)
    assert math.isnan(comparison.difference) and comparison.within_margin is None
    assert corrected.recommend().decision == "lean"
    assert 'no labelled reply of "new"' in " ".join(repr(corrected).split())
    assert "nan" not in repr(corrected) + repr(comparison)


def test_rows_that_a_person_chose_do_not_move_the_rate():
    before = RUN.with_labels(review_cases(RUN, 60)).summary()
    labelled = RUN.with_labels("labels.jsonl").df["labels.acceptable"].notna()
    for row in RUN.df[~labelled & RUN.df["output"].str.endswith("bad")][:20].to_dict("records"):
        LabelFile("labels.jsonl").add(row, False, sampled=False)
    after = RUN.with_labels("labels.jsonl")
    pd.testing.assert_frame_equal(after.summary(), before)
    assert "outside the random sample: 20 labels" in after.recommend().reason


def test_the_unchanged_replies_of_a_later_run_are_no_sample():
    truths = {"only": first(100, 200)}
    path = review_cases(judged_run(truths, {"only": [True] * 200}), 100)
    later = judged_run(truths, {"only": [True] * 200})
    later.df.loc[100:, "output"] = "another bad reply"
    with pytest.warns(UserWarning, match="reply has changed"):
        line = later.with_labels(path).summary().loc["only"]
    assert not line["low"] > 0.5


def test_labels_for_one_scorer_leave_the_others_in_force():
    rows = [
        {"output": "Hi", "passed": False, "passed.tone": False, "score.tone": 0.3}
        | {"passed.json": n < 10, "score.json": float(n < 10)}
        for n in range(20)
    ]
    run = make_run({"only": rows}, info={"scorers": {"tone": {"kind": "judge"}, "json": {"kind": "is_json"}}})
    labels = {f"c{n}": True for n in range(20)}
    corrected = run.with_labels(labels, scorer="tone")
    assert corrected.summary()["pass_rate"]["only"] == 0.5
    assert corrected.summary(scorer="tone").loc["only", ["pass_rate", "score"]].tolist() == pytest.approx(
        [1, 0.3]
    )
    assert corrected.with_labels(labels).summary()["pass_rate"]["only"] == 1
    with pytest.raises(ce.EvalError, match="Did you mean 'tone'"):
        run.with_labels(labels, scorer="tones")


def test_a_run_with_no_scorer_is_scored_by_its_sample():
    run = make_run({"log": [{"output": "good" if n % 4 else "bad"} for n in range(100)]})
    corrected = run.with_labels(review_cases(run, 40))
    line = corrected.summary().loc["log"]
    assert line["scored"] == 40 and line["low"] < 0.75 < line["high"]
    assert "40 labels" in repr(corrected)


def test_labels_correct_the_scorers_of_a_rescored_run():
    path = review_cases(RUN, 60)
    labelled = ce.load_results(RUN.with_labels(path).save("run.jsonl"))
    scorer = ce.scorers.contains("is")
    rescored, expected = labelled.rescore(scorer), RUN.rescore(scorer).with_labels(path)
    pd.testing.assert_frame_equal(rescored.summary(), expected.summary())
    assert rescored.info["labels"] == expected.info["labels"]
    assert rescored.df["uncorrected.passed"].all() and rescored.summary()["pass_rate"].max() < 1


def test_rows_that_the_user_picked_may_have_gone_by_the_earlier_scorer():
    rescored = RUN.with_labels(SAMPLE).rescore(ce.scorers.contains("is")).rescore(ce.scorers.contains("is"))
    assert rescored.recommend().reason.count("before the run was scored again") == 1


def test_rescoring_does_not_drop_the_scorer_that_labels_stand_for():
    labelled = RUN.with_labels(SAMPLE, scorer="helpful")
    with pytest.raises(ce.EvalError, match="labels stand for the scorer 'helpful'"):
        labelled.rescore(ce.scorers.contains("is"))
    rescored = labelled.rescore({"helpful": ce.scorers.contains("is")})
    assert rescored.df["labels.acceptable"].count() == 160


def test_an_open_verdict_on_a_run_with_no_scorer_asks_for_labels():
    run = make_run({name: [{"output": f"{name} is good"}] * 100 for name in "ab"})
    corrected = run.with_labels(review_cases(run, 20))
    for reason in (corrected.recommend().reason, corrected.compare("a", "b").reason):
        assert "Label more replies" in reason.points[-1]

"""The order of a review, and the rule that stops it."""

import pytest

from claude_evals.analysis.labels.progress import review_progress
from claude_evals.analysis.labels.reading import Labels, RowLabel
from claude_evals.analysis.labels.sampling import draw_order
from tests.support.judged import backwards_run, judged_run, review_cases, true_labels
from tests.support.made_up import first, make_run


def progress_after(results, cases):
    run, outputs = results.to_table(), results.df["output"].tolist()
    drawn = [position for case in draw_order(run)[:cases] for position in case]
    marks = {position: RowLabel(outputs[position].endswith("good"), "review") for position in drawn}
    return review_progress(run, Labels(marks))


def drawn_rows(results):
    keys = results.df[["case_id", "variant", "repeat"]].to_numpy().tolist()
    return [[keys[position] for position in case] for case in draw_order(results.to_table())]


def test_each_case_gives_one_row_of_each_variant_in_an_order_that_hides_them():
    outcomes = {name: [(True, False, True)] * 60 for name in ("a", "b", "majority")}
    results = make_run(outcomes, info={"variants": {"majority": {"baseline": True}}})
    order = drawn_rows(results)
    assert all(one[0] == other[0] and {one[1], other[1]} == {"a", "b"} for one, other in order)
    assert 15 < sum(case[0][1] == "a" for case in order) < 45
    assert {case[0][2] for case in order} == {0, 1, 2}
    part = results.where(case_id=[f"c{n}" for n in range(30)])
    assert drawn_rows(part) == [case for case in order if int(case[0][0][1:]) < 30]


def test_a_review_stops_only_at_a_checkpoint_and_with_the_verdict_that_follows():
    results = backwards_run()
    assert [progress_after(results, cases).stop for cases in (0, 1, 59, 60)] == [False, False, False, True]
    message = progress_after(results, 59).message
    assert message.startswith("Keep going.") and "after 1 more case" in message
    advice = results.with_labels(review_cases(results, 60)).recommend()
    assert (advice.variant, advice.decision) == ("new", "ship")


def test_the_verdict_after_a_review_is_stricter_than_on_a_sample_of_fixed_size():
    results = backwards_run()
    reviewed = results.with_labels(review_cases(results, 60))
    fixed = results.with_labels(true_labels(reviewed.df[reviewed.df["labels.sample"].notna()]))
    strict, usual = reviewed.compare("old", "new"), fixed.compare("old", "new")
    assert strict.p_value == pytest.approx(10 * usual.p_value) and strict.low < usual.low


def test_close_variants_are_not_settled_until_the_cases_run_out():
    truths = {"a": first(35, 50), "b": first(35, 50)[::-1]}
    results = judged_run(truths, truths)
    assert "could still be" in progress_after(results, 40).message
    assert progress_after(results, 40)[:5] == (40, 50, 50, False, False)
    assert progress_after(results, 50)[3:5] == (False, True)


def test_variants_without_shared_cases_are_named_as_the_cause():
    results = backwards_run(80)
    is_german, is_new = results.df["language"] == "de", results.df["variant"] == "new"
    progress = progress_after(results.where(is_german == is_new), 80)
    assert not progress.settled and "share too few cases" in progress.message
    assert "share too few cases" not in progress_after(results, 20).message

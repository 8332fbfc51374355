"""Follow the advice about labels, and about checking a judge."""

import shutil

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.advice import follow, follow_by_changing, printed, table
from tests.support.jobs import echo, echo_job
from tests.support.judged import backwards_run, judged_run, true_labels
from tests.support.made_up import make_run


def review(results, replies, path="labels.jsonl"):
    """Mark the next replies rightly in the widget, as its buttons do."""
    widget = results.review(path)
    for _ in range(replies):
        is_good = results.df["output"].iloc[widget.screen["row"]].endswith("good")
        message = {
            "turn": widget.screen["turn"],
            "action": "good" if is_good else "bad",
            "note": "",
            "tags": [],
        }
        widget._receive(widget, message, [])
    return path


def small_run():
    truths = {"only": [n % 2 == 0 for n in range(6)]}
    return judged_run(truths, {"only": [True, True, True, False, True, False]})


@pytest.mark.slow
def test_checking_the_judge():
    results = small_run()
    follow(
        results.recommend,
        'Check the judge in results.review("labels.jsonl"), and pass that file to results.with_labels()',
        lambda: results.with_labels(review(results, 6)).recommend(),
    )
    assert results.with_labels("labels.jsonl").summary()["pass_rate"].item() == 0.5


@pytest.mark.slow
def test_labelling_more_replies():
    results = small_run()
    review(results, 1)
    follow(
        results.with_labels("labels.jsonl").plot.cost,
        'to plot. Label more replies in results.review("labels.jsonl")',
        lambda: results.with_labels(review(results, 5, shutil.copy("labels.jsonl", "all.jsonl"))).plot.cost(),
    )
    follow(
        lambda: results.calibrate("labels.jsonl"),
        'Label some in results.review("labels.jsonl")',
        lambda: results.calibrate(review(results, 5, shutil.copy("labels.jsonl", "more.jsonl"))),
    )
    follow(
        lambda: results.with_labels("labels.jsonl").recommend(),
        'Label more replies in results.review("labels.jsonl")',
        lambda: results.with_labels(review(results, 5)).recommend().low > 0,
    )
    follow(
        lambda: results.review("labels.jsonl"),
        "use results.with_labels(path).recommend()",
        lambda: results.with_labels("labels.jsonl").recommend(),
    )


def test_filling_in_a_sheet():
    results = small_run()
    results.label_sheet("sheet.csv")

    def filled_in():
        sheet = pd.read_csv("sheet.csv")
        sheet.assign(acceptable=["yes", "no"] * 3).to_csv("sheet.csv", index=False)
        return results.calibrate("sheet.csv")

    follow(
        lambda: results.label_sheet("sheet.csv"),
        "choose another name",
        lambda: results.label_sheet("second.csv"),
    )
    follow(lambda: results.calibrate("sheet.csv"), "write yes or no in the column 'acceptable'", filled_in)
    follow(
        lambda: results.review("sheet.csv"),
        "Choose another name, such as labels.jsonl",
        lambda: results.review("labels.jsonl"),
    )


def label(acceptable=True, **more):
    return {"case_id": "c0", "variant": "old", "acceptable": acceptable} | more


@table(
    ({"labels": 7}, "or a list of dicts such as", {"labels": [label()]}),
    ({"labels": [label("so-so")]}, "Write yes or no", {"labels": [label("yes")]}),
    ({"labels": [label(), label(False)]}, "Keep one", {"labels": [label()]}),
    (
        {"labels": [{"case": "c0", "good": True}]},
        "must have the columns 'acceptable' and either",
        {"labels": [label()]},
    ),
    ({"labels": [{"case_id": "c0", "acceptable": True}]}, "Add the column 'variant'", {"labels": [label()]}),
)
def test_writing_labels(row):
    results = judged_run(
        {"old": [True, False], "new": [False, True]}, {"old": [True, True], "new": [True, False]}
    )
    follow_by_changing(results.calibrate, *row)


def test_reading_disagreements_and_disputes():
    results = small_run()
    careful = true_labels(results.df)
    calibration = results.calibrate([careful, careful, careful.assign(acceptable=True)])
    assert "pass .disagreements to results.show()" in printed(calibration)
    assert "1 case" in repr(results.show(calibration.disagreements))
    assert "use results.calibrate(labels).disputes" in printed(calibration)
    assert len(calibration.disputes) == 3


def test_carrying_labels_over_to_later_replies():
    results = small_run()
    later = judged_run({"later": [True] * 6}, {"later": [True] * 5 + [False]})
    review(results, 6)
    follow(
        lambda: later.with_labels("labels.jsonl"),
        "calibrate that run and use .carry_over(later)",
        lambda: results.with_labels("labels.jsonl").recommend(),
        lambda: results.calibrate("labels.jsonl").carry_over(later),
    )


def test_labelling_every_row_to_check_the_categories():
    results = backwards_run(24)
    some, every = (results.with_labels(true_labels(rows)) for rows in (results.df.head(40), results.df))
    follow(
        lambda: ce.gate(some, some, max_category_drop=0.1),
        "Label every row of both runs, or check the categories on the runs without their labels",
        lambda: ce.gate(every, every, max_category_drop=0.1),
        lambda: ce.gate(results, results, max_category_drop=0.1),
    )


def test_comparing_temperatures_by_corrected_rates():
    truths = {name: [n % 2 == 0 for n in range(12)] for name in ("cold", "warm")}
    parts = {name: {"prompt": "p", "model": "m", "temperature": value} for value, name in enumerate(truths)}
    results = judged_run(truths, truths, parts=parts)
    labelled = results.with_labels(true_labels(results.df.head(12)))
    follow(
        labelled.temperature_effect, "use compare()", lambda: labelled.compare("cold", "warm").difference == 0
    )


def test_finding_why_there_is_nothing_to_label():
    results = make_run({"a": [None, None]})
    for provoke in (lambda: results.label_sheet("sheet.csv"), lambda: results.review("labels.jsonl")):
        follow(provoke, "Look at the errors in summary()", lambda: results.summary()["errors"].item() == 2)


def test_labelling_fresh_replies_before_shipping_on_a_carry_over():
    results, later = small_run(), judged_run({"later": [True] * 5 + [False]}, {"later": [True] * 5 + [False]})
    follow(
        lambda: results.calibrate(true_labels(results.df)).carry_over(later),
        "label fresh replies in results.review()",
        lambda: later.with_labels(review(later, 6)).recommend(),
    )


def test_keeping_labels_through_a_rescoring():
    results = echo_job(2, echo, scorers={"safe": ce.scorers.contains("Ticket")}).run()
    labelled = results.with_labels({"c0": True, "c1": True}, scorer="safe")
    scorer = ce.scorers.equals("{{input}}")
    follow(
        lambda: labelled.rescore(scorer),
        "as in rescore({'safe': scorer}), or rescore the run as it was before with_labels",
        lambda: labelled.rescore({"safe": scorer}),
        lambda: results.rescore(scorer),
    )


@pytest.mark.slow
def test_comparing_labelled_variants_that_share_no_cases():
    logs = [
        {"input": f"Order {n}", "variant": "ab"[n % 2], "output": "good" if n % 2 else "bad"}
        for n in range(24)
    ]
    results = ce.score_logs(logs, variant="variant")
    follow(
        lambda: results.review(review(results, 24)),
        "results.with_labels(path).compare(a, b, paired=False) compares those",
        lambda: results.with_labels("labels.jsonl").compare("a", "b", paired=False).verdict == "better",
    )

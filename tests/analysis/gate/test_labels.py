"""The gate, the plots and the report go by corrected rates."""

import re

import pytest

import claude_evals as ce
from tests.support.judged import backwards_run, review_cases, true_labels
from tests.support.made_up import make_run

RUN = backwards_run()


def one_variant(name, labelled=120):
    part = RUN.where(variant=name)
    part = ce.Results(part.df.assign(variant="bot"), part.info)
    return part.with_labels(true_labels(part.df[:labelled])) if labelled else part


def text_of(gate):
    return " ".join(finding.finding for finding in gate.findings)


@pytest.mark.parametrize("labelled", [120, 300])
@pytest.mark.parametrize("options", [{}, {"margin": 0.02}, {"scorer": "helpful"}, {"paired": False}])
def test_labels_turn_a_backwards_gate_around(labelled, options):
    assert ce.gate(one_variant("new", 0), one_variant("old", 0), **options).status == "fail"
    assert ce.gate(one_variant("new", labelled), one_variant("old", labelled), **options).status == "pass"
    assert ce.gate(one_variant("old", labelled), one_variant("new", labelled), **options).status == "fail"


def test_the_graded_scores_of_a_corrected_judge_do_not_fail_the_gate():
    runs = [one_variant(name, 0) for name in ("new", "old")]
    for run in runs:
        run.df[["score", "score.helpful"]] *= 0.9
    assert ce.gate(*(run.with_labels(true_labels(run.df[:120])) for run in runs)).status == "pass"


def test_a_minimum_goes_by_the_corrected_rate():
    unchecked = ce.gate(one_variant("old", 0), min_pass_rate=0.8)
    assert unchecked.status == "pass" and "results.review(" in text_of(unchecked)
    assert ce.gate(one_variant("old").save("run.jsonl"), min_pass_rate=0.8).status == "fail"


def test_too_few_labels_are_inconclusive():
    few = one_variant("old", 1)
    for gate in (ce.gate(few, min_pass_rate=0.1), ce.gate(few, one_variant("new"))):
        assert gate.status == "inconclusive" and "no labelled reply" in text_of(gate)
    by_category = ce.gate(one_variant("new"), one_variant("old"), max_category_drop=0.1, by="language")
    assert by_category.status == "inconclusive"


def test_a_corrected_rate_is_never_set_against_an_uncorrected_one():
    gate = ce.gate(one_variant("old"), one_variant("old", 0))
    assert gate.status == "pass" and "Only one of the two runs has labels" in text_of(gate)
    assert one_variant("old").compare(one_variant("old", 0)).difference == 0


@pytest.mark.slow
def test_plots_and_the_report_show_the_corrected_figures():
    corrected = RUN.with_labels(true_labels(RUN.df[:240]))
    rates = [f"{rate:.1%}" for rate in corrected.summary()["pass_rate"]]
    captions = " ".join(text.get_text() for text in corrected.plot.leaderboard().texts)
    page = corrected.report("report.html").read_text(encoding="utf-8")
    assert all(rate in captions and rate in page for rate in rates)
    assert "corrected by 240 labels" in page
    groups = [text.get_text() for text in corrected.plot.difference("old", "new", by="language").texts]
    assert sum(text.endswith(", better") for text in groups) == 3


def test_a_report_with_too_few_labels_prints_no_estimate():
    page = RUN.with_labels(true_labels(RUN.df[:1])).report("report.html").read_text(encoding="utf-8")
    assert "too few labels" in page and not re.search(r"\bnan%", page)
    assert '<tr class="chosen">' not in page and ">lean<" not in page


@pytest.mark.parametrize(("labels", "is_marked"), [(1, False), (240, True)])
def test_a_variant_is_marked_only_if_the_verdict_names_it(labels, is_marked):
    results = RUN.with_labels(true_labels(RUN.df[:labels]))
    assert ("too few labels to say" not in repr(results)) == is_marked
    assert ("←" in repr(results)) == is_marked


def test_a_gate_calls_only_those_figures_corrected_that_are():
    logs = [{"question": f"Case {n}", "answer": f"Reply {n}"} for n in range(40)]
    scorers = {"safe": lambda output: True, "short": lambda output: True}
    results = ce.score_logs(logs, scorers, output="answer")
    labels = results.df[["case_id"]][:20].assign(acceptable=False)
    labelled, disclaimer = results.with_labels(labels), 'do not correct the figures for "safe"'
    assert disclaimer in text_of(ce.gate(labelled, min_pass_rate={"safe": 0.9}))
    assert disclaimer not in text_of(
        ce.gate(results.with_labels(labels, "safe"), min_pass_rate={"safe": 0.9})
    )
    assert "corrected by" not in text_of(ce.gate(labelled, results))
    assert "corrected by" in text_of(ce.gate(labelled, results, min_pass_rate=0.9))


def unscored_log(good_share, size=200, failing=0):
    rows = [{"output": "good" if n % 10 < 10 * good_share else "bad"} for n in range(size - failing)]
    return make_run({"log": rows + [{"status": "error", "error": "Timed out"}] * failing})


def reviewed(run, cases, path):
    return run.with_labels(review_cases(run, cases, path))


def test_a_drawn_sample_of_an_unscored_log_stands_for_all_its_replies():
    good, bad = reviewed(unscored_log(0.9), 60, "good.jsonl"), reviewed(unscored_log(0.3), 60, "bad.jsonl")
    gate = ce.gate(good, min_pass_rate=0.7)
    assert gate.status == "pass" and "sample of 60" in text_of(gate)
    assert (ce.gate(good, bad).status, ce.gate(bad, good).status) == ("pass", "fail")


def test_a_sample_does_not_make_up_for_errors_nor_do_a_few_labels_or_picked_rows():
    log = unscored_log(1)
    picked = log.with_labels(true_labels(log.df[:60]))
    for run in (reviewed(unscored_log(1, failing=50), 60, "a.jsonl"), reviewed(log, 5, "b.jsonl"), picked):
        assert ce.gate(run, min_pass_rate=0.7).status == "inconclusive"
    assert "We did not draw these rows" in " ".join(repr(picked).split())

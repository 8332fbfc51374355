"""Follow the next steps of verdicts, and the advice that comes in their place."""

import re

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.prompts.classify import rag_classify
from claude_evals.views.report.wording import for_the_page
from tests.support.advice import follow, follow_by_changing, printed, table
from tests.support.embedding import length
from tests.support.jobs import GOOD_MARKS, echo, echo_job
from tests.support.judged import judged_run, review_cases, true_labels
from tests.support.made_up import first, make_run


def wrong(request):
    return "No idea."


def test_saving_a_baseline_that_catches_a_drop():
    results = echo_job(20, {"bot": echo}).run()
    assert "Save this run as your baseline" in printed(results.recommend())
    baseline = results.save("baseline.jsonl")
    assert ce.gate(results, baseline)
    follow(
        lambda: ce.gate(echo_job(20, {"bot": wrong}).run(), baseline),
        "Read the cases that failed or got worse, and fix the change",
        lambda: ce.gate(results, baseline),
    )


def test_saving_the_chosen_variant_alone_as_the_baseline():
    results = echo_job(20, {"old": wrong, 'the "new"': echo}).run()
    advice = results.recommend().reason
    assert "Save this variant alone as your baseline" in advice
    eval(re.search(r"Use (results\.where.*)\.$", advice)[1], {"results": results})
    assert ce.gate(echo_job(20, {"app": lambda request: request.text}).run(), "baseline.jsonl")
    assert ce.gate(echo_job(20, {"app": wrong}).run(), "baseline.jsonl").status == "fail"
    assert for_the_page(advice).endswith("so that a gate can catch a later drop.")


@pytest.mark.parametrize("column", ["Question", "what they asked"])
def test_naming_the_column_that_an_application_is_sent(column):
    def run(prompts=None):
        cases = [{"id": 1, "topic": "Gift", column: "What is the limit?"}]
        return ce.Experiment(cases, prompts, echo, ce.scorers.contains("limit")).run()

    template = "{{" + column + "}}"
    follow(run, f'as in prompts="{template}"', lambda: run(template))


def test_finding_a_prompt_that_beats_the_baseline():
    def recommend(passing):
        outcomes = {"bot": first(passing, 60), "rule": first(48, 60)}
        return make_run(outcomes, info={"variants": {"rule": {"baseline": True}}}).recommend()

    follow(lambda: recommend(35), "find a prompt that beats it", lambda: recommend(60).decision == "ship")


def test_running_two_rivals_on_all_the_cases():
    follow(
        make_run({"whole": first(70, 100), "part": [True] * 15 + ["skipped"] * 70 + [True] * 15}).recommend,
        'Run "whole" and "part" alone, on all the cases',
        lambda: make_run({"whole": first(70, 100), "part": [True] * 100}).recommend().decision == "ship",
    )


def test_gating_a_run_that_has_a_model():
    follow(
        lambda: ce.gate(make_run({"bot": []}), min_pass_rate=0.5),
        "Run an experiment with a prompt and a model",
        lambda: ce.gate(echo_job(2, echo).run(), min_pass_rate=0.5),
    )


def test_saving_a_new_baseline_for_another_embedder():
    def width(texts):
        return [[1, len(text)] for text in texts]

    def run(embedder):
        db = ce.VectorDB(embedder).load_data([{"text": "Late", "label": "a"}])
        prompts = {"rag": rag_classify(["a", "b"], db, k=1, text="input")}
        models = {"bot": lambda request: "<category>a</category>"}
        return echo_job(2, models, prompts=prompts, scorers=ce.scorers.equals("a")).run()

    new = run(width)
    follow(
        lambda: ce.gate(new, run(length)), "Save a new baseline", lambda: ce.gate(new, new.save("new.jsonl"))
    )


def test_running_the_older_prompt_on_edited_cases():
    judge = ce.scorers.judge("Polite.", model=lambda request: GOOD_MARKS, reference="{{label}}")

    def run(prompt, last_label):
        cases = [{"id": label, "input": label, "label": label} for label in "ab"]
        cases.append({"id": "c", "input": "c", "label": last_label})
        return ce.Experiment(cases, {"bot": prompt}, echo, judge).run()

    new = run("Say {{input}}", "edited")
    follow(
        lambda: new.compare(run("{{input}}", "c")),
        "run the older prompt again",
        lambda: new.compare(run("{{input}}", "edited")).cases == 3,
    )


@table(({"by": "variant"}, "Leave out by, or name a column of the cases", {}, {"by": "language"}))
def test_splitting_a_comparison(row):
    cases = [{"language": language} for language in ("en", "de") * 2]
    results = make_run({"old": first(1, 4), "new": first(3, 4)}, cases=cases)
    follow_by_changing(lambda **options: printed(results.compare("old", "new", **options)), *row)


def test_naming_a_variant_when_nothing_is_scored():
    cases = [{"input": label, "label": label} for label in "ab"]
    results = ce.Experiment(cases, None, {"old": echo, "new": echo}, []).run()
    follow(
        lambda: results.confusion(expected="label"),
        "no variant is recommended. Name one of",
        lambda: results.confusion("new", expected="label"),
    )


def test_comparing_two_runs_of_a_history():
    for name in ("first", "second"):
        echo_job(2, echo).run().save(f"runs/{name}.jsonl")
    history = ce.history("runs")
    follow(
        lambda: history.compare(1, 1), "Give two different run numbers", lambda: history.compare(1, 2).cases
    )


def small_run():
    truths = {"only": [n % 2 == 0 for n in range(6)]}
    return judged_run(truths, truths)


@table(
    ("label_sheet", "sheet.csv", {"columns": ["passed"]}, "Name the cases' own", {"columns": ["text"]}),
    ("review", "labels.jsonl", {"columns": ["passed"]}, "Name the cases' own", {"columns": ["text"]}),
    (
        "review",
        "labels.jsonl",
        {"rows": ["c0"], "disputes": pd.DataFrame()},
        "Give either rows or disputes",
        {"rows": ["c0"]},
    ),
)
def test_choosing_what_people_see(row):
    method, path, *advice = row
    show = getattr(small_run(), method)
    follow_by_changing(lambda **options: show(path, **options), *advice)


def test_rescoring_labelled_answers_that_have_no_score():
    def only_the_second(output, case):
        return True if output == "Ticket 1" else None

    scorers = {"some": only_the_second, "all": ce.scorers.equals("{{input}}")}
    results, labels = echo_job(2, echo, scorers=scorers).run(), {"c0": True}
    follow(
        lambda: results.calibrate(labels, scorer="some"),
        "Rescore them, or name another scorer",
        lambda: results.rescore({"some": scorers["all"]}).calibrate(labels, scorer="some"),
        lambda: results.calibrate(labels, scorer="all"),
    )


def test_rescoring_later_results_with_the_calibrated_scorers():
    scorers = {"check": ce.scorers.regex("[024]")}
    labels = {f"c{n}": n % 2 == 0 for n in range(6)}
    calibration = echo_job(6, echo, scorers=scorers).run().calibrate(labels)
    later = echo_job(6, echo, scorers={"check": ce.scorers.regex("[02]")}).run()
    follow(
        lambda: calibration.carry_over(later),
        "Rescore the later results with the scorers that were calibrated, or label them afresh",
        lambda: calibration.carry_over(later.rescore(scorers)),
        lambda: later.calibrate(labels),
    )


def test_labelling_a_new_sample_after_rescoring():
    cases = [{"id": f"c{n}", "input": f"{n} is {'bad' if n % 3 == 0 else 'good'}"} for n in range(12)]
    results = ce.Experiment(cases, None, echo, ce.scorers.contains("1")).run()
    rescored = results.with_labels(true_labels(results.df.head(6))).rescore(ce.scorers.contains("good"))
    follow(
        rescored.recommend,
        "label a new sample",
        lambda: rescored.with_labels(review_cases(rescored, 10)).recommend(),
    )

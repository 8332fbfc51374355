"""Follow the next steps of a gate."""

import shutil

import pytest

import claude_evals as ce
from tests.support import older_baseline
from tests.support.advice import follow, follow_by_changing, printed, table
from tests.support.gated_runs import made_up
from tests.support.jobs import echo, echo_job
from tests.support.made_up import make_run
from tests.support.paths import FORMATS
from tests.support.providers import openai_model


def run(scores=None, *, cases=range(30), failing=range(3), **options):
    return made_up(scores, cases=cases, failing=failing, **options)


def gate(new=None, old=None, **rules):
    """`new` and `old` say how each run differs from the usual one."""
    return ce.gate(run(**new or {}), run(**old or {}), **rules)


FEWER = {"cases": range(20)}
BROKEN = {"failing": range(20)}
RENAMED = {"variants": ("first", "second")}


@table(
    (
        {"new": FEWER},
        "save a new baseline or set allow_removed",
        {"new": FEWER, "old": FEWER},
        {"new": FEWER, "allow_removed": True},
    ),
    (
        {"new": {"cases": range(30, 60)}},
        "set paired=False",
        {"new": {"cases": range(30, 60)}, "paired": False},
    ),
    ({"new": BROKEN}, "save this run as the baseline", {"new": BROKEN, "old": BROKEN}),
    (
        {"old": RENAMED},
        "Use baseline_variant to name the variant",
        {"old": RENAMED, "baseline_variant": "first"},
    ),
    ({"new": {"scores": {5: None, 6: None}}}, "Fix the cause of the errors, and run again", {}),
    ({"old": {"scores": {5: None, 6: None}}}, "or save a new baseline", {}),
    ({"max_cost_per_case": 0.001}, "choose a cheaper model, or raise the limit", {"max_cost_per_case": 0.01}),
    ({"max_latency": 0.5}, "choose a faster model, or raise the limit", {"max_latency": 1}),
    (
        {"by": "half", "significance": False},
        "Give that limit too",
        {"by": "half", "significance": False, "max_category_drop": 0.1},
    ),
)
def test_changing_the_rules_or_the_baseline(row):
    follow_by_changing(gate, *row)


@table(
    ({}, "Give a baseline, or a limit such as min_pass_rate", {"baseline": run()}, {"min_pass_rate": 0.8}),
    ({"max_regressions": 0}, "need a baseline. Give one", {"max_regressions": 0, "baseline": run()}),
)
def test_giving_something_to_check(row):
    follow_by_changing(lambda **rules: ce.gate(run(), **rules), *row)


def test_giving_each_scorer_its_limit():
    results = echo_job(2, echo, scorers={"safe": ce.scorers.contains("Ticket")}).run()
    follow(
        lambda: ce.gate(results, min_pass_rate={}),
        'as in {"safe": 0.99}',
        lambda: ce.gate(results, min_pass_rate={"safe": 0.99}),
    )


def test_naming_the_categories():
    results = make_run({"a": [True] * 4}, cases=[{"text": f"Case {n}", "desk": n} for n in range(4)])
    follow_by_changing(
        lambda **by: ce.gate(results, results, max_category_drop=0.1, **by),
        {},
        "Name it with `by`",
        {"by": "desk"},
    )


def test_limiting_a_scorer_that_has_only_scores():
    results = make_run({"a": [{"passed": True, "score": 0.9, "score.tone": 0.9}] * 4})
    follow_by_changing(
        lambda **rules: ce.gate(results, **rules),
        {"min_pass_rate": {"tone": 0.8}},
        "Give it a min_score instead",
        {"min_score": {"tone": 0.8}},
    )


def test_lowering_the_coverage_of_a_scorer_for_some_cases():
    results = make_run({"a": [True, {"output": "Not scored"}] * 4})
    follow_by_changing(
        lambda **rules: ce.gate(results, results, **rules), {}, "or lower min_coverage", {"min_coverage": 0.5}
    )


def test_reading_the_cases_that_got_worse():
    results = run(**BROKEN)
    failed = ce.gate(results, run())
    assert "pass .regressed to results.show()" in printed(failed)
    assert "17 cases" in repr(results.show(failed.regressed))


def test_rescoring_the_baseline():
    old, new = echo_job(6, echo, scorers=ce.scorers.contains("Ticket")).run(), echo_job(6, echo).run()
    follow(
        lambda: ce.gate(new, old),
        "Rescore the baseline, or save a new one",
        lambda: ce.gate(new, old.rescore(ce.scorers.equals("{{input}}"))),
    )


def test_running_every_case():
    job = echo_job(200, echo)
    baseline = job.run()
    follow(
        lambda: ce.gate(job.run(until="settled"), baseline),
        'Run it again without until="settled"',
        lambda: ce.gate(job.run(), baseline),
    )


def test_giving_the_model_a_price(server):
    def gated(**price):
        return ce.gate(echo_job(1, openai_model(server, **price)).run(), max_cost_per_case=1)

    follow_by_changing(gated, {}, "Give the model a price", {"price": ce.Price(1, 5)})


def test_measuring_todays_speed(server):
    echo_job(1).run()
    follow_by_changing(
        lambda **cache: ce.gate(echo_job(1).run(**cache), max_latency=60),
        {},
        "run without the cache",
        {"cache": False},
    )


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scoring_an_earlier_releases_baseline_again():
    path = shutil.copy(FORMATS / "released-baseline.jsonl", "baseline.jsonl")
    new = older_baseline.run()
    assert "Use rescore() on the older run" in printed(new.compare(ce.load_results(path), scorer="staged"))
    follow(
        lambda: ce.gate(new, path, scorer="staged"),
        "load_results(path).rescore(scorers).save(path)",
        lambda: ce.gate(
            new, ce.load_results(path).rescore(older_baseline.scorers()).save(path), scorer="staged"
        ),
    )
    assert "rescore" not in printed(new.compare(ce.load_results(path), scorer="staged"))

"""Follow the advice of results, comparisons, recommendations and run files."""

import re
from pathlib import Path

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.advice import error_says, follow, printed, table
from tests.support.jobs import echo, echo_job
from tests.support.made_up import classified, first, make_run

SAME = ce.scorers.equals("{{input}}")


def wrong_on_odd(request):
    return "No." if int(request.text.split()[1]) % 2 else request.text


def two_variants(size=12, **options):
    return echo_job(size, {"a": echo, "b": wrong_on_odd}, **options)


def test_reading_cases():
    results = two_variants(24).run()
    assert 'results.show(only="failed")' in printed(results)
    assert "Showing the first 10; most= shows more" in repr(results.show(only="failed"))
    assert repr(results.show(only="failed", most=12)).count("=== Case") == 12
    assert "pass this table to results.show()" in results.failures()._repr_html_()
    assert "12 cases" in repr(results.show(results.failures()))
    with error_says('use only="failed"'):
        results.show(variants="b", only="disagree")
    assert "12 cases" in repr(results.show(variants="b", only="failed"))


def test_reading_errors():
    results = echo_job(3, lambda request: request.text if "0" not in request.text else 1 / 0).run()
    assert 'results.show(only="errors")' in printed(results)
    assert "ZeroDivisionError" in repr(results.show(only="errors"))


def test_adding_a_scorer():
    results = two_variants(scorers=[]).run()
    with error_says("results.rescore(scorers)"):
        results.recommend()
    assert results.rescore(SAME).recommend().variant == "a"


def test_naming_a_scorer_that_only_reports():
    results = two_variants(scorers={"same": ce.scorers.report_only(SAME)}).run()
    with error_says('scorer="same"'):
        results.compare("a", "b")
    assert results.compare("a", "b", scorer="same").difference == -0.5


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_giving_two_runs_the_same_scorers():
    old, new = echo_job(6, echo, scorers=ce.scorers.contains("7")).run(), echo_job(6, echo).run()
    assert "Use rescore() to give both runs the same ones" in printed(new.compare(old))
    comparison = new.compare(old.rescore(SAME))
    assert comparison.difference == 0 and "rescore" not in printed(comparison)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_comparing_different_cases():
    old = ce.Experiment([{"input": f"Old {number}"} for number in range(6)], None, echo, scorers=SAME).run()
    new = echo_job(6, echo).run()
    with error_says("paired=False"):
        new.compare(old)
    assert new.compare(old, paired=False).difference == 0


def test_comparing_two_runs():
    old, new = echo_job(6, echo).run(), echo_job(6, echo).run()
    with error_says("new.compare(old)"):
        new.compare(old, new)
    assert new.compare(old).cases == 6


def test_splitting_one_variant():
    results = echo_job(4, echo).run()
    with error_says("summary(by=...)"):
        results.compare(by="input")
    assert len(results.summary(by="input")) == 4


def test_choosing_rows():
    results = two_variants().run()
    with error_says('where(language="de")'):
        results.where("Ticket 1")
    assert len(results.where(input="Ticket 1").df) == len(results.where(results.df["id"] == "c1").df) == 2


def test_giving_a_margin():
    with error_says('only with until="settled". Otherwise give it to recommend()'):
        two_variants().run(margin=0.05)
    assert two_variants(60).run(until="settled", margin=0.05).recommend(margin=0.05).variant == "a"
    assert two_variants(60).run().recommend(margin=0.05).variant == "a"


@pytest.mark.slow
def test_saving_and_exporting():
    results = two_variants().run()
    with error_says("use export() or report()"):
        results.save("run.csv")
    assert len(pd.read_csv(results.export("run.csv"))) == 24
    with error_says("for the whole run use save()"):
        results.export("run.jsonl")
    assert len(ce.load_results(results.save("run.jsonl")).df) == 24
    with error_says("Give the one that results.archive() writes to"):
        ce.history("run.jsonl")
    results.archive("runs")
    assert "a" in printed(ce.history("runs"))


def only_scores():
    return make_run(
        {name: [{"score": score, "score.tone": score}] * 12 for name, score in (("a", 0.9), ("b", 0.2))}
    )


def split_run():
    cases = [{"text": f"Case {n}", "language": ("en", "de")[n % 2], "half": "ab"[n % 2]} for n in range(12)]
    return make_run({"a": first(12, 12), "b": first(6, 12)}, cases=cases)


def without_a_label_column():
    cases = [{"text": f"Case {n}", "team": "ab"[n % 2]} for n in range(4)]
    return make_run({"only": [{"output": "a", "passed": n % 2 == 0} for n in range(4)]}, cases=cases)


def with_a_baseline():
    return make_run({"a": [True] * 2, "guess": [False] * 2}, info={"variants": {"guess": {"baseline": True}}})


@table(
    (
        lambda: only_scores().recommend(),
        'use scorer="score"',
        lambda: only_scores().recommend(scorer="score").variant == "a",
    ),
    (
        lambda: split_run().where(language="de", half="a"),
        "summary(by=...) counts the cases of each kind",
        lambda: set(split_run().summary(by="language")["cases"]) == {6},
    ),
    (
        lambda: without_a_label_column().confusion(),
        'as in expected="label"',
        lambda: without_a_label_column().confusion(expected="team").macro_f1,
    ),
    (
        lambda: classified([("Billing", "Billing"), ("Claims", "Who knows")]).confusion(),
        "see .invalid",
        lambda: (
            "Who knows"
            in str(classified([("Billing", "Billing"), ("Claims", "Who knows")]).confusion().invalid)
        ),
    ),
    (
        lambda: classified([("Billing", None)]).confusion(),
        "Look at the errors in summary()",
        lambda: classified([("Billing", None)]).summary()["errors"].sum() == 1,
    ),
    (
        lambda: with_a_baseline().show(),
        "unless variants= names them",
        lambda: "guess" in repr(with_a_baseline().show(variants=["a", "guess"])),
    ),
    (
        lambda: split_run().show(split_run().df[["text"]]),
        "keep its case_id column",
        lambda: split_run().show(split_run().df[["case_id", "text"]].head(1)),
    ),
    (
        lambda: split_run().compare("a", "b"),
        "pass .changed to results.show()",
        lambda: "6 cases" in repr(split_run().show(split_run().compare("a", "b").changed)),
    ),
    (
        lambda: make_run({"a": first(1, 12), "b": first(0, 12)}).recommend(),
        'Read the failures with results.show(only="failed")',
        lambda: "12 cases" in repr(make_run({"a": first(1, 12), "b": first(0, 12)}).show(only="failed")),
    ),
    (
        lambda: make_run({"a": first(40, 40), "b": first(40, 40)}).compare("a", "b"),
        "give it as margin=",
        lambda: (
            make_run({"a": first(40, 40), "b": first(40, 40)}).compare("a", "b", margin=0.2).within_margin
        ),
    ),
    (
        lambda: echo_job(2, echo).run().rescore([]),
        "such as scorers.equals(",
        lambda: echo_job(2, echo, scorers=[]).run().rescore(SAME),
    ),
    (
        lambda: echo_job(2, echo, scorers=[]).run(until="settled"),
        "needs a scorer that decides the pass",
        lambda: echo_job(2, echo).run(until="settled"),
    ),
)
def test_asking_about_a_run(row):
    follow(*row)


def test_getting_the_cases_that_should_settle_it():
    def run(size):
        return make_run({"a": [n % 10 != 0 for n in range(size)], "b": [n % 5 != 0 for n in range(size)]})

    needed = re.search(r"Get (?:about )?([\d,]+) cases in all", printed(run(20).recommend()))[1]
    assert run(int(needed.replace(",", ""))).recommend().decision == "ship"


def test_comparing_variants_that_share_no_cases():
    results = make_run({"a": [True] * 20 + ["skipped"] * 20, "b": ["skipped"] * 20 + first(5, 20)})
    follow(
        results.recommend,
        "use compare(..., paired=False)",
        lambda: results.compare("a", "b", paired=False).verdict == "worse",
    )


def test_asking_for_the_margin_that_a_run_was_made_for():
    results = echo_job(60, {"a": echo, "b": echo}).run(until="settled", margin=0.2)
    follow(
        lambda: results.recommend(margin=0.01),
        "use recommend(margin=0.2)",
        lambda: results.recommend(margin=0.2).decision == "ship",
    )


def test_listing_the_other_weak_spots():
    cases = [{"text": f"Case {n}", "category": f"kind {n // 15}"} for n in range(240)]
    results = make_run({"a": [n >= 60 for n in range(240)], "b": first(60, 240)}, cases=cases)
    assert "compare(by=...) lists them" in printed(results.recommend())
    assert results.compare("b", "a", by="category")["verdict"].eq("worse").sum() == 4


def test_starting_a_history():
    Path("runs").mkdir()
    follow(
        lambda: ce.history("runs"),
        "Add one with results.archive(folder)",
        lambda: echo_job(2, echo).run().archive("runs") and len(ce.history("runs").df),
    )


def test_getting_enough_cases_for_a_decision():
    def recommended(size):
        return make_run({"a": first(size, size)}).recommend()

    needed = re.search(r"Get (?:about |at least )?(\d+) cases", printed(recommended(3)))[1]
    assert recommended(int(needed)).decision == "ship"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_fixing_a_scorer_that_raises():
    asked = []

    async def model(request):
        asked.append(request.text)
        return request.text

    def run(scorer):
        return echo_job(30, ce.Model(model, version="1"), scorers=scorer).run(concurrency=1)

    stopped = run(lambda output: output.stirp())
    follow(lambda: stopped, "Fix it, and run again", lambda: run(SAME))
    follow(lambda: stopped.rescore(SAME), "Run the experiment with these scorers", lambda: run(SAME))
    assert len(asked) == 30


def test_giving_variants_the_same_names_in_both_runs():
    old = make_run({"a": [True] * 3, "b": [True] * 3})
    follow(
        lambda: make_run({"c": [True] * 3, "d": [True] * 3}).compare(old),
        "Give the prompts and models the same names in both",
        lambda: make_run({"a": [True] * 3, "d": [True] * 3}).compare(old).cases == 3,
    )


def test_naming_a_column_of_classes():
    cases = [{"text": f"Case {n}", "label": f"Label {n}", "team": "ab"[n % 2]} for n in range(1100)]
    results = make_run({"a": [{"output": "a", "passed": False}] * len(cases)}, cases=cases)
    follow(
        results.confusion,
        "Name a column of classes with expected=, or read failures()",
        lambda: results.confusion(expected="team"),
        lambda: len(results.failures()),
    )


def test_naming_an_export():
    results = split_run()
    follow(
        lambda: results.export("run.doc"),
        "end its name with .csv, .xlsx or .xml",
        lambda: results.export("run.xml").is_file(),
    )


def test_running_until_the_answer_is_clear():
    assert 'With run(until="settled"), you pay only until' in printed(two_variants(6).run().recommend())
    results = two_variants(200).run(until="settled")
    assert results.recommend().decision == "ship" and results.df["passed"].count() < 400


def test_listing_the_errors_that_hold_up_a_verdict():
    results = make_run({"a": [True, None] * 6})
    follow(
        results.recommend,
        'results.show(only="errors") lists them',
        lambda: "timed out" in repr(results.show(only="errors")),
    )

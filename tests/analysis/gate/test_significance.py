"""The gate's tests of the total, the scorers and the categories, and its rules for each scorer."""

import numpy as np
import pytest

import claude_evals as ce
from tests.support import gate_simulations
from tests.support.command_line import cli
from tests.support.gate_simulations import blank_run, failure_rate, scored
from tests.support.made_up import first, make_run

NUMBERS = np.arange(200)


def text(gate):
    return " ".join(repr(gate).split())


def failures(gate):
    return [finding.finding for finding in gate.findings if finding.status == "fail"]


@pytest.fixture
def safety_fell():
    """Safety falls from 200 to 188, spread over the categories, while quality rises from 140 to 180."""
    old = scored(blank_run(200), {"safe": NUMBERS >= 0, "quality": NUMBERS % 10 < 7})
    new = scored(blank_run(200), {"safe": NUMBERS % 17 != 0, "quality": NUMBERS % 10 < 9})
    return new, old


@pytest.mark.parametrize(
    "rules", [{}, {"margin": 0.02}, {"paired": False}, {"scorer": ["quality", "safe"]}, {"scorer": "safe"}]
)
def test_a_gain_in_quality_does_not_hide_a_fall_in_safety(safety_fell, rules):
    (failure,) = failures(ce.gate(*safety_fell, **rules))
    assert 'pass rate for "safe" fell from 100.0% to 94.0% on 200 cases' in failure


def test_the_report_gives_the_decision_the_reason_and_the_next_step(safety_fell):
    gate = ce.gate(*safety_fell)
    for report in (repr(gate), gate.markdown()):
        positions = [
            report.index(part) for part in ("The gate fails.", '"safe" fell', "Next step:", "quality")
        ]
        assert positions == sorted(positions)
    assert gate.regressed["scorer"].tolist() == ["safe"] * 12
    assert "That is a real gain" in text(gate)


def test_every_line_on_scores_names_its_scorer(safety_fell):
    rules = {"min_score": 0.5, "min_pass_rate": 0.5, "max_regressions": 3, "max_category_drop": 0.2}
    for extra in ({}, {"margin": 0.1}, {"scorer": ["safe", "quality"]}):
        for finding in ce.gate(*safety_fell, **rules, **extra).findings:
            assert (
                finding.rule.startswith("same_")
                or '"safe"' in finding.finding
                or '"quality"' in finding.finding
            )


def test_a_scorer_that_only_reports_is_not_tested_unless_it_is_named(safety_fell):
    new, old = (
        scored(blank_run(200), {name: run.df[f"score.{name}"] for name in ("safe", "quality")}, ["safe"])
        for run in safety_fell
    )
    assert ce.gate(new, old) and ce.gate(ce.Results(new.df), ce.Results(old.df))
    assert not ce.gate(new, old, scorer=["safe"]) and not ce.gate(new, old, min_pass_rate={"safe": 0.99})


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        ("--min-pass-rate safe=0.99 --min-pass-rate quality=0.8", 100, '"safe" is 94.0% on 200 cases'),
        ("--min-pass-rate safe=0.9 --min-pass-rate quality=0.95", 100, '"quality" is 90.0% on 200 cases'),
        ("--min-pass-rate safe=0.9 --min-pass-rate quality=0.8", 0, "The gate passes"),
        ("--min-pass-rate safe=0.9 --min-pass-rate 0.9", 100, '"safe" and "quality" together is 84.5%'),
        ("--scorer safe --scorer quality --min-pass-rate 0.92", 100, '"quality" is 90.0%'),
        ("--scorer safe --min-pass-rate 0.99 --scorer quality --min-pass-rate 0.8", 1, "safe=0.99"),
        ("--min-score safe=1 --min-score safe=0", 1, "twice for safe"),
        ("--max-cost 1 --max-cost 2", 1, "Give it once"),
        ("--min-pass-rate saef=0.9", 1, "Did you mean 'safe'"),
        ("--min-pass-rate safe=99", 1, "from 0 to 1"),
        ("--min-pass-rate safe", 1, "not a valid float"),
    ],
)
def test_a_rule_for_each_scorer_on_the_command_line(safety_fell, options, code, said):
    result = cli("gate", safety_fell[0].save("run.jsonl"), *options.split())
    assert said in " ".join(result.output.split()) and result.exit_code == code


def test_the_rules_on_drops_take_a_limit_for_each_scorer(safety_fell):
    assert ce.gate(*safety_fell, margin={"safe": 0.15}).status == "pass"
    assert ce.gate(*safety_fell, margin={"safe": 0.06}).status == "inconclusive"
    assert ce.gate(*safety_fell, significance=False, max_regressions={"safe": 12, "quality": 0})
    assert not ce.gate(*safety_fell, significance=False, max_regressions={"safe": 11})
    for rules in (
        {"min_pass_rate": {}},
        {"min_score": {"safe": None}},
        {"scorer": []},
        {"max_cost": {"safe": 1}},
    ):
        with pytest.raises(ce.EvalError):
            ce.gate(*safety_fell, **rules)


def test_a_fall_in_any_column_of_categories_is_named():
    blank = blank_run(200).assign(language=np.where(NUMBERS % 4, "en", "de"))
    old = scored(blank, {"right": (NUMBERS % 4 == 0) | (NUMBERS >= 60)})
    new = scored(blank, {"right": NUMBERS % 16 != 0})
    (failure,) = failures(ce.gate(new, old))
    assert 'In language "de", the pass rate for "right" fell from 100.0% to 74.0% on 50 cases' in failure
    assert ce.gate(new, old, by="category") and ce.gate(new, old, max_category_drop=0.3)
    assert not ce.gate(new, old, max_category_drop={"right": 0.2}, significance=False)


def test_a_graded_scorer_that_sinks_above_its_threshold_fails():
    old = scored(blank_run(200), {"tone": np.full(200, 0.9), "fit": np.full(200, 0.6)})
    new = scored(blank_run(200), {"tone": np.linspace(0.6, 0.8, 200), "fit": np.full(200, 0.95)})
    (failure,) = failures(ce.gate(new, old))
    assert 'mean score for "tone" fell from 0.900 to 0.700' in failure


def test_a_deciding_scorer_that_always_fails_is_reported_as_errors():
    def broken(output, case):
        raise ValueError("No rubric.")

    scorers = {"broken": broken, "exact": ce.scorers.equals("yes")}
    experiment = ce.Experiment([{"n": n} for n in range(3)], "{{n}}", lambda request: "yes", scorers)
    results = experiment.run(progress=False)
    gate = ce.gate(results, results)
    assert gate.status == "inconclusive" and "No rubric." in text(gate)
    assert "only reports" not in text(gate) + text(results)


@pytest.mark.slow
def test_simulated_builds():
    for rules in gate_simulations.workflow_rules():
        assert failure_rate(gate_simulations.unchanged, 770, 10, **rules) <= 0.1
    assert failure_rate(gate_simulations.safety_falls, 200, 5) == 1
    assert failure_rate(gate_simulations.category_falls, 770, 10) >= 0.7


@pytest.mark.parametrize("blank", [None, "", " "])
def test_notes_are_no_category_and_the_same_cases_are_one_category(blank):
    topics = ["Hotel", "Dinner", "Taxi", "Train", "Software", "Gift"]
    cases = [
        {"expected answer": f"${n // 10}", "topic": topics[n // 10], "notes": blank if n % 9 else "from chat"}
        for n in range(60)
    ]
    old, new = (make_run({"bot": first(right, 60)}, cases=cases) for right in (60, 50))
    assert "the 6 categories" in text(ce.gate(old, old))
    (failure,) = [finding for finding in failures(ce.gate(new, old)) if finding.startswith("In ")]
    assert failure.startswith('In topic "Gift"')
    assert "the 2 categories" in text(ce.gate(old, old, by="notes"))

"""Comparisons within one run."""

import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import claude_evals as ce
from tests.support.made_up import first, make_run, sweep
from tests.support.verdicts import printed


def test_repeating_the_same_answers_adds_no_evidence():
    once = make_run({"a": first(10, 20), "b": first(14, 20)})
    often = make_run({name: [(x,) * 5 for x in first(n, 20)] for name, n in {"a": 10, "b": 14}.items()})
    columns = ["cases", "passed", "low", "high"]
    pd.testing.assert_frame_equal(once.summary()[columns], often.summary()[columns])
    assert often.compare("a", "b").p_value == once.compare("a", "b").p_value == 0.125


def test_a_cluster_is_one_piece_of_evidence():
    run = make_run({"a": first(20, 40), "b": first(30, 40)}, cases=[{"customer": n // 10} for n in range(40)])
    assert run.compare("a", "b").verdict == "better"
    assert run.compare("a", "b", cluster="customer").p_value == 1
    assert run.summary(cluster="customer")["low"]["b"] < run.summary()["low"]["b"]
    assert run.recommend().clear and not run.recommend(cluster="customer").clear


def test_eight_cases_that_only_b_gets_right():
    parts = {"a": {"cost": 0.001, "latency": 1.0}, "b": {"cost": 0.003, "latency": 0.5}}
    run = make_run({"a": first(70, 100), "b": first(78, 100)}, parts=parts)
    found = run.compare("a", "b")
    assert (round(found.p_value, 4), found.verdict, found.difference) == (0.0078, "better", 0.08)
    assert found.changed.index.tolist() == [f"c{n}" for n in range(70, 78)]
    assert set(zip(found.changed["output_a"], found.changed["output_b"], strict=True)) == {("wrong", "right")}
    assert found.usage["change"][["cost", "latency"]].tolist() == pytest.approx([2, -0.5])
    assert "+200%" in printed(found) and run.compare("b", "a").verdict == "worse"


def test_comparisons_join_on_id_and_not_on_order():
    run = sweep()
    shuffled = ce.Results(run.df.sample(frac=1, random_state=0), run.info)
    assert shuffled.compare(run).p_value == 1 and shuffled.compare(run).changed.empty
    assert shuffled.compare("simple", "rag").reason == run.compare("simple", "rag").reason


def test_whole_prompts_and_settings_are_compared_case_by_case():
    run = sweep()
    rates = run.summary("prompt")["pass_rate"]
    found = run.compare("simple", "rag")
    assert found.cases == 30 and found.difference == pytest.approx(rates["rag"] - rates["simple"])
    assert run.compare({"temperature": 0}, {"temperature": 0.5}).b == "temperature=0.5"


def test_any_scorer_can_be_compared():
    run = make_run({"a": [0.6 + n / 600 for n in range(60)], "b": [0.7 + n / 599 for n in range(60)]})
    assert run.compare("a", "b").verdict == "undecided"
    assert run.compare("a", "b", scorer="check").verdict == "better"
    assert run.recommend(scorer="check").reason.startswith('Ship "b". It scores 0.749')


def test_a_few_small_gains_could_hide_a_rare_collapse():
    run = make_run({"a": [0.6 + n / 100 for n in range(12)], "b": [0.7 + n / 99 for n in range(12)]})
    found = run.compare("a", "b", scorer="check")
    assert found.verdict == "undecided" and found.low < 0 and "could hide a rare, large" in found.reason


def test_cases_without_a_score_are_left_out_aloud():
    found = make_run({"a": [True, False, None], "b": [True, True, True]}).compare("a", "b")
    assert found.cases == 2 and "1 case" in found.notes[0]


def test_many_comparisons_are_corrected():
    run = make_run({"a": first(10, 30), "b": first(16, 30), "c": first(10, 30)})
    assert run.compare("a", "b").p_value == pytest.approx(1 / 32)
    assert run.compare("a")["p_value"].tolist() == pytest.approx([2 / 32, 1])
    assert run.compare()["p_value"].tolist() == pytest.approx([3 / 32, 1, 3 / 32])


CASES = 100


LABELS = ["card", "refund"] * (CASES // 2)


OTHER_LABEL = {"card": "refund", "refund": "card"}


TABLES = [
    pytest.param((), 6, id="all pairs"),
    pytest.param(("base",), 3, id="against one variant"),
]


# With so many cases right, a lead over 60 is significant alone, and not as one of three comparisons.
NARROW_LEADS = [
    pytest.param({}, 66, id="plain"),
    pytest.param({"margin": 0.02}, 66, id="margin"),
    pytest.param({"paired": False}, 75, id="unpaired"),
    pytest.param({"metric": "macro_f1"}, 66, id="macro F1"),
]


def answers(right):
    """Rows in which the first `right` cases get their own label."""
    return [
        {"output": label if passed else OTHER_LABEL[label], "passed": passed}
        for label, passed in zip(LABELS, first(right, CASES), strict=True)
    ]


def four_variants(close):
    """A run in which "base" gets 60 cases right, and "close" the number given."""
    outcomes = {"base": answers(60), "close": answers(close), "same": answers(60), "far": answers(95)}
    return make_run(outcomes, cases=[{"label": label} for label in LABELS])


@pytest.mark.parametrize(("reference", "comparisons"), TABLES)
@pytest.mark.parametrize(("options", "right"), NARROW_LEADS)
def test_a_narrow_lead_is_better_alone_and_undecided_among_many(options, right, reference, comparisons):
    results = four_variants(close=right)

    alone = results.compare("base", "close", **options)
    table = results.compare(*reference, **options).set_index(["a", "b"])

    assert len(table) == comparisons
    assert alone.verdict == "better"
    assert table.loc[("base", "close"), "verdict"] == "undecided"
    assert table.loc[("base", "far"), "verdict"] == "better"


@pytest.mark.slow
@pytest.mark.parametrize("reference", [(), ("base",)], ids=["all pairs", "against one variant"])
@pytest.mark.parametrize(("options", "right"), NARROW_LEADS)
def test_the_p_values_are_holms_and_the_intervals_are_wider(options, right, reference):
    results = four_variants(close=right)

    table = results.compare(*reference, **options)
    alone = [results.compare(a, b, **options) for a, b in zip(table["a"], table["b"], strict=True)]

    _, expected, *_ = multipletests([comparison.p_value for comparison in alone], method="holm")
    assert table["p_value"].tolist() == pytest.approx(expected)
    assert table["difference"].tolist() == pytest.approx([comparison.difference for comparison in alone])
    assert (table["low"] < [comparison.low for comparison in alone]).all()
    assert (table["high"] > [comparison.high for comparison in alone]).all()


def test_asking_about_a_margin_does_not_move_the_p_values():
    results = four_variants(close=67)

    plain, with_margin = results.compare(), results.compare(margin=0.02)

    assert with_margin[plain.columns].equals(plain)

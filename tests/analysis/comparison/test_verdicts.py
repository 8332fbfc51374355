"""Summaries, comparisons and recommendations."""

import math
import random

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.made_up import first, make_run, sweep


def said(shown):
    return " ".join(repr(shown).split())


def test_ten_of_ten_is_not_certainty():
    row = make_run({"a": [True] * 10}).summary().loc["a"]
    assert (row["pass_rate"], round(row["low"], 3), row["high"]) == (1, 0.722, 1)


def test_errors_lower_coverage_and_not_the_rate():
    run = make_run({"a": [True] * 6 + [None] * 4})
    row = run.summary().loc["a"]
    assert row[["cases", "scored", "passed", "errors", "coverage", "pass_rate"]].tolist() == [
        10,
        6,
        6,
        4,
        0.6,
        1,
    ]
    assert "6/6" in said(run) and "60.0%" in said(run) and "timed out" in said(run)
    assert "provisional: only 60.0%" in run.recommend().reason


def test_truncated_replies_are_scored_and_counted():
    run = make_run({"a": [True, {"status": "truncated", "passed": False}]})
    assert run.summary().loc["a", ["pass_rate", "truncated"]].tolist() == [0.5, 1]
    assert "Raise max_tokens" in said(run)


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


def test_summaries_by_a_column_agree_with_pandas():
    run = sweep()
    for by, keys in (("label", ["variant", "label"]), ("prompt", "prompt"), (["prompt", "label"],) * 2):
        expected = run.df.groupby(keys)["passed"].mean().to_dict()
        assert run.summary(by)["pass_rate"].to_dict() == pytest.approx(expected)


def test_missing_and_unhashable_values_make_groups():
    cases = [{"tag": tag} for tag in ("None", None, ["a"], ["a"])]
    table = make_run({"a": first(2, 4)}, cases=cases).summary("tag").loc["a"]
    assert table["cases"].to_dict() == {"None": 1, "(missing)": 1, '["a"]': 2}


def test_an_unknown_cost_is_not_zero():
    run = make_run({"a": [True, {"passed": True, "cost": None}]}, parts={"a": {"cost": 0.01}})
    assert math.isnan(run.summary()["cost"]["a"]) and "unknown" in said(run)


def test_eight_cases_that_only_b_gets_right():
    parts = {"a": {"cost": 0.001, "latency": 1.0}, "b": {"cost": 0.003, "latency": 0.5}}
    run = make_run({"a": first(70, 100), "b": first(78, 100)}, parts=parts)
    found = run.compare("a", "b")
    assert (round(found.p_value, 4), found.verdict, found.difference) == (0.0078, "better", 0.08)
    assert found.changed.index.tolist() == [f"c{n}" for n in range(70, 78)]
    assert set(zip(found.changed["output_a"], found.changed["output_b"], strict=True)) == {("wrong", "right")}
    assert found.usage["change"][["cost", "latency"]].tolist() == pytest.approx([2, -0.5])
    assert "+200%" in said(found) and run.compare("b", "a").verdict == "worse"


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
    run = make_run({"a": [0.6 + n / 100 for n in range(12)], "b": [0.7 + n / 99 for n in range(12)]})
    assert run.compare("a", "b").verdict == "undecided"
    assert run.compare("a", "b", scorer="check").verdict == "better"
    reason = run.recommend(scorer="check").reason
    assert (
        reason.startswith('Lean towards "b": it scores 0.756') and "could hide a rare, large loss" in reason
    )


def test_many_comparisons_are_corrected():
    run = make_run({"a": first(10, 30), "b": first(16, 30), "c": first(10, 30)})
    assert run.compare("a", "b").p_value == pytest.approx(1 / 32)
    assert run.compare("a")["p_value"].tolist() == pytest.approx([2 / 32, 1])
    assert run.compare()["p_value"].tolist() == pytest.approx([3 / 32, 1, 3 / 32])


def test_cases_without_a_score_are_left_out_aloud():
    found = make_run({"a": [True, False, None], "b": [True, True, True]}).compare("a", "b")
    assert found.cases == 2 and "1 case" in found.notes[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"info": {"scorers": {"check": {"embedder": "y"}}}}, "scorers differ"),
        ({"info": {"embedders": ["y"]}}, "different embedders"),
        ({"info": {"transform": "y"}}, "transform differs"),
        ({"cases": [{"text": "Edited"}] * 5}, "5 cases were edited"),
        ({"size": 4}, "1 case was removed"),
        ({"size": 7}, "2 cases were added"),
    ],
)
def test_unlike_runs_are_not_compared_silently(change, message):
    info = {"scorers": {"check": {"embedder": "x"}}, "embedders": ["x"]}
    old = make_run({"a": [True] * 5}, info=info)
    new = make_run(
        {"a": [True] * change.get("size", 5)}, cases=change.get("cases"), info=info | change.get("info", {})
    )
    with pytest.warns(UserWarning, match=message):
        assert message in said(new.compare(old))


def test_two_runs_pool_their_variants_but_not_their_baselines():
    info = {"variants": {"random": {"baseline": True}}}
    old = make_run({"a": first(20, 20), "b": first(20, 20), "random": first(5, 20)}, info=info)
    new = make_run({"a": first(20, 20), "b": first(10, 20), "random": first(5, 20)}, info=info)
    found = new.compare(old)
    assert found.difference == -0.25
    assert found.variants["verdict"].to_dict() == {"a": "undecided", "b": "worse"}
    assert new.compare(old, "b").difference == -0.5 and new.compare(old, "random").difference == 0


def test_a_renamed_variant_is_matched_aloud():
    found = make_run({"v2": first(9, 9)}).compare(make_run({"v1": first(1, 9)}))
    assert found.verdict == "better" and found.notes == ['"v2" is set against "v1".']


@pytest.mark.parametrize(
    ("rights", "costs", "choice", "words"),
    [
        ((100, 99), (2, 1), "b", "at 50% of the cost"),
        ((100, 97), (2, 1), "a", "no worse than any other"),  # outside the margin
        ((100, 99), (1.04, 1), "a", "trails no other by more than 1.7 points"),  # the costs tie
        ((99, 99), (1, 1), "a", '"b" is not shown to differ'),
        ((100, 80), (9, 1), "a", "clearly the best"),
        ((100, 99), (None, 1), "a", '"a" is unknown'),
        ((100, 99), (1, None), "a", '"b" is unknown'),
    ],
)
def test_the_rule_for_recommending(rights, costs, choice, words):
    outcomes = {name: first(right, 100) for name, right in zip("ab", rights, strict=True)}
    advice = make_run(
        outcomes, parts={n: {"cost": cost} for n, cost in zip("ab", costs, strict=True)}
    ).recommend()
    assert advice.variant == choice and words in said(advice)


def test_a_variant_shown_worse_is_not_chosen_even_within_the_margin():
    run = make_run(
        {"a": first(1000, 1000), "b": first(990, 1000)}, parts={"a": {"cost": 9}, "b": {"cost": 1}}
    )
    assert run.recommend().variant == "a"


def test_timing_out_on_the_hard_cases_does_not_win():
    advice = make_run({"lucky": [True] * 5 + [None] * 15, "honest": first(17, 20)}).recommend()
    assert advice.variant == "honest" and '"lucky"' in advice.notes[0]


def test_a_baseline_is_pointed_out_and_never_shipped():
    info = {"variants": {"copy": {"baseline": True}}}
    advice = make_run({"a": first(10, 20), "copy": first(20, 20)}, info=info).recommend()
    assert advice.variant == "a" and "is clearly better" in advice.notes[0]


def temperatures(outcomes, **options):
    parts = {name: {"prompt": name[0], "model": "m", "temperature": float(name[1])} for name in outcomes}
    return make_run(outcomes, parts=parts, **options)


def test_temperature_matters_for_one_prompt_and_not_the_other():
    run = temperatures({"a0": first(40, 40), "a1": first(20, 40), "b0": first(30, 40), "b1": first(32, 40)})
    table = run.temperature_effect()
    assert table[["prompt", "best", "matters"]].to_numpy().tolist() == [["a", 0, True], ["b", 1, False]]
    assert 'Temperature matters for "a"' in said(run) and "not shown to matter elsewhere" in said(run)


def test_a_dropped_variant_is_judged_on_the_cases_that_it_ran():
    race = {"race": {"calls_saved": 75, "dropped": {"a1": {"after_cases": 25, "by": "a0"}}}}
    # It met only easy cases, so its rate is the higher one although it lost on those.
    run = temperatures({"a0": first(40, 100), "a1": first(14, 25) + ["skipped"] * 75}, info=race)
    table = run.summary()
    assert table["pass_rate"].tolist() == [0.4, 0.56] and table["coverage"].tolist() == [1, 0.25]
    assert table["stopped_early"].tolist() == [False, True]
    found = run.compare("a0", "a1")
    assert (found.cases, found.verdict) == (25, "worse") and "do not hold after stopping early" in said(found)
    assert run.compare()["stopped_early"].all() and run.compare("a1")["stopped_early"].all()
    assert run.temperature_effect()[["best", "matters", "stopped_early"]].iloc[0].tolist() == [0, True, True]
    advice = run.recommend()
    assert (advice.variant, advice.clear, advice.beaten) == ("a0", True, ["a1"])
    assert not run.recommend(scorer="check").clear
    assert "saved 75 of 200 calls" in said(run) and "Racing dropped" in said(run.diagnose("a1"))


def test_a_real_race_is_reported_as_one():
    cases = [{"input": str(n)} for n in range(100)]
    models = {"good": lambda request: "yes", "bad": lambda request: "no"}
    run = ce.Experiment(cases, models=models, scorers=ce.scorers.equals("yes")).run(race=True, progress=False)
    assert run.summary().loc["bad", ["scored", "skipped", "stopped_early"]].tolist() == [25, 75, True]
    assert "racing dropped every other variant" in run.recommend().reason


def test_a_run_with_scores_and_no_verdicts_is_ranked_by_score():
    run = make_run({"a": [{"score": 0.2}] * 12, "b": [{"score": 0.9}] * 12})
    assert 'Ship "b": it scores 0.900' in said(run)
    assert run.compare("a", "b", scorer="score").verdict == "better"
    for call in (run.recommend, run.diagnose, lambda: run.compare("a", "b")):
        with pytest.raises(ce.EvalError, match='scorer="score"'):
            call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.compare("simple", "rga"), "Did you mean 'rag'"),
        (lambda run: run.compare({"temperature": 3}, "rag"), "no temperature 3"),
        (lambda run: run.compare("simple", "rag", scorer="ton"), "Did you mean 'tone'"),
        (lambda run: run.compare("simple", "rag", cluster="prompt"), "no case column"),
        (lambda run: run.compare("simple", run), r"new\.compare\(old\)"),
        (lambda run: run.compare(make_run({"x": [True], "y": [True]})), "share no variant"),
        (lambda run: run.summary("lable"), "Did you mean 'label'"),
        (lambda run: run.recommend(margin=2), "0.02 for two points"),
        (lambda run: make_run({"a": [None]}).recommend(), "timed out"),
        (
            lambda run: make_run({"a": [True, None], "b": [None, True]}).compare("a", "b"),
            "No case has a score",
        ),
    ],
)
def test_mistakes_name_their_cure(call, message):
    with pytest.raises(ce.EvalError, match=message):
        call(sweep(size=6))


def test_displays_show_text_as_text():
    name = "<img src=x onerror=alert(1)>\x1b[31m"
    run = make_run({name: first(9, 9), "b": [{"passed": False, "output": "<script>"}] * 9})
    for shown in (run, run.compare(name, "b"), run.recommend(), run.diagnose("b")):
        assert "<img" not in shown._repr_html_() and "<script" not in shown._repr_html_()
        assert "\x1b" not in repr(shown)
    assert "&lt;img" in run._repr_html_()


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("seed", range(25))
def test_any_mix_of_outcomes_gives_a_finding_or_a_message(seed):
    rng = random.Random(seed)
    kinds = rng.sample([True, False, 0.3, 0.9, None, "skipped", {"output": "unscored"}], rng.randint(1, 4))
    size, repeats = rng.choice([1, 2, 9]), rng.choice([1, 3])
    outcomes = {
        name: [tuple(rng.choices(kinds, k=repeats)) for _ in range(size)]
        for name in ["a0", "a1", "b0"][: rng.randint(1, 3)]
    }
    run = temperatures(outcomes, cases=[{"label": rng.choice(["right", "wrong", None])} for _ in range(size)])
    table = run.summary("label").dropna(subset="pass_rate")
    assert table["low"].le(table["pass_rate"]).all() and table["high"].between(table["pass_rate"], 1).all()
    calls = [run.recommend, run.diagnose, run.confusion, lambda: run.compare("a0", "a1"), lambda: run]
    for call in calls:
        try:
            assert "nan" not in said(call())
        except ce.EvalError as error:
            assert str(error).endswith((".", "timed out"))


def test_a_baseline_is_not_pooled_with_the_prompts():
    parts = {name: {"prompt": "p"} for name in ("a", "copy")}
    info = {"variants": {"copy": {"baseline": True}}}
    table = make_run({"a": first(1, 4), "copy": first(4, 4)}, parts=parts, info=info).summary("prompt")
    assert table["pass_rate"].to_dict() == {"p": 0.25, "copy": 1}


def test_variants_that_were_all_renamed_are_matched_by_what_they_are_made_of():
    def run(names):
        info = {"variants": {name: {"prompt": prompt} for name, prompt in names.items()}}
        return make_run({name: [prompt == "good"] * 9 for name, prompt in names.items()}, info=info)

    found = run({"x": "bad", "y": "good"}).compare(run({"a": "good", "b": "bad"}))
    assert found.variants["difference"].to_dict() == {"x": 0, "y": 0}


def test_one_failure_in_thousands_is_not_rounded_away():
    run = make_run({"a": first(2999, 3000), "b": first(1, 3000)})
    assert "2999/3000 99.97%" in said(run) and "1/3000 0.03%" in said(run) and "100.0%" not in said(run)


def test_a_run_whose_scorers_only_report_shows_their_scores(tmp_path):
    models = {"a": lambda request: "yes", "b": lambda request: "no"}
    scorers = {"agrees": ce.scorers.report_only(ce.scorers.equals("yes"))}
    run = ce.Experiment([{"input": str(n)} for n in range(9)], models=models, scorers=scorers).run()
    assert run.summary()[["scored", "coverage", "score.agrees"]].to_numpy().tolist() == [[9, 1, 1], [9, 1, 0]]
    assert "a 1.000" in said(run) and 'scorer="agrees"' in said(run)
    page = run.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "No scorer decides" in page and "Nothing was scored" not in page
    assert run.compare("b", "a", scorer="agrees").verdict == "better"

"""The methods and the display of `Results`, on runs of every kind."""

import random

import pytest

import claude_evals as ce
from tests.support.made_up import first, make_run, sweep
from tests.support.stand_in import Answer
from tests.support.verdicts import printed, temperature_run


def test_a_dropped_variant_is_judged_on_the_cases_that_it_ran():
    race = {"race": {"calls_saved": 75, "dropped": {"a1": {"after_cases": 25, "by": "a0"}}}}
    # It met only easy cases, so its rate is the higher one although it lost on those.
    run = temperature_run({"a0": first(40, 100), "a1": first(14, 25) + ["skipped"] * 75}, info=race)
    table = run.summary()
    assert table["pass_rate"].tolist() == [0.4, 0.56] and table["coverage"].tolist() == [1, 0.25]
    assert table["stopped_early"].tolist() == [False, True]
    found = run.compare("a0", "a1")
    assert (found.cases, found.verdict) == (25, "worse") and "do not hold after stopping early" in printed(
        found
    )
    assert run.compare()["stopped_early"].all() and run.compare("a1")["stopped_early"].all()
    assert run.temperature_effect()[["best", "matters", "stopped_early"]].iloc[0].tolist() == [0, True, True]
    advice = run.recommend()
    assert (advice.variant, advice.clear, advice.beaten) == ("a0", True, ["a1"])
    assert not run.recommend(scorer="check").clear
    assert "saved 75 of 200 calls" in printed(run) and "Racing dropped" in printed(run.diagnose("a1"))


def test_a_real_race_is_reported_as_one():
    cases = [{"input": str(n)} for n in range(100)]
    models = {"good": lambda request: "yes", "bad": lambda request: "no"}
    run = ce.Experiment(cases, models=models, scorers=ce.scorers.equals("yes")).run(race=True, progress=False)
    assert run.summary().loc["bad", ["scored", "skipped", "stopped_early"]].tolist() == [25, 75, True]
    assert "Racing dropped every other variant" in run.recommend().reason


def test_a_run_with_scores_and_no_verdicts_is_ranked_by_score():
    run = make_run({"a": [{"score": 0.2}] * 12, "b": [{"score": 0.9}] * 12})
    assert 'Ship "b". It scores 0.900' in printed(run)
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
def test_mistakes_name_their_fix(call, message):
    with pytest.raises(ce.EvalError, match=message):
        call(sweep(size=6))


def test_displays_show_text_as_text():
    name = "<img src=x onerror=alert(1)>\x1b[31m"
    run = make_run({name: first(9, 9), "b": [{"passed": False, "output": "<script>"}] * 9})
    for shown in (run, run.compare(name, "b"), run.recommend(), run.diagnose("b")):
        assert "<img" not in shown._repr_html_() and "<script" not in shown._repr_html_()
        assert "\x1b" not in repr(shown)
    assert "&lt;img" in run._repr_html_()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(25))
def test_any_mix_of_outcomes_gives_a_finding_or_a_message(seed):
    rng = random.Random(seed)
    kinds = rng.sample([True, False, 0.3, 0.9, None, "skipped", {"output": "unscored"}], rng.randint(1, 4))
    size, repeats = rng.choice([1, 2, 9]), rng.choice([1, 3])
    outcomes = {
        name: [tuple(rng.choices(kinds, k=repeats)) for _ in range(size)]
        for name in ["a0", "a1", "b0"][: rng.randint(1, 3)]
    }
    run = temperature_run(
        outcomes, cases=[{"label": rng.choice(["right", "wrong", None])} for _ in range(size)]
    )
    table = run.summary("label").dropna(subset="pass_rate")
    assert table["low"].le(table["pass_rate"]).all() and table["high"].between(table["pass_rate"], 1).all()
    calls = [run.recommend, run.diagnose, run.confusion, lambda: run.compare("a0", "a1"), lambda: run]
    for call in calls:
        try:
            assert "nan" not in printed(call())
        except ce.EvalError as error:
            assert str(error).endswith((".", "timed out"))


def test_one_failure_in_thousands_is_not_rounded_away():
    run = make_run({"a": first(2999, 3000), "b": first(1, 3000)})
    assert (
        "2999/3000 99.97%" in printed(run) and "1/3000 0.03%" in printed(run) and "100.0%" not in printed(run)
    )


def test_a_run_whose_scorers_only_report_shows_their_scores(tmp_path):
    models = {"a": lambda request: "yes", "b": lambda request: "no"}
    scorers = {"agrees": ce.scorers.report_only(ce.scorers.equals("yes"))}
    run = ce.Experiment([{"input": str(n)} for n in range(9)], models=models, scorers=scorers).run()
    assert run.summary()[["scored", "coverage", "score.agrees"]].to_numpy().tolist() == [[9, 1, 1], [9, 1, 0]]
    assert "a 1.000" in printed(run) and 'scorer="agrees"' in printed(run)
    page = run.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "No scorer decides" in page and "Nothing was scored" not in page
    assert run.compare("b", "a", scorer="agrees").verdict == "better"


def test_methods_see_what_a_user_did_to_the_table():
    run = make_run({"a": first(5, 10), "b": first(10, 10)})
    run.df["half"] = ["first"] * 10 + ["second"] * 10
    assert run.summary("half").loc["a", "pass_rate"].tolist() == [1, 0]
    run.df = run.df[run.df["variant"] == "b"]
    assert run.summary().index.tolist() == ["b"]


def test_counts_of_replies_leave_out_the_baselines(server):
    server.reply = Answer("Cut", stop_reason="max_tokens")
    cases = [{"text": f"Ticket {number}", "label": "a"} for number in range(4)]
    experiment = ce.Experiment(
        cases,
        "{{text}}",
        "claude-haiku-4-5",
        ce.scorers.equals("{{label}}"),
        baselines={"a": lambda case: "a"},
    )
    experiment.run()
    printed = " ".join(str(experiment.run()).split())
    assert "4 of 4 replies from the cache" in printed and "4 of 4 replies were cut off" in printed

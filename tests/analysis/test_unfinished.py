"""Verdicts that errors or cut-off replies could overturn, and others that once misled."""

import pytest
from scipy import stats

import claude_evals as ce
from claude_evals.views.report.tables import leaderboard_table
from tests.support.made_up import first, make_run
from tests.support.verdicts import printed

CUT_OFF = {"status": "truncated", "raw": "", "output": "", "passed": False, "score": 0.0}


@pytest.mark.parametrize("cut_off", [100, 40])
def test_a_rival_whose_replies_were_cut_off_is_not_beaten(cut_off):
    outcomes = {
        f"{prompt} {effort}": first(85, 100)
        if effort == "low"
        else [CUT_OFF] * cut_off + [True] * (100 - cut_off)
        for prompt in "ab"
        for effort in ("low", "max")
    }
    parts = {name: {"prompt": name[0], "effort": name[2:]} for name in outcomes}
    run = make_run(outcomes, parts=parts)

    advice = run.recommend(margin=0.1)
    assert advice.decision == "lean" and not advice.beaten and "clearly" not in advice.reason
    assert "were cut off" in advice.reason and "Raise max_tokens" in advice.reason
    for a, b in [("a max", "a low"), ("a low", "a max")]:
        found = run.compare(a, b, margin=0.02)
        assert (found.verdict, found.within_margin) == ("undecided", None) and "cut off" in found.reason
    assert set(run.compare()["verdict"]) == {"undecided"}
    assert ce.gate(run, run, variant="a max", baseline_variant="a low").status == "fail"


def test_a_few_cut_off_replies_do_not_excuse_a_poor_variant():
    run = make_run({"good": first(95, 100), "poor": [CUT_OFF] * 10 + first(40, 90)})
    assert run.recommend().decision == "ship" and run.compare("poor", "good").verdict == "better"


def test_a_scorer_that_raises_on_wrong_answers_gives_no_rate():
    def scorer(output, case):
        return {"right": True}[output]

    cases = [{"input": str(number)} for number in range(100)]
    models = {
        "weak": lambda request: "right" if int(request.text) < 76 else "wrong",
        "strong": lambda request: "right" if int(request.text) >= 10 else "wrong",
    }
    results = ce.Experiment(cases, models=models, scorers=scorer).run()

    shown = printed(results)
    assert "76.0 to 100.0%" in shown and "90.0 to 100.0%" in shown
    assert "Fix the errors before you choose." in shown and "passes 100.0%" not in shown
    assert "passes between 90.0% and 100.0%" in shown and "← lean" not in shown
    run = results.to_table()
    assert not any(row.tag for row in leaderboard_table(run, results.summary(), results.recommend()).rows)


def test_50_56_and_80_passes_get_one_answer():
    run = make_run({"a": first(50, 100), "b": first(56, 100), "c": first(80, 100)})
    plain, with_margin = run.compare(), run.compare(margin=0.02)

    assert plain["verdict"].tolist() == with_margin["verdict"].tolist() == ["better"] * 3
    assert with_margin["within_margin"].all() and with_margin["margin_low"].equals(plain["low"])


@pytest.mark.parametrize("behind", [0, 1, 2, 3, 20])
def test_there_is_always_a_next_step(behind):
    run = make_run(
        {"a": first(90, 100), "b": first(90 - behind, 100)}, parts={"a": {"cost": 2}, "b": {"cost": 1}}
    )
    for verdict in (run.recommend(), run.compare("a", "b"), run.compare("a", "b", margin=0.02)):
        assert verdict.reason.points[-1].startswith("Next step: ")
    if behind == 2:
        assert "too close to your margin" in run.compare("a", "b", margin=0.02).reason
        assert "too close to your margin" in run.recommend().reason


def test_the_pick_of_many_has_the_exact_floor_and_the_ordinary_top():
    run = make_run({f"v{number}": first(88, 100) for number in range(15)})
    advice = run.recommend()
    assert advice.low == pytest.approx(stats.beta.ppf(0.05 / 15, 88, 13))
    assert advice.high == run.summary()["high"][advice.variant] and "picked from 15" in advice.reason


@pytest.mark.parametrize(("last_rows", "has_ring"), [([True] * 4, True), ([None] * 4, False)])
def test_the_cost_plot_rings_no_variant_until_the_errors_are_fixed(last_rows, has_ring):
    outcomes = {"a": [True] * 15 + [False] + last_rows, "b": [False] + [True] * 15 + last_rows}
    ax = make_run(outcomes, parts={"a": {"cost": 0.001}, "b": {"cost": 0.002}}).plot.cost()
    assert any("The ring marks" in " ".join(text.get_text().split()) for text in ax.texts) == has_ring

"""Which variant is recommended, and how often that is wrong."""

import random

import pytest

import claude_evals as ce
from tests.support import simulations
from tests.support.made_up import first, make_run
from tests.support.swaps import PRICES


@pytest.mark.parametrize("errors", [80, 100])
def test_errors_on_the_hard_cases_do_not_win(errors):
    flaky = first(800, 1000 - errors) + [None] * errors
    run = make_run({"flaky": flaky, "steady": first(850, 1000)})
    assert run.summary()["pass_rate"].idxmax() == "flaky"
    assert run.compare("steady", "flaky").verdict == "worse"
    advice = run.recommend()
    assert (advice.variant, advice.leader, advice.beaten) == ("steady", "steady", ["flaky"])


@pytest.mark.parametrize(
    ("outcomes", "options", "decision", "words"),
    [
        ({"a": first(0, 50), "b": first(0, 50)}, {}, "none", "no variant passes 50%"),
        ({"a": first(80, 100)}, {"min_pass_rate": 0.9}, "none", "no variant passes 90%"),
        ({"a": first(80, 100)}, {"min_pass_rate": 0.75}, "lean", "do not show that it passes at least 75%"),
        ({"a": first(80, 100)}, {}, "ship", 'Ship "a". It passes 80.0% of 100 cases.'),
        ({"a": first(30, 100)}, {"min_pass_rate": 0.1}, "ship", "passes 30.0%"),
        ({"a": first(3, 3), "b": first(0, 3)}, {}, "lean", "3 cases cannot carry a decision"),
        ({"a": first(5, 5)}, {}, "lean", "5 cases cannot"),
        ({"a": first(90, 100), "b": first(90, 100)}, {}, "lean", "about 280 cases in all"),
        ({"a": first(270, 300), "b": first(270, 300)}, {}, "ship", "at most 1.5 points worse"),
        ({"a": [True] * 80 + [None] * 20}, {}, "lean", "between 80.0% and 100.0%"),
        ({"a": [True] * 80 + ["skipped"] * 20}, {}, "ship", "80.0% of its rows were scored"),
        ({"a": first(90, 100), "b": [None] * 100}, {}, "ship", "passes 90.0%"),
        ({"a": first(60, 100), "b": [True] * 80 + [None] * 20}, {}, "lean", 'does worse than "b"'),
    ],
)
def test_the_decision(outcomes, options, decision, words):
    advice = make_run(outcomes).recommend(**options)
    assert advice.decision == decision and words in advice.reason
    first_words = {"ship": 'Ship "', "lean": ('Use "', "Fix the errors"), "none": "Ship none"}
    assert advice.reason.startswith(first_words[decision])
    assert advice.reason.points[-1].startswith("Next step: ")


def test_nothing_is_shipped_that_a_free_baseline_beats():
    info = {"variants": {"copy": {"baseline": True}}}
    assert make_run({"a": first(80, 100), "copy": first(95, 100)}, info=info).recommend().decision == "none"
    assert make_run({"a": first(80, 100), "copy": first(81, 100)}, info=info).recommend().decision == "ship"


@pytest.mark.parametrize(("rivals", "decision"), [(1, "ship"), (14, "lean")])
def test_more_rivals_ask_for_more_proof(rivals, decision):
    outcomes = {"small": first(447, 500)} | {f"large {n}": first(450, 500) for n in range(rivals)}
    advice = make_run(outcomes, parts={name: PRICES[name.split()[0]] for name in outcomes}).recommend()
    assert (advice.variant, advice.decision) == ("small", decision)


def random_run(rng):
    size, scores = rng.choice([4, 40, 400]), rng.random() < 0.3
    hardness, outcomes = [rng.random() for _ in range(size)], {}
    for name in "abcd"[: rng.randint(2, 4)]:
        skill, errors, noise = (
            rng.choice([0.4, 0.8, 0.82, 0.9]),
            rng.choice([0, 0, 0.08, 0.3]),
            rng.random() / 9,
        )
        values = [skill - hard + rng.gauss(0, noise) for hard in hardness]
        outcomes[name] = [
            None if hard > 1 - errors and n else min(max(0.5 + value, 0.0), 1.0) if scores else value > 0
            for n, (hard, value) in enumerate(zip(hardness, values, strict=True))
        ]
    parts = {name: {"cost": rng.choice([None, 1, 1, 3])} for name in outcomes}
    cases = [{"customer": n // 2} for n in range(size)]
    options = {"scorer": "score" if scores else None, "cluster": rng.choice([None, None, "customer"])}
    return make_run(outcomes, parts=parts, cases=cases), options


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(14))
def test_no_two_methods_contradict_each_other(seed):
    run, options = random_run(rng := random.Random(seed))
    margin = rng.choice([0, 0.02, 0.05])
    advice, table = run.recommend(margin=margin, **options), run.compare(**options).set_index(["a", "b"])
    assert advice.decision != "ship" or "may be up to" not in advice.reason
    for rival in set(run.df["variant"]) - {advice.variant}:
        found = run.compare(rival, advice.variant, margin=margin, **options)
        if advice.decision == "ship":
            assert found.verdict != "worse" and found.within_margin is True
        if found.verdict == "worse" and advice.decision != "none":
            assert "It does worse than" in advice.reason and not advice.clear
        if advice.variant == advice.leader and rival in advice.beaten:
            assert found.verdict == "better"
        assert found.within_margin is not False or found.verdict == "worse"
        assert found.within_margin is not True or found.difference > -margin
        gate = ce.gate(run, run, variant=advice.variant, baseline_variant=rival, margin=margin, **options)
        [status] = [finding.status for finding in gate.findings if finding.rule == "margin"]
        assert status == {True: "pass", False: "fail", None: "inconclusive"}[found.within_margin]
        if (rival, advice.variant) in table.index:
            assert table["verdict"][rival, advice.variant] in ("undecided", found.verdict)


@pytest.mark.slow
@pytest.mark.parametrize(("variants", "trials"), [(1, 100), (15, 20)])
def test_the_floor_of_the_choice_is_below_its_truth(variants, trials):
    found = simulations.recommendations([0.6] * variants, 30, trials, correlation=0)
    assert found["covered"] >= 0.93


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("zeros", [0.02, 0.05, 0.1])
def test_a_mean_allows_for_rare_zeros(zeros, scale):
    assert simulations.rare_zeros(30, zeros, 500, scale) >= 0.92


@pytest.mark.slow
def test_ship_is_rarely_wrong_and_is_said_of_a_real_lead():
    found = simulations.recommendations([0.8, 0.779], 500, 15, errors=0.08, cheap=True)
    assert found["wrong"] <= 0.05 and found["covered"] >= 0.93
    assert simulations.recommendations([0.8, 0.7], 500, 10, correlation=0)["ship"] >= 0.8

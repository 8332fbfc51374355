"""Ship, lean or none; margins; and that no two verdicts on one run contradict each other."""

import json
import math
import random

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import optimize, stats
from sklearn.metrics import f1_score
from statsmodels.stats.proportion import confint_proportions_2indep

import claude_evals as ce
from claude_evals.cli import main
from claude_evals.stats.margins import tango_low
from tests.support import simulations
from tests.support.made_up import first, make_run

PRICES = {"large": {"cost": 0.003}, "small": {"cost": 0.001}}


def swap(gained, lost, size):
    """The large model fails the last tenth. The small one loses the first cases and gains the last."""
    large = first(size * 9 // 10, size)
    small = [n >= size - gained or (n >= lost and passed) for n, passed in enumerate(large)]
    return make_run({"large": large, "small": small}, parts=PRICES)


def alone(run, name):
    return ce.Results(run.df[run.df["variant"] == name], run.info)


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
        ({"a": first(80, 100)}, {"min_pass_rate": 0.75}, "lean", "not shown to pass at least 75%"),
        ({"a": first(80, 100)}, {}, "ship", 'Ship "a": it passes 80.0% (95% interval 71.1% to 86.7%).'),
        ({"a": first(30, 100)}, {"min_pass_rate": 0.1}, "ship", "passes 30.0%"),
        ({"a": first(3, 3), "b": first(0, 3)}, {}, "lean", "3 cases cannot carry a decision"),
        ({"a": first(5, 5)}, {}, "lean", "5 cases cannot"),
        ({"a": first(90, 100), "b": first(90, 100)}, {}, "lean", "about 150 cases would settle"),
        ({"a": first(180, 200), "b": first(180, 200)}, {}, "ship", "trails no other by more than 1.3 points"),
        ({"a": [True] * 80 + [None] * 20}, {}, "lean", "provisional"),
        ({"a": [True] * 80 + ["skipped"] * 20}, {}, "ship", "80.0% of its rows were scored"),
        ({"a": first(90, 100), "b": [None] * 100}, {}, "ship", "passes 90.0%"),
        ({"a": first(60, 100), "b": [True] * 80 + [None] * 20}, {}, "lean", 'does worse than "b"'),
    ],
)
def test_the_decision(outcomes, options, decision, words):
    advice = make_run(outcomes).recommend(**options)
    assert advice.decision == decision and words in advice.reason
    assert advice.reason.startswith({"ship": 'Ship "', "lean": "Lean towards", "none": "Ship none"}[decision])


def test_nothing_is_shipped_that_a_free_baseline_beats():
    info = {"variants": {"copy": {"baseline": True}}}
    assert make_run({"a": first(80, 100), "copy": first(95, 100)}, info=info).recommend().decision == "none"
    assert make_run({"a": first(80, 100), "copy": first(81, 100)}, info=info).recommend().decision == "ship"


@pytest.mark.parametrize(("rivals", "decision"), [(1, "ship"), (14, "lean")])
def test_more_rivals_ask_for_more_proof(rivals, decision):
    outcomes = {"small": first(446, 500)} | {f"large {n}": first(450, 500) for n in range(rivals)}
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


@pytest.mark.parametrize("seed", range(14))
def test_no_two_methods_contradict_each_other(seed):
    run, options = random_run(rng := random.Random(seed))
    margin = rng.choice([0, 0.02, 0.05])
    advice, table = run.recommend(margin=margin, **options), run.compare(**options).set_index(["a", "b"])
    assert advice.decision != "ship" or "could be up to" not in advice.reason
    for rival in set(run.df["variant"]) - {advice.variant}:
        found = run.compare(rival, advice.variant, margin=margin, **options)
        if advice.decision == "ship":
            assert found.verdict != "worse" and found.within_margin is True
        if found.verdict == "worse" and advice.decision != "none":
            assert "it does worse than" in advice.reason and not advice.clear
        if advice.variant == advice.leader and rival in advice.beaten:
            assert found.verdict == "better"
        assert found.within_margin is not False or found.verdict == "worse"
        assert found.within_margin is not True or found.difference > -margin
        gate = ce.gate(run, run, variant=advice.variant, baseline_variant=rival, margin=margin, **options)
        [status] = [finding.status for finding in gate.findings if finding.rule == "margin"]
        assert status == {True: "pass", False: "fail", None: "inconclusive"}[found.within_margin]
        if (rival, advice.variant) in table.index:
            assert table["verdict"][rival, advice.variant] in ("undecided", found.verdict)


@pytest.mark.parametrize(("variants", "trials"), [(1, 30), (15, 20)])
def test_the_interval_of_the_choice_covers_its_truth(variants, trials):
    found = simulations.recommendations([0.6] * variants, 30, trials, correlation=0)
    assert found["covered"] >= 0.93


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("zeros", [0.02, 0.05, 0.1])
def test_a_mean_allows_for_rare_zeros(zeros, scale):
    assert simulations.rare_zeros(30, zeros, 500, scale) >= 0.92


def test_ship_is_rarely_wrong_and_is_said_of_a_real_lead():
    found = simulations.recommendations([0.8, 0.779], 500, 15, errors=0.08, cheap=True)
    assert found["wrong"] <= 0.05 and found["covered"] >= 0.93
    assert simulations.recommendations([0.8, 0.7], 500, 10, correlation=0)["ship"] >= 0.8


@pytest.mark.parametrize("gains", [0, 0.005, 0.05])
@pytest.mark.parametrize("cases", [133, 146, 150, 240, 500])
def test_a_swap_that_is_worse_by_the_margin_is_rarely_approved(cases, gains):
    assert simulations.exact_approvals(cases, gains) <= 0.05


@pytest.mark.parametrize("kind", simulations.SWAPS)
def test_nor_is_one_in_scores_repeats_or_other_traffic(kind):
    assert simulations.approvals(kind, 150, 60) <= 0.05


@pytest.mark.parametrize(("gained", "lost", "size"), [(3, 17, 1319), (9, 2, 60), (1, 1, 10)])
def test_tangos_bound_is_that_of_the_score_test(gained, lost, size):
    delta = tango_low(gained, lost, size, 0.05)

    def misfit(q):
        return -stats.multinomial.logpmf(
            [gained, lost, size - gained - lost], size, [q + delta, q, 1 - 2 * q - delta]
        )

    limits = max(-delta, 0) + 1e-9, (1 - delta) / 2 - 1e-9
    q = optimize.minimize_scalar(misfit, bounds=limits, options={"xatol": 1e-10}).x
    z = (gained - lost - size * delta) / math.sqrt(size * (2 * q + delta * (1 - delta)))
    assert z == pytest.approx(stats.norm.ppf(0.95), abs=1e-3)


@pytest.mark.parametrize(
    ("gained", "lost", "answer", "word", "code"),
    [(0, 8, True, "Yes", 0), (5, 20, None, "Not yet", 101), (5, 60, False, "No", 100)],
)
def test_a_margin_is_answered_everywhere(gained, lost, answer, word, code):
    run = swap(gained, lost, 1000)
    found = run.compare("large", "small", margin=0.02)
    assert found.within_margin is answer and found.reason.startswith(f"{word}: ")
    assert found.verdict == "worse" and bool(found.cases_needed) == (answer is None)
    assert found.saving == pytest.approx(2 / 3) and "67% less: $1.00 against $3.00" in found.reason
    assert run.compare("large", margin=0.02)["within_margin"].tolist() == [answer]
    assert alone(run, "small").compare(alone(run, "large"), margin=0.02).within_margin is answer
    run.save("run.jsonl")
    compared = CliRunner().invoke(main, "compare run.jsonl --variant large --variant small --margin 0.02")
    assert compared.output.startswith(f"{word}: ")
    table = CliRunner().invoke(main, "compare run.jsonl --variant large --margin 0.02").output
    assert f" {word.lower()} " in table and table.split()[-1] == "0.6667"
    flags = "--baseline run.jsonl --variant small --baseline-variant large --margin 0.02"
    gated = CliRunner().invoke(main, f"gate run.jsonl {flags}")
    assert gated.exit_code == code and "67% less" in " ".join(gated.output.split())


def test_the_cases_that_are_asked_for_settle_it():
    needed = swap(2, 3, 200).compare("large", "small", margin=0.02).cases_needed
    rng = np.random.default_rng(0)
    counts = rng.multinomial(needed, [0.01, 0.015, 0.975], 300)
    settled = [tango_low(gained, lost, needed, 0.05) > -0.02 for gained, lost, _ in counts]
    assert 0.72 < np.mean(settled) < 0.92


def test_errors_cannot_buy_an_approval():
    run = make_run({"a": first(900, 1000), "b": [None] * 30 + first(870, 970)})
    found = run.compare("a", "b", margin=0.02)
    assert (found.difference, found.within_margin) == (0, None) and "run those again" in found.reason


def test_a_default_gate_says_what_it_could_have_missed():
    run = swap(2, 8, 100)
    gate = ce.gate(alone(run, "small"), alone(run, "large"))
    missed = -run.compare("large", "small").low
    assert gate and f"A drop of up to {100 * missed:.1f} points could have been missed" in gate.markdown()
    assert ce.gate(alone(run, "small"), alone(run, "large"), margin=0.02).status == "inconclusive"


def week(outcomes, prefix):
    run = make_run({"app": outcomes})
    return ce.Results(run.df.assign(case_id=prefix + run.df["case_id"]))


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_weeks_with_different_traffic():
    old, new = week(first(450, 500), "old"), week(first(320, 400), "new")
    found = new.compare(old, paired=False)
    expected = confint_proportions_2indep(320, 400, 450, 500, method="newcomb")
    assert (found.low, found.high) == pytest.approx(expected) and found.verdict == "worse"
    assert "mix of categories" in found.reason and found.changed.empty
    assert ce.gate(new, old, paired=False).status == "fail" and ce.gate(new, old).status == "inconclusive"
    assert ce.gate(week(first(450, 500), "new"), old, paired=False, margin=0.05)


def test_scores_on_different_cases_get_welchs_test():
    a, b = np.random.default_rng(0).beta(5, 2, (2, 40)) * [[1], [0.8]]
    found = week(b[:25].tolist(), "new").compare(week(a.tolist(), "old"), scorer="score", paired=False)
    welch = stats.ttest_ind(b[:25], a, equal_var=False)
    assert (found.p_value, found.low, found.high) == pytest.approx(
        (welch.pvalue, *welch.confidence_interval())
    )
    flat = week([0.7] * 3, "new").compare(week([0.8] * 3, "old"), scorer="score", paired=False)
    assert flat.verdict == "undecided"


def test_a_comparison_that_loses_many_cases_says_so_first():
    def replayed(right):
        cases = [{"input": str(n), "reply": "yes" if n < right else "no"} for n in range(500)]
        experiment = ce.Experiment(
            cases, models=lambda request: request.case["reply"], scorers=ce.scorers.equals("yes")
        )
        return experiment.run(cache=False, progress=False)

    old, new = replayed(450), replayed(350)
    with pytest.warns(UserWarning, match="not like for like"):
        found = new.compare(old, margin=0.02)
    assert found.reason.startswith("Only 400 of 600 cases could be compared") and found.within_margin is None


def classifiers(size=300):
    rng = np.random.default_rng(0)
    labels = rng.choice(["card", "refund", "fraud"], size, p=[0.6, 0.33, 0.07])
    careful = np.where(rng.random(size) < 0.93, labels, "refund")
    hasty = np.where(labels == "fraud", np.where(rng.random(size) < 0.2, careful, "card"), careful)
    outputs = {"careful": careful.tolist(), "hasty": hasty.tolist()}
    outcomes = {name: [{"output": said, "passed": True} for said in own] for name, own in outputs.items()}
    return make_run(outcomes, cases=[{"label": label} for label in labels.tolist()]), labels, outputs


def test_macro_f1_is_compared_and_gated():
    run, labels, outputs = classifiers()
    found = run.compare("careful", "hasty", metric="macro_f1")
    scores = [f1_score(labels, own, average="macro") for own in outputs.values()]
    assert [found.mean_a, found.mean_b] == pytest.approx(scores)
    assert found.mean_b == pytest.approx(run.confusion("hasty").macro_f1) and found.verdict == "worse"

    def difference(truth, a, b):
        return f1_score(truth, b, average="macro") - f1_score(truth, a, average="macro")

    picks = np.random.default_rng(0).integers(len(labels), size=(60, len(labels)))
    spread = np.std([difference(*np.array([labels, *outputs.values()])[:, pick]) for pick in picks])
    assert found.high - found.low == pytest.approx(2 * 1.96 * spread, rel=0.3)
    old, new = alone(run, "careful"), alone(run, "hasty")
    assert ce.gate(new, old) and ce.gate(new, old, metric="macro_f1").status == "fail"
    assert ce.gate(old, old, metric="macro_f1", margin=0.1, min_score=0.9)
    assert ce.gate(new, metric="macro_f1", min_score=0.9).status == "fail"
    assert new.compare(old, metric="macro_f1", paired=False, cluster="label").difference == found.difference


def test_one_class_recall_is_compared_and_gated():
    run, labels, _ = classifiers()
    found = run.compare("careful", "hasty", metric="recall:Fraud")
    assert found.cases == (labels == "fraud").sum() and found.verdict == "worse"
    assert found.mean_b == pytest.approx(run.confusion("hasty").classes["recall"]["fraud"])
    old, new = alone(run, "careful"), alone(run, "hasty")
    assert ce.gate(new, old, metric="recall:card") and not ce.gate(new, old, metric="recall:fraud")
    assert ce.gate(old, old, metric="recall:fraud", margin=0.02).status == "inconclusive"


def test_errors_count_against_macro_f1_too():
    run, *_ = classifiers(600)
    old = alone(run, "careful")
    new = ce.Results(old.df.assign(status=np.where(old.df["label"] == "fraud", "error", "ok")))
    assert old.compare(old, metric="macro_f1", margin=0.05).within_margin
    assert new.compare(old, metric="macro_f1", margin=0.05).within_margin is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.recommend(min_pass_rate=90), "from 0 to 1"),
        (lambda run: run.compare("careful", "hasty", margin=1), "0.02 for two points"),
        (lambda run: run.compare("careful", "hasty", margin=math.nan), "0.02 for two points"),
        (lambda run: ce.gate(run, run, margin=-0.02), "0.02 for two points"),
        (lambda run: ce.gate(run, margin=0.02), "need a baseline"),
        (lambda run: ce.gate(run, run, paired=False, max_regressions=0), "same cases"),
        (lambda run: run.compare("careful", "hasty", metric="f1"), "macro_f1"),
        (lambda run: run.compare("careful", "hasty", metric="recall:frud"), "Did you mean 'fraud'"),
        (lambda run: run.compare("careful", "hasty", metric="macro_f1", scorer="score"), "not both"),
        (lambda run: swap(0, 0, 10).compare("large", "small", metric="macro_f1"), "right labels"),
        (lambda run: make_run({"a": [True], "b": [None]}).compare("a", "b"), '"b": No case was scored'),
        (lambda run: make_run({"a": [{"score": 0.5}]}).consistency(), "only scores"),
    ],
)
def test_mistakes_name_their_cure(call, message):
    with pytest.raises(ce.EvalError, match=message):
        call(classifiers(60)[0])


def test_an_error_is_not_a_failed_try():
    table = make_run({"a": [(True, True, None), (True, False, True)]}).consistency()
    assert table.loc["a"].to_dict() == pytest.approx({1: 5 / 6, 2: 2 / 3, 3: 0})


def test_the_published_pass_k_of_tau_bench(shared_data):
    rows = map(json.loads, (shared_data / "tau/gpt-4o.jsonl").read_text(encoding="utf-8").splitlines())
    log = [{"task": row["task"], "reply": row["reward"]} for row in rows]
    run = ce.score_logs(log, ce.scorers.number(1), case="task", progress=False)
    assert run.consistency().round(3).to_numpy().tolist() == [[0.42, 0.273, 0.22, 0.2]]


def test_the_known_swaps_on_gsm8k(shared_data):
    table = pd.read_csv(shared_data / "zeroeval.csv", dtype=str, keep_default_na=False).query(
        "category == 'gsm'"
    )
    known = {
        "sonnet-3.5-jun": (1261, -1.77, -0.45, True),
        "haiku-3.5": (1246, -3.13, -1.37, None),
        "haiku-3": (1171, -9.32, -6.58, False),
    }
    log = pd.concat(
        table[["id"]].assign(model=name, reply=table[f"{name}:answer"], correct=table[f"{name}:correct"])
        for name in ("sonnet-3.5-oct", *known)
    )
    run = ce.score_logs(log, lambda output, case: case["correct"] == "1", progress=False)
    for name, expected in known.items():
        found = run.compare("sonnet-3.5-oct", name, margin=0.02)
        bounds = (round(100 * bound, 2) for bound in (found.margin_low, found.margin_high))
        assert (round(found.mean_b * 1319), *bounds, found.within_margin) == expected

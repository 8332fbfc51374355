"""Each rule of the gate, through the command line and from Python."""

import pytest

import claude_evals as ce
from tests.support.command_line import cli
from tests.support.gated_runs import BROKEN, NOISE, RESCORED, SCORERS, SLIPPED, SWAPPED, TIMED_OUT, made_up


@pytest.mark.parametrize(
    ("run", "options", "code", "said"),
    [
        ({}, "", 0, "The gate passes."),
        (NOISE, "", 0, "could be chance"),
        ({"failing": []}, "", 0, "a real gain"),
        (BROKEN, "", 100, 'The pass rate for "correct" fell from 90.0% to 75.0% on 100 cases'),
        (BROKEN, "--no-significance", 0, "15 cases scored lower"),
        (BROKEN, "--cluster category", 0, "could be chance"),
        (BROKEN, "--scorer correct", 100, 'score for "correct" fell'),
        (SLIPPED, "", 100, 'The mean score for "correct" fell'),
        ({}, "--min-score 0.9", 0, "is 0.9; it must be at least 0.9."),
        ({}, "--min-score 0.91", 100, "at least 0.91."),
        ({}, "--min-pass-rate 0.9", 0, "true rate is at least 83.6%"),
        ({}, "--min-pass-rate 0.91", 100, "at least 91.0%"),
        (NOISE, "--max-category-drop 0.1", 0, "None of the 12 categories"),
        ({"failing": [*range(10), 21, 22, 23]}, "--max-category-drop 0.2", 0, "from 100.0% to 70.0%"),
        (SWAPPED, "--max-category-drop 0.1", 100, 'category "c1", the pass rate for "correct" fell'),
        (SWAPPED, "", 100, "from 100.0% to 0.0% on 10 cases"),
        (SWAPPED, "--max-category-drop 0.1 --by half", 0, "in none of the 2 categories"),
        (NOISE, "--max-regressions 3", 0, "the limit is 3"),
        (NOISE, "--max-regressions 2", 100, "3 cases fell"),
        (
            SLIPPED,
            "--no-significance --max-regressions 0 --case-drop 0.2",
            0,
            "0 cases fell by more than 0.2",
        ),
        (SLIPPED, "--no-significance --max-regressions 0 --case-drop 0.1", 100, "30 cases fell"),
        ({}, "--max-cost 1", 0, "the limit is $1.00 in all"),
        ({"cases": range(150)}, "--max-cost 1", 0, "the limit is $0.0100 for each case"),
        ({"cases": range(150), "cost": 0.011}, "--max-cost 1", 100, "$0.0110 for each case"),
        ({}, "--max-cost-per-case 0.009", 100, "cost for each case is $0.0100"),
        ({}, "--max-cost 0.99", 100, "The cost is $1.00 for 100 cases"),
        ({"cost": None}, "--max-cost 1", 101, "Give the model a price"),
        ({}, "--max-latency 1", 0, "took 1 s or less"),
        ({"cached": True}, "--max-latency 1", 0, "100 of the 100 timings are old"),
        ({}, "--max-latency 0.9", 100, "the limit is 0.9 s"),
        ({"latency": None}, "--max-latency 1", 101, "No latency was recorded"),
        (TIMED_OUT, "", 101, "The first error: Timed out."),
        (TIMED_OUT, "--min-coverage 0.6", 0, "60.0% of the rows were scored"),
        (
            {"scores": dict.fromkeys(range(100))},
            "--min-coverage 0 --max-category-drop 0",
            101,
            "No rows were scored",
        ),
        (TIMED_OUT | {"failing": range(70)}, "", 100, "Chance alone would"),
        (RESCORED | BROKEN, "", 101, 'scorers differ from the baseline\'s ("correct")'),
        (
            {"info": {"scorers": SCORERS | {"tone": {"decides": False}}}},
            "",
            0,
            "scorers and embedders are those",
        ),
        (RESCORED, "--scorer correct", 101, "scorers differ"),
        ({"info": {"embedders": ["voyage-4"]}}, "", 101, "another embedder"),
        ({"cases": range(10, 100)}, "--min-pass-rate 1", 101, "of which 10 failed in the baseline"),
        ({"cases": range(10, 100)}, "--allow-removed", 0, "Removed 10 cases"),
        ({"cases": range(200, 300)}, "--allow-removed", 101, "0 cases shared"),
        ({"label": "Claims"}, "", 101, "Edited 100 cases"),
        ({"cases": range(103)}, "", 0, "Added 3 cases"),
        ({"variants": ["renamed"]} | BROKEN, "", 100, "fell from 90.0%"),
        ({"variants": ["rag", "new"]}, "", 0, 'Not compared: "new"'),
        ({"variants": ["a", "b"]}, "", 101, 'Not compared: "a" and "b"'),
        ({"variants": ["a", "b"]} | BROKEN, "--variant b --baseline-variant rag", 100, "fell from 90.0%"),
        ({}, "--variant rags", 1, "Did you mean 'rag'?"),
        ({}, "--min-pass-rate 90", 1, "from 0 to 1"),
        ({}, "--max-cost nan", 1, "max_cost must be"),
        (SWAPPED, "--by half", 0, "The gate passes"),
        ({}, "--by half --no-significance", 1, "Give that limit too"),
        ({}, "--junit report.md", 1, "must end with .xml"),
        ({}, "--min-scor 1", 1, "No such option"),
    ],
)
def test_each_rule_through_the_command_line(run, options, code, said):
    baseline = made_up(info={"embedders": ["local"]}).save("baseline.jsonl")
    result = cli("gate", made_up(**run).save("run.jsonl"), "--baseline", baseline, *options.split())
    assert said in " ".join(result.output.split())
    assert result.exit_code == code


def test_six_passes_and_four_timeouts_are_inconclusive():
    def flaky(request):
        if int(request.text) < 4:
            raise TimeoutError
        return "yes"

    experiment = ce.Experiment([{"n": n} for n in range(10)], "{{n}}", flaky, ce.scorers.equals("yes"))
    assert ce.gate(experiment.run(progress=False), min_pass_rate=0.9).status == "inconclusive"


def test_a_baseline_that_is_mostly_errors_is_inconclusive():
    assert ce.gate(made_up(), made_up(**TIMED_OUT)).status == "inconclusive"


def test_removing_a_variant_or_one_variants_cases_is_seen():
    baseline, run = made_up(variants="ab"), made_up(variants="ab")
    assert ce.gate(made_up(variants="a"), baseline).status == "inconclusive"
    assert ce.gate(made_up(variants="a"), baseline, variant="a").status == "pass"
    run.df = run.df.drop(index=1)
    assert ce.gate(run, baseline).removed == ["t0"]


def test_baseline_variants_are_not_held_to_the_rules():
    run = made_up(variants=["rag", "majority"], info={"variants": {"majority": {"baseline": True}}})
    assert {finding.variant for finding in ce.gate(run, min_score=0.5).findings} == {"rag"}


def test_a_run_without_a_record_knows_its_scorers_by_their_whole_names():
    old, new = (made_up().df.assign(**{f"score.judge v1.{n}": 1.0}) for n in (2, 3))
    found = ce.gate(ce.Results(new), ce.Results(old))
    assert found.status == "inconclusive" and '"judge v1.2" and "judge v1.3"' in repr(found).replace(
        "\n", " "
    )

"""Each rule of the gate, through the command line and from Python."""

import pytest

import claude_evals as ce
from tests.support.command_line import cli
from tests.support.gated_runs import BROKEN, NOISE, RESCORED, SCORERS, SLIPPED, SWAPPED, TIMED_OUT, made_up


@pytest.mark.parametrize(
    ("run", "options", "code", "said"),
    [
        ({}, "", 0, "The gate passes."),
        (NOISE, "", 0, "within the noise"),
        ({"failing": []}, "", 0, "a real gain"),
        (BROKEN, "", 100, "FAIL significance [rag]: The pass rate moved by -15.0 points"),
        (BROKEN, "--no-significance", 0, "15 cases scored lower"),
        (BROKEN, "--cluster category", 0, "within the noise"),
        (BROKEN, "--scorer correct", 100, "The correct moved"),
        (SLIPPED, "", 100, "FAIL significance [rag]: The score moved"),
        ({}, "--min-score 0.9", 0, "PASS min_score"),
        ({}, "--min-score 0.91", 100, "FAIL min_score"),
        ({}, "--min-pass-rate 0.9", 0, "PASS min_pass_rate"),
        ({}, "--min-pass-rate 0.91", 100, "FAIL min_pass_rate"),
        (NOISE, "--max-category-drop 0.1", 0, "PASS max_category_drop"),
        (SWAPPED, "--max-category-drop 0.1", 100, '"c1" fell most, from 1 to 0 on 10 cases'),
        (SWAPPED, "--max-category-drop 0.1 --by half", 0, "No category fell"),
        (NOISE, "--max-regressions 3", 0, "PASS max_regressions"),
        (NOISE, "--max-regressions 2", 100, "3 cases fell"),
        (
            SLIPPED,
            "--no-significance --max-regressions 0 --case-drop 0.2",
            0,
            "0 cases fell by more than 0.2",
        ),
        (SLIPPED, "--no-significance --max-regressions 0 --case-drop 0.1", 100, "30 cases fell"),
        ({}, "--max-cost 1", 0, "PASS max_cost"),
        ({}, "--max-cost 0.99", 100, "FAIL max_cost"),
        ({"cost": None}, "--max-cost 1", 101, "Give the model a price"),
        ({}, "--max-latency 1", 0, "PASS max_latency"),
        ({}, "--max-latency 0.9", 100, "FAIL max_latency"),
        ({"latency": None}, "--max-latency 1", 101, "No latency was recorded"),
        (TIMED_OUT, "", 101, "The first error: Timed out."),
        (TIMED_OUT, "--min-coverage 0.6", 0, "PASS min_coverage"),
        (
            {"scores": dict.fromkeys(range(100))},
            "--min-coverage 0 --max-category-drop 0",
            101,
            "0.0% of the rows",
        ),
        (TIMED_OUT | {"failing": range(70)}, "", 100, "a real drop"),
        (RESCORED | BROKEN, "", 101, 'scorers differ from the baseline\'s ("correct")'),
        ({"info": {"scorers": SCORERS | {"tone": {"decides": False}}}}, "", 0, "PASS same_scorers"),
        (RESCORED, "--scorer correct", 101, "INCONCLUSIVE same_scorers"),
        ({"info": {"embedders": ["voyage-4"]}}, "", 101, "another embedder"),
        ({"cases": range(10, 100)}, "--min-pass-rate 1", 101, "of which 10 failed in the baseline"),
        ({"cases": range(10, 100)}, "--allow-removed", 0, "Removed 10 cases"),
        ({"cases": range(200, 300)}, "--allow-removed", 101, "0 cases shared"),
        ({"label": "Claims"}, "", 101, "Edited 100 cases"),
        ({"cases": range(103)}, "", 0, "Added 3 cases"),
        ({"variants": ["renamed"]} | BROKEN, "", 100, "FAIL significance [renamed]"),
        ({"variants": ["rag", "new"]}, "", 0, 'Not compared: "new"'),
        ({"variants": ["a", "b"]}, "", 101, 'Not compared: "a" and "b"'),
        ({"variants": ["a", "b"]} | BROKEN, "--variant b --baseline-variant rag", 100, "significance [b]"),
        ({}, "--variant rags", 1, "Did you mean 'rag'?"),
        ({}, "--min-pass-rate 90", 1, "from 0 to 1"),
        ({}, "--max-cost nan", 1, "max_cost must be"),
        ({}, "--by half", 1, "Give that limit too"),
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

"""The gate, through the command line and from Python."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

import claude_evals as ce
from claude_evals.cli import main
from claude_evals.core.table import make_table

SCORERS = {"correct": {"kind": "equals", "decides": True, "threshold": 0.5}}


def made_up(
    scores=None,
    *,
    failing=range(10),
    cases=range(100),
    variants=("rag",),
    info=None,
    label="Billing",
    **columns,
):
    """A run in ten categories. `scores` overrides some cases' scores, with `None` for a call that failed."""
    rows = []
    for n in cases:
        score = (scores or {}).get(n, float(n not in failing))
        row = {"status": "error", "error": "Timed out."}
        if score is not None:
            row = {
                "status": "ok",
                "output": f"Reply {score}",
                "passed": score >= 0.5,
                "cost": 0.01,
                "latency": 1,
            }
            row |= {"score": score, "score.correct": score}
        rows += [{"case_id": f"t{n}", "variant": name, "repeat": 0} | row | columns for name in variants]
    suite = {f"t{n}": {"category": f"c{n // 10}", "label": label, "half": n % 2} for n in cases}
    return ce.Results(make_table(rows, suite), {"scorers": SCORERS} | (info or {}))


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


NOISE = {"failing": [*range(2, 10), 20, 30, 40]}
BROKEN = {"failing": range(25)}
SWAPPED = {"failing": range(10, 20)}
SLIPPED = {"scores": dict.fromkeys(range(10, 40), 0.8)}
TIMED_OUT = {"scores": dict.fromkeys(range(40))}
RESCORED = {"info": {"scorers": {"correct": SCORERS["correct"] | {"threshold": 0.1}}}}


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


def test_a_missing_baseline_is_not_a_pass():
    run = made_up().save("run.jsonl")
    assert cli("gate", run, "--baseline", "absent.jsonl").exit_code == 1
    assert cli("gate", run, "--baseline", "").exit_code == 1
    assert cli("gate", run, "--baseline", run).exit_code == 1
    assert "nothing to check" in cli("gate", run).output
    assert "need a baseline" in cli("gate", run, "--max-regressions", 0).output
    assert cli("gate", run, "--min-score", 0.5).exit_code == 0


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


def test_yardsticks_are_not_held_to_the_rules():
    run = made_up(variants=["rag", "majority"], info={"variants": {"majority": {"baseline": True}}})
    assert {finding.variant for finding in ce.gate(run, min_score=0.5).findings} == {"rag"}


def test_a_long_report_shows_every_failure_and_counts_the_passes():
    text = repr(ce.gate(made_up(variants=[f"v{n}" for n in range(15)]), min_score=1))
    assert text.count("FAIL min_score") == 15
    assert text.endswith("15 more passed.")


def test_in_pytest():
    baseline = made_up().save("baseline.jsonl")
    ce.gate(made_up(), baseline).check()
    for run in (BROKEN, TIMED_OUT):
        gate = ce.gate(made_up(**run), baseline)
        assert not gate
        with pytest.raises(AssertionError, match="The gate"):
            gate.check()
    with pytest.raises(ce.EvalError, match="Did you mean 'min_score'"):
        ce.gate(made_up(), baseline, min_scor=1)
    with pytest.raises(ce.EvalError, match="not DataFrame"):
        ce.gate(made_up().df, baseline)
    with pytest.raises(ce.EvalError, match=r"\.md or \.xml"):
        gate.export("gate.html")


def test_regressed_cases_come_worst_first_with_both_outputs():
    gate = ce.gate(made_up({50: 0.7, 60: 0.1}, variants="ab"), made_up(variants="ab"))
    assert gate.regressed["case_id"].tolist() == ["t60", "t60", "t50", "t50"]
    assert gate.regressed.loc[0, ["old_output", "new_output", "category"]].tolist() == [
        "Reply 1.0",
        "Reply 0.1",
        "c6",
    ]


def test_reports_are_written_for_a_failed_gate_and_text_stays_text():
    from markdown_it import MarkdownIt

    output = "已退款 ✅ | <img src=x> **b** `c` [d](e) \\| &amp; ~~f~~\n# g\x1b"
    run = made_up(failing=range(60), output=output + "x" * 10**4, cost=None).save("run.jsonl")
    options = ["--markdown", "out/gate.md", "--junit", "out/gate.xml", "--max-cost", 1]
    assert cli("gate", run, "--baseline", made_up().save("old.jsonl"), *options).exit_code == 100
    markdown = Path("out/gate.md").read_text(encoding="utf-8")
    assert len(markdown) < 65_536
    page = ElementTree.fromstring(
        f"<p>{MarkdownIt().enable(['table', 'strikethrough']).render(markdown)}</p>"
    )
    assert {node.tag for node in page.iter()} == {
        "p",
        "h2",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "code",
    }
    cells = ["".join(cell.itertext()) for cell in page.findall("table")[1].find("tbody/tr")]
    assert cells[3] == "Reply 1.0"
    assert cells[4].startswith(output.replace("\n", " ").replace("\x1b", "␛"))
    junit = ElementTree.parse("out/gate.xml").getroot()
    assert (junit.get("failures"), junit.get("errors")) == ("1", "1")
    assert "old: Reply 1.0\n  new: 已退款" in junit.find(".//testcase[failure]/system-out").text


def failure_rate(drop, builds):
    """How often the default gate fails on 200 cases, of which a tenth are coin tosses: 5% flip between runs."""
    failures = 0
    old, new = made_up(cases=range(200)), made_up(cases=range(200))
    for seed in range(builds):
        random = np.random.default_rng(seed)
        chances = random.choice([0, 0.5, 1], 200, p=[0.1, 0.1, 0.8])
        lowered = chances * (1 - drop / chances.mean())
        for run, chance in ((old, chances), (new, lowered)):
            passed = random.random(200) < chance
            run.df["passed"], run.df["score"] = passed, passed.astype(float)
        failures += ce.gate(new, old).status == "fail"
    print(f"A drop of {drop}: {failures} of {builds} builds fail")
    return failures / builds


def test_noise_rarely_fails_the_default_gate():
    assert failure_rate(0, 100) <= 0.05


def test_a_ten_point_drop_is_caught():
    assert failure_rate(0.1, 60) >= 0.9


def test_a_run_without_a_record_knows_its_scorers_by_their_whole_names():
    old, new = (made_up().df.assign(**{f"score.judge v1.{n}": 1.0}) for n in (2, 3))
    found = ce.gate(ce.Results(new), ce.Results(old))
    assert found.status == "inconclusive" and '"judge v1.2" and "judge v1.3"' in repr(found).replace(
        "\n", " "
    )

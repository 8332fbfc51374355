"""Follow the advice of the command line, with nothing but the command line."""

from pathlib import Path

import pytest

from tests.support.advice import table
from tests.support.command_line import cli
from tests.support.gated_runs import made_up
from tests.support.projects import asserting, write


@pytest.fixture(autouse=True)
def files():
    """Write a promptfoo project, an experiment, and the runs that the commands below read."""
    write(tests=asserting({"type": "equals", "value": "Hi"}, metadata={"team": "shop"}))
    Path("empty.py").touch()
    Path("job.py").write_text("from tests.support.jobs import echo, echo_job\nexperiment = echo_job(2, echo)")


def save_runs(words):
    runs = {
        "old.jsonl": {"cases": range(30)},
        "fewer.jsonl": {"cases": range(20)},
        "other.jsonl": {"cases": range(30, 60)},
        "worse.jsonl": {"cases": range(30), "failing": range(20)},
        "two.jsonl": {"cases": range(30), "variants": ("first", "second")},
    }
    for path in runs.keys() & words:
        made_up(**{"failing": range(3)} | runs[path]).save(path)


def command(line):
    """Run a command, and return its exit code and what it printed."""
    save_runs(line.split())
    result = cli(*line.split())
    return result.exit_code, " ".join(result.output.split())


def follow_on_the_command_line(mistake, advice, *fixes):
    assert advice in command(mistake)[1]
    for fix in fixes:
        exit_code, output = command(fix)
        assert exit_code == 0 and advice not in output, output


@table(
    ("run empty.py", "must define `experiment = claude_evals.Experiment(...)`", "run job.py"),
    ("run job.py --var text=Hi", "Set it in job.py instead", "run job.py"),
    ("run job.py promptfooconfig.yaml", "Run one config at a time", "run job.py", "run promptfooconfig.yaml"),
    ("run --var text", "--var takes NAME=VALUE", "run --var text=Hi"),
    ("run --filter-metadata shop", "is KEY=VALUE", "run --filter-metadata team=shop"),
    ("run -o results.doc", "Name a file that ends in", "run -o results.csv"),
    (
        "report old.jsonl -o report.doc",
        "end its name with .html, .csv, .xlsx or .xml",
        "report old.jsonl -o report.csv",
    ),
    ("compare old.jsonl", "Give a second run to compare it with", "compare old.jsonl fewer.jsonl"),
    (
        "compare two.jsonl two.jsonl --variant first --variant second",
        "or one variant of two runs",
        "compare two.jsonl two.jsonl --variant first",
    ),
    (
        "gate old.jsonl --baseline old.jsonl",
        "--baseline must name another run",
        "gate old.jsonl --baseline fewer.jsonl",
    ),
    ("gate old.jsonl --max-cost 1 --max-cost 2", "Give it once", "gate old.jsonl --max-cost 2"),
    (
        "gate old.jsonl --min-score 0.5 --min-score 0.8",
        "as in --min-score safe=0.99",
        "gate old.jsonl --min-score correct=0.5 --min-score score=0.8",
    ),
    (
        "gate old.jsonl --max-cost 1 --markdown gate.txt",
        "must end with .md",
        "gate old.jsonl --max-cost 1 --markdown gate.md",
    ),
)
def test_changing_a_command(row):
    follow_on_the_command_line(*row)


@table(
    (
        "gate fewer.jsonl --baseline old.jsonl",
        "allow_removed is --allow-removed",
        "gate fewer.jsonl --baseline old.jsonl --allow-removed",
    ),
    (
        "gate other.jsonl --baseline old.jsonl",
        "paired=False is --unpaired",
        "gate other.jsonl --baseline old.jsonl --unpaired",
    ),
    (
        "gate old.jsonl --baseline two.jsonl",
        "baseline_variant is --baseline-variant",
        "gate old.jsonl --baseline two.jsonl --baseline-variant first",
    ),
    ("gate old.jsonl", "min_pass_rate is --min-pass-rate", "gate old.jsonl --min-pass-rate 0.8"),
    (
        "compare old.jsonl other.jsonl",
        "paired=False is --unpaired",
        "compare old.jsonl other.jsonl --unpaired",
    ),
    (
        "compare two.jsonl --variant first --variant second",
        "margin= is --margin",
        "compare two.jsonl --variant first --variant second --margin 0.3",
    ),
    ("run --batch --no-cache", "batch=True is --batch", "run --batch"),
)
def test_advice_that_names_a_python_keyword_also_names_its_option(row):
    follow_on_the_command_line(*row)


def test_a_gate_that_passes_names_no_option():
    assert (
        "On the command line" not in command("gate old.jsonl --baseline fewer.jsonl --min-pass-rate 0.8")[1]
    )


def test_reading_the_cases_without_python(monkeypatch):
    monkeypatch.setattr("claude_evals.views.report.writer.suitable_plots", lambda *_, **__: [])
    follow_on_the_command_line(
        "run", "add -o report.html to read the cases in a browser", "run -o report.html"
    )
    assert '"Hi"' in Path("report.html").read_text("utf-8")
    follow_on_the_command_line(
        "gate worse.jsonl --baseline old.jsonl", "use `claude-evals report RUN`", "report worse.jsonl"
    )
    assert '"t19"' in Path("report.html").read_text("utf-8")

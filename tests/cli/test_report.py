"""`claude-evals report`."""

from pathlib import Path

import claude_evals as ce
from tests.support.command_line import cli
from tests.support.gated_runs import made_up


def test_report():
    run = made_up().save("run.jsonl")
    assert "90/100" in cli("report", run).output
    assert "Reply 1.0" in Path("report.html").read_text(encoding="utf-8")
    assert cli("report", run, "-o", "rows.csv", "-o", "rows.pdf").exit_code == 1
    assert not Path("rows.csv").exists()
    assert cli("report", run, "-o", "rows.csv").exit_code == 0
    assert len(ce.read_cases("rows.csv")) == 100

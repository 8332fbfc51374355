import re
import textwrap
from pathlib import Path

import claude_evals as ce
from tests.support.paths import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_example_runs(server, capsys):
    server.reply = "Billing Disputes"
    (example,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    exec(example, {})
    printed = capsys.readouterr().out
    assert "600 calls to make" in printed and printed.count("Ship none: no variant passes 50%") == 1
    assert server.statuses == {200: 600} and Path("report.html").stat().st_size


def test_every_link_and_script_exists():
    named = re.findall(r"\]\(([^)]+)\)", README) + re.findall(r"(?:scripts|nbs)/[\w/]+\.\w+", README)
    assert named and [path for path in named if not (ROOT / path).exists()] == []


def test_the_quoted_verdict_is_todays(shared_data):
    run = ce.promptfoo.read_results(
        shared_data / "cookbook/results.csv", prompts=["simple", "rag", "rag+cot"]
    )
    assert textwrap.indent(run.recommend().reason, "> ") in README

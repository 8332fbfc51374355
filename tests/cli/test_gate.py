"""`claude-evals gate`: its baseline and its reports."""

from dataclasses import fields
from pathlib import Path
from xml.etree import ElementTree

import claude_evals as ce
from claude_evals.analysis.gate.settings import GateSettings
from claude_evals.cli.gate import command
from tests.support.command_line import cli
from tests.support.gated_runs import made_up


def test_a_missing_baseline_is_not_a_pass():
    run = made_up().save("run.jsonl")
    assert cli("gate", run, "--baseline", "absent.jsonl").exit_code == 1
    assert cli("gate", run, "--baseline", "").exit_code == 1
    assert cli("gate", run, "--baseline", run).exit_code == 1
    assert "nothing to check" in cli("gate", run).output
    assert "need a baseline" in cli("gate", run, "--max-regressions", 0).output
    assert cli("gate", run, "--min-score", 0.5).exit_code == 0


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
        "h3",
        "ul",
        "li",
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
    assert (junit.get("failures"), junit.get("errors")) == ("9", "1")
    assert "old: Reply 1.0\n  new: 已退款" in junit.find(".//testcase[failure]/system-out").text


def test_every_setting_has_an_option_and_is_documented():
    settings = {setting.name for setting in fields(GateSettings)}
    assert {parameter.name for parameter in command.params} == settings | {
        "run",
        "baseline",
        "markdown",
        "junit",
    }
    assert [name for name in settings if f"`{name}" not in ce.gate.__doc__] == []

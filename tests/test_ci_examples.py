"""The workflows in examples/, with their own commands, against the stand-in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stand_in import user_text
from test_gate import cli

import claude_evals as ce
from claude_evals.files import read_yaml

EXAMPLES = Path(__file__).parents[1] / "examples"


def commands(service, job):
    if service == "gitlab":
        return read_yaml(EXAMPLES / "gitlab-ci.yml")[job]["script"]
    steps = read_yaml(EXAMPLES / "github-actions.yml")["jobs"][job]["steps"]
    return [step["run"] for step in steps if "run" in step and step["name"] != "Install"]


def classifier(weak_at):
    """Right on every ticket but those of one category."""
    tickets = ce.datasets.tickets().test

    def reply(body):
        label = next(row.label for row in tickets.itertuples() if row.text in user_text(body))
        return f"<category>{'Unsure' if label in weak_at else label}</category>"

    return reply


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("service", "job", "broken", "codes"),
    [
        ("github", "change", True, [0, 100, 0]),
        ("github", "nightly", False, [0, 0, 0, 0]),
        ("gitlab", "change", False, [0, 0]),
        ("gitlab", "nightly", True, [0, 0, 100]),
    ],
)
def test_the_commands_run(server, service, job, broken, codes):
    shutil.copytree(EXAMPLES / "evals", "evals")
    server.reply = classifier(["General Inquiries"])
    assert cli("run", "evals/experiment.py", "--no-cache", "-o", "evals/baseline.jsonl").exit_code == 100
    if broken:
        server.reply = classifier(["General Inquiries", "Claims Disputes"])
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": "summary.md",
        **dict.fromkeys(["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT", "CI_JOB_ID"], "1"),
    }
    steps = [
        subprocess.run(["bash", "-ec", command], env=environment, capture_output=True, encoding="utf-8")
        for command in commands(service, job)
    ]
    assert [step.returncode for step in steps] == codes, [step.stderr for step in steps]
    report = Path("summary.md" if service == "github" else "out/gate.md").read_text(encoding="utf-8")
    assert ("The gate fails" if broken else "The gate passes") in report
    assert Path("out/trend.png" if job == "nightly" else "out/report.html").is_file()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_github_workflow_passes_actionlint():
    subprocess.run(["actionlint", EXAMPLES / "github-actions.yml"], check=True)

"""The workflows in examples/, with their own commands, against the stand-in."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.core.files import read_yaml
from tests.support.command_line import cli
from tests.support.paths import ROOT
from tests.support.stand_in import user_text

EXAMPLES = ROOT / "examples"


def commands(service, job):
    if service == "gitlab":
        return read_yaml(EXAMPLES / "gitlab-ci.yml")[job]["script"]
    steps = read_yaml(EXAMPLES / "github-actions.yml")["jobs"][job]["steps"]
    return [step["run"] for step in steps if "run" in step and step["name"] != "Install"]


def classifier(weak_at):
    """Right on every ticket but those of some categories."""
    tickets = list(ce.datasets.tickets().test.itertuples())

    def reply(body):
        label = next(row.label for row in tickets if row.text in user_text(body))
        return f"<category>{'Unsure' if label in weak_at else label}</category>"

    return reply


@pytest.fixture
def project(server):
    """A project with a baseline, in which a second category has since broken."""
    shutil.copytree(EXAMPLES / "evals", "evals")
    server.reply = classifier(["General Inquiries"])
    assert cli("run", "evals/experiment.py", "--no-cache", "-o", "evals/baseline.jsonl").exit_code == 100
    server.reply = classifier(["General Inquiries", "Claims Disputes"])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_github_job_in_a_shell(project):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "summary.md", "MARGIN": "0.05"}
    codes = [subprocess.call(["bash", "-ec", line], env=environment) for line in commands("github", "change")]
    assert codes == [0, 100, 0]
    summary = Path("summary.md").read_text(encoding="utf-8")
    assert "Claims Disputes" in summary and "more than 5.0 points worse" in summary
    assert Path("out/report.html").is_file()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("service", "job"), [("github", "nightly"), ("gitlab", "change"), ("gitlab", "nightly")]
)
def test_the_other_jobs_commands(project, service, job):
    """In this process, which saves starting Python for each."""
    lines = [re.sub(r"\\\n|\$\{MARGIN.*?\}|\|\|.*", "", line) for line in commands(service, job)]
    codes = [cli(*shlex.split(line)[1:]).exit_code for line in lines if line.startswith("claude-evals")]
    assert codes == ([100, 0, 100] if job == "nightly" else [100, 100])
    assert "The gate fails" in Path("out/gate.md").read_text(encoding="utf-8")
    assert Path("out/trend.png" if job == "nightly" else "out/report.html").is_file()


def test_a_change_passes_without_a_key_when_every_reply_is_cached(server, monkeypatch):
    server.reply = classifier([])
    assert cli("run", EXAMPLES / "evals/experiment.py", "-o", "baseline.jsonl").exit_code == 0
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    assert cli("run", EXAMPLES / "evals/experiment.py", "--budget", 2, "-o", "run.jsonl").exit_code == 0
    assert cli("gate", "run.jsonl", "--baseline", "baseline.jsonl").exit_code == 0


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_github_workflow_passes_actionlint():
    subprocess.run(["actionlint", EXAMPLES / "github-actions.yml"], check=True)

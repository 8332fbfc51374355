"""The manual's examples for a reader's own files. No chapter runs them, so they meet the stand-in here."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import claude_evals as ce
from tests.support.command_line import cli
from tests.support.recipes import code_blocks, recipe, run_code
from tests.support.stand_in import user_text

CORRECT = ce.scorers.contains("{{reference}}")


@pytest.fixture
def questions(server):
    server.reply = "It takes 30 days."
    Path("questions.csv").write_text("input,reference\nHow long?,30 days\nHow much?,4 euros\n")


def test_two_versions_of_a_function(questions, monkeypatch):
    def answer(question, rerank=False):
        return "30 days and 4 euros" if rerank else "30 days"

    monkeypatch.setitem(sys.modules, "helpdesk", SimpleNamespace(answer=answer))
    results = recipe("Your own function")["results"]
    assert results.summary()["passed"].to_dict() == {"current": 1, "with reranking": 2}


def test_a_tracked_client_is_paid_for_once(questions, server):
    first, second = (recipe("Python code that uses the anthropic SDK", correct=CORRECT) for _ in range(2))
    assert first["results"].df["passed"].tolist() == [True, False]
    assert first["results"].spent > 0 == second["results"].spent
    assert server.statuses == {200: 2}


def test_a_few_cases_price_the_whole_run(server):
    Path("questions.csv").write_text("input,reference\n" + "".join(f"Why {n}?,Why\n" for n in range(10, 30)))
    client = ce.track(server.client("anthropic"))

    def app(request):
        reply = client.messages.create(model="claude-haiku-4-5", max_tokens=300, messages=request.messages)
        return reply.content[0].text

    names = recipe("What a run will cost", app=app, correct=CORRECT)
    assert server.statuses == {200: 5}
    whole = ce.Experiment("questions.csv", models=app, scorers=CORRECT).run()
    assert names["likely_cost"] == pytest.approx(names["trial"].spent + whole.spent)
    assert server.statuses == {200: 20}


@pytest.mark.slow
def test_a_program_in_another_process(questions, server):
    program, evaluation, *_ = code_blocks("applications", "A program in another process")
    Path("bot.py").write_text(program)
    results = run_code(evaluation, correct=CORRECT)["results"]
    assert results.df["passed"].tolist() == [True, False]
    assert results.spent > 0 and len(results.calls) == 2 and server.statuses == {200: 2}


HELPDESK = """
import anthropic

client = anthropic.Anthropic()

def answer(text):
    request = {"system": open("prompt.txt").read(), "messages": [{"role": "user", "content": text}]}
    return client.messages.create(model="claude-haiku-4-5", max_tokens=20, **request).content[0].text
"""


def exit_codes(heading):
    """Run the `claude-evals` commands that the chapter on CI shows first under `heading`."""
    lines = code_blocks("ci", heading, "sh")[0].splitlines()
    return [cli(*shlex.split(line)[1:]).exit_code for line in lines if line.startswith("claude-evals")]


@pytest.fixture(params=[0, 1], ids=["prompt", "application"])
def repository(request, server, monkeypatch):
    """The files of the chapter on CI. The model is right until its prompt says "Guess"."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    server.reply = lambda body: "billing" if "Guess" in str(body["system"]) else user_text(body).split()[0]
    cases = [f"{number},{label} {number},{label}" for number, label in enumerate(["billing", "delivery"] * 8)]
    Path("evals").mkdir()
    Path("evals/cases.csv").write_text("\n".join(["id,text,label", *cases]))
    Path("evals/experiment.py").write_text(code_blocks("ci", "1. Describe the evaluation")[request.param])
    Path("helpdesk.py").write_text(HELPDESK)
    Path("prompt.txt").write_text("Sort the ticket.")
    yield
    for module in ("helpdesk", "experiment"):
        sys.modules.pop(module, None)


@pytest.mark.slow
def test_a_bad_change_fails_the_gate_until_it_is_accepted(repository, server):
    assert exit_codes("2. Save the baseline, and commit it") == [0, 0]
    assert exit_codes("3. Check a change") == [0, 0]

    Path("prompt.txt").write_text("Guess.")
    assert exit_codes("3. Check a change") == [100, 100]
    pytest_form = run_code(code_blocks("ci", "3. Check a change")[0])["test_nothing_got_worse"]
    with pytest.raises(AssertionError, match="The gate fails"):
        pytest_form()

    assert exit_codes("5. Update the baseline when you accept a change") == [100]
    pytest_form()
    assert server.statuses == {200: 32}  # Each of the two prompts was paid for once.


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint():
    [workflow] = code_blocks("ci", "4. Run it on every pull request", "yaml")
    Path("evals.yml").write_text(workflow)
    subprocess.run(["actionlint", "evals.yml"], check=True)


def test_a_log_that_is_written_as_the_manual_says_is_read(server):
    server.reply = "In Oslo."
    question = {"role": "user", "content": "Where is it?"}
    request = {"model": "claude-haiku-4-5", "max_tokens": 20, "messages": [question]}
    run_code(code_blocks("logs", "Use your own log")[1], client=server.client("anthropic"), request=request)
    [row] = ce.score_logs("log.jsonl").df.itertuples()
    assert (row.input, row.output) == ("Where is it?", "In Oslo.") and row.cost > 0

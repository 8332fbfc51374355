from pathlib import Path

import pytest
from click.testing import CliRunner

import claude_evals as ce
from claude_evals.cli import main


@pytest.mark.slow
def test_the_demo_runs_the_whole_matrix_through_the_sdk(server):
    server.reply = "<category>Billing Disputes</category>"
    done = CliRunner().invoke(main, ["demo", "--model", "claude-haiku-4-5"])
    assert done.exit_code == 0, done.output
    assert server.temperatures == dict.fromkeys([0, 0.2, 0.4, 0.6, 0.8], 300)
    assert "rag+cot | T=0.8" in done.output and "nearest neighbour" in done.output
    assert done.stdout.startswith("Which prompt and settings of claude-haiku-4-5 sort support tickets best?")
    (folder,) = Path("claude-evals-demo").iterdir()
    assert {"cost.png", "temperature.png", "report.html"} <= {path.name for path in folder.iterdir()}
    assert f'claude_evals.load_results("{folder.as_posix()}")' in done.output
    assert ce.load_results(folder.as_posix()).summary().loc["rag | T=0", "passed"] == 10


@pytest.mark.slow
def test_the_local_demo_compares_two_prompts_and_ends_with_its_report():
    model = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    done = CliRunner().invoke(main, ["demo", "--model", model, "-n", "2", "-o", "out"])
    assert done.exit_code == 0 and "of 2 cases" in " ".join(done.output.split()), done.output
    (folder,) = Path("out").iterdir()
    assert done.output.strip().endswith((folder / "report.html").resolve().as_uri())
    assert ce.load_results(folder).df["prompt"].value_counts().to_dict() == {"simple": 2, "rag": 2}
    question, *_, verdict, where = done.stdout.split("\n\n")
    assert question.startswith("Do retrieved examples") and "report.html" in where
    assert verdict == str(ce.load_results(folder).recommend()).split("\n\n")[0]
    assert done.stdout.count("Next step") == 1


def test_the_question_comes_before_anything_is_downloaded_or_embedded():
    done = CliRunner().invoke(main, ["demo", "--embedder", "no such embedder"])
    assert done.exit_code == 1 and done.output.startswith("Do retrieved examples")

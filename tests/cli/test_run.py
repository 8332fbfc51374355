"""`claude-evals run`, and the ticket project that ships with the package."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import pandas as pd
import pytest
from click.testing import CliRunner

import claude_evals as ce
from claude_evals.cli import main
from tests.support.projects import HAIKU, asserting, write

HAS_A = {"assert": [{"type": "contains", "value": "a"}]}
TESTS = [
    {"vars": {"text": text}, "description": f"{text} test", "metadata": {"length": len(text)}} | HAS_A
    for text in ("a", "ab", "ac", "b")
]


def run(*arguments, code=0):
    with mock.patch.dict(os.environ), mock.patch.object(sys, "path", list(sys.path)):
        outcome = CliRunner().invoke(main, ["run", *arguments], catch_exceptions=False)
    assert outcome.exit_code == code, outcome.output
    return outcome.output


def outputs(*arguments, code=0):
    run(*arguments, "-o", "out.jsonl", code=code)
    return ce.load_results("out.jsonl").df["output"].tolist()


def test_exit_codes(monkeypatch):
    assert "no promptfooconfig.yaml" in run(code=1)
    write(tests=TESTS)
    shown = run(code=100)
    assert "FAIL b" in shown and shown.endswith("3 passed, 1 failed.\n")
    assert "FAIL b" not in run("--no-table", "--no-write", code=100)
    assert CliRunner().invoke(main, ["eval", "-n", "3"]).exit_code == 0
    for threshold, code in {"75": 0, "75.1": 100, "most": 1}.items():
        monkeypatch.setenv("PROMPTFOO_PASS_RATE_THRESHOLD", threshold)
        run(code=code)
    Path("ci.env").write_text("PROMPTFOO_PASS_RATE_THRESHOLD=90\nPROMPTFOO_FAILED_TEST_EXIT_CODE=7")
    run("--env-file", "ci.env", code=7)


def test_an_error_is_not_a_pass():
    write(tests=asserting({"type": "python", "value": "1 / 0"}))
    assert "0 passed, 0 failed, 1 errored" in run(code=100)


def test_filters():
    write(tests=TESTS)
    assert outputs("-n", "2", "--repeat", "2") == ["a", "a", "ab", "ab"]
    assert outputs("--filter-pattern", "^a.? test", "--filter-metadata", "length=2") == ["ab", "ac"]
    assert len(sample := outputs("-n", "3", "--filter-sample", "2")) == 2
    assert outputs("-n", "3", "--filter-sample", "2") == sample
    run("-o", "first.json", code=100)
    assert outputs("--filter-failing", "first.json", code=100) == ["b"]
    write(prompts=["x {{text}}", "y {{text}}"], providers=[HAIKU, "echo"])
    assert outputs("--filter-prompts", "^y", "--filter-providers", "echo") == ["y Hi"]


def test_overrides(server):
    server.reply = '{"pass": true}'
    write("project", tests=asserting({"type": "llm-rubric", "value": "Kind"}), providers=["bedrock:titan"])
    Path("other.csv").write_text("text\nBye\n")
    assert outputs(
        "project", "-r", "echo", "-t", "other.csv", "-p", "{{text}} {{who}}", "--var", "who=a=b"
    ) == ["Bye a=b"]
    run("project", "-r", "echo", "--grader", HAIKU)
    assert [body["model"] for body in server.bodies] == ["claude-haiku-4-5"]


def test_hooks_run_in_the_current_folder_with_c():
    folder = write(
        "project", {"p.py": "import os\ndef ask(context): return os.getcwd()"}, prompts=["p.py:ask"]
    )
    assert outputs("-c", "project/promptfooconfig.yaml") == [os.getcwd()]
    assert outputs("project") == [str(folder)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-o", "out.pdf"], "ends in .csv"),
        (["-o", "t.csv"], "project's own files"),
        (["-o", "t.csv/out.csv"], "Cannot write"),
        (["-o", "folder.csv"], "Cannot write"),
        (["--var", "who"], "NAME=VALUE"),
        (["--filter-metadata", "who"], "KEY=VALUE"),
        (["--filter-pattern", "("], "regular expression"),
        (["--filter-pattern", "nothing"], "leave no test"),
        (["-c", "a.yaml", "b.yaml"], "one config at a time"),
        (["-j", "0"], "-j"),
        (["--budget", "0.000001"], "budget"),
        (["none.py"], "no file none.py"),
        (["empty.py"], "must define `experiment"),
        (["broken.py"], "ZeroDivisionError"),
        (["empty.py", "--grader", "echo"], "--grader: only for"),
    ],
)
def test_mistakes_cost_nothing(arguments, words, server):
    write(
        files={"t.csv": "text\nHi\n", "folder.csv/a": "", "empty.py": "", "broken.py": "1 / 0"},
        tests="t.csv",
        providers=[HAIKU],
    )
    assert words in run(*arguments, code=1)
    assert not server.requests


def test_dry_run_cache_and_batch(server):
    write(providers=[HAIKU], tests=TESTS[:3], outputPath="out.csv")
    assert "3 calls" in run("--dry-run") and not server.requests and not Path("out.csv").exists()
    run("--batch")
    assert len(server.batches) == 1
    run()
    assert not [call for call in server.requests if call.path == "/v1/messages"]
    run("--no-cache")
    assert len([call for call in server.requests if call.path == "/v1/messages"]) == 3


def test_the_configs_own_options(server):
    server.latency = 0.01
    write(providers=[HAIKU], tests=TESTS[:3], evaluateOptions={"maxConcurrency": 1, "cache": False})
    run()
    ce.promptfoo.load_config().run()
    assert (len(server.requests), server.peak_concurrency) == (6, 1)


def test_a_run_that_the_budget_stops_is_written_and_fails(server):
    server.reply = "a" * 400
    write(providers=[{"id": HAIKU, "config": {"max_tokens": 100}}], tests=TESTS)
    assert "skipped" in run("--budget", "0.0012", "-o", "out.csv", code=100)
    assert 0 < len(ce.promptfoo.read_results("out.csv").df) == len(server.requests) < 4


def test_a_run_without_a_reply_leaves_earlier_outputs(server, monkeypatch):
    write(providers=[HAIKU], tests=TESTS[:3], outputPath="results.csv")
    run()
    earlier = Path("results.csv").read_bytes()
    write(providers=[{"id": HAIKU, "config": {"extra_body": {"colour": "red"}}}], tests=TESTS[:3])
    Path("empty.xml").touch()
    monkeypatch.setenv("PROMPTFOO_PASS_RATE_THRESHOLD", "0")
    shown = run("-o", "results.csv", "new.json", "empty.xml", code=100)
    assert "No model replied, so results.csv still holds" in shown
    assert Path("results.csv").read_bytes() == earlier
    assert all("colour" in Path(name).read_text("utf-8") for name in ("new.json", "empty.xml"))
    write(tests=asserting({"type": "python", "value": "1 / 0"}))  # a reply that cannot be scored is still one
    run("-o", "results.csv")
    assert "ZeroDivisionError" in Path("results.csv").read_text("utf-8")


def test_every_output_and_no_key(server):
    server.reply = '{"pass": true}'
    provider = {"id": HAIKU, "config": {"apiKey": server.key}}
    tests = asserting({"type": "llm-rubric", "value": "Kind", "provider": provider}, provider=provider)
    write(providers=[provider], tests=tests, outputPath="unwritten.csv")
    names = ["out/a.csv", "out/a.json", "out/a.jsonl", "out/a.html", "out/a.xml"]
    run("-o", *names[:3], "-o", names[3], "-o", names[4])
    run("-o", *names[:2])  # a.json exists now, and is still no config
    assert not any(server.key in Path(name).read_text("utf-8") for name in names)
    assert not Path("unwritten.csv").exists()
    assert ElementTree.parse("out/a.xml").getroot().get("tests") == "1"
    document = json.loads(Path("out/a.json").read_text("utf-8"))["results"]
    assert document["stats"]["successes"] == document["prompts"][0]["metrics"]["assertPassCount"] == 1
    assert document["results"][0]["gradingResult"]["componentResults"][0]["assertion"]["type"] == "llm-rubric"


def test_a_python_file():
    Path("words.py").write_text("WORDS = ['a', 'b', 'c']")
    Path("job.py").write_text(
        "import claude_evals as ce\nfrom words import WORDS\n"
        "experiment = ce.Experiment([{'input': w} for w in WORDS], models={'same': lambda r: r.text},\n"
        "    scorers=lambda output, case: output < 'c', baselines={'wrong': lambda r: 'z'})\n"
        "if __name__ == '__main__': raise SystemExit(5)"
    )
    assert "4 passed, 0 failed" in run("job.py", "-n", "2", "--repeat", "2")
    run("job.py", "-o", "out.csv", code=100)
    assert ce.promptfoo.read_results("out.csv").summary()["passed"].tolist() == [2, 0]


def test_a_python_file_in_a_subfolder_imports_the_application_from_the_current_folder():
    Path("shouting_app.py").write_text("def shout(request): return request.text.upper()")
    Path("evals").mkdir()
    Path("evals/job.py").write_text(
        "import claude_evals as ce\nfrom shouting_app import shout\n"
        "experiment = ce.Experiment([{'input': 'a'}], models=shout, scorers=lambda output: output == 'A')"
    )
    assert "1 passed, 0 failed" in run("evals/job.py")


def test_the_ticket_project(server, monkeypatch):
    def reply(body):
        nearest = re.search(r"<category>([\w ]+)</category>", body["messages"][0]["content"])
        return f"<scratchpad>Billing Inquiries?</scratchpad><category>{nearest[1] if nearest else 'Other'}</category>"

    server.reply, data = reply, ce.datasets.data_folder()
    for name in ("tickets", "promptfoo"):
        shutil.copytree(data / name, name)
    monkeypatch.chdir("promptfoo")
    assert "columns are the variants" in run("-j", "25", "-n", "6", code=100)

    tickets, db = (
        ce.datasets.tickets(),
        ce.VectorDB().load_db("vector_db.npz", data=ce.datasets.tickets().train),
    )
    right = sum(
        db.search(row.text)[0]["metadata"]["label"] == row.label for row in tickets.test[:6].itertuples()
    )
    table = pd.read_csv("results.csv")
    headers = [json.loads(name) for name in table.columns[2:]]
    assert table.columns[:2].tolist() == ["text", "label"]
    assert [header["provider"] for header in headers] == [f"Haiku: T-0.{n}" for n in range(0, 10, 2)] * 3
    counts = [table[name].str.count("PASS").sum() for name in table.columns[2:]]
    assert counts == [header["metrics"]["testPassCount"] for header in headers] == [0] * 5 + [right] * 10
    assert sum(header["metrics"]["cost"] for header in headers) == pytest.approx(server.spent)
    assert ce.promptfoo.read_results("results.csv").summary()["passed"].tolist() == counts


def test_the_ticket_project_has_the_sample_tickets():
    data, test = ce.datasets.data_folder() / "promptfoo", ce.datasets.tickets().test
    expected = test[["text", "label"]].assign(__expected="contains:" + test["label"])
    assert ce.read_cases(data / "dataset.csv").to_numpy().tolist() == expected.to_numpy().tolist()
    assert set(test["text"]) <= ce.VectorDB().load_db(data / "vector_db.npz").embedder.memory["query"].keys()


def test_only_what_follows_an_o_is_written_to():
    write(files={"cases.csv": "text\nHi\n"})
    run("cases.csv", "-o", "out.json", code=1)
    assert Path("cases.csv").read_text() == "text\nHi\n"
    run("-o", "out.csv", "out.xml", "promptfooconfig.yaml")
    assert Path("out.xml").exists()


@pytest.mark.parametrize(
    "setting",
    [
        {"files": {".env": "PROMPTFOO_FAILED_TEST_EXIT_CODE=7"}},
        {"env": {"PROMPTFOO_FAILED_TEST_EXIT_CODE": 7}},
    ],
)
def test_the_project_may_set_the_exit_code(setting):
    run(str(write("project", tests=TESTS, **setting)), code=7)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_of_variables_in_any_usual_encoding(encoding):
    Path("ci.env").write_text("SHOP=Café", encoding)
    write("project", {".env": "TOWN=Zürich".encode(encoding)}, prompts=["{{env.SHOP}} {{env.TOWN}}"])
    assert outputs("project", "--env-file", "ci.env") == ["Café Zürich"]


def test_a_virtual_environment_may_be_called_env():
    write(files={".env/pyvenv.cfg": ""})
    run()


@pytest.mark.parametrize("earlier", ["earlier.csv", "earlier.json"])
def test_failing_tests_are_found_whatever_their_variables_hold(earlier):
    values = {"a": 1, "b": 1, "c": True, "d": {"size": [2.5]}, "e": None, "f": "=1"}
    write(tests=[{"vars": {"text": text, "more": more}} | HAS_A for text, more in values.items()])
    run("-o", earlier, code=100)
    assert outputs("--filter-failing", earlier, code=100) == list("bcdef")

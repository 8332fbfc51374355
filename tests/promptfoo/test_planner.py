"""These tests cover `claude_evals.promptfoo.planner`."""

import sys
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.projects import HAIKU, asserting, load, rows, script
from tests.support.recorded import application


def test_a_run_names_only_the_providers_whose_spending_it_cannot_see(server):
    code = (
        "def ask(context): return 'Hi'\ndef trim(output, context): return output\n"
        "def get_assert(output, context): return True\ndef get_var(*given): return {'output': 'a'}\n"
        "def call_api(prompt, options, context): return {'output': 'Hi', 'cost': 0.01}"
    )
    checks = [{"type": "python", "value": value} for value in ("file://p.py", "import os\nreturn True")]
    with application() as app:
        experiment = load(
            {"p.py": code, "say.py": "print('Hi')"},
            prompts=["p.py:ask"],
            providers=[
                {"id": f"{app.url}/text", "label": "url", "transform": "file://p.py:trim"},
                {"id": f"exec:'{Path(sys.executable).as_posix()}' say.py", "label": "program"},
                {"id": "file://p.py", "label": "reports its cost"},
            ],
            tests=asserting(*checks, text="file://p.py"),
        )
        with pytest.warns(UserWarning, match="budget cannot cover"):
            unseen = experiment.run(budget=1).info["unseen"]
    assert sorted(unseen) == ["program", "url"]


def test_a_project_without_such_code_names_none(server):
    checks = [script("output === 'Hi'"), {"type": "python", "value": "len(output) == 2"}]
    tests = asserting(*checks, options={"transform": "output.trim()"}) + asserting(providerOutput="Hi")
    experiment = load(providers=["echo", HAIKU], tests=tests)
    assert not experiment.estimate().unseen
    assert not experiment.run().info["unseen"]


def test_a_cell_that_cannot_be_scored_stops_a_run_that_would_pay(server):
    code = "def ask(context): return {'fine': 'Hi', 'none': None}[context['vars']['text']]\ndef get_var(*a): return 1"
    tests = [{"vars": {"text": text}} for text in ("fine", "none", "raises", "file://p.py")]
    for assertion in (
        {"type": "contains", "value": []},
        {"type": "python", "value": "1 +"},
        {"type": "llm-rubric"},
        {"type": "is-json", "metric": "{{ 1 + }}"},
        {"type": "regex", "value": "(unclosed"},
    ):
        tests += asserting(assertion, text="fine")
    paid = load({"p.py": code}, prompts=["p.py:ask"], providers=[HAIKU], tests=tests)
    for attempt in (paid.estimate, paid.run):
        with pytest.raises(ce.EvalError, match="no call was made") as caught:
            attempt()
        assert [f"tests[{place}]" in str(caught.value) for place in range(9)] == [False] + [True] * 8
    assert not server.requests
    free = rows({"p.py": code}, prompts=["p.py:ask"], tests=tests)
    assert free["status"].tolist() == ["ok"] + ["error"] * 7 + ["ok"] and not free["passed"][8]

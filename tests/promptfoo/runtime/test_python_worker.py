"""These tests cover `claude_evals.promptfoo.runtime.python_worker`."""

import json
import os
import sys

import claude_evals as ce
from claude_evals.promptfoo.runtime import python_worker
from tests.support.projects import PROCESS_REPORTER, rows, write


def test_python_hooks_leave_this_process_alone(monkeypatch):
    folder = write(
        "project", {"where.py": PROCESS_REPORTER}, providers=["file://where.py"], env={"SHOP": "bakery"}
    )
    for name in ("chdir", "putenv"):
        monkeypatch.setattr(os, name, None)
    experiment = ce.promptfoo.load_config(folder)
    outputs = [json.loads(experiment.run().df["output"][0]) for _ in range(2)]
    monkeypatch.undo()
    assert outputs[0] == outputs[1] and outputs[0][1:] == [str(folder), "bakery", None]
    assert outputs[0][0] != os.getpid() and "where" not in sys.modules and "LEFT" not in os.environ


def test_prompts_run_on_the_importing_thread():
    code = (
        "import sqlite3\ndb = sqlite3.connect(':memory:')\n"
        "def ask(context): return db.execute('select ?', [context['vars']['text']]).fetchone()[0]"
    )
    df = rows({"p.py": code}, prompts=["p.py:ask"], tests=[{"vars": {"text": ["a", "b"]}}])
    assert df["output"].tolist() == ["a", "b"]


def test_each_folder_keeps_its_own_helper():
    files = {f"{name}/helper.py": f"NAME = {name!r}" for name in "ab"}
    files |= {f"{name}/types.py": "from helper import NAME\ndef ask(context): return NAME" for name in "ab"}
    assert rows(files, prompts=["a/types.py:ask", "b/types.py:ask"])["output"].tolist() == ["a", "b"]


RETURNS = """
import dataclasses, fractions, types, numpy
Found = dataclasses.make_dataclass("Found", ["score"], slots=True)
async def later(number): return number + 1
def odd(): return [numpy.bool_(1), types.MappingProxyType({"a": 1}), {2}, fractions.Fraction(1, 2), Found(1), 1j]
def leave(): raise SystemExit(3)
"""


def test_a_worker_answers_with_json_whatever_a_hook_does(monkeypatch):
    def ask(file, name, *arguments):
        return json.loads(
            python_worker.answer({"path": str(folder / file), "name": name, "arguments": arguments})
        )

    folder = write(files={"odd_returns.py": RETURNS, "broken.py": "1 / 0"})
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert ask("odd_returns.py", "later", 1) == {"value": 2}
    assert ask("odd_returns.py", "odd") == {"value": [True, {"a": 1}, [2], 0.5, {"score": 1}, "1j"]}
    assert "SystemExit" in ask("odd_returns.py", "leave")["error"]
    assert "Did you mean 'later'" in ask("odd_returns.py", "latre")["error"]
    assert "cannot be imported: ZeroDivisionError" in ask("broken.py", "any")["error"]
    del sys.modules["odd_returns"]

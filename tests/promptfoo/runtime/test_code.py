"""The code that a project names: inline JavaScript, the workers, and programs."""

import gc
import json
import os
import random
import shutil
import sys
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.promptfoo.runtime import javascript, python_worker
from tests.support.projects import HAIKU, asserting, load, noise, problem, rows, write
from tests.support.recorded import application

with_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def script(code, **settings):
    return {"type": "javascript", "value": code, **settings}


@pytest.fixture
def without_node(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_inline_javascript_has_only_the_language():
    names = ["require", "process", "fetch", "std", "os", "XMLHttpRequest", "WebSocket", "scriptArgs"]
    checks = [script(f"typeof globalThis['{name}'] === 'undefined'") for name in names]
    assert rows(tests=asserting(*checks))["passed"].all()


@pytest.mark.parametrize(
    "code",
    [
        "require('fs').existsSync('a')",
        "process.env.HOME",
        "fetch('/a')",
        "new URL(output)",
        "output.length >",
    ],
)
def test_inline_javascript_that_cannot_run_costs_nothing(code, server):
    with pytest.raises(ce.EvalError, match=r"(?s)no call was made.*(file://NAME.js|not JavaScript)"):
        rows(providers=[HAIKU], tests=asserting() + asserting(script(code)))
    assert "tests[0]" in problem(providers=[HAIKU], tests=asserting(options={"transform": code}))
    assert not server.requests


def test_inline_javascript_is_stopped_at_its_limits(monkeypatch):
    monkeypatch.setattr(javascript, "MAX_SECONDS", 0.2)
    monkeypatch.setattr(javascript, "MAX_MEGABYTES", 16)
    runaways = [
        "try { for (;;); } catch { return true }",
        "/(a+)+$/.test('a'.repeat(50) + 'b')",
        "const again = () => Promise.resolve().then(again); again()",
        "const kept = []; for (;;) kept.push(new ArrayBuffer(1e6))",
        "const kept = []; for (;;) kept.push({})",
    ]
    others = ["const down = () => down() + 1; down()", "new Promise(() => {})", "output === 'Hi'"]
    df = rows(tests=[asserting(script(code))[0] for code in runaways + others])
    assert df["error"][:5].str.contains("may take 0.2 seconds and 16 MB").all()
    assert df["passed"][5:].tolist() == [False, False, True]


def test_variables_in_inline_javascript_are_values():
    generator = random.Random(0)
    pieces = [
        "'",
        '"',
        "`",
        "${",
        "}",
        "\\",
        "\n",
        "\u2028",
        "*/",
        "//",
        ");",
        "__slot0__",
        "退😀",
        "\x00",
        "a",
        "$&",
    ]
    texts = [f"{n}{noise(generator, pieces)}" for n in range(100)]
    quoted = ["output === '{{text}}'", 'output === "{{text}}"', "output === `{{text}}` /* {{text}} */"]
    checks = [script(code) for code in (*quoted, "output === {{ text | dump }}")]
    files = {"t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in texts)}
    assert rows(files, tests="t.jsonl", defaultTest={"assert": checks})["passed"].tolist() == [True] * 100
    tests = asserting(script("{{text}} > 0"), text="(globalThis.ran = 1)")
    tests += asserting(script("/^{{text}}$/.test('other')"), text="a/.test('a') && /b")
    df = rows(tests=tests)
    assert "would run as code" in df["error"][0] and df["status"][1] == "ok" and not df["passed"][1]


STANDALONE = {
    "ask.mjs": "export function ask({ vars }) { return `Say ${vars.text}` }",
    "api.js": "module.exports = class { async callApi(prompt) { return { output: prompt + '!' } } }",
    "check.mjs": "// It need not require('anything').\nexport default (output) => output === 'Say Hi!'",
}


def test_files_that_import_nothing_run_without_node(without_node):
    tests = asserting(script("file://check.mjs"))
    assert rows(STANDALONE, prompts=["file://ask.mjs:ask"], providers=["file://api.js"], tests=tests)[
        "passed"
    ].all()


@pytest.mark.parametrize(
    "code", ["import fs from 'fs';\nexport default () => 1", "module.exports = require('./a')"]
)
def test_files_that_import_are_refused_without_node(code, without_node, server):
    message = problem({"check.js": code}, providers=[HAIKU], tests=asserting(script("file://check.js")))
    assert "check.js needs Node" in message and not server.requests


@with_node
def test_a_project_has_one_node_process():
    files = {
        "package.json": '{"type": "module"}',
        "api.js": "const { pid } = require('process');\n"
        "module.exports = () => { process.stdout.write('noise'); return { output: `${pid}` } }",
        "check.mjs": "export default (output) => output === `${process.pid}` && process.env.SHOP === 'bakery'",
    }
    tests = asserting(script("file://check.mjs"), text=list("abcdef"))
    df = rows(files, providers=["file://api.js"], tests=tests, env={"SHOP": "bakery"})
    assert df["passed"].tolist() == [True] * 6 and df["output"].nunique() == 1
    assert "It has: ask" in problem(STANDALONE, prompts=["file://ask.mjs:aks"])
    broken = {"check.mjs": "import a from './none.mjs'"}
    assert "cannot be imported" in problem(broken, tests=asserting(script("file://check.mjs")))


WHERE = """
import json, os, sys
def call_api(prompt, options, context):
    print("A hook may print, and read:", sys.stdin.read())
    os.chdir(os.getcwd()); os.environ["LEFT"] = "behind"
    if prompt == "crash":
        os._exit(7)
    return {"output": json.dumps([os.getpid(), os.getcwd(), os.environ["SHOP"], os.environ.get("LATER")])}
"""


def test_python_hooks_leave_this_process_alone(monkeypatch):
    folder = write("project", {"where.py": WHERE}, providers=["file://where.py"], env={"SHOP": "bakery"})
    for name in ("chdir", "putenv"):
        monkeypatch.setattr(os, name, None)
    experiment = ce.promptfoo.load_config(folder)
    outputs = [json.loads(experiment.run().df["output"][0]) for _ in range(2)]
    monkeypatch.undo()
    assert outputs[0] == outputs[1] and outputs[0][1:] == [str(folder), "bakery", None]
    assert outputs[0][0] != os.getpid() and "where" not in sys.modules and "LEFT" not in os.environ


def test_the_worker_follows_the_environment_outlives_a_crash_and_ends(monkeypatch):
    def use():
        tests = [{"vars": {"text": ["crash", "Hi"]}}]
        experiment = load({"where.py": WHERE}, providers=["file://where.py"], env={"SHOP": "a"}, tests=tests)
        monkeypatch.setenv("LATER", "set")
        df = experiment.run(concurrency=1).df
        assert "ended with the code 7" in df["error"][0] and json.loads(df["output"][1])[3] == "set"
        experiment.cases.pop(df["case_id"][0])
        worker = json.loads(experiment.run().df["output"][0])[0]
        os.kill(worker, 0)
        return worker

    worker = use()
    gc.collect()
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_providers_run_side_by_side_and_prompts_on_the_importing_thread():
    code = (
        "import sqlite3, threading\ndb, both = sqlite3.connect(':memory:'), threading.Barrier(2, timeout=60)\n"
        "def ask(context): return db.execute('select ?', [context['vars']['text']]).fetchone()[0]\n"
        "def call_api(prompt, options, context): both.wait(); return {'output': prompt}"
    )
    df = rows(
        {"p.py": code},
        prompts=["p.py:ask"],
        providers=["file://p.py"],
        tests=[{"vars": {"text": ["a", "b"]}}],
    )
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


def test_programs_as_prompts_and_providers():
    files = {"say.py": "import sys\nprint(len(sys.argv), sys.argv[1][:8])"}
    command = f"exec:'{Path(sys.executable).as_posix()}' say.py"
    assert rows(files, prompts=[command], providers=[command])["output"].tolist() == ['4 2 {"vars']
    assert "names no program" in problem(providers=["exec:./none.sh"])


def test_a_run_names_the_code_whose_spending_it_cannot_see(server):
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
    hooks = [f"p.py:{name}" for name in ("ask", "get_assert", "get_var", "trim")]
    assert sorted(unseen) == ["inline Python", *hooks, "program", "url"]


def test_a_project_without_such_code_names_none(server):
    checks = [script("output === 'Hi'"), {"type": "python", "value": "len(output) == 2"}]
    tests = asserting(*checks, options={"transform": "output.trim()"}) + asserting(providerOutput="Hi")
    experiment = load(providers=["echo", HAIKU], tests=tests)
    assert not experiment.estimate().unseen
    assert not experiment.run().info["unseen"]

"""These tests cover `claude_evals.promptfoo.runtime.javascript`."""

import json
import random

import pytest

import claude_evals as ce
from claude_evals.promptfoo.runtime import javascript
from tests.support.projects import HAIKU, STANDALONE_JAVASCRIPT, asserting, noise, problem, rows, script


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


@pytest.fixture
def without_node(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_files_that_import_nothing_run_without_node(without_node):
    tests = asserting(script("file://check.mjs"))
    assert rows(
        STANDALONE_JAVASCRIPT, prompts=["file://ask.mjs:ask"], providers=["file://api.js"], tests=tests
    )["passed"].all()


@pytest.mark.parametrize(
    "code", ["import fs from 'fs';\nexport default () => 1", "module.exports = require('./a')"]
)
def test_files_that_import_are_refused_without_node(code, without_node, server):
    message = problem({"check.js": code}, providers=[HAIKU], tests=asserting(script("file://check.js")))
    assert "check.js needs Node" in message and not server.requests

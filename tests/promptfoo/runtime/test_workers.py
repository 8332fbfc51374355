"""These tests cover `claude_evals.promptfoo.runtime.workers`."""

import gc
import json
import os
import shutil

import pytest

from tests.support.projects import (
    PROCESS_REPORTER,
    STANDALONE_JAVASCRIPT,
    asserting,
    load,
    problem,
    rows,
    script,
)

with_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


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
    assert "It has: ask" in problem(STANDALONE_JAVASCRIPT, prompts=["file://ask.mjs:aks"])
    broken = {"check.mjs": "import a from './none.mjs'"}
    assert "cannot be imported" in problem(broken, tests=asserting(script("file://check.mjs")))


@pytest.mark.slow
def test_the_worker_follows_the_environment_outlives_a_crash_and_ends(monkeypatch):
    def use():
        tests = [{"vars": {"text": ["crash", "Hi"]}}]
        experiment = load(
            {"where.py": PROCESS_REPORTER}, providers=["file://where.py"], env={"SHOP": "a"}, tests=tests
        )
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

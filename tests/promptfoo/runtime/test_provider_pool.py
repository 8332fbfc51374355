"""These tests cover `claude_evals.promptfoo.runtime.provider_pool`."""

import time

import pytest

from tests.support.projects import load, problem, rows

STATEFUL = """
import os, sqlite3, time
database, shop, question = sqlite3.connect(":memory:"), None, None
def call_api(prompt, options, context):
    global shop, question
    shop, question = shop or options["config"].get("shop"), prompt
    time.sleep(0.1)
    return {"output": database.execute("select ?", [f"{shop} {question} {os.getpid()}"]).fetchone()[0]}
"""
TESTS = [{"vars": {"text": list("abcdef")}}]


def provider(**config):
    return {"id": "file://p.py", "label": config.get("shop"), "config": config}


def test_a_provider_that_is_not_thread_safe_gives_right_answers():
    providers = [provider(shop="north"), provider(shop="south")]
    experiment = load({"p.py": STATEFUL}, providers=providers, tests=TESTS)
    started = time.perf_counter()
    df = experiment.run().df
    assert [output.split()[:2] for output in df["output"]] == df[["model", "text"]].to_numpy().tolist()
    assert df["output"].str.split().str[2].nunique() == 2
    # The wait for the process is no part of a call's latency, so the latencies cannot overlap.
    assert df.groupby("model")["latency"].sum().between(0.6, time.perf_counter() - started).all()


MEETING = """
import os, pathlib, time
def call_api(prompt, options, context):
    pathlib.Path(f"{os.getpid()}.here").touch()
    deadline = time.monotonic() + 30
    while len(list(pathlib.Path().glob("*.here"))) < 2 and time.monotonic() < deadline:
        time.sleep(0.01)
    return {"output": str(os.getpid())}
"""


@pytest.mark.parametrize(
    "config",
    [
        {"evaluateOptions": {"maxConcurrency": 2}},
        {"evaluateOptions": {"maxConcurrency": 6}, "providers": [provider(workers=2)]},
        {"evaluateOptions": {"maxConcurrency": 6}, "env": {"PROMPTFOO_PYTHON_WORKERS": 2}},
    ],
)
def test_more_workers_are_more_processes(config):
    df = rows({"p.py": MEETING}, **{"providers": [provider()], "tests": TESTS} | config)
    assert df["output"].nunique() == 2


def test_workers_is_a_count():
    assert "workers must be a whole number" in problem({"p.py": MEETING}, providers=[provider(workers=0)])


SLOW_START = """
import time
time.sleep(1.1)
def call_api(prompt, options, context):
    time.sleep(60 if prompt in "ab" else 0)
    return {"output": prompt}
"""


@pytest.mark.slow
def test_timeout_ms_limits_a_call_but_neither_the_import_nor_the_wait():
    df = rows({"p.py": SLOW_START}, providers=[provider()], tests=TESTS, evaluateOptions={"timeoutMs": 1000})
    assert df["status"].tolist() == ["error"] * 2 + ["ok"] * 4
    assert "within 1 s. timeoutMs allows longer" in df["error"][0]

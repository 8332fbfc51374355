"""Whatever hangs costs its own row, and the other rows go on."""

import asyncio
import shutil
import sqlite3
import threading
import time

import pytest

import claude_evals as ce
from tests.support.command_line import cli
from tests.support.projects import load, script, write
from tests.support.stand_in import Answer

HAIKU = "claude-haiku-4-5"
LIMIT = 1.5  # seconds. A function that does not hang must finish within this on a busy machine.
CASES = [{"input": word} for word in ("hang", "a", "b", "c", "d")]
with_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


@pytest.fixture
def hang_on():
    """A function that blocks until the test ends if it is given "hang"."""
    released = threading.Event()
    yield lambda word: word == "hang" and released.wait()
    released.set()


def assert_only_first_row_timed_out(df, name):
    assert df["status"].tolist() == ["error"] + ["ok"] * (len(df) - 1), df["error"].tolist()
    assert name in df["error"][0] and "run(timeout=) allows longer" in df["error"][0]


def echo(request):
    return request.case["input"]


def places(hang_on):
    async def async_scorer(output, case):
        await asyncio.sleep(3600 if output == "hang" else 0)
        return True

    def follow_up(trace, case):
        hang_on(case["input"])

    def user(request):
        return hang_on(request.case["input"]) or "[END]"

    simulated = ce.simulated_user("A customer", model=user)
    return {
        "scorer": ("The scorer", {"scorers": lambda output, case: not hang_on(output)}),
        "async scorer": ("The scorer", {"scorers": async_scorer}),
        "transform": ("The transform", {"transform": hang_on}),
        "follow-up": ("The follow-up function", {"prompts": ce.Prompt("{{input}}", follow_up=follow_up)}),
        "user": ("The function user", {"prompts": ce.Prompt("{{input}}", follow_up=simulated)}),
        "application": ("The function", {"models": lambda request: hang_on(echo(request)) or "Hi"}),
    }


@pytest.mark.parametrize("place", places(None))
def test_a_function_that_hangs_costs_one_row(hang_on, place):
    name, arguments = places(hang_on)[place]
    results = ce.Experiment(CASES, **{"models": echo} | arguments).run(timeout=LIMIT)
    assert_only_first_row_timed_out(results.df, name)


def test_a_tool_that_hangs_takes_no_other_rows_thread(server, hang_on):
    def toolbox(case):
        database = sqlite3.connect(":memory:")

        def look_up():
            """Look up the order."""
            hang_on(case["input"])
            database.close()  # This raises on any thread but the one that made it.
            return "Found"

        return [look_up]

    server.reply = lambda body: "Done" if len(body["messages"]) > 1 else Answer(tools=[("look_up", {})])
    cases = CASES + [{"input": str(number)} for number in range(40)]
    df = ce.Experiment(cases, ce.Prompt("{{input}}", tools=toolbox), HAIKU).run(timeout=LIMIT).df
    assert_only_first_row_timed_out(df, "The tool look_up")
    assert all("Found" in str(messages) for messages in df["trace.messages"][1:])


def test_a_scorer_that_hangs_costs_one_row_of_a_log(hang_on):
    log = [{"input": "Hi", "output": case["input"]} for case in CASES]
    results = ce.score_logs(log, lambda output, case: not hang_on(output), timeout=LIMIT)
    assert_only_first_row_timed_out(results.df, "The scorer")


def test_time_in_the_queue_does_not_count():
    experiment = ce.Experiment(CASES * 4, models=echo, transform=lambda output: time.sleep(0.1))
    assert (experiment.run(timeout=LIMIT).df["status"] == "ok").all()


def test_a_timeout_must_be_a_positive_number():
    with pytest.raises(ce.EvalError, match="timeout is a number of seconds"):
        ce.Experiment(CASES, models=echo).run(timeout=0)


LOOP = "while (text === 'hang');"
PAUSE = "await new Promise((resolve) => setTimeout(resolve, 200));"
HOOKS = {
    "loop.js": f"module.exports = (text) => {{ {LOOP} return {{ output: text }} }}",
    "late_loop.js": f"module.exports = async (text) => {{ {PAUSE} {LOOP} return {{ output: text }} }}",
    "loop.py": "import time\ndef call_api(text, *_):\n"
    "    time.sleep(999 * (text == 'hang'))\n    return {'output': text}",
}
TESTS = [{"vars": {"text": case["input"]}} for case in CASES]
HOOK_LIMIT = 4  # This leaves time to start a process.


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[with_node] * name.endswith("js")) for name in HOOKS]
)
def test_a_provider_that_hangs_costs_one_row(name):
    experiment = load(HOOKS, providers=[f"file://{name}"], tests=TESTS)
    assert_only_first_row_timed_out(experiment.run(timeout=HOOK_LIMIT).df, "gave no reply within 4 s")


@pytest.mark.slow
@with_node
def test_the_command_limits_an_assertion_that_loops():
    files = {"check.js": f"module.exports = (text) => {{ {LOOP} return true }}"}
    write(files=files, tests=TESTS, defaultTest={"assert": [script("file://check.js")]})
    cli("run", "--timeout", HOOK_LIMIT, "-o", "run.jsonl")
    assert_only_first_row_timed_out(ce.load_results("run.jsonl").df, "gave no reply within 4 s")

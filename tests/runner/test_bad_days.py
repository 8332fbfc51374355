"""The bill, the clock and the sample when things go wrong."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.client.rate_limit import RateLimiter
from claude_evals.models import retry_policy
from tests.support.jobs import HAIKU, echo_job, start, wait_until
from tests.support.paths import ROOT
from tests.support.stand_in import Failure, user_text

SONNET = "claude-sonnet-5-6"
HEARS_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"


def number(body):
    return int(user_text(body).split()[1])


def test_an_interrupt_collects_the_calls_in_flight_and_nothing_is_paid_twice(server):
    server.latency = 1.5
    with start(HEARS_CTRL_C + "r = echo_job(100).run(); print(r.df['passed'].sum(), r.spent)") as process:
        wait_until(lambda: server.in_flight == 32)
        process.send_signal(signal.SIGINT)
        finished, spent = process.communicate(timeout=60)[0].split()
    assert int(finished) == len(server.requests) < 100 and float(spent) == pytest.approx(server.spent)
    server.latency = 0
    assert echo_job(100).run().df["passed"].sum() == len(server.requests) == 100


def test_sigterm_writes_the_output_of_a_command(server):
    server.latency = 1.5
    Path("job.py").write_text(
        f"import sys; sys.path.append({str(ROOT)!r})\nfrom tests.support.jobs import *\nexperiment = echo_job(100)"
    )
    command = [
        sys.executable,
        "-c",
        "from claude_evals.cli import main; main()",
        "run",
        "job.py",
        "-o",
        "run.jsonl",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: server.in_flight == 32)
        process.terminate()
        assert "billed already" in process.communicate(timeout=60)[1] and process.returncode == 100
    assert ce.load_results("run.jsonl").df["passed"].sum() == len(server.requests) < 100


def test_a_hung_function_times_out_and_does_not_keep_the_process_alive():
    code = """
import threading
hang = lambda request: threading.Event().wait()
print(echo_job(1, ce.Model(hang, timeout=0.1)).run().df['error'][0], flush=True)
print(echo_job(1, lambda request: signal.raise_signal(signal.SIGINT) or hang(request)).run().info['stopped'])
"""
    with start(HEARS_CTRL_C + code) as process:
        printed = process.communicate(timeout=60)[0]
    assert "no reply within 0.1 s" in printed and "interrupted" in printed


def test_lost_calls_are_shown_apart_and_count_against_the_cap(server, hasty):
    server.fail(*["late drop", None] * 200)
    job = echo_job(200, ce.Model(HAIKU, max_tokens=1000))
    with pytest.warns(UserWarning, match="spent for sure, and .* calls that got no reply may have cost"):
        results = job.run(budget=0.05, concurrency=1)
    assert results.spent < server.spent < results.spent + results.info["maybe_spent"] <= 0.05
    assert 5 <= server.statuses["drop"] <= 10  # each is held at its worst, half a cent


def test_identical_rejections_stop_the_variant(server):
    server.reply = Failure(400, "Some words that nobody foresaw.")
    with pytest.warns(UserWarning, match="nobody foresaw"):
        echo_job(1020).run()
    assert len(server.requests) < 60


def test_rejections_of_some_cases_stop_nothing_whatever_their_words(server):
    server.latency = lambda body: 0.05 * (number(body) % 3 == 0)
    server.reply = lambda body: (
        Failure(400, "Unsupported temperature image.") if number(body) % 3 else user_text(body)
    )
    results = echo_job(150).run()
    assert results.df["status"].value_counts().to_dict() == {"error": 100, "ok": 50}


@pytest.mark.parametrize("votes", [1, 3])
def test_a_judge_under_a_budget_keeps_many_calls_in_flight(server, votes):
    marks = json.dumps({"comment": "Fine.", "quality": 9})
    server.reply = lambda body: marks if "output_config" in body else "An answer."
    server.latency = lambda body: 0.3 * (server.peak_concurrency < 8)
    results = echo_job(68, SONNET, scorers=ce.scorers.judge("Good.", model=SONNET, votes=votes)).run(budget=1)
    assert results.df["passed"].sum() == 68 and 8 <= server.peak_concurrency <= 12


def test_a_judges_retries_are_reserved(server):
    """Every reply runs to max_tokens, so one call that is not reserved passes the cap."""
    server.reply = lambda body: "word " * 2000 if "output_config" in body else "An answer."
    judge = ce.scorers.judge("Good.", model=ce.Model(HAIKU, max_tokens=1000))
    with pytest.warns(UserWarning, match="used up"):
        echo_job(1, ce.Model(HAIKU, max_tokens=5), scorers=judge).run(budget=0.013)
    assert 0.01 < server.spent <= 0.013 and len(server.bodies) == 3


def test_a_run_that_the_cap_slows_says_so(server):
    server.latency = 0.25
    with pytest.warns(UserWarning, match="budget slowed this run.*lower max_tokens"):
        assert echo_job(12, SONNET).run(budget=0.1).df["passed"].all(skipna=False)


@pytest.fixture
def windows(monkeypatch):
    """How many calls were allowed in flight, as each one ended."""
    found, leave = [], RateLimiter.leave
    monkeypatch.setattr(
        RateLimiter, "leave", lambda pacer, turn: found.append(pacer.window) or leave(pacer, turn)
    )
    return found


def test_a_few_overloads_do_not_narrow_the_window(server, hasty, windows):
    server.fault_rate, server.faults = 0.05, (529,)
    assert echo_job(200).run().df["passed"].sum() == 200 and server.statuses[529] > 3
    assert min(windows) == 32 and windows[-1] > 200


@pytest.mark.parametrize("fault", [500, 503, 529, 429])
def test_an_outage_is_waited_out_gently_and_the_pace_returns(server, hasty, windows, fault):
    down = lambda: server.statuses[200] >= 5 and server.statuses[fault] < 120  # noqa: E731
    server.reply = lambda body: Failure(fault) if down() else user_text(body)
    size = 15 if fault >= 500 else 40  # 12 failures for each call: more than a passing fault is allowed
    assert echo_job(size).run(concurrency=4).df["passed"].sum() == size
    assert min(windows) == 1 and windows[-1] == 4


def test_an_outage_is_given_up_at_last(server, hasty, monkeypatch):
    monkeypatch.setattr(retry_policy, "LONGEST_OUTAGE", 0.2)
    server.reply = lambda body: user_text(body) if server.statuses[200] < 5 else Failure(503)
    with pytest.warns(UserWarning, match="has been down"):
        assert echo_job(50).run(concurrency=2).df["passed"].sum() == server.statuses[200]


def test_a_request_that_always_breaks_the_server_is_no_outage(server, hasty):
    server.reply = lambda body: Failure(500) if number(body) % 10 == 0 else user_text(body)
    df = echo_job(100).run(concurrency=4).df
    assert df["status"].value_counts().to_dict() == {"ok": 90, "error": 10}


@pytest.mark.parametrize("place", ["transform", "async scorer"])
def test_users_code_runs_beside_the_calls_and_not_inside_their_measurement(server, place):
    """The first reply's code blocks until every other reply is stored, which needs the event loop."""

    def block(output, case=None):
        wait_until(lambda: len(stored()) == 20, 20)
        return output

    async def scorer(output, case):
        return bool(block(output))

    def stored():
        with closing(sqlite3.connect(ce.Cache().path)) as database:
            return database.execute("SELECT key FROM replies").fetchall()

    server.latency = lambda body: number(body) / 100
    options = {"transform": block} if place == "transform" else {"scorers": scorer}
    assert echo_job(20, **options).run().df["passed"].sum() == 20


def test_a_transform_need_not_be_thread_safe():
    threads = set()
    echo_job(50, lambda request: "", transform=lambda output: threads.add(threading.get_ident())).run()
    assert len(threads) == 1


def sorted_job(server, size):
    server.reply = lambda body: user_text(body) if number(body) < 200 else "Wrong"
    return echo_job(size, ce.Model(HAIKU, max_tokens=5))


def test_a_run_stopped_by_a_402_reports_a_fair_sample(server):
    job = sorted_job(server, 400)
    server.fail(*[None] * 150, *[Failure(402, "Pay.")] * 250)
    with pytest.warns(UserWarning, match="Pay"):
        results = job.run()
    row = results.summary().iloc[0]
    assert row["low"] < 0.5 < row["high"] and row["scored"] > 100
    assert results.df["case_id"].tolist() == [f"c{n}" for n in range(400)]


def test_a_capped_run_over_a_half_filled_cache_reports_a_fair_sample(server):
    sorted_job(server, 200).run()
    with pytest.warns(UserWarning, match="finished out of turn"):
        results = sorted_job(server, 400).run(budget=0.001)
    assert results.df["passed"].sum() == 200
    again = results.rescore(ce.scorers.equals("{{input}}"))
    for run in (results, again, ce.load_results(results.save("run.jsonl"))):
        row = run.summary().iloc[0]
        assert row["low"] < 0.5 < row["high"] and 50 < row["scored"] < 200
    assert ce.gate(results, min_pass_rate=0.7, min_coverage=0).status != "passed"


def test_a_scorer_that_always_raises_stops_the_run_early(server):
    def right(output, case):
        return output == case["input"].stirp()

    with pytest.warns(
        UserWarning, match=r"'right' has raised.*case c\d+.*line \d+: return output ==.*rescore"
    ):
        results = echo_job(1000, scorers=right).run()
    assert len(server.bodies) < 400
    assert results.rescore(ce.scorers.equals("{{input}}")).df["passed"].sum() == len(server.bodies)


@pytest.mark.parametrize("words", [3, 600])
def test_the_estimate_for_a_new_prompt_learns_from_like_replies(server, words):
    server.reply = "word " * words
    echo_job(5).run()
    job = echo_job(20, prompts="Answer this. " * 20 + "{{input}}")
    assert job.estimate().likely == pytest.approx(job.run().spent, rel=0.2)


def test_a_read_only_cache_serves_its_replies_and_pays_for_no_more(server, monkeypatch):
    echo_job(3).run()
    before = ce.Cache().path.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root can write anywhere
    assert echo_job(3).run().df["cached"].all()
    with pytest.raises(ce.EvalError, match="read-only"):
        echo_job(4).run()
    assert len(server.bodies) == 3 and ce.Cache().path.read_bytes() == before


def test_one_damaged_entry_costs_one_call_and_a_damaged_file_can_be_recovered(server):
    echo_job(3).run()
    with closing(sqlite3.connect(ce.Cache().path)) as database, database:
        database.execute("UPDATE replies SET reply = '{' WHERE rowid = 1")
    assert echo_job(3).run().df["passed"].all(skipna=False) and len(server.bodies) == 4
    with closing(sqlite3.connect(ce.Cache().path)) as database, database:
        database.execute("DROP TABLE replies")
    with pytest.raises(ce.EvalError, match=r"damaged.*\.recover"):
        echo_job(3).run()

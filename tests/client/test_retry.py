import signal

import pytest
from jupyter_client.manager import KernelManager

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job, start, wait_until
from tests.support.stand_in import Failure, Limits, user_text


def test_all_rows_finish_when_a_fifth_of_the_requests_fail(server, hasty):
    server.fault_rate = 0.2
    df = echo_job(60, ce.grid(HAIKU, temperature=[0, 0.2, 0.4, 0.6, 0.8])).run().df
    assert df["passed"].sum() == server.statuses[200] == 300
    assert min(server.statuses[fault] for fault in (500, 529, "drop")) > 10


def test_retry_after_is_obeyed_and_is_not_latency(server):
    server.fail(Failure(429, retry_after=2))
    df = echo_job(1).run().df
    rejected, answered = server.requests
    assert answered.time - rejected.ended >= 2 > df["latency"][0] and df["passed"][0]


@pytest.mark.parametrize(
    "limits",
    [Limits(requests=3000, burst=1), Limits(input_tokens=6000, burst=1), Limits(output_tokens=6000, burst=1)],
)
def test_the_pace_follows_the_headers(server, limits):
    server.limits = limits
    assert echo_job(120).run().df["passed"].sum() == 120
    assert server.statuses[429] <= 12  # unpaced, about 70 would be rejected


def test_concurrency_rises_by_itself_and_can_be_capped(server):
    server.latency = 0.1
    echo_job(12, [HAIKU, "claude-sonnet-4-6"]).run(concurrency=3, cache=False)
    assert server.peak_concurrency == 3
    server.latency = 0.5
    echo_job(120).run()
    assert server.peak_concurrency > 32


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Failure(401), "key was refused"),
        (Failure(402, "Billing is off."), "Billing is off"),
        (
            Failure(429, "You have reached your usage limits.", code="enforced_spend_limit_reached"),
            "usage limits",
        ),
    ],
)
def test_an_account_problem_stops_the_run_at_once(server, fault, message):
    server.reply = fault
    with pytest.raises(ce.EvalError, match=message):
        echo_job(100).run(concurrency=2)
    assert len(server.requests) <= 2


def test_a_spend_cap_in_mid_run_keeps_the_finished_rows(server):
    server.fail(*[None] * 5, Failure(429, "Over.", code="enforced_spend_limit_reached"))
    with pytest.warns(UserWarning, match="stopped early"):
        df = echo_job(20).run(concurrency=1).df
    assert df["status"].value_counts().to_dict() == {"ok": 5, "error": 1, "skipped": 14}


def test_a_retired_model_stops_its_variant_only(server):
    with pytest.warns(UserWarning, match="retired"):
        summary = echo_job(30, [HAIKU, "claude-3-haiku-20240307"]).run().summary()
    assert list(summary["scored"]) == [30, 0] and server.statuses[404] == 1


def test_time_outs_are_errors_and_not_failures(server, hasty):
    server.latency = lambda body: 30 if user_text(body)[-1] in "6789" else 0
    results = echo_job(10, ce.Model(HAIKU, timeout=0.7)).run()
    assert list(results.summary().iloc[0][["scored", "passed", "errors", "coverage"]]) == [6, 6, 4, 0.6]
    assert "No reply within" in results.df["error"][9]
    assert ce.gate(results, results).status == "inconclusive"


def test_a_proxy_page_is_named(server, hasty):
    server.fail("html", "html")
    assert "Sign in to this network" in echo_job(1).run().df["error"][0]


def test_a_server_that_is_down_is_not_tried_for_every_row(server, hasty):
    server.reply = Failure(500)
    with pytest.warns(UserWarning, match="HTTP 500"):
        df = echo_job(3000).run().df
    assert df["passed"].isna().all() and len(server.requests) < 1000


def stall_half(server):
    server.latency = lambda body: 0 if int(user_text(body).split()[1]) < 5 else 600


def five_are_done(server):
    return server.in_flight == 5 and echo_job(10).estimate().calls == 5


def test_a_second_interrupt_abandons_the_calls_in_flight(server):
    stall_half(server)
    code = """
import signal, warnings
signal.signal(signal.SIGINT, signal.default_int_handler)
warnings.showwarning = lambda message, *rest: print(message, flush=True)
results = echo_job(10).run()
print(*results.df['status'], results.summary()['scored'].sum(), results.info['maybe_spent'] > 0)
"""
    with start(code) as process:
        wait_until(lambda: five_are_done(server))
        process.send_signal(signal.SIGINT)
        assert "Waiting up to 60 s for 5 calls" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        last = process.communicate(timeout=30)[0].splitlines()[-1]
    assert last.split() == ["ok"] * 5 + ["skipped"] * 5 + ["5", "True"]


@pytest.mark.parametrize("first_is_passed_on", [False, True])
def test_an_interrupt_that_lands_while_the_first_is_handled_keeps_the_bill(server, first_is_passed_on):
    stall_half(server)
    code = f"""
import asyncio, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
usual = asyncio.BaseEventLoop.call_soon_threadsafe

def interrupted_again(*arguments, **named):
    if threading.current_thread() is not threading.main_thread():
        return usual(*arguments, **named)
    asyncio.BaseEventLoop.call_soon_threadsafe = usual
    if {first_is_passed_on}:
        usual(*arguments, **named)
    signal.raise_signal(signal.SIGINT)

asyncio.BaseEventLoop.call_soon_threadsafe = interrupted_again
print(echo_job(10).run().info['maybe_spent'])
"""
    with start(code) as process:
        wait_until(lambda: five_are_done(server))
        process.send_signal(signal.SIGINT)
        maybe_spent = float(process.communicate(timeout=30)[0])
    assert maybe_spent == pytest.approx(echo_job(10).estimate().worst)


def test_calls_that_are_still_out_make_the_bill_unknown(server):
    stall_half(server)
    code = """
import signal, warnings
from claude_evals.runner import interrupts as background
signal.signal(signal.SIGINT, signal.default_int_handler)
background.SECONDS_TO_TIDY_UP = 0
warnings.showwarning = lambda message, *rest: "Waiting" in str(message) and (print(flush=True), time.sleep(600))
print(echo_job(10).run().info['maybe_spent'])
"""
    with start(code) as process:
        wait_until(lambda: five_are_done(server))
        process.send_signal(signal.SIGINT)
        process.stdout.readline()  # the run's own thread is now stuck
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[0].strip() == "None"


def test_stop_ends_a_cell_of_a_live_kernel_and_keeps_the_finished_rows(server, tmp_path, pytestconfig):
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    manager.start_kernel(cwd=str(pytestconfig.rootpath / "tests"))
    client = manager.client()

    def check(code):
        reply = client.execute_interactive(code, timeout=120)["content"]
        assert reply["status"] == "ok", reply

    def stop(code):
        server.latency, before = 1, len(server.requests)
        client.execute(code, stop_on_error=False)
        wait_until(lambda: server.in_flight == 2)
        manager.interrupt_kernel()
        assert client.get_shell_msg(timeout=60)["content"]["ename"] == "Stopped"
        assert len(server.requests) == before + 2

    try:
        client.start_channels()
        client.wait_for_ready(120)
        check(
            "import asyncio, sys; from tests.support.jobs import echo_job; before = dict(vars(asyncio.BaseEventLoop))"
        )
        stop("for _ in range(3):\n    results = (\n        echo_job(10).run(concurrency=2)\n    )\nafter = 1")
        check("assert results.df['passed'].sum() == 2 and 'interrupted' in results.info['stopped']")
        stop("[echo_job(10).run(concurrency=2) for _ in range(3)]")
        check("assert 'after' not in globals() and not sys.gettrace()")
        server.latency = 0
        check("assert echo_job(10).run().df['cached'].sum() == 4")
        check("assert (await echo_job(11).arun()).df['passed'].sum() == 11")
        check("assert before == dict(vars(asyncio.BaseEventLoop))")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_a_dropped_connection_to_openai_is_no_time_out(server, hasty):
    server.fail(*["drop"] * 4)
    assert (
        echo_job(1, ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key))
        .run()
        .df["passed"][0]
    )


@pytest.mark.parametrize("header", ["x-proxy-token", "proxy-authorization"])
def test_a_secret_header_that_the_server_quotes_is_not_stored(server, header):
    server.fail(Failure(400, "The token secret-424242 has expired."))
    token = "Bearer secret-424242" if "authorization" in header else "secret-424242"
    error = echo_job(1, ce.Model(HAIKU, extra_headers={header: token})).run().df["error"][0]
    assert "has expired" in error and "secret-424242" not in error

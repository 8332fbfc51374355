import signal
import subprocess
import sys
from pathlib import Path

import pytest
from jupyter_client.manager import KernelManager

import claude_evals as ce
from tests.support.jobs import echo_job, start, wait_until
from tests.support.paths import ROOT
from tests.support.stand_in import user_text


def stall_half(server):
    server.latency = lambda body: 0 if int(user_text(body).split()[1]) < 5 else 600


def five_are_done(server):
    return server.in_flight == 5 and echo_job(10).estimate().calls == 5


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_stop_ends_a_cell_of_a_live_kernel_and_keeps_the_finished_rows(server, tmp_path):
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    manager.start_kernel(cwd=str(ROOT))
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
            "import asyncio, sys; sys.path.insert(0, ''); from tests.support.jobs import echo_job\n"
            "before = dict(vars(asyncio.BaseEventLoop))"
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


HEARS_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"


def test_an_interrupt_collects_the_calls_in_flight_and_nothing_is_paid_twice(server):
    server.latency = 1.5
    with start(HEARS_CTRL_C + "r = echo_job(100).run(); print(r.df['passed'].sum(), r.spent)") as process:
        wait_until(lambda: server.in_flight == 32)
        process.send_signal(signal.SIGINT)
        finished, spent = process.communicate(timeout=60)[0].split()
    assert int(finished) == len(server.requests) < 100 and float(spent) == pytest.approx(server.spent)
    server.latency = 0
    assert echo_job(100).run().df["passed"].sum() == len(server.requests) == 100


@pytest.mark.slow
def test_sigterm_writes_the_output_of_a_command(server):
    server.latency = 1.5
    Path("job.py").write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from tests.support.jobs import *\nexperiment = echo_job(100)"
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


@pytest.mark.slow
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

"""Runs that share a cache pay for each call once. The stand-in's ledger is the witness."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches, reuse
from tests.support.jobs import echo_job, start, wait_until


@pytest.mark.slow
def test_two_processes_pay_for_one_job_once(server):
    server.latency = 0.3
    code = (
        "import pathlib, os; job = echo_job(60); job.estimate(); pathlib.Path(f'ready{os.getpid()}').touch()\n"
        "wait_until(lambda: len(list(pathlib.Path().glob('ready*'))) == 2)\n"
        "results = job.run(progress=False); print(json.dumps([results.spent, int(results.df.passed.sum())]))"
    )
    with start(code) as first, start(code) as second:
        spent, passed = zip(
            *(json.loads(process.communicate()[0]) for process in (first, second)), strict=True
        )
    assert passed == (60, 60) and len(server.requests) == 60
    assert sum(spent) == pytest.approx(server.spent)
    assert not list(ce.Cache().path.parent.glob("*-run-*"))


def test_two_batched_runs_report_one_bill_between_them(server, monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.1)
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.02)
    server.batch_seconds = 0.5
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda _: echo_job(20).run(batch=True, progress=False), range(2)))
    assert sum(len(batch.requests) for batch in server.batches) == 20
    assert sum(run.spent for run in runs) == pytest.approx(server.spent)


@pytest.mark.slow
def test_the_calls_of_a_killed_process_are_taken_over(server):
    server.latency = 600
    with start("echo_job(5).run(progress=False)") as process, ThreadPoolExecutor() as threads:
        wait_until(lambda: len(server.requests) == 5)
        server.latency = 0
        second = threads.submit(echo_job(6).run, progress=False)
        wait_until(lambda: server.statuses[200])
        process.kill()
        assert second.result().df["passed"].all() and server.statuses[200] == 6
    assert not list(ce.Cache().path.parent.glob("*-run-*"))


@pytest.mark.slow
def test_a_process_that_stands_still_is_not_waited_for_without_end(server, monkeypatch):
    monkeypatch.setattr(reuse, "LONGEST_WAIT_FOR_A_LEASE", 0.2)
    server.latency = 600
    with start("echo_job(2).run(progress=False)") as process:
        try:
            wait_until(lambda: len(server.requests) == 2)
            server.latency = 0
            assert echo_job(2).run().df["passed"].all()
        finally:
            process.kill()


@pytest.mark.slow
def test_two_processes_pay_for_the_same_embeddings_once(server):
    server.latency = 0.5
    code = (
        "import pathlib, os, openai; pathlib.Path(f'ready{os.getpid()}').touch()\n"
        "wait_until(lambda: len(list(pathlib.Path().glob('ready*'))) == 2)\n"
        f"db = ce.VectorDB('openai:small', base_url='{server.url}/v1', api_key='{server.key}')\n"
        "db.load_data([{'text': f'Ticket {number}'} for number in range(50)]); print(db.vectors.any(1).sum())"
    )
    with start(code) as first, start(code) as second:
        assert [int(process.communicate()[0]) for process in (first, second)] == [50, 50]
    assert sum(len(body["input"]) for body in server.bodies) == 50

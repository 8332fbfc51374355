"""Follow the advice about Message Batches."""

import re
from types import SimpleNamespace

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches
from tests.support.advice import follow, follow_by_changing, printed
from tests.support.interrupting import run_until
from tests.support.jobs import HAIKU, echo_job


@pytest.fixture(autouse=True)
def quick_batches(monkeypatch, hasty):
    monkeypatch.setattr(batches, "QUIET", 0.02)
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.005)


def run(**options):
    return echo_job(1).run(**options)


def leave_a_batch(server):
    """Interrupt a run while its batch goes on, and return its results."""
    server.batch_seconds = 600
    return run_until(lambda: any(call.method == "GET" for call in server.requests), echo_job(1), batch=True)


def test_giving_a_batch_the_cache(server):
    follow_by_changing(run, {"batch": True, "cache": False}, "batch=True needs the cache", {"batch": True})


def test_leaving_out_batches_where_the_endpoint_has_none(server):
    server.fail(404, path="/batches")
    follow_by_changing(run, {"batch": True}, "has no Message Batches. Leave out batch=True", {})


def test_choosing_between_a_race_and_a_batch(server):
    job = echo_job(2, ce.grid(HAIKU, temperature=[0, 1]))
    follow_by_changing(job.run, {"race": True, "batch": True}, "Choose one", {"batch": True}, {"race": True})


def test_collecting_an_interrupted_batch(server):
    interrupted = leave_a_batch(server)
    server.batch_seconds = 0
    follow(lambda: interrupted, "run again with batch=True", lambda: run(batch=True))
    assert len(server.bodies) == 1


def test_cancelling_an_interrupted_batch(server):
    command = re.search(r"use (anthropic\.\S+\))\.", printed(leave_a_batch(server)))[1]
    with server.client() as client:
        batch = eval(command, {"anthropic": SimpleNamespace(Anthropic=lambda: client)})
    assert batch.processing_status == "canceling"


def test_going_around_a_batch_that_has_not_ended(server):
    leave_a_batch(server)
    follow(run, "or with another cache to pay for them again", lambda: run(cache=ce.Cache("another")))
    paid_for = len(server.bodies)

    def collect():
        server.batch_seconds = 0
        return run(batch=True)

    follow(run, "Run with batch=True to collect it", collect)
    assert len(server.bodies) == paid_for


def test_collecting_a_batch_after_an_outage(server, monkeypatch):
    monkeypatch.setattr(batch_results, "MOST_FAILURES_IN_A_ROW", 1)
    server.fail(500, path="msgbatch_000000")
    follow_by_changing(run, {"batch": True}, "Run again with batch=True to collect it", {"batch": True})
    assert len(server.batches) == 1


@pytest.mark.parametrize("batch", [True, False])
def test_paying_again_for_a_batch_that_is_gone(server, batch):
    server.fail(*[404] * 9, path="msgbatch_000000")
    follow(
        lambda: run(batch=True),
        "with cache=Cache(refresh=True)",
        lambda: run(batch=batch, cache=ce.Cache(refresh=True)),
    )

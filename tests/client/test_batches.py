import asyncio
import json
from contextlib import closing

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches
from claude_evals.client.prepared_request import PreparedRequest
from claude_evals.core.request import Request
from claude_evals.models import retry_policy
from claude_evals.models.providers.routing import provider_for
from tests.support.jobs import HAIKU, echo_job, start, wait_until
from tests.support.stand_in import Failure, StandIn, user_text


@pytest.fixture(autouse=True)
def hasty(monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.2)
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.02)
    monkeypatch.setattr(batch_results, "SECONDS_TO_APPEAR", 0.5)
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", 0.001)


def sizes(server):
    return [len(batch.requests) for batch in server.batches]


def test_only_uncached_calls_are_sent_at_half_price(server):
    models = ce.grid(HAIKU, temperature=[0, 0.5])
    full = echo_job(2, models).run().spent
    results = echo_job(4, models).run(batch=True)
    assert results.df["passed"].all() and sizes(server) == [4]
    assert results.spent == pytest.approx(full / 2) == pytest.approx(server.spent - full)
    assert echo_job(4, models).estimate().calls == 0


def test_batches_are_split_at_the_limit(server, monkeypatch):
    server.batch_limit = 4
    monkeypatch.setattr(batches, "MAX_REQUESTS", 4)
    assert echo_job(10).run(batch=True).df["passed"].all() and sizes(server) == [4, 4, 2]


def test_a_judge_follows_in_a_second_batch(server):
    server.reply = lambda body: json.dumps({"comment": "", "quality": 9}) if "output_config" in body else "Hi"
    results = echo_job(5, scorers=ce.scorers.judge("Good.", model=HAIKU)).run(batch=True)
    assert results.df["passed"].all() and sizes(server) == [5, 5]


def test_an_invalid_item_is_an_error_and_is_not_resent(server):
    server.batch_item = lambda body: user_text(body) == "Ticket 1" and Failure(400, "Too long.")
    assert list(echo_job(3).run(batch=True).df["status"]) == ["ok", "error", "ok"] and sizes(server) == [3]


@pytest.mark.parametrize("fault", ["drop", "late drop", 500, 429])
def test_a_submission_that_fails_in_any_way_is_made_exactly_once(server, fault):
    server.fail(fault, path="/batches")
    assert echo_job(5).run(batch=True).df["passed"].sum() == 5 and sizes(server) == [5]


@pytest.mark.slow
@pytest.mark.parametrize("id_was_stored", [True, False])
def test_after_kill_9_the_rerun_reattaches_and_resends_only_what_failed(server, id_was_stored):
    once = {"Ticket 1": "errored", "Ticket 2": "expired"}
    server.batch_seconds = 600
    with start("echo_job(6).run(batch=True)") as process:

        def item(body):
            if not id_was_stored:
                process.kill()
            return once.pop(user_text(body), None)

        server.batch_item = item
        wait_until(lambda: server.batches and len(server.requests) > id_was_stored)
        process.kill()
    with pytest.raises(ce.EvalError, match="batch=True to collect"):
        echo_job(6).run()
    server.batch_seconds = 0
    assert echo_job(6).run(batch=True).df["passed"].sum() == 6 and sizes(server) == [6, 2]


def test_a_batch_is_collected_with_the_headers_that_it_was_sent_with(server):
    echo_job(2, ce.Model(HAIKU, extra_headers={"x-proxy-token": "open"})).run(batch=True)
    assert {tuple(call.headers.getall("x-proxy-token", ())) for call in server.requests} == {("open",)}


def test_a_server_that_cannot_be_reached_is_not_waited_for(refusing_url, monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.01)
    job = echo_job(2, ce.Model(HAIKU, base_url=refusing_url, api_key="dummy"))
    results = asyncio.run(asyncio.wait_for(job.arun(batch=True), 20))
    assert results.df["error"].str.contains("Cannot connect").all()
    assert job.run().df["status"].eq("error").all()  # no claim is left to stand in its way


def test_a_proxy_page_does_not_end_the_wait(server):
    server.fail("html", path="msgbatch_000000")
    server.fail("html", path="/results")
    assert echo_job(2).run(batch=True).df["passed"].sum() == 2 and sizes(server) == [2]


def test_a_server_that_stays_down_ends_the_wait_and_the_batch_is_collected_later(server, monkeypatch):
    monkeypatch.setattr(batch_results, "MOST_FAILURES_IN_A_ROW", 3)
    server.fail(500, 500, 500, path="msgbatch_000000")
    with pytest.raises(ce.EvalError, match="batch=True to collect"):
        echo_job(2).run(batch=True)
    assert echo_job(2).run(batch=True).df["passed"].sum() == 2 and sizes(server) == [2]


def test_a_call_that_gives_up_leaves_the_batch_to_the_others(server):
    async def both(batcher):
        request = Request([{"role": "user", "content": "Hello"}])
        calls = [PreparedRequest(provider, request, repeat, "answer", batch=True) for repeat in range(2)]
        first, second = (asyncio.create_task(batcher.send(call)) for call in calls)
        await asyncio.sleep(0)
        first.cancel()
        try:
            return await second
        finally:
            await provider.close()

    provider = provider_for(ce.Model(HAIKU))
    provider.open()
    with closing(ce.Cache()._open()) as store:
        assert asyncio.run(both(batches.Batcher(provider, store))).text == "Hello"


def test_results_are_fetched_through_the_gateway(server):
    with StandIn() as beyond:
        server.results_base = beyond.url
        assert echo_job(2).run(batch=True).df["passed"].all() and not beyond.requests


@pytest.mark.parametrize("path", ["msgbatch_000000", "/results"])
def test_a_404_is_not_taken_for_expiry(server, path):
    server.fail(*[404] * 5, path=path)
    with pytest.raises(ce.EvalError, match="does not find the batch msgbatch_000000"):
        echo_job(2).run(batch=True)
    assert echo_job(2).run(batch=True).df["passed"].all() and sizes(server) == [2]


@pytest.mark.parametrize("why", ["expired", "refresh"])
def test_a_batch_that_is_gone_can_be_sent_again(server, monkeypatch, why):
    server.fail(*[404] * 4, path="msgbatch_000000")
    with pytest.raises(ce.EvalError, match="refresh=True"):
        echo_job(2).run(batch=True)
    if why == "expired":
        monkeypatch.setattr(batch_results, "SECONDS_KEPT", 0)
    results = echo_job(2).run(batch=True, cache=ce.Cache(refresh=why == "refresh"))
    assert results.df["passed"].all() and sizes(server) == [2, 2]


def test_a_client_of_ones_own_batches_unless_its_platform_cannot(server):
    results = echo_job(2, ce.Model(HAIKU, client=server.client())).run(batch=True)
    assert results.spent == pytest.approx(server.spent) and sizes(server) == [2]
    with pytest.raises(ce.EvalError, match="Foundry has no Message Batches"):
        echo_job(2, ce.Model(HAIKU, client=server.client("foundry"))).run(batch=True)

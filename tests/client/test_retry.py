import time

import pytest

import claude_evals as ce
from claude_evals.models import retry_policy
from tests.support.jobs import HAIKU, echo_job, ticket_number
from tests.support.stand_in import Failure, user_text


@pytest.mark.slow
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


def test_time_outs_are_errors_and_not_failures(server, hasty):
    server.latency = lambda body: 30 if user_text(body)[-1] in "6789" else 0
    results = echo_job(10, ce.Model(HAIKU, timeout=0.7)).run()
    assert list(results.summary().iloc[0][["scored", "passed", "errors", "coverage"]]) == [6, 6, 4, 0.6]
    assert "No reply within" in results.df["error"][9]
    assert ce.gate(results, results).status == "inconclusive"


def test_a_proxy_page_is_named(server, hasty):
    server.fail("html", "html")
    assert "Sign in to this network" in echo_job(1).run().df["error"][0]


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


def test_an_outage_is_given_up_at_last(server, hasty, monkeypatch):
    monkeypatch.setattr(retry_policy, "LONGEST_OUTAGE", 0.2)
    server.reply = lambda body: user_text(body) if server.statuses[200] < 5 else Failure(503)
    with pytest.warns(UserWarning, match="has been down"):
        assert echo_job(50).run(concurrency=2).df["passed"].sum() == server.statuses[200]


def test_a_request_that_always_breaks_the_server_is_no_outage(server, hasty):
    server.reply = lambda body: Failure(500) if ticket_number(body) % 10 == 0 else user_text(body)
    df = echo_job(100).run(concurrency=4).df
    assert df["status"].value_counts().to_dict() == {"ok": 90, "error": 10}


@pytest.mark.parametrize("replies_before", [0, 20])
def test_while_connections_are_dropped_only_one_call_tries(server, monkeypatch, replies_before):
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", 0.05)
    began = []

    def next_fault(path):
        if len(server.requests) < replies_before:
            return None
        began.append(time.monotonic())
        return "late drop" if began[-1] - began[0] < 1.5 else None

    monkeypatch.setattr(server, "_next_fault", next_fault)
    server.latency = 0.02
    results = echo_job(96).run(budget=5, concurrency=24)
    assert results.df["passed"].all()
    in_flight, before_caution, probes = 24, 5, 18
    assert server.statuses["drop"] <= in_flight + before_caution + probes
    assert results.spent < server.spent <= results.spent + results.info["maybe_spent"]

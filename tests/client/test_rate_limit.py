"""A run keeps to the limits that the server reports, and recovers its pace after trouble."""

import pytest

from claude_evals.client.rate_limit import RateLimiter
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import Answer, Failure, Limits, user_text


def test_long_replies_are_paced_so_that_the_output_token_limit_rejects_none(server):
    # Without a limit on input tokens, the header for all tokens would set the same pace and hide a fault.
    # The output bucket holds 450 tokens, so without pacing the third call finds it empty.
    server.limits = Limits(requests=10**6, input_tokens=10**8, output_tokens=60_000, burst=0.45)
    server.reply = Answer("A long reply.", usage={"output_tokens": 300})

    # One call at a time, so that the first reply reports the limit before the second call leaves.
    results = echo_job(6).run(concurrency=1)

    assert server.statuses == {200: 6}
    assert server.usage["output_tokens"] == 6 * 300
    assert results.df["status"].tolist() == ["ok"] * 6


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


@pytest.fixture
def windows(monkeypatch):
    """How many calls were allowed in flight, as each one ended."""
    sizes, leave = [], RateLimiter.leave
    monkeypatch.setattr(
        RateLimiter, "leave", lambda limiter, permit: sizes.append(limiter.window) or leave(limiter, permit)
    )
    return sizes


def test_a_few_overloads_do_not_narrow_the_window(server, hasty, windows):
    server.fault_rate, server.faults = 0.05, (529,)
    assert echo_job(200).run().df["passed"].sum() == 200 and server.statuses[529] > 3
    assert min(windows) == 32 and windows[-1] > 200


@pytest.mark.slow
@pytest.mark.parametrize("fault", [500, 503, 529, 429])
def test_an_outage_is_waited_out_gently_and_the_pace_returns(server, hasty, windows, fault):
    down = lambda: server.statuses[200] >= 5 and server.statuses[fault] < 120  # noqa: E731
    server.reply = lambda body: Failure(fault) if down() else user_text(body)
    size = 15 if fault >= 500 else 40  # 12 failures for each call: more than a passing fault is allowed
    assert echo_job(size).run(concurrency=4).df["passed"].sum() == size
    assert min(windows) == 1 and windows[-1] == 4

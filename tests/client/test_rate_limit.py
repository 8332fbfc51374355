"""A run keeps to the limit on output tokens that the server reports."""

from tests.support.jobs import echo_job
from tests.support.stand_in import Answer, Limits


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

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import Answer, user_text


def test_a_long_shared_prefix_is_written_once_and_then_read(server):
    server.latency = 0.02
    prompt = "A line of the handbook.\n" * 900 + "{{input}}"
    job = echo_job(20, ce.grid(HAIKU, temperature=[0, 1]), prompts=prompt)
    results = job.run()
    written = server.usage["cache_creation_input_tokens"]
    assert written > 4096 and server.usage["cache_read_input_tokens"] == 39 * written
    assert {user_text(body) for body in server.bodies} == set(results.df["request"])
    assert results.spent == pytest.approx(server.spent) and job.estimate().calls == 0


@pytest.mark.parametrize(
    "odd",
    [
        Answer(stop_reason="refusal"),
        Answer("Hi", usage={"iterations": [{"type": "compaction", "input_tokens": 9000}]}),
    ],
)
def test_rows_that_share_a_cache_write_still_add_up_to_the_bill(server, odd):
    server.reply = lambda body: odd if "Ticket 1" in str(body["messages"]) else "Hi"
    results = echo_job(4, prompts=ce.Prompt("{{input}}", system="A long handbook. " * 2000)).run()
    assert results.df["cost"].sum() == pytest.approx(results.spent)
    assert list(results.df["cost"][[2, 3]]) == pytest.approx([results.df["cost"][0]] * 2)

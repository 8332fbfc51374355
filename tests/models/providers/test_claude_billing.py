import pytest

import claude_evals as ce
from tests.support.documents import pdf
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import SEARCH_TOOL
from tests.support.stand_in import Answer

HANDBOOK = [{"type": "text", "text": "word" * 5000, "cache_control": {"type": "ephemeral", "ttl": "1h"}}]


def test_cache_writes_are_priced_and_a_replay_spends_nothing(server):
    usage = {"input_tokens": 100, "cache_creation_input_tokens": 2000, "output_tokens": 50}
    server.reply = Answer("Hi", usage=usage)
    first, again = echo_job(1).run(), echo_job(1).run()
    assert first.spent == first.df["cost"][0] == again.df["cost"][0] == pytest.approx(0.00285)
    assert again.spent == 0 and again.df["input_tokens"][0] == 2100


@pytest.mark.parametrize(
    ("extra", "reply", "batch"),
    [
        ({"speed": "fast"}, "Hi", False),
        ({"inference_geo": "us"}, "Hi", True),
        ({}, Answer("Hi", usage={"inference_geo": "us"}), False),  # the workspace's default
        ({"system": HANDBOOK, "speed": "fast", "inference_geo": "us"}, "Hi", False),
        ({"tools": [SEARCH_TOOL]}, Answer("Hi", searches=3), False),
        ({"tools": [SEARCH_TOOL]}, Answer("Hi", searches=3), True),
        ({}, Answer(stop_reason="refusal", category="cyber"), False),
        ({}, Answer(stop_reason="refusal", category=None), False),
        ({}, Answer(stop_reason="refusal", category="bio"), False),
        ({}, Answer("Well,", stop_reason="refusal", category="cyber"), False),
    ],
)
def test_the_price_follows_the_usage(server, extra, reply, batch):
    server.reply, job = reply, echo_job(1, ce.Model("claude-opus-5", extra_body=extra))
    assert job.run(batch=batch).spent == pytest.approx(server.spent)
    assert job.run(batch=batch).df["cost"][0] == pytest.approx(server.spent)


@pytest.mark.parametrize(
    ("step", "dollars"),
    [
        ({"type": "message", "model": HAIKU}, 0.006),
        ({"type": "compaction"}, 0.012),
        ({"type": "advisor_message", "model": "claude-opus-5"}, 0.036),
        ({"type": "advisor_message", "model": "claude-unheard-of-9"}, None),
        ({"type": "fallback_message", "model": "claude-opus-5"}, None),
    ],
)
def test_steps_that_the_usage_leaves_out_are_priced_too(server, step, dollars):
    tokens = {"input_tokens": 1000, "output_tokens": 1000}
    server.reply = Answer("Hi", usage=tokens | {"iterations": [step | tokens]})
    assert echo_job(1).run().spent == pytest.approx(dollars)
    assert list(echo_job(1).run().df["cost"].dropna()) == pytest.approx([dollars] if dollars else [])


@pytest.mark.parametrize("extra", [{}, {"speed": "fast"}, {"system": HANDBOOK, "speed": "fast"}])
def test_the_worst_case_allows_for_surcharges(server, extra):
    server.reply = Answer("word " * 9000, usage={"inference_geo": "us"})
    job = echo_job(1, ce.Model("claude-opus-5", extra_body=extra))
    worst = job.estimate().worst
    job.run()
    assert worst / 3 < server.spent <= worst


def test_a_server_tool_cannot_be_capped(server):
    job = echo_job(20, ce.Model(HAIKU, extra_body={"tools": [SEARCH_TOOL | {"max_uses": 1}]}))
    with pytest.raises(ce.EvalError, match=r"budget cannot be kept.*web_search"):
        job.run(budget=0.25)
    assert job.estimate().worst is None and not server.requests
    assert "leaves out what web_search" in repr(job.estimate())


@pytest.mark.parametrize("source", [{"type": "url", "url": "report"}, {"type": "file", "file_id": "report"}])
def test_a_pdf_that_we_cannot_see_stays_within_the_budget(server, source):
    server.files["report"], server.latency = pdf(*["word " * 200] * 90), 0.02
    content = [{"type": "document", "source": source}, {"type": "text", "text": "{{input}}"}]
    job = echo_job(30, prompts=[{"role": "user", "content": content}])
    assert "cannot be measured" in repr(job.estimate())
    with pytest.warns(UserWarning, match="budget"):
        results = job.run(budget=1)
    assert 0.5 < results.spent == pytest.approx(server.spent) and server.spent <= 1

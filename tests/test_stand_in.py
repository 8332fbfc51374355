"""The stand-in is only worth testing against if it is strict, and if the real SDKs understand it."""

from concurrent.futures import ThreadPoolExecutor

import anthropic
import pytest
from stand_in import Answer, Failure, Limits

OLD = {"anthropic-version": "2023-06-01"}
HAIKU = {"model": "claude-haiku-4-5", "max_tokens": 2000, "messages": [{"role": "user", "content": "Hello"}]}
PREFILLED = [*HAIKU["messages"], {"role": "assistant", "content": "<a>"}]


@pytest.fixture
def client(server):
    with anthropic.Anthropic(api_key=server.key, base_url=server.url, max_retries=0) as client:
        yield client


def ask(client, headers=OLD, **body):
    return client.messages.create(**HAIKU, extra_body=body, extra_headers=headers)


def schema(**schema):
    return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


@pytest.mark.parametrize(
    ("body", "fragment"),
    [
        ({"temperature": 1, "headers": {}}, "API version"),
        ({"temperature": 0, "model": "claude-opus-4-7"}, "deprecated"),
        ({"temperature": 1.5}, "range"),
        ({"temperature": 0, "top_p": 0.5}, "both"),
        ({"temperature": 0, "thinking": {"type": "enabled", "budget_tokens": 1024}}, "thinking is enabled"),
        ({"messages": PREFILLED, "model": "claude-sonnet-4-6"}, "prefill"),
        ({"messages": [{"role": "user", "content": " "}]}, "non-whitespace"),
        ({"thinking": {"type": "adaptive"}}, "adaptive"),
        ({"thinking": {"type": "disabled"}, "model": "claude-sonnet-5-5"}, "not supported"),
        ({"output_config": {"effort": "low"}}, "effort"),
        ({"output_config": {"effort": "xhigh"}, "model": "claude-opus-4-6"}, "xhigh"),
        ({"stop_sequences": ["\n"]}, "non-whitespace"),
        ({"seed": 1}, "Extra inputs"),
        (schema(type="object"), "additionalProperties"),
        (schema(type="array", items={"type": "integer", "minimum": 0}), "minimum"),
        (schema(type="array", items={"$ref": "#"}), "recursive"),
    ],
)
def test_it_refuses(client, server, body, fragment):
    with pytest.raises(anthropic.BadRequestError, match=fragment):
        ask(client, **body)
    assert server.spent == 0


def test_replies_are_cut_and_billed(client, server):
    server.reply = "Billing</a> and more"
    reply = ask(client, temperature=0.2, messages=PREFILLED, stop_sequences=["</a>"])
    assert (reply.content[0].text, reply.stop_reason) == ("Billing", "stop_sequence")
    assert server.spent == pytest.approx((3 * 1 + 2 * 5) / 1e6)
    server.reply = Answer("Billing", thinking="Let me think about it.")
    reply = ask(client, model="claude-sonnet-5-5", max_tokens=2)
    assert ([block.type for block in reply.content], reply.stop_reason) == (["thinking"], "max_tokens")


def test_a_prefix_is_readable_only_after_its_first_response(client, server):
    system = [{"type": "text", "text": "word" * 4096, "cache_control": {"type": "ephemeral"}}]
    server.latency = 1
    with ThreadPoolExecutor() as pool:
        together = list(pool.map(lambda _: ask(client, system=system).usage, range(2)))
    server.latency = 0
    assert [usage.cache_creation_input_tokens for usage in together] == [4096, 4096]
    assert ask(client, system=system).usage.cache_read_input_tokens == 4096


def test_limits(client, server):
    server.limits = Limits(requests=2)
    ask(client), ask(client), ask(client, model="claude-opus-5")
    with pytest.raises(anthropic.RateLimitError) as caught:
        ask(client)
    assert caught.value.response.headers["anthropic-ratelimit-requests-remaining"] == "0"
    assert 0 < int(caught.value.response.headers["retry-after"]) <= 30


def test_faults(client, server):
    server.fail(Failure(429, code="enforced_spend_limit_reached"), 529, "drop", "html")
    for error in (
        anthropic.EnforcedSpendLimitReachedError,
        anthropic.OverloadedError,
        anthropic.APIConnectionError,
    ):
        with pytest.raises(error):
            ask(client)
    assert "<html>" in ask(client)
    with pytest.raises(anthropic.NotFoundError):
        ask(client, model="claude-3-haiku-20240307")
    with pytest.raises(anthropic.AuthenticationError):
        ask(client.with_options(api_key="another"))
    assert [call.status for call in server.requests] == [429, 529, "drop", 200, 404, 401]


def test_a_batch_outlives_a_dropped_connection(client, server):
    requests = [{"custom_id": "good", "params": HAIKU}, {"custom_id": "bad", "params": HAIKU | {"top_k": 1}}]
    server.fail("late drop")
    with pytest.raises(anthropic.APIConnectionError):
        client.messages.batches.create(requests=requests)
    [batch] = client.messages.batches.list()
    results = {item.custom_id: item.result.type for item in client.messages.batches.results(batch.id)}
    assert results == {"good": "succeeded", "bad": "errored"}
    assert server.spent == pytest.approx((2 * 1 + 2 * 5) / 2e6)

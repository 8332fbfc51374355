"""The stand-in is only worth testing against if it is strict, and if the real SDKs understand it."""

from concurrent.futures import ThreadPoolExecutor

import anthropic
import pytest

from tests.support.documents import block, pdf, picture
from tests.support.stand_in import Answer, Failure, Limits, by_turn, tool_results

OLD = {"anthropic-version": "2023-06-01"}
HAIKU = {"model": "claude-haiku-4-5", "max_tokens": 2000, "messages": [{"role": "user", "content": "Hello"}]}
PREFILLED = [*HAIKU["messages"], {"role": "assistant", "content": "<a>"}]
TOOLS = [{"name": "find", "input_schema": {"type": "object"}}]
USE = {"type": "tool_use", "id": "a", "name": "find", "input": {}}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": "Found"}
TEXT = {"type": "text", "text": "Go on."}
LOOK = Answer("Looking.", thinking="Hm.", tools=[("find", {"order": 7})])


@pytest.fixture
def client(server):
    with anthropic.Anthropic(api_key=server.key, base_url=server.url, max_retries=0) as client:
        yield client


def ask(client, headers=OLD, **body):
    return client.messages.create(**HAIKU, extra_body=body, extra_headers=headers)


def said(*contents):
    roles = ("user", "assistant")
    return {"messages": [{"role": roles[i % 2], "content": content} for i, content in enumerate(contents)]}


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
        ({"tools": [TOOLS[0] | {"name": "math.sum"}]}, "pattern"),
        ({"tools": TOOLS * 2}, "unique"),
        ({"tools": TOOLS, "tool_choice": {"type": "any"}, "model": "claude-sonnet-5-6"}, "forcing"),
        (said("Hi", [USE], "Go on."), "immediately after"),
        (said("Hi", [USE], [TEXT, RESULT]), "before any text"),
        (said("Hi", [USE, USE | {"id": "b"}], [RESULT]), "immediately after"),
        (said([RESULT]), "unexpected"),
        (said([block(picture(8001, 1))]), "8000 pixels"),
        (said([block(picture(kind="JPEG"))]), "not image/png"),
        (said([block(picture(2001, 1))] * 21), "many-image"),
        (said([block(pdf("a", password="x"), "application/pdf")]), "password"),
        (said([block(pdf(*"a" * 101), "application/pdf")]), "maximum of 100"),
        ({"speed": "fast"}, "fast"),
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


def test_thinking_comes_back_unchanged(client, server):
    server.reply, settings = LOOK, {"model": "claude-sonnet-5-6", "tools": TOOLS}
    thinking, text, use = [part.to_dict() for part in ask(client, **settings).content]
    result = [RESULT | {"tool_use_id": use["id"]}]
    assert thinking["thinking"] == "" and ask(
        client, **settings, **said("Hello", [thinking, text, use], result)
    )
    for history in (
        ["Hello", [text, use]],
        ["Hello", [thinking | {"thinking": "x"}, use]],
        ["Hi", [thinking, use]],
    ):
        with pytest.raises(anthropic.BadRequestError, match="`thinking` block"):
            ask(client, **settings, **said(*history, result))


@pytest.mark.parametrize("options", [{}, {"thread": False}, {"stream": True}])
def test_the_sdks_tool_runner(client, server, options):
    @anthropic.beta_tool
    def find(order: int) -> str:
        """Find an order."""
        return f"Order {order} has shipped."

    server.reply = lambda body: by_turn(LOOK, "".join(tool_results(body)))(body)
    runner = client.beta.messages.tool_runner(**HAIKU | {"model": "claude-opus-5-6"}, tools=[find], **options)
    assert runner.until_done().content[-1].text == "Order 7 has shipped."
    assert ("thread" in server.bodies[1]) == ("thread" not in options)


@pytest.mark.parametrize(
    ("platform", "name", "factor"),
    [
        ("anthropic", "claude-haiku-4-5", 1),
        ("bedrock", "us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1),
        ("mantle", "anthropic.claude-haiku-4-5", 1.1),
        ("vertex", "claude-haiku-4-5@20251001", 1),
        ("foundry", "ours", 1),
    ],
)
def test_each_platform_answers_and_streams(server, platform, name, factor):
    server.reply, server.deployments = LOOK, {"ours": "claude-haiku-4-5"}
    with server.client(platform) as client:
        whole = client.messages.create(**HAIKU | {"model": name})
        with client.messages.stream(**HAIKU | {"model": name}) as stream:
            streamed = stream.get_final_message()
    assert streamed.content[0].to_dict() == whole.content[0].to_dict() and streamed.usage == whole.usage
    assert (streamed.content[2].input, streamed.stop_reason) == ({"order": 7}, "tool_use")
    assert server.spent == pytest.approx(2 * factor * (2 + 5 * whole.usage.output_tokens) / 1e6)


def test_broken_streams(client, server):
    def final():
        with client.messages.stream(**HAIKU) as stream:
            return stream.get_final_message()

    server.fail("stream error", "stream drop", "stream early")
    with pytest.raises(anthropic.APIStatusError, match="Overloaded"):
        final()
    assert server.spent == 0
    with pytest.raises(anthropic.APIConnectionError):
        final()
    assert final().stop_reason is None and server.spent == pytest.approx(2 * 12 / 1e6)


@pytest.mark.parametrize(
    ("part", "model", "tokens"),
    [
        (block(picture(1000, 1000)), "claude-haiku-4-5", 1296),
        (block(picture(4000, 4000)), "claude-haiku-4-5", 39 * 39),
        (block(picture(4000, 4000)), "claude-opus-5", 69 * 69),
        (block(pdf("word" * 100, "word"), "application/pdf"), "claude-haiku-4-5", 101 + 2 * 1568),
    ],
)
def test_the_tokens_of_files(client, part, model, tokens):
    assert ask(client, model=model, **said([part])).usage.input_tokens == tokens


def test_further_charges(client, server):
    def charge(reply, **body):
        server.reply, server.spent = reply, 0
        ask(client, model="claude-opus-5", **body)
        return pytest.approx(server.spent * 1e6)

    search = {"type": "web_search_20250305", "name": "web_search", "max_uses": 2}
    usage = {"input_tokens": 10, "output_tokens": 2}
    assert charge(Answer(usage=usage), speed="fast", inference_geo="us") == 100 * 2 * 1.1
    assert charge(Answer(usage=usage, searches=5), tools=[search]) == 100 + 20_000
    assert charge(Answer(stop_reason="refusal")) == 0
    assert charge("Fine.", **said("Use a scratchpad")) == 6 * 5
    assert server.requests[-1].response["stop_details"]["category"] == "reasoning_extraction"

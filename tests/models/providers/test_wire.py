"""What a provider sends and what it makes of the answer, one call at a time."""

import asyncio
from dataclasses import replace

import pytest

import claude_evals as ce
from claude_evals.core.records import Request
from claude_evals.models.providers.routing import provider_for
from tests.support.documents import block, picture
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import Answer, by_turn, tool_results

FIND = {"name": "find", "description": "Find an order.", "input_schema": {"type": "object"}}
HELLO = Request([{"role": "user", "content": "Hello"}])


def send(model, request=HELLO):
    async def once():
        provider.open()
        try:
            return (await provider.send(provider.body(request), request))[0]
        finally:
            await provider.close()

    provider = provider_for(model if isinstance(model, ce.Model) else ce.Model(model))
    return asyncio.run(once())


def openai_model(server, **settings):
    return ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key, **settings)


def answered(request, reply, **result):
    calls = [block for block in reply.blocks if block["type"] == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": call["id"], **result} for call in calls]
    return replace(request, messages=[*request.messages, reply.message, {"role": "user", "content": results}])


@pytest.mark.parametrize("name", [HAIKU, "claude-sonnet-5-6", "openai"])
def test_tools_and_their_results_make_the_round_trip(server, name):
    calls = [("find", {"city": "北京"}), ("find", {})]
    server.reply = by_turn(Answer("Looking.", thinking="Hm.", tools=calls), "Done.")
    model, request = openai_model(server) if name == "openai" else name, replace(HELLO, tools=(FIND,))
    first = send(model, request)
    assert [(block["name"], block["input"]) for block in first.blocks[-2:]] == calls
    assert send(model, answered(request, first, content="Shipped")).text == "Done."
    assert tool_results(server.bodies[1]) == ["Shipped"] * 2 and len(server.bodies[1]["tools"]) == 1


@pytest.mark.parametrize("arguments", ['{"order": ', "[7]", "7"])
def test_arguments_that_are_no_json_object_go_back_as_they_came(server, arguments):
    server.reply, request = Answer(tools=[("find", arguments)]), replace(HELLO, tools=(FIND,))
    first = send(openai_model(server), request)
    send(openai_model(server), answered(request, first, content="Not JSON.", is_error=True))
    _, call, result = server.bodies[1]["messages"]
    assert first.blocks[0]["input"] == call["tool_calls"][0]["function"]["arguments"] == arguments
    assert result["content"] == "Error: Not JSON."


def body_of(model, **parts):
    return provider_for(model if isinstance(model, ce.Model) else ce.Model(model)).body(
        replace(HELLO, **parts)
    )


def holding(*content):
    return {"messages": [{"role": "user", "content": list(content)}]}


FORCED = {"extra_body": {"tool_choice": {"type": "any"}}}
SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
BY_URL = {"type": "document", "source": {"type": "url", "url": "https://example.invalid/a.pdf"}}


@pytest.mark.parametrize(
    ("name", "settings", "parts", "message"),
    [
        ("claude-sonnet-5-6", FORCED, {}, "cannot be forced to call a tool. Leave"),
        (HAIKU, FORCED | {"thinking": 1024}, {}, "forced to call a tool while thinking"),
        (HAIKU, {"thinking": "high"}, {}, "True, False or a budget"),
        (HAIKU, {"timeout": 0}, {}, "number of seconds"),
        (HAIKU, {"extra_headers": {"x-team": 7}}, {}, "must be text"),
        (HAIKU, {}, {"messages": [{"role": "user", "content": " "}]}, "message is empty"),
        (HAIKU, {}, {"prefill": "{", "schema": {"type": "string"}}, "prefill or a schema"),
        (HAIKU, {}, {"stop": ("\n",)}, "only whitespace"),
        ("claude-haiku-4.5", {}, {}, "Did you mean 'claude-haiku-4-5'"),
        ("sonet-5-6", {}, {}, "Did you mean 'claude-sonnet-5-6'"),
        (7, {}, {}, "a name, a Model or a function"),
        ("openai:any", {"client": object()}, {}, "client= is for Claude"),
        ("openai:any", {}, {"prefill": "{"}, "takes no prefill"),
        ("openai:any", {}, {"tools": ({"type": "bash_20250124", "name": "bash"},)}, "only Claude could use"),
        ("openai:any", {}, holding(BY_URL), "Only Claude takes a document by its url"),
        (SMALL, {}, holding(block(picture())), "reads text only"),
        (SMALL, {}, {"prefill": "{", "schema": {"type": "string"}}, "schema and a prefill"),
    ],
)
def test_what_would_be_rejected_is_refused_as_the_body_is_built(name, settings, parts, message):
    with pytest.raises(ce.EvalError, match=message):
        body_of(ce.Model(name, **settings), **parts)


def test_openai_takes_a_text_document_and_an_image_by_url():
    text = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Hi"}}
    image = {"type": "image", "source": {"type": "url", "url": "https://example.invalid/a.png"}}
    assert body_of("openai:any", **holding(text, image))["messages"][0]["content"] == [
        {"type": "text", "text": "Hi"},
        {"type": "image_url", "image_url": {"url": "https://example.invalid/a.png"}},
    ]


@pytest.mark.parametrize("name", [HAIKU, "openai:any"])
def test_a_copied_request_differs_from_the_sdks_only_in_its_body(server, hasty, name):
    server.fail(None, None, 529, "drop")
    model = {
        "base_url": server.url + "/v1" * (name != HAIKU),
        "api_key": server.key,
        "extra_headers": {"x-team": "a"},
    }
    job = echo_job(6, ce.grid(name, temperature=[None, 0], **{key: [value] for key, value in model.items()}))
    assert job.run(concurrency=1).df["passed"].sum() == 12
    for warm in (False, True):
        sent = [
            {name: value for name, value in call.headers.items() if name.lower() != "content-length"}
            for call in server.requests
            if ("temperature" in call.body) == warm
        ]
        assert len(sent) >= 6 and all(headers == sent[0] for headers in sent)

"""What a provider sends and what it makes of the answer, one call at a time."""

import asyncio
from dataclasses import replace

import pytest
from jobs import HAIKU
from stand_in import Answer, by_turn, tool_results

import claude_evals as ce
from claude_evals.models.routing import provider_for
from claude_evals.records import Request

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

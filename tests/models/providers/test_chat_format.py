from dataclasses import replace

import pytest

from claude_evals.models.providers.chat_format import read_completion
from tests.support.jobs import HAIKU
from tests.support.providers import (
    HELLO,
    body_of,
    openai_model,
    send,
    user_message,
)
from tests.support.stand_in import Answer, by_turn, tool_results

FIND = {"name": "find", "description": "Find an order.", "input_schema": {"type": "object"}}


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


def test_openai_takes_a_text_document_and_an_image_by_url():
    text = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Hi"}}
    image = {"type": "image", "source": {"type": "url", "url": "https://example.invalid/a.png"}}
    assert body_of("openai:any", **user_message(text, image))["messages"][0]["content"] == [
        {"type": "text", "text": "Hi"},
        {"type": "image_url", "image_url": {"url": "https://example.invalid/a.png"}},
    ]


@pytest.mark.parametrize("usage", [{"total_tokens": 9}, {"prompt_tokens": None, "completion_tokens": None}])
def test_a_reply_is_kept_though_its_usage_is_incomplete(usage):
    reply = read_completion({"choices": [{"message": {"content": "Hi"}}], "usage": usage})
    assert (reply.text, reply.usage) == ("Hi", None)

"""Server tools, paused turns and empty last turns all leave the right output and the right calls."""

import pytest
from pydantic import BaseModel

import claude_evals as ce
from claude_evals.core.reply import Reply
from claude_evals.core.trace import ToolCall, Trace
from claude_evals.scorers import tool_calls
from tests.support.jobs import HAIKU
from tests.support.stand_in import Answer
from tests.support.stand_in.wire import by_turn
from tests.support.tool_runs import calling, double, run

SEARCH = {"type": "web_search_20250305", "name": "web_search", "max_uses": 1}
WAYS_TO_SEARCH = {
    "alone": (ce.Prompt(tools=[SEARCH]), HAIKU),
    "beside a function": (ce.Prompt(tools=[SEARCH, double]), HAIKU),
    "in the model's settings": (ce.Prompt(), ce.Model(HAIKU, extra_body={"tools": [SEARCH]})),
}


def reloaded(results):
    return ce.load_results(results.save("run.jsonl"))


@pytest.mark.parametrize("way", WAYS_TO_SEARCH)
def test_a_web_search_is_a_call_also_after_loading(server, way):
    prompt, model = WAYS_TO_SEARCH[way]
    server.reply = lambda body: Answer("Found it.", searches=1)
    results = run(prompt, tool_calls([]), models=model)
    assert "Unexpected web_search" in results.df["reason"][0] and results.df["trace.tool_calls"][0] == 1
    assert not reloaded(results).rescore(tool_calls([])).df["passed"][0]
    assert reloaded(results).rescore(tool_calls(["web_search"])).df["passed"][0]


def test_calls_of_mcp_and_server_tools_have_their_results_and_errors():
    failure = {"type": "web_search_tool_result_error", "error_code": "max_uses_exceeded"}
    blocks = [
        {"type": "mcp_tool_use", "id": "m", "name": "delete", "server_name": "files", "input": {"id": 7}},
        {"type": "mcp_tool_result", "tool_use_id": "m", "content": [{"type": "text", "text": "Deleted."}]},
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": failure},
    ]
    deleted, searched = Trace([Reply("", blocks=blocks).message]).tool_calls
    assert deleted == ToolCall("delete", {"id": 7}, "Deleted.")
    assert searched.is_error and "max_uses_exceeded" in searched.result


@pytest.mark.parametrize("way", WAYS_TO_SEARCH)
def test_a_paused_turn_is_resumed_and_keeps_both_halves(server, way):
    prompt, model = WAYS_TO_SEARCH[way]
    first_half = [{"type": "text", "text": "It is "}]
    first_half += [{"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}]

    def application(request):
        if len(request.messages) == 1:
            return Reply("It is ", status="truncated", stop_reason="pause_turn", blocks=first_half)
        assert request.messages[-1] == {"role": "assistant", "content": first_half}
        return "12 euros."

    assert run(prompt, models=application).df["output"][0] == "It is 12 euros."
    server.reply = by_turn(*[Answer(searches=1, stop_reason="pause_turn")] * 2, "12 euros.")
    row = run(prompt, models=model).df.iloc[0]
    assert (row["status"], row["output"], row["trace.tool_calls"]) == ("ok", "12 euros.", 2)


def test_a_turn_that_pauses_for_ever_is_cut_off(server):
    server.reply = lambda body: Answer(searches=1, stop_reason="pause_turn")
    assert run(ce.Prompt(tools=[SEARCH], max_turns=3)).df["status"][0] == "truncated"
    assert len(server.bodies) == 3


def test_an_empty_last_turn_leaves_what_was_said_before_it(server, model):
    call = ("double", {"number": 6})
    server.reply = by_turn(Answer("The total is 12 euros.", tools=[call]), calling(call), "")
    assert run(ce.Prompt(tools=[double]), models=model).df["output"][0] == "The total is 12 euros."


def test_an_answer_to_an_earlier_turn_does_not_stand_in_for_silence(server):
    server.reply = by_turn("12 euros.", "")
    assert run(ce.Prompt(follow_up=["And in dollars?"])).df["output"][0] == ""


class Line(BaseModel):
    product: str
    quantity: int = 1


def order(lines: list[Line], speed: str = "standard"):
    """Place an order."""
    return "Ordered."


SHORT = {"lines": [{"product": "lamp"}]}
SPELLED_OUT = {"lines": [{"product": "lamp", "quantity": 1}], "speed": "standard"}


@pytest.mark.parametrize("tools", [[order], lambda case: [order]])
@pytest.mark.parametrize(
    ("expected", "made", "passes"),
    [
        (SHORT, SPELLED_OUT, True),
        (SPELLED_OUT, SHORT, True),
        (SHORT | {"speed": {"any_of": ["express", "standard"]}}, SHORT, True),
        (SHORT, SHORT | {"speed": "express"}, False),
        (SHORT | {"speed": "express"}, SHORT, False),
        (SHORT, {"lines": [{"product": "lamp", "quantity": 2}]}, False),
    ],
)
def test_a_default_argument_may_be_given_or_left_out(server, tools, expected, made, passes):
    server.reply = by_turn(calling(("order", made)), "Done.")
    scorer = tool_calls([{"name": "order", "input": expected}])
    results = run(ce.Prompt(tools=tools), scorer)
    assert results.df["passed"][0] == reloaded(results).rescore(scorer).df["passed"][0] == passes

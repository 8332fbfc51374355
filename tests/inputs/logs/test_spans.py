"""Traces whose spans repeat, omit or contradict one another."""

import json

import pytest

import claude_evals as ce
from tests.support.log_writers import Call, genai_tool, genai_usage, otlp


def chat(asked, reply, **others):
    messages = [
        {"role": role, "content": text} for role, text in zip(["user", "assistant"] * 9, asked, strict=False)
    ]
    content = {"gen_ai.input.messages": json.dumps(messages)} | (
        {"gen_ai.completion": reply} if reply else {}
    )
    return content | genai_usage(100, 10) | others


def only_row(*spans):
    [row] = ce.score_logs(otlp("t", spans)).df.to_dict("records")
    return row


def test_a_call_that_two_libraries_traced_is_counted_once():
    call = chat(["Hi"], "Hello", **{"gen_ai.response.id": "msg_1"})
    for spans in (
        [("a", None, 0, 3, call), ("b", "a", 1, 2, call)],
        [("a", "x", 0, 3, call), ("b", "x", 1, 2, call)],
    ):
        row = only_row(*spans, spans[-1])
        assert (row["trace.turns"], row["input_tokens"]) == (1, 100)


def test_embeddings_are_not_counted_as_the_models_tokens():
    embedding = {"gen_ai.operation.name": "embeddings"} | genai_usage(5000, 0)
    assert (
        only_row(("e", None, 0, 1, embedding), ("a", None, 1, 2, chat(["Hi"], "Hello")))["input_tokens"]
        == 100
    )


def test_a_tool_that_only_its_own_span_shows_is_a_call():
    tool = genai_tool(Call("c", "delete", {"id": 7}, "Done"))
    row = only_row(("t", None, 0, 1, tool), ("a", None, 1, 2, chat(["Hi"], "Hello")))
    assert (row["trace.tool_calls"], row["output"]) == (1, "Hello")


def test_the_agents_own_output_wins_over_a_later_check():
    agent = {"gen_ai.operation.name": "invoke_agent", "final_result": "Hello"}
    calls = [("b", "a", 1, 2, chat(["Hi"], "Hello")), ("c", "a", 3, 4, chat(["Is Hello polite?"], "SAFE"))]
    row = only_row(("a", None, 0, 9, agent), *calls)
    assert (row["output"], row["input_tokens"], row["latency"]) == ("Hello", 200, 9)


def test_a_failed_last_call_is_an_error_and_not_the_reply_before_it():
    records = otlp(
        "t",
        [("a", None, 0, 1, chat(["Hi"], "Hello")), ("b", None, 2, 3, chat(["Hi", "Hello", "And?"], None))],
    )
    records[1]["resourceSpans"][0]["scopeSpans"][0]["spans"][0]["status"] = {
        "code": 2,
        "message": "Overloaded",
    }
    assert ce.score_logs(records).df[["status", "error"]].values.tolist() == [["error", "Overloaded"]]


def test_messages_may_be_events():
    [record] = otlp("t", [("a", None, 0, 1, genai_usage(100, 10))])
    events = [("gen_ai.user.message", "content", "Hi"), ("gen_ai.choice", "message", '[{"text": "Hello"}]')]
    record["resourceSpans"][0]["scopeSpans"][0]["spans"][0]["events"] = [
        {"name": name, "attributes": [{"key": key, "value": {"stringValue": text}}]}
        for name, key, text in events
    ]
    assert ce.score_logs([record]).df[["input", "output"]].values.tolist() == [["Hi", "Hello"]]


def test_traces_without_content_say_what_to_turn_on():
    with pytest.raises(ce.EvalError, match="records the messages' content"):
        ce.score_logs(otlp("t", [("a", None, 0, 1, genai_usage(100, 10))]))


def test_spans_that_are_each_others_parents_do_not_hang():
    assert (
        only_row(("a", "b", 0, 3, {}), ("b", "a", 0, 3, {}), ("c", "a", 1, 2, chat(["Hi"], "Hello")))[
            "output"
        ]
        == "Hello"
    )

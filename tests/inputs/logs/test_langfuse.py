"""Langfuse's exports of traces without their observations."""

import json

import pandas as pd
import pytest

import claude_evals as ce


def trace(number, output, **others):
    fields = {"id": f"t{number}", "timestamp": "2026-03-01T10:00:00Z", "name": "chat", "sessionId": None}
    return fields | {"input": json.dumps({"question": f"Question {number}"}), "output": output} | others


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_traces_without_an_output_are_left_out_and_counted(suffix, tmp_path):
    traces = [trace(n, '"Yes."' if n < 7 else None, totalCost=0.5, latency=2) for n in range(209)]
    (tmp_path / "traces.json").write_text(json.dumps({"data": traces, "meta": {"page": 1}}))
    pd.DataFrame(traces).to_csv(tmp_path / "traces.csv", index=False)
    with pytest.warns(UserWarning, match="202 of 209 records"):
        results = ce.score_logs(tmp_path / f"traces{suffix}", ce.scorers.equals("Yes."), progress=False)
    assert results.df[["passed", "cost", "latency"]].values.tolist() == 7 * [[True, 0.5, 2]]
    assert results.df["input"][0] == "Question 0"
    assert results.info["log"] == {"records": 209, "left_out": 202} and "202 of 209" in repr(results)


def test_an_applications_own_output_is_json_unless_a_field_is_named():
    log = [trace(1, json.dumps({"answer": "Yes.", "sources": 2}), release="v2", totalCost=0)]
    assert ce.score_logs(log).df["output"][0] == '{"answer": "Yes.", "sources": 2}'
    df = ce.score_logs(log, output="output.answer", variant="release").df
    assert df[["output", "variant"]].values.tolist() == [["Yes.", "v2"]] and df["cost"].isna().all()


def test_traces_that_continue_a_session_are_one_conversation():
    chat = [
        {"role": role, "content": text} for role, text in zip(["user", "assistant"] * 2, "abcd", strict=True)
    ]
    log = [
        trace(1, "b", input=chat[:1], sessionId="s", totalCost=1),
        trace(2, "d", input=chat[:3], sessionId="s", totalCost=2),
        trace(3, "f", input="Another matter", sessionId="s", totalCost=4),
    ]
    assert ce.score_logs(log).df[["case_id", "output", "cost"]].values.tolist() == [
        ["t1", "d", 3],
        ["t3", "f", 4],
    ]


def test_generations_may_have_unreadable_inputs_and_replies_without_a_role():
    call = {"id": "c1", "type": "function", "function": {"name": "delete", "arguments": "{}"}}
    outputs = [{"content": None, "tool_calls": [call]}, [call | {"id": "c2"}], "Done."]
    observations = [
        {"id": f"g{n}", "type": "GENERATION", "startTime": f"2026-03-01T10:00:0{n}Z"}
        | {"input": {"content": "role"}, "output": output}
        for n, output in enumerate(outputs)
    ]
    [row] = ce.score_logs([trace(1, None, observations=observations)]).df.to_dict("records")
    assert (row["input"], row["output"], row["trace.tool_calls"]) == ("Question 1", "Done.", 2)
    assert [message["role"] for message in row["trace.messages"]] == ["user", *3 * ["assistant"]]


@pytest.mark.parametrize("record", [trace(1, "Refunded."), {"input": "Refund it.", "reply": "Refunded."}])
def test_a_log_that_holds_only_the_final_text_cannot_show_that_no_tool_was_called(record):
    df = ce.score_logs([record], ce.scorers.tool_calls([], only="refund"), progress=False).df
    assert df["passed"].isna().all() and "cannot see which tools" in df["error"][0]

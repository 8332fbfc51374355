"""Claude Code's transcripts. Every line here is made up."""

import pytest

import claude_evals as ce
from tests.support.log_writers import MODEL, claude_code, iso, make_chat, write_lines


def line(second, role, content, session="s1", model="claude-sonnet-4-5", **others):
    message = {"role": role, "content": content}
    if role == "assistant":
        message |= {
            "id": f"msg_{second}",
            "model": model,
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }
    place = {"sessionId": session, "uuid": f"u{second}", "timestamp": iso(second)}
    return {"type": role, "message": message, **place, **others}


def call(name):
    return [{"type": "tool_use", "id": name, "name": name, "input": {}}]


def result(name):
    return [{"type": "tool_result", "tool_use_id": name, "content": "Done"}]


MAIN = [
    {"type": "file-history-snapshot", "snapshot": {"messageId": "u0"}},
    line(0, "user", "A note from the program.", isMeta=True),
    line(1, "user", "<command-name>/model</command-name>"),
    line(2, "user", "<local-command-stdout>Set the model</local-command-stdout>"),
    line(10, "user", "Tidy up."),
    line(11, "assistant", call("Task")),
    line(16, "user", result("Task")),
    line(17, "assistant", "It is tidy."),
    line(900, "user", "Thanks."),
    line(902, "assistant", "You are welcome."),
    {"type": "a-kind-of-note-from-next-year"},
]
SUBAGENT = [
    line(second, role, content, model=MODEL, isSidechain=True)
    for second, role, content in [
        (12, "user", "Delete the old files."),
        (13, "assistant", call("Bash")),
        (14, "user", result("Bash")),
        (15, "assistant", "I deleted them."),
    ]
]


@pytest.mark.parametrize("output", [None, "message"])
def test_a_transcript_is_one_conversation(output, tmp_path):
    [row] = ce.score_logs(write_lines(tmp_path / "s1.jsonl", MAIN), output=output).df.to_dict("records")
    assert (row["case_id"], row["input"], row["output"]) == ("s1", "Tidy up.", "You are welcome.")
    assert (row["trace.turns"], row["input_tokens"], row["latency"]) == (3, 300, 9)


def test_a_folder_has_a_row_for_each_session_with_the_work_of_its_subagents(tmp_path):
    (tmp_path / "s1" / "subagents").mkdir(parents=True)
    write_lines(tmp_path / "s1" / "subagents" / "agent-1.jsonl", SUBAGENT)
    write_lines(tmp_path / "s1" / "subagents" / "agent-1.meta.json", [{"agentType": "helper"}])
    write_lines(tmp_path / "s1.jsonl", MAIN)
    write_lines(tmp_path / "s2.jsonl", claude_code(make_chat(2)))
    write_lines(tmp_path / "s3.jsonl", [line(0, "user", "Hello?", session="s3")])
    with pytest.warns(UserWarning, match="1 of 3 records"):
        first, second = ce.score_logs(tmp_path).df.to_dict("records")
    assert (first["output"], first["model"], second["case_id"]) == (
        "You are welcome.",
        "claude-sonnet-4-5",
        "chat2",
    )
    assert (first["trace.turns"], first["trace.tool_calls"], first["input_tokens"]) == (3, 2, 500)
    assert first["cost"] == pytest.approx((3 * 450 + 2 * 150) / 1e6)


def test_lines_that_a_resumed_session_copies_are_paid_for_once():
    more = [line(950, "user", "Again."), line(951, "assistant", "Done again.")]
    assert ce.score_logs(MAIN + MAIN + more).df["input_tokens"].tolist() == [400]
    fork = [each | {"sessionId": "fork"} for each in MAIN + more]
    assert ce.score_logs(MAIN + fork).df["input_tokens"].tolist() == [300, 100]


def test_the_programs_own_error_message_is_no_reply():
    failure = line(951, "assistant", "API Error: 529", model="<synthetic>", isApiErrorMessage=True)
    df = ce.score_logs([*MAIN, line(950, "user", "Again."), failure]).df
    assert df[["status", "error"]].values.tolist() == [["error", "API Error: 529"]]


def test_the_stream_of_a_run_without_a_terminal_states_its_totals():
    lines = [{"type": each["type"], "message": each["message"], "session_id": "s"} for each in MAIN[5:8]]
    lines.append({"type": "result", "session_id": "s", "total_cost_usd": 0.25, "duration_ms": 1500})
    assert ce.score_logs(lines).df[["output", "cost", "latency"]].values.tolist() == [
        ["It is tidy.", 0.25, 1.5]
    ]

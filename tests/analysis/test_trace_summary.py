"""Counts of turns and tool calls."""

from tests.support.made_up import make_run


def test_tool_calls_that_we_could_not_see_are_unknown():
    parts = {
        "agent": {"prompt": "p", "input_tokens": 9, "trace.turns": 3, "trace.tool_calls": 2},
        "plain prompt": {"prompt": "p", "input_tokens": 9},
        "untracked application": {"prompt": "p"},
        "logged chat": {"input_tokens": 9, "trace.turns": 2},
        "logged reply": {"input_tokens": 9},
    }
    results = make_run(dict.fromkeys(parts, (True, False)), parts=parts)
    assert results.summary()["tool_calls"].dropna().to_dict() == {"agent": 2, "plain prompt": 0}

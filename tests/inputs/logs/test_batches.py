"""The results of batches, with and without their requests."""

import pytest

import claude_evals as ce
from tests.support.log_writers import MODEL, anthropic_response, make_chat, openai_chat

CHAT = make_chat(1)


def test_a_failed_request_is_an_error_and_an_expired_one_is_left_out():
    error = {"type": "error", "error": {"type": "invalid_request_error", "message": "Too long"}}
    results = [
        {"type": "succeeded", "message": anthropic_response(CHAT)},
        {"type": "errored", "error": error},
        {"type": "expired"},
    ]
    with pytest.warns(UserWarning, match="1 of 3 records"):
        df = ce.score_logs([{"custom_id": f"q{n}", "result": result} for n, result in enumerate(results)]).df
    assert df[["case_id", "variant", "output", "error"]].values.tolist() == [
        ["q0", MODEL, CHAT.steps[-1].text, None],
        ["q1", MODEL, None, "Too long"],
    ]


def test_openai_batches_are_read_too():
    [body] = openai_chat(CHAT)
    del body["messages"]
    responses = [{"status_code": 200, "body": body}, {"status_code": 429, "body": {}}]
    log = [{"id": "r", "custom_id": n, "response": each, "error": None} for n, each in enumerate(responses)]
    df = ce.score_logs(log).df
    assert df[["case_id", "status", "output"]].values.tolist() == [
        ["0", "ok", CHAT.steps[-1].text],
        ["1", "error", None],
    ]

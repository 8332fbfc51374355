"""Logs in which each record is one reply: envelopes, nested fields, and records without a reply."""

import json

import pandas as pd
import pytest
from anthropic.types import Message

import claude_evals as ce
from tests.support.log_writers import MODEL, write_lines

QUESTION = {"role": "user", "content": "Lima or Quito?"}
CONTENT = [
    {"type": "thinking", "thinking": "Not Lima.", "signature": "s"},
    {"type": "text", "text": "Quito."},
]
USAGE = {"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 10}
MESSAGE = {
    "id": "m",
    "type": "message",
    "role": "assistant",
    "model": MODEL,
    "content": CONTENT,
    "usage": USAGE,
}


def only_row(record, **options):
    [row] = ce.score_logs([record], **options).df.to_dict("records")
    return row


@pytest.mark.parametrize(
    "record",
    [
        MESSAGE,
        Message.model_validate(MESSAGE),
        {"response": MESSAGE},
        {"response": json.dumps(json.dumps(MESSAGE))},
        {"response": {"status_code": 200, "body": MESSAGE}},
        {"reply": CONTENT, "model": MODEL, "usage": USAGE},
        {"content": CONTENT, "model": MODEL, "usage": USAGE},
        {
            "modelId": MODEL,
            "input": {"inputBodyJson": {"messages": [QUESTION]}},
            "output": {"outputBodyJson": MESSAGE},
        },
    ],
)
def test_only_the_text_of_a_response_is_scored(record):
    row = only_row(record, scorers=ce.scorers.contains("Lima"), progress=False)
    assert (row["output"], row["thinking"], row["passed"]) == ("Quito.", "Not Lima.", False)
    assert (row["model"], row["input_tokens"], row["output_tokens"]) == (MODEL, 1000, 10)
    assert row["cost"] == pytest.approx((100 + 90 + 50) / 1e6)


def test_a_sharegpt_record_is_scored_on_its_reply():
    turns = [{"from": "human", "value": "Lima or Quito?"}, {"from": "gpt", "value": "Quito."}]
    row = only_row({"id": "a", "conversations": turns}, scorers=ce.scorers.contains("Lima"), progress=False)
    assert (row["case_id"], row["input"], row["passed"]) == ("a", "Lima or Quito?", False)


@pytest.mark.parametrize("output", [None, "response"])
@pytest.mark.parametrize(
    "envelope",
    [
        {"text": "Quito.", "finish_reason": "COMPLETE"},
        {"answer": "Quito.", "meta": {"usage": {"prompt_tokens": 9}}},
        {"choices": [{"delta": {"content": "Qui"}}]},
        [{"type": "message_start"}, {"type": "content_block_delta", "delta": {"text": "Qui"}}],
        json.dumps([QUESTION, MESSAGE])[:-20],
        repr(Message.model_validate(MESSAGE)),
    ],
)
def test_an_envelope_that_we_cannot_open_is_refused(envelope, output):
    with pytest.raises(
        ce.EvalError, match=r"row 1: 'response' holds an API's response.*output=\"response.text\""
    ):
        ce.score_logs([{"response": envelope}], output=output)


@pytest.mark.parametrize(
    "reply",
    [
        {"question": "Capital?", "choices": ["Lima", "Quito"]},
        {"usage": "Twice a day", "model": "Civic", "text": "x"},
        {"stop_reason": "speeding", "result": {"fine": 90}},
        {"type": "system", "content": "Disk full"},
        [{"type": "text", "name": "email"}],
        '"Quito," she said. "Not Lima."',
    ],
)
def test_a_models_own_json_is_scored_as_it_stands(reply):
    text = reply if isinstance(reply, str) else json.dumps(reply)
    for value in (reply, text):
        assert only_row({"reply": value}, output="reply")["output"] == text


def test_json_with_no_sign_of_a_wrapper_needs_no_option():
    reply = {"vendor": "Acme", "result": {"fine": 90}, "choices": ["Lima", "Quito"]}
    assert json.loads(only_row({"reply": reply})["output"]) == reply


@pytest.mark.parametrize("path", ["data.answers.0.text", "data.answers[0].text", "Data.Answers.-1.text"])
@pytest.mark.parametrize("spell", [dict, json.dumps])
def test_options_may_name_nested_fields(path, spell):
    data = {"question": "Lima or Quito?", "answers": [{"text": "Quito."}], "usage": USAGE, "model": MODEL}
    record = {"data": spell(data), "meta": {"version": "v2", "took_ms": 250}}
    row = only_row(record, output=path, variant="meta.version", latency="meta.took_ms")
    assert (row["output"], row["input"], row["variant"]) == ("Quito.", "Lima or Quito?", "v2")
    assert (row["latency"], row["input_tokens"], row["model"]) == (0.25, 1000, MODEL)


def test_a_nested_field_that_no_record_has_is_refused():
    with pytest.raises(ce.EvalError, match=r"no column or nested field 'data\.txt'"):
        ce.score_logs([{"data": {"text": "Quito."}}], output="data.txt")


def test_a_missing_reply_is_left_out_and_an_empty_one_is_scored(tmp_path):
    records = [{"input": n, "reply": reply} for n, reply in enumerate(["Quito.", "", None])]
    with pytest.warns(UserWarning, match="1 of 3 records in the log has no reply"):
        assert ce.score_logs(write_lines(tmp_path / "log.jsonl", records)).df["output"].tolist() == [
            "Quito.",
            "",
        ]
    pd.DataFrame(records).to_csv(tmp_path / "log.csv", index=False)
    assert ce.score_logs(tmp_path / "log.csv").df["output"].tolist() == ["Quito.", "", ""]


def test_an_earlier_turn_is_never_taken_for_a_missing_reply():
    asked = [QUESTION, {"role": "assistant", "content": "Lima."}, {"role": "user", "content": "Sure?"}]
    with pytest.warns(UserWarning, match="1 of 2 records"):
        results = ce.score_logs([{"messages": asked, "response": reply} for reply in (None, "Quito.")])
    assert results.df[["output", "trace.turns"]].values.tolist() == [["Quito.", 2]]
    with pytest.raises(ce.EvalError, match="output="):
        ce.score_logs([{"input": asked, "said": "Quito."}])


def test_failed_cut_off_and_refused_calls_keep_their_status():
    failure = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    responses = [failure, MESSAGE | {"stop_reason": "max_tokens"}, MESSAGE | {"stop_reason": "refusal"}]
    log = [{"input": n, "response": response} for n, response in enumerate(responses)]
    df = ce.score_logs(log, ce.scorers.contains("Quito"), progress=False).df
    assert df["status"].tolist() == ["error", "truncated", "refused"]
    assert (df["error"][0], set(df["variant"])) == ("Overloaded", {MODEL})


def test_two_models_that_were_sent_the_same_request_are_paired():
    log = [
        {"request": {"model": m, "messages": [QUESTION]}, "response": MESSAGE | {"model": m}} for m in "ab"
    ]
    df = ce.score_logs(log).df
    assert (df["variant"].tolist(), df["case_id"].nunique()) == (["a", "b"], 1)
    assert df["cost"].isna().all()


def test_tools_that_openai_ran_itself_are_calls():
    items = [
        {"type": "web_search_call", "id": "w", "action": {"query": "Quito"}},
        {"type": "mcp_call", "id": "m", "name": "delete", "arguments": '{"id": 7}', "error": "Forbidden"},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Quito."}]},
    ]

    def calls(output, case, trace):
        made = [(call.name, call.input, call.is_error) for call in trace.tool_calls]
        return made == [("web_search", {"query": "Quito"}, False), ("delete", {"id": 7}, True)]

    assert only_row({"object": "response", "output": items}, scorers=calls, progress=False)["passed"]


def test_a_request_that_we_cannot_read_is_not_passed_over():
    request = {"messages": [QUESTION, {"role": "critic", "content": "Lima."}]}
    with pytest.raises(ce.EvalError, match=r"row 1: this record is damaged.*critic, user"):
        ce.score_logs([{"request": request, "response": MESSAGE}])


def test_points_that_may_stand_between_thousands_are_refused():
    with pytest.raises(ce.EvalError, match="thousands or fractions"):
        ce.score_logs([{"reply": "Yes", "latency_ms": text} for text in ("1.201", "850")])
    assert only_row({"reply": "Yes", "latency_ms": 1.5})["latency"] == 0.0015


@pytest.mark.parametrize("encode", [lambda value: value, json.dumps], ids=["nested", "as text"])
@pytest.mark.parametrize(
    ("wrapper", "field"),
    [
        ({"text": "Quito.", "question": "Lima or Quito?"}, "text"),
        ({"answer": "Quito.", "sources": ["Lima is in Peru."]}, "answer"),
        ([{"generated_text": "Quito."}], "0.generated_text"),
        ({"bot": {"replyText": "Quito."}}, "bot.replyText"),
        ({"payload": {"said": "Quito."}}, "payload.said"),
        ({"said": "Quito.", "request_id": "r1"}, "said"),
    ],
)
def test_json_that_may_be_a_wrapper_needs_the_reply_to_be_named(wrapper, field, encode):
    log = [{"response": encode(wrapper)}]
    with pytest.raises(ce.EvalError, match=r'row 1: .*may be a wrapper.*output="response"'):
        ce.score_logs(log)
    assert ce.score_logs(log, output=f"response.{field}").df["output"][0] == "Quito."
    assert json.loads(ce.score_logs(log, output="response").df["output"][0]) == wrapper

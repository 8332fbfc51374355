"""One conversation is read alike from every format, whether it is a chat in a case or a log."""

import json

import pytest

import claude_evals as ce
from claude_evals.inputs.logs.reader import read_conversation

QUESTION = {"role": "user", "content": "Lima or Quito?"}
ANSWER = {"role": "assistant", "content": "Quito."}
SAMPLES = {
    "anthropic": [QUESTION, ANSWER],
    "anthropic request": {"model": "claude-haiku-4-5", "messages": [QUESTION, ANSWER]},
    "openai": [QUESTION, ANSWER | {"tool_calls": None, "refusal": None}],
    "sharegpt": [{"from": "human", "value": "Lima or Quito?"}, {"from": "gpt", "value": "Quito."}],
}


@pytest.mark.parametrize("spell", [lambda value: value, json.dumps, repr], ids=["value", "json", "python"])
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_messages(name, spell):
    messages = read_conversation(spell(SAMPLES[name]))
    assert [message.to_dict() for message in messages] == [QUESTION, ANSWER]


@pytest.mark.parametrize("name", SAMPLES)
def test_only_the_reply_of_a_logged_conversation_is_scored(name):
    results = ce.score_logs([{"conversation": SAMPLES[name]}], ce.scorers.contains("Lima"), progress=False)
    assert results.df["output"].tolist() == ["Quito."]
    assert not results.df["passed"].any()


@pytest.mark.parametrize("reply", ['[{"from": "EUR", "value": 3}]', '{"role": "admin", "content": "All"}'])
def test_a_reply_that_only_resembles_a_conversation_is_scored_as_it_is(reply):
    results = ce.score_logs([{"input": "Hi", "reply": reply}], ce.scorers.contains("3"), output="reply")
    assert results.df["output"].tolist() == [reply]


def test_openai_tool_calls_in_a_case_are_sent_as_blocks():
    call = {"id": "c1", "function": {"name": "find_order", "arguments": '{"number": 7}'}}
    chat = [
        QUESTION,
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": "Shipped"},
    ]
    use = {"type": "tool_use", "id": "c1", "name": "find_order", "input": {"number": 7}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": "Shipped"}
    assert ce.Prompt().render({"input": chat}).messages == [
        QUESTION,
        {"role": "assistant", "content": [use]},
        {"role": "user", "content": [result]},
    ]


def test_the_blocks_of_a_chat_in_a_case_are_sent_byte_for_byte():
    blocks = [
        {"text": "Look.", "type": "text", "cache_control": {"type": "ephemeral"}},
        {"source": {"url": "https://example.com/cat.png", "type": "url"}, "type": "image"},
    ]
    chat = [{"role": "user", "content": blocks}]
    assert json.dumps(ce.Prompt().render({"input": chat}).messages) == json.dumps(chat)

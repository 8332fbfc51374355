from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.documents import pdf
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import (
    first_row,
    send,
)
from tests.support.stand_in import Answer, Failure, user_text


def test_text_blocks_are_joined_and_thinking_is_kept_apart(server):
    server.reply = Answer(["Bill", "ing"], thinking="Hm.")
    row = first_row(ce.Model(HAIKU, thinking=1024), prompts=ce.Prompt(system="Be brief."))
    assert (row["output"], row["thinking"], server.bodies[0]["system"]) == ("Billing", "Hm.", "Be brief.")


def test_a_refusal_is_scored_and_counted(server):
    server.reply = Answer("", stop_reason="refusal")
    assert list(first_row()[["status", "passed"]]) == ["refused", False]


def test_a_missing_file_fails_its_own_row_only(server):
    server.files = {f"Ticket {number}": pdf("Hi") for number in range(1, 12)}
    content = [{"type": "document", "source": {"type": "file", "file_id": "{{input}}"}}]
    df = echo_job(12, prompts=[{"role": "user", "content": content}]).run(concurrency=1).df
    assert list(df["status"]) == ["error"] + ["ok"] * 11


def test_a_refusal_keeps_its_category(server):
    reply = echo_job(1, "claude-sonnet-5-6", prompts="Use a scratchpad. {{input}}").run().calls.iloc[0]
    assert reply["refusal"] == "reasoning_extraction" and reply["cost"] == pytest.approx(server.spent) != 0


@pytest.mark.parametrize(
    ("name", "settings", "shown"),
    [
        ("claude-sonnet-5-6", {}, "Hm."),
        ("claude-opus-4-7", {"thinking": True}, "Hm."),
        ("claude-opus-4-6", {"thinking": True}, "Hm."),
        ("claude-opus-5", {"thinking": False}, ""),
        ("claude-opus-5", {"extra_body": {"thinking": {"type": "adaptive", "display": "omitted"}}}, ""),
    ],
)
def test_thinking_is_summarised(server, name, settings, shown):
    server.reply = Answer("Hi", thinking="Hm.")
    assert send(ce.Model(name, **settings)).thinking == shown and server.statuses == {200: 1}


def test_an_auth_token_serves_as_the_key(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    Path(".env").write_text(f"ANTHROPIC_AUTH_TOKEN={server.key}")
    server.reply = lambda body: Failure(400, server.key) if user_text(body) == "Ticket 1" else user_text(body)
    df = echo_job(2).run().df
    assert df["passed"][0] and "[key]" in df["error"][1]
    assert server.requests[0].headers["authorization"] == f"Bearer {server.key}"

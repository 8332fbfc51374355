"""Whole runs against rules of Claude's API, with the stand-in's ledger as the witness."""

import pytest

import claude_evals as ce
from tests.support.jobs import GOOD_MARKS, SONNET, echo_job
from tests.support.stand_in import Answer

TEXT_SCHEMA = {"type": "string"}
SCHEMA_FAILED = Answer("{", stop_reason="schema_enforcement_failed")


@pytest.mark.parametrize("effort", ["xhigh", "max"])
def test_the_highest_efforts_have_room_to_finish(server, effort):
    server.reply = Answer("Ticket 0", thinking="Hm. " * 20_000)
    df = echo_job(1, ce.Model(SONNET, effort=effort)).run().df
    assert df["status"][0] == "ok" and server.usage["output_tokens"] > 20_000


@pytest.mark.parametrize("batch", [False, True])
def test_a_reply_that_failed_its_schema_is_billed_and_sent_again(server, batch):
    replies = iter([SCHEMA_FAILED, "Ticket 0"])
    server.reply = lambda body: next(replies)
    experiment = echo_job(1, SONNET, prompts=ce.Prompt(schema=TEXT_SCHEMA))
    results = experiment.run(batch=batch)
    assert results.df["passed"][0] and len(results.calls) == 2
    assert results.spent == pytest.approx(server.spent) == pytest.approx(results.df["cost"][0])
    assert experiment.run(batch=batch).spent == 0


def test_a_schema_that_keeps_failing_is_an_error_and_is_not_cached(server):
    server.reply = SCHEMA_FAILED
    experiment = echo_job(1, SONNET, prompts=ce.Prompt(schema=TEXT_SCHEMA))
    assert "could not follow the schema" in experiment.run().df["error"][0] and len(server.requests) == 3
    server.reply = "Ticket 0"
    assert experiment.run().df["passed"][0]


@pytest.mark.parametrize(
    ("platform", "name", "enforced"),
    [
        ("bedrock", "global.anthropic.claude-sonnet-5-6", False),
        ("bedrock", "us.anthropic.claude-opus-4-7", False),
        ("mantle", "anthropic.claude-opus-5", False),
        ("bedrock", "global.anthropic.claude-opus-4-6-v1", True),
    ],
)
def test_a_judge_works_on_bedrock_with_or_without_structured_outputs(server, platform, name, enforced):
    server.reply = GOOD_MARKS if enforced else f"```json\n{GOOD_MARKS}\n```"
    judge = ce.scorers.judge("It is polite.", model=ce.Model(name, client=server.client(platform)))
    assert echo_job(1, lambda request: "Hello", scorers=judge).run().df["passed"][0]
    [body] = server.bodies
    assert ("output_config" in body) == enforced == ("JSON Schema" not in str(body["system"]))

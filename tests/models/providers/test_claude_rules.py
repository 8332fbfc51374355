"""Whole runs against rules of Claude's API, with the stand-in's ledger as the witness."""

import re
import warnings
from datetime import date

import pytest

import claude_evals as ce
from claude_evals.models.capabilities import retirement_notice
from tests.support.jobs import GOOD_MARKS, SONNET, echo_job
from tests.support.providers import openai_model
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


def test_a_judges_reply_that_bedrock_gave_under_a_schema_stays_a_hit(server, monkeypatch):
    server.reply = GOOD_MARKS
    model = ce.Model("global.anthropic.claude-sonnet-4-6", client=server.client("bedrock"))
    experiment = echo_job(1, lambda request: "Hello", scorers=ce.scorers.judge("It is polite.", model=model))
    experiment.run()
    monkeypatch.setattr("claude_evals.models.providers.platforms._BEDROCK_HAS_SCHEMAS", re.compile("none"))
    assert experiment.run().df["passed"][0] and len(server.requests) == 1


LONG = "".join(f"Rule {number}: be brief.\n" for number in range(400))


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("parts", [{"user": LONG + "{{input}}"}, {"system": LONG + "About {{input}}"}])
def test_a_follow_up_that_is_added_later_sends_the_text_that_was_signed(server, parts, batch):
    server.reply = Answer("Fine.", thinking="Hm.")
    echo_job(3, SONNET, prompts=ce.Prompt(**parts)).run(batch=batch)
    first_bill = server.spent
    results = echo_job(3, SONNET, prompts=ce.Prompt(**parts, follow_up=["Why?", "Sure?"])).run(batch=batch)
    assert results.df["status"].tolist() == ["ok"] * 3
    assert results.calls["cached"].tolist() == [True, False, False] * 3
    assert results.spent == pytest.approx(server.spent - first_bill)
    if not batch:
        assert server.bodies[-1]["messages"][1]["content"][0]["type"] == "thinking"


def test_a_follow_up_works_after_a_reply_that_has_no_record_of_its_cut(server, monkeypatch):
    server.reply = Answer("Fine.", thinking="Hm.")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(
            "claude_evals.client.prepared_request.record_cut", lambda reply, prefix: reply
        )
        echo_job(3, SONNET, prompts=LONG + "{{input}}").run()
    echo_job(3, SONNET, prompts=ce.Prompt(LONG + "{{input}}", follow_up=["Why?", "Sure?"])).run()
    assert server.statuses == {200: 9}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_judge_that_is_cut_off_is_paid_for_once(server):
    server.reply = Answer(GOOD_MARKS, thinking="Hm. " * 9000)
    experiment = echo_job(1, lambda request: "Hello", scorers=ce.scorers.judge("It is polite.", model=SONNET))
    for _ in range(2):
        assert "cut off. Raise its max_tokens" in experiment.run().df["error"][0]
    assert len(server.requests) == 1


@pytest.mark.parametrize("action", ["estimate", "run"])
def test_a_model_near_retirement_is_named_once_before_any_call(server, action):
    experiment = echo_job(2, ce.grid("claude-opus-4-5", temperature=[0, 1]))
    with (
        warnings.catch_warnings(action="error"),
        pytest.raises(ce.EvalError, match=r"claude-opus-4-5.*2027-01-22"),
    ):
        getattr(experiment, action)()
    assert not server.requests
    with pytest.warns(UserWarning, match="retire") as caught:
        getattr(experiment, action)()
    assert len(caught) == 1


def test_our_retirement_dates_include_the_sdks():
    from anthropic.resources.messages.messages import DEPRECATED_MODELS

    assert DEPRECATED_MODELS and all(retirement_notice(name, date.min) for name in DEPRECATED_MODELS)


def test_thinking_tokens_have_a_column_which_is_empty_where_they_are_unknown(server):
    server.reply = Answer("Fine.", thinking="Hm. " * 50)
    models = {"claude": SONNET, "openai": openai_model(server), "function": lambda request: "Fine."}
    experiment = echo_job(1, models, prompts=ce.Prompt(follow_up=["Why?"]))
    for results in (experiment.run(), experiment.run()):
        results.save("run.jsonl")
        for df in (results.df, ce.load_results("run.jsonl").df):
            assert df["thinking_tokens"].fillna(-1).tolist() == [100, 100, -1]
    assert results.calls["thinking_tokens"].sum() == 200

"""What `tool_calls` makes of an application whose calls we cannot see."""

import pytest

import claude_evals as ce
from tests.support.applications import ask, through
from tests.support.jobs import echo_job

NO_REFUND = ce.scorers.tool_calls([], only="refund")
REFUNDS = {
    "anthropic": [
        {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "refund", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "Refunded."}]},
    ],
    "openai": [
        {
            "role": "assistant",
            "tool_calls": [
                {"id": "a", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
            ],
        },
        {"role": "tool", "tool_call_id": "a", "content": "Refunded."},
    ],
}


def no_tools(output, case, trace):
    return not trace.tool_calls


def live_and_rescored(app, scorer, **options):
    """Return the only row as a run scores it, as a cached run does, and as it is rescored from a file."""
    model = ce.Model(app, version="1")
    unscored = ce.load_results(echo_job(1, model, **options).run(cache=False).save("run.jsonl"))
    runs = [echo_job(1, model, scorers=scorer, **options).run() for _ in range(2)]
    return [results.df.iloc[0] for results in (*runs, unscored.rescore(scorer))]


@pytest.mark.parametrize("scorer", [NO_REFUND, no_tools])
@pytest.mark.parametrize(
    "returned", ["Refunded.", {"output": "Refunded.", "cost": 0.1, "messages": ["Sent."]}]
)
@pytest.mark.parametrize("follow_up", [(), ["Thanks"]])
def test_tool_calls_that_we_cannot_see_are_an_error(scorer, returned, follow_up):
    for row in live_and_rescored(
        lambda _: returned, scorer, prompts=ce.Prompt("{{input}}", follow_up=follow_up)
    ):
        assert row["status"] == "error" and '"messages"' in row["error"]


@pytest.mark.parametrize("form", REFUNDS)
@pytest.mark.parametrize("whole", [False, True])
def test_returned_messages_are_the_trace(form, whole):
    def app(request):
        return {"output": "Done.", "messages": (request.messages if whole else []) + REFUNDS[form]}

    for row in live_and_rescored(app, NO_REFUND):
        assert not row["passed"] and "Unexpected refund" in row["reason"] and row["trace.tool_calls"] == 1


def test_an_empty_list_says_that_no_tool_was_called():
    assert all(
        row["passed"] for row in live_and_rescored(lambda _: {"output": "No.", "messages": []}, NO_REFUND)
    )


def test_an_application_whose_calls_we_saw_needs_no_messages(server):
    app = through("gateway", server, lambda client, request: ask(client, request.text))
    assert all(row["passed"] for row in live_and_rescored(app, NO_REFUND))


def test_calls_in_the_cases_own_chat_are_not_the_applications():
    chat = [
        {"role": "user", "content": "Refund it."},
        *REFUNDS["anthropic"],
        {"role": "assistant", "content": "OK"},
    ]
    cases = [{"messages": [*chat, {"role": "user", "content": "Refund it."}]}]

    def app(request):
        return {"output": "No.", "messages": [*request.messages, {"role": "assistant", "content": "No."}]}

    df = ce.Experiment(cases, "{{messages}}", app, NO_REFUND).run().df
    assert df["passed"][0], df["error"][0]

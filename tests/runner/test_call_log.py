"""An application's calls are treated alike, whether they come from a tracked client or to the gateway."""

from contextlib import closing, suppress

import anthropic
import pytest

import claude_evals as ce
from claude_evals.core.fingerprints import fingerprint
from claude_evals.core.reply import Reply
from tests.support.applications import ROUTES, apologising, ask, asking, through
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import Answer, Failure, by_turn

pytestmark = pytest.mark.parametrize("route", ROUTES)


@pytest.mark.parametrize(
    ("faults", "error_type", "api_type"),
    [
        ([529, 500, Failure(400, "Too long.")], anthropic.BadRequestError, "invalid_request_error"),
        ([Failure(413, "Too long.")], anthropic.RequestTooLargeError, "request_too_large"),
        ([Failure(529, "Too long.")] * 8, anthropic.OverloadedError, "overloaded_error"),
    ],
)
def test_a_hidden_failure_is_the_sdks_error_and_an_error_row(
    server, hasty, route, faults, error_type, api_type
):
    server.fail(*faults)
    caught = []
    df = echo_job(1, through(route, server, apologising(caught), max_retries=2)).run().df
    assert df["status"][0] == "error" and "Too long." in df["error"][0]
    assert [type(error) for error in caught] == [error_type] and len(server.requests) == len(faults)
    assert caught[0].body["error"] == {"type": api_type, "message": "Too long."}


def test_the_budgets_refusal_is_the_sdks_error(server, route):
    caught = []
    with pytest.warns(UserWarning, match="used up"):
        df = echo_job(1, through(route, server, apologising(caught))).run(budget=0).df
    assert df["status"][0] == "skipped" and caught[0].status_code == 402 and not server.requests


def test_a_refused_batch_is_an_error_row(server, route):
    def work(client, request):
        with suppress(anthropic.APIError):
            client.messages.batches.create(requests=[{"custom_id": "a", "params": asking("Hi")}])
        return "Sorry."

    assert "batch" in echo_job(1, through(route, server, work)).run().df["error"][0] and not server.requests


def test_a_retry_that_succeeds_is_scored_and_reruns_free(server, route):
    def work(client, request):
        try:
            return ask(client, request.text)
        except anthropic.BadRequestError:
            return ask(client, request.text)

    server.fail(400)
    for _ in range(2):
        assert echo_job(1, through(route, server, work)).run().df["passed"][0]
    assert len(server.requests) == 2


def test_the_real_key_is_not_quoted_in_an_error(server, route):
    server.fail(Failure(400, f"The key {server.key} may not do that."))
    caught = []
    echo_job(1, through(route, server, apologising(caught))).run()
    assert "may not do that" in str(caught[0]) and server.key not in str(caught[0])


def test_a_cost_that_the_application_states_is_not_added_to_its_calls(server, route):
    job = echo_job(2, through(route, server, lambda client, r: {"output": ask(client, r.text), "cost": 0.5}))
    results = job.run()
    assert results.spent == pytest.approx(server.spent) == results.df["cost"].sum()
    assert len(results.calls) == 2 and job.run().spent == 0


def test_a_reply_that_was_cut_off_is_truncated_unless_the_application_went_on(server, route):
    server.reply = "word " * 30

    def cut_off(client, request):
        return ask(client, "Write", max_tokens=3)

    def tries_again(client, request):
        cut_off(client, request)
        return ask(client, "Write", max_tokens=500) + "."

    models = {work.__name__: through(route, server, work) for work in (cut_off, tries_again)}
    assert echo_job(1, models).run().df["status"].tolist() == ["truncated", "ok"]


def test_citation_and_mcp_events_reach_the_application(server, route, monkeypatch):
    citation = {"type": "char_location", "cited_text": "30 days", "document_index": 0}
    blocks = [
        {"type": "mcp_tool_use", "id": "m", "name": "find", "server_name": "shop", "input": {"order": 7}},
        {"type": "text", "text": "In 30 days.", "citations": [citation]},
    ]
    generate = server.generate
    monkeypatch.setattr(server, "generate", lambda *a, **k: generate(*a, **k) | {"content": blocks})

    def work(client, request):
        with client.beta.messages.stream(**asking("When?")) as stream:
            kinds = {event.type for event in stream}
            call, text = stream.get_final_message().content
        return f"{sorted(kinds & {'citation', 'input_json'})} {call.input} {len(text.citations)}"

    for _ in range(2):
        df = echo_job(1, through(route, server, work)).run().df
        assert df["output"][0] == "['citation', 'input_json'] {'order': 7} 1", df["error"][0]


def test_tool_calls_are_read_from_the_applications_own_loop(server, route):
    server.reply = by_turn(Answer("", tools=[("refund", {"order": 7})]), "Done.")
    tools = [{"name": "refund", "input_schema": {"type": "object"}}]

    def work(client, request):
        first = client.messages.create(**asking(request.text), tools=tools)
        result = {"type": "tool_result", "tool_use_id": first.content[-1].id, "content": "OK"}
        turns = [{"role": "assistant", "content": first.content}, {"role": "user", "content": [result]}]
        return ask(client, "", messages=asking(request.text)["messages"] + turns, tools=tools)

    scorer = ce.scorers.tool_calls([{"name": "refund", "input": {"order": 7}}])
    assert echo_job(1, through(route, server, work), scorers=scorer).run().df["passed"][0]


def test_fields_that_mean_nothing_stay_out_of_the_key_and_are_still_sent(server, route):
    def work(run, betas):
        system = [{"type": "text", "text": f"x-anthropic-billing-header: cc_version={run}"}]
        more = {"metadata": {"user_id": run}, "system": system, "extra_headers": {"anthropic-beta": betas}}
        return lambda client, request: ask(client, request.text, **more)

    for run, betas in (("1", "a,b"), ("2", "b,a"), ("3", "a")):
        assert echo_job(1, through(route, server, work(run, betas))).run().df["passed"][0]
    assert [body["metadata"]["user_id"] for body in server.bodies] == ["1", "3"]


def test_a_reply_that_was_stored_with_its_metadata_is_still_a_hit(server, route):
    metadata = {"metadata": {"user_id": "ann"}}
    with closing(ce.Cache()._open()) as store:
        store.put([(fingerprint([server.url, asking("Hi", **metadata), 0], 64), Reply("Stored."))])
    df = echo_job(1, through(route, server, lambda client, request: ask(client, "Hi", **metadata))).run().df
    assert df["output"][0] == "Stored." and not server.requests


def test_a_fallback_from_a_retired_model_works_in_every_row(server, route):
    def work(client, request):
        try:
            return ask(client, request.text, model="claude-retired-1")
        except anthropic.NotFoundError:
            return ask(client, request.text, model=HAIKU)

    df = echo_job(3, through(route, server, work)).run(concurrency=1).df
    assert df["passed"].all(skipna=False), df["error"].tolist()

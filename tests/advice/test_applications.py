"""Follow the advice about models that are functions, and the calls that they make."""

import contextvars
import itertools
import os
import pickle
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

import anthropic
import pytest

import claude_evals as ce
from tests.support.advice import follow, follow_by_changing, passes, printed
from tests.support.jobs import HAIKU, echo, echo_job


def test_returning_the_messages_of_an_application():
    def no_tools(output, case, trace):
        return not trace.tool_calls

    assert 'under "messages" ([] if it called none)' in printed(echo_job(1, echo, scorers=no_tools).run())
    assert passes(echo_job(1, lambda request: {"output": "Hi", "messages": []}, scorers=no_tools))


def ask(client, request):
    reply = client.messages.create(model=HAIKU, max_tokens=9, messages=request.messages)
    return reply.content[0].text


def through_the_gateway(request):
    with anthropic.Anthropic(base_url=request.gateway.url, api_key=request.gateway.key) as client:
        return ask(client, request)


def is_counted(application, **options):
    results = echo_job(1, application).run(cache=False, **options)
    return results.df["passed"].all() and results.spent > 0


def test_letting_the_budget_see_an_applications_calls(server):
    plain, tracked = server.client(), ce.track(server.client())
    follow(
        lambda: echo_job(1, lambda request: ask(plain, request)).run(budget=1),
        "let it use request.gateway, or a client from claude_evals.track()",
        lambda: is_counted(through_the_gateway, budget=1),
        lambda: is_counted(lambda request: ask(tracked, request), budget=1),
    )


def test_tracking_what_can_be_tracked(server):
    tracked = ce.track(server.client())
    follow(
        lambda: ce.track(anthropic.Anthropic),
        "give it request.gateway",
        lambda: is_counted(through_the_gateway),
    )
    follow(
        lambda: ce.Model(echo, client=server.client()),
        "see track()",
        lambda: is_counted(lambda request: ask(tracked, request)),
    )


def test_using_the_gateways_own_key(server):
    def with_another_key(request):
        with anthropic.Anthropic(base_url=request.gateway.url, api_key=server.key) as client:
            return ask(client, request)

    follow(
        lambda: echo_job(1, with_another_key).run(),
        "Use request.gateway.key",
        lambda: is_counted(through_the_gateway),
    )


def test_calling_from_a_thread_of_ones_own(server):
    client = ce.track(server.client())
    with ThreadPoolExecutor(1) as pool:

        def loses_its_row(request):
            return pool.submit(ask, client, request).result()

        def copies_the_context(request):
            return pool.submit(contextvars.copy_context().run, ask, client, request).result()

        follow(
            lambda: echo_job(2, loses_its_row).run(),
            "use request.gateway, or pool.submit(contextvars.copy_context().run, function)",
            lambda: is_counted(copies_the_context),
            lambda: is_counted(lambda request: pool.submit(through_the_gateway, request).result()),
        )


def test_making_calls_one_by_one_in_place_of_a_batch(server):
    client = ce.track(server.client())

    def batches(request):
        parameters = {"model": HAIKU, "max_tokens": 9, "messages": request.messages}
        return client.messages.batches.create(requests=[{"custom_id": "a", "params": parameters}]).id

    follow(
        lambda: echo_job(1, batches).run(),
        "Call messages.create instead",
        lambda: is_counted(lambda request: ask(client, request)),
    )


def uses_its_workspace(request):
    return request.text if request.workspace.is_dir() else ""


def uses_a_tracked_client(request):
    with anthropic.Anthropic(base_url=os.environ["ANTHROPIC_BASE_URL"]) as client:
        return ask(ce.track(client), request)


class PicklingExecutor(Executor):
    """This copies its work as a pool of processes does, without the cost of starting one."""

    def submit(self, *work):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(*pickle.loads(pickle.dumps(work)))


@pytest.mark.parametrize(
    ("application", "advice"),
    [
        (uses_its_workspace, "If you passed executor=, leave it out"),
        (through_the_gateway, "If you passed executor=, leave it out"),
        (uses_a_tracked_client, "Leave out executor="),
    ],
)
def test_leaving_out_the_executor(server, application, advice):
    with PicklingExecutor() as executor:
        follow_by_changing(echo_job(1, application).run, {"executor": executor}, advice, {})


def test_running_again_for_a_scorer_that_reads_the_workspace(server):
    def has_a_workspace(output, case, trace):
        return trace.workspace.is_dir()

    Path("repository").mkdir()
    prompt = ce.Prompt("{{input}}", workspace="repository")
    results = echo_job(1, prompts=prompt).run()
    follow(
        lambda: results.rescore(has_a_workspace),
        "Run the experiment again with this scorer: cached replies are free",
        lambda: echo_job(1, prompts=prompt, scorers=has_a_workspace).run(),
    )
    assert len(server.bodies) == 1


def test_finding_the_rows_that_left_the_cached_path(server):
    client, clock = ce.track(server.client()), itertools.count()

    def application(request):
        client.messages.create(
            model=HAIKU, max_tokens=9, system=f"It is {next(clock)}.", messages=request.messages
        )
        return request.text

    echo_job(1, application).run()
    again = echo_job(1, application).run()
    assert 'results.info["left_cache"] lists them' in printed(again)
    assert [row["case_id"] for row in again.info["left_cache"]] == ["c0"]


@pytest.mark.slow
def test_giving_dasks_executor():
    from distributed import Client

    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        follow_by_changing(
            echo_job(1, echo).run,
            {"executor": client},
            "pass client.get_executor()",
            {"executor": client.get_executor()},
        )

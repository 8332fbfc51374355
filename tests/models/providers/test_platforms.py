import asyncio
import re

import anthropic
import pytest

import claude_evals as ce
from claude_evals.models.providers.base import CallError, Unreachable
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import (
    HAIKU_IDS,
    HELLO,
    SEARCH_TOOL,
    haiku_on,
    send,
)
from tests.support.stand_in import Answer, Failure

BY_URL = [{"type": "image", "source": {"type": "url", "url": "https://example.invalid/a.png"}}]


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("platform", HAIKU_IDS)
def test_each_platform_has_the_cache_the_budget_and_a_true_bill(server, platform, asynchronous):
    client = server.client(platform, asynchronous=asynchronous)
    models = ce.grid(HAIKU_IDS[platform], client=client, temperature=0, max_tokens=[50, 30_000])
    first, second = echo_job(1, models).run(budget=1), echo_job(2, models).run(budget=1)
    assert second.df["passed"].sum() == len(server.requests) == server.temperatures[0] == 4
    assert first.spent + second.spent == pytest.approx(server.spent) and not client.is_closed()
    assert sum("stream" in f"{call.path}{call.body}".lower() for call in server.requests) == 2


@pytest.mark.parametrize(
    ("platform", "name", "options"),
    [("bedrock", "eu.anthropic.claude-opus-4-6-v1", {}), ("vertex", "claude-opus-5", {"region": "us-east5"})],
)
def test_a_regional_endpoint_costs_a_tenth_more(server, platform, name, options):
    server.reply = Answer("Hi", usage={"input_tokens": 10**5, "output_tokens": 0})
    spent = echo_job(1, ce.Model(name, client=server.client(platform, **options))).run().spent
    assert spent == pytest.approx(server.spent) == pytest.approx(0.55)


@pytest.mark.parametrize("kind", ["AnthropicAWS", "AsyncAnthropicAWS", "AnthropicGoogleCloud"])
def test_anthropics_own_api_on_a_cloud_lacks_nothing(server, kind):
    login = {"api_key": server.key, "aws_region": "us-east-1"}
    if kind == "AnthropicGoogleCloud":
        login = {"token_provider": lambda: server.key, "project": "ours"}
    client = getattr(anthropic, kind)(base_url=server.url, workspace_id="ours", **login)
    server.close_later(client)
    job = echo_job(1, ce.Model(HAIKU, client=client, temperature=0))
    assert job.estimate(batch=True).calls == 1
    assert job.run(budget=1).spent == pytest.approx(server.spent) != 0


def test_a_deployment_with_a_name_of_its_own_needs_a_price(server):
    server.deployments, client = {"ours": HAIKU}, server.client("foundry")
    with pytest.raises(ce.EvalError, match="price of ours is unknown"):
        echo_job(1, ce.Model("ours", client=client)).run(budget=1)
    results = echo_job(1, ce.Model("ours", client=client, price=ce.Price(1, 5))).run(budget=1)
    assert results.spent == pytest.approx(server.spent) != 0


@pytest.mark.parametrize(
    ("platform", "settings", "prompt", "message"),
    [
        ("mantle", {}, ce.Prompt(schema={"type": "string"}), "Mantle has no structured outputs"),
        ("vertex", {}, [{"role": "user", "content": BY_URL}], "Vertex takes no file by URL"),
        (
            "bedrock",
            {"extra_body": {"tools": [SEARCH_TOOL]}},
            None,
            "Bedrock lacks the server tool web_search",
        ),
        ("bedrock", {"effort": "low"}, None, "takes no effort"),
        ("vertex", {"api_key": "another"}, None, "own address and key"),
    ],
)
def test_what_a_platform_lacks_is_said_before_any_call(server, platform, settings, prompt, message):
    with pytest.raises(ce.EvalError, match=message):
        echo_job(1, haiku_on(server, platform, **settings), prompts=prompt).run()
    assert not server.requests


def test_a_platforms_id_needs_its_client():
    with pytest.raises(ce.EvalError, match="client="):
        echo_job(1, HAIKU_IDS["bedrock"]).run()
    with pytest.raises(ce.EvalError, match="client of the anthropic SDK"):
        echo_job(1, ce.Model(HAIKU, client="bedrock")).run()


def test_a_closed_client_is_named_and_not_tried(server):
    with server.client() as client:
        model = ce.Model(HAIKU, client=client)
    with pytest.raises(ce.EvalError, match="is closed"):
        echo_job(1, model).run()


def test_one_model_on_two_platforms_is_told_apart_by_its_client(server):
    variants = echo_job(1, [HAIKU, haiku_on(server, "foundry")]).estimate().df.index
    assert list(variants) == [HAIKU, "client=AnthropicFoundry"]


def test_a_clients_own_beta_header_is_part_of_the_cache_key(server):
    beta = {"anthropic-beta": "x-2026"}
    for model in (ce.Model(HAIKU), haiku_on(server, "anthropic"), ce.Model(HAIKU, extra_headers=beta)):
        echo_job(1, model).run()
    echo_job(1, ce.Model(HAIKU, client=server.client(default_headers=beta))).run()
    assert [call.headers.get("anthropic-beta") for call in server.requests] == [None, "x-2026"]


@pytest.mark.parametrize("transport", [None, anthropic.DefaultAioHttpClient])
def test_an_async_client_serves_run_after_run(server, transport):
    client = server.client(asynchronous=True, http_client=transport and transport())
    with asyncio.Runner() as users_loop:
        if transport is None:  # It was tried by hand first, so its connection belongs to another loop.
            users_loop.run(client.messages.create(model=HAIKU, max_tokens=5, messages=HELLO.messages))
        assert [send(ce.Model(HAIKU, client=client, timeout=20)).text for _ in range(2)] == ["Hello"] * 2
        if transport is None:
            users_loop.run(client.close())


def test_a_client_keeps_its_middleware_and_loses_its_retries(server):
    seen = []
    client = server.client(max_retries=5).with_middleware(lambda request, go: seen.append(1) or go(request))
    server.fail(500)
    with pytest.raises(CallError, match="HTTP 500"):
        send(ce.Model(HAIKU, client=client))
    assert len(seen) == len(server.requests) == 1 and client.max_retries == 5


def test_a_client_that_cannot_log_in_stops_its_variant(server):
    def no_token():
        raise RuntimeError("Please sign in.")

    client = server.client("foundry", api_key=None, azure_ad_token_provider=no_token)
    with pytest.raises(CallError, match=r"Foundry client failed.*sign in") as caught:
        send(ce.Model(HAIKU, client=client))
    assert caught.value.action == "stop variant" and not server.requests


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_clients_failures_are_told_apart(server, refusing_url, asynchronous):
    with pytest.raises(Unreachable, match="refused"):
        send(ce.Model(HAIKU, client=server.client(base_url=refusing_url, asynchronous=asynchronous)))
    server.fail("drop", Failure(400, f"The token {server.key} is odd."))
    with pytest.raises(CallError) as dropped:
        send(haiku_on(server, "vertex", asynchronous))
    with pytest.raises(CallError, match=re.escape("The token [key] is odd")):
        send(haiku_on(server, "vertex", asynchronous))
    server.latency = 5
    with pytest.raises(CallError, match="No reply within") as late:
        send(haiku_on(server, "vertex", asynchronous, timeout=0.05))
    assert dropped.value.maybe_billed and late.value.maybe_billed

"""The gateway: programs in other processes, who is let in, long calls, and what is left behind."""

import asyncio
import http.client
import json
import os
import random
import shutil
import socket
import threading
import warnings
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import anthropic
import pytest

import claude_evals as ce
from tests.support.applications import PROGRAMS, apologising, ask, asking, program, through
from tests.support.jobs import HAIKU, echo_job, ticket_number, wait_until
from tests.support.stand_in import Answer, Failure, by_turn, user_text


def post(gateway, body, path="/v1/messages", method="POST", headers=None):
    """Return the status and the JSON of the gateway's response."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"x-api-key": gateway.key} if headers is None else headers
    with closing(http.client.HTTPConnection(urlsplit(gateway.url).netloc)) as connection:
        connection.request(method, path, content, headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def is_listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


@pytest.mark.slow
@pytest.mark.parametrize("language", PROGRAMS)
def test_another_process_is_billed_once_reruns_free_and_stops_at_the_cap(server, language):
    if not shutil.which(PROGRAMS[language][0]):
        pytest.skip(f"{language} is not installed")
    job = echo_job(3, program(language))
    results = job.run()
    assert results.df["passed"].all(skipna=False), results.df["error"][0]
    assert len(server.bodies) == len(results.calls) == 6 and all("metadata" in body for body in server.bodies)
    assert results.spent == pytest.approx(server.spent) != 0 and not results.info["unseen"]

    again = job.run()
    assert again.spent == 0 and again.df["passed"].all(skipna=False) and len(server.bodies) == 6

    server.spent = 0
    server.reply = lambda body: Answer(user_text(body), usage={"output_tokens": 50})
    with pytest.warns(UserWarning, match="used up"):
        capped = job.run(budget=0.001, cache=False, concurrency=1)
    assert 0 < server.spent <= 0.001 and capped.spent == pytest.approx(server.spent)
    assert "skipped" in set(capped.df["status"]) <= {"ok", "skipped"}


def test_every_way_of_calling_works_and_shares_a_tracked_clients_cache(server):
    def work(client, request):
        with client.messages.stream(**asking("a")) as stream:
            streamed = "".join(stream.text_stream)
        beta = client.beta.messages.create(**asking("b"), betas=["two", "one"]).content[0].text
        counted = client.messages.count_tokens(model=HAIKU, messages=asking("c")["messages"]).input_tokens
        return f"{streamed} {beta} {ask(client, 'd')} {counted > 0}"

    for route, cached in (("gateway", False), ("gateway", True), ("tracked", True)):
        results = echo_job(1, through(route, server, work)).run()
        assert results.df["output"][0] == "a b d True", results.df["error"][0]
        assert results.calls["cached"].tolist() == [cached] * 3
    streamed, beta = server.requests[:2]
    assert streamed.body["stream"] and beta.headers["anthropic-beta"] == "two,one"


def test_only_a_running_rows_key_and_our_two_paths_are_served(server):
    statuses = {}
    gateways = []

    def app(request):
        gateway = request.gateway
        gateways.append(gateway)
        assert request.gateway == gateway and server.key not in str(gateway.env)
        hello = asking("Hi")
        for name, (status, body) in {
            "no key": post(gateway, hello, headers={}),
            "the real key": post(gateway, hello, headers={"x-api-key": server.key}),
            "batches": post(gateway, hello, "/v1/messages/batches"),
            "models": post(gateway, b"", "/v1/models", "GET"),
            "not JSON": post(gateway, b"{"),
            "nested": post(gateway, b"[" * 100_000),
            "a list": post(gateway, []),
            "no model": post(gateway, hello | {"model": None}),
            "odd messages": post(gateway, hello | {"messages": [3]}),
            "oversized": post(gateway, b" " * (32 * 1024 * 1024 + 1)),
        }.items():
            assert body["type"] == "error"
            statuses[name] = status
        assert not server.requests
        headers = {"authorization": f"Bearer {gateway.key}", "cookie": "a=b"}
        _, message = post(gateway, asking(request.text), "/v1/messages?beta=true", headers=headers)
        return message["content"][0]["text"]

    assert echo_job(1, app).run().df["passed"][0]
    assert list(statuses.values()) == [401, 401, 404, 404, 400, 400, 400, 400, 400, 413]
    assert gateways[0].url.startswith("http://127.0.0.1:") and gateways[0].key not in repr(gateways[0])
    (sent,) = server.requests
    assert "cookie" not in sent.headers and gateways[0].key not in str(sent.headers) and sent.query["beta"]


def test_a_key_dies_with_its_row(server):
    gateways = []

    def app(request):
        gateways.append(request.gateway)
        if len(gateways) == 2:
            wait_until(lambda: post(gateways[0], asking("Late"))[0] == 401, seconds=10)
        return request.text

    assert echo_job(2, app).run(concurrency=1).df["passed"].all(skipna=False)
    assert gateways[0].key != gateways[1].key and not server.requests


def test_a_key_lasts_for_a_whole_conversation(server):
    gateways = []

    def app(request):
        gateways.append(request.gateway)
        return post(gateways[0], asking(request.text))[1]["content"][0]["text"]

    results = echo_job(1, app, prompts=ce.Prompt("{{input}}", follow_up=["More"])).run()
    assert results.df["output"][0] == "More" and len(results.calls) == 2


def test_an_application_that_sets_the_environment_does_not_make_the_gateway_call_itself(server):
    def app(request):
        os.environ.update(request.gateway.env)  # The `server` fixture restores both variables.
        with ce.track(anthropic.Anthropic()) as client:
            return ask(client, request.text)

    results = echo_job(2, app).run(concurrency=1)
    assert results.df["passed"].all(skipna=False) and len(results.calls) == len(server.bodies) == 2


def test_a_rerun_needs_no_key(server, monkeypatch):
    job = echo_job(1, lambda request: post(request.gateway, asking(request.text))[1]["content"][0]["text"])
    job.run()
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert job.run().df["passed"][0]
    with pytest.raises(ce.EvalError, match="No API key"):
        job.run(cache=False)


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("fails", [False, True])
def test_a_long_call_does_not_trip_the_applications_timeout(server, streams, fails):
    server.latency = 1.5
    server.reply = Failure(400, "Too long.") if fails else user_text

    def work(client, request):
        if not streams:
            return ask(client, request.text)
        with client.messages.stream(**asking(request.text)) as stream:
            return stream.get_final_text()

    df = echo_job(1, through("gateway", server, work, timeout=1, max_retries=0)).run().df
    assert "Too long." in df["error"][0] if fails else df["passed"][0], df["error"][0]
    assert len(server.requests) == 1


def test_an_sdk_that_retries_after_a_late_error_gets_its_status(server):
    server.latency = 1
    server.reply = Failure(400, "Too long.")
    caught = []
    echo_job(1, through("gateway", server, apologising(caught), timeout=1.5, max_retries=2)).run()
    assert isinstance(caught[0], anthropic.BadRequestError) and len(server.requests) == 1


def test_the_sdks_tool_runner_is_cached_and_capped(server):
    server.reply = by_turn(Answer("", tools=[("add", {"a": 2, "b": 3})]), "5")

    @anthropic.beta_tool
    def add(a: int, b: int) -> str:
        """Add two numbers."""
        return str(a + b)

    def work(client, request):
        runner = client.beta.messages.tool_runner(**asking(request.text), tools=[add])
        return runner.until_done().content[0].text

    for _ in range(2):
        df = echo_job(1, through("gateway", server, work)).run(budget=1).df
        assert df["output"][0] == "5" and df["trace.tool_calls"][0] == 1, df["error"][0]
    assert len(server.bodies) == 2


def test_a_malformed_request_gets_an_error_and_stops_nothing(server):
    server.fault_rate, server.faults = 1, (Failure(400, "Malformed.", code="invalid_prompt"),)
    generator = random.Random(0)
    odd_values = [
        None,
        -1,
        "x",
        [],
        [3],
        {},
        {"type": 3},
        [{"type": []}],
        [{"type": "tool_result", "content": 3}],
    ]
    names = [
        "system",
        "tools",
        "thinking",
        "output_config",
        "max_tokens",
        "content",
        "cache_control",
        "speed",
    ]
    bodies = []
    for _ in range(150):
        changes = {name: generator.choice(odd_values) for name in generator.sample(names, 2)}
        messages = [{"role": "user", "content": changes.pop("content", "Hi")}]
        bodies.append(asking("", messages=messages) | changes)
    responses = []

    def app(request):
        responses.extend(post(request.gateway, body) for body in bodies)
        return "Sorry."

    results = echo_job(1, app).run(budget=10)
    assert len(responses) == len(bodies) and results.df["status"][0] == "error"
    assert not [
        (body, answer) for body, (status, answer) in zip(bodies, responses, strict=True) if status != 400
    ]


@pytest.mark.parametrize("ending", ["success", "failure", "stop"])
def test_64_rows_keep_their_own_calls_and_leave_nothing_behind(server, ending):
    server.reply = lambda body: Answer(user_text(body), usage={"output_tokens": ticket_number(body) + 1})
    everyone = threading.Barrier(64, timeout=60)
    urls = set()

    def app(request):
        urls.add(request.gateway.url)
        everyone.wait()
        for step in range(2):
            post(request.gateway, asking(f"{request.text} step {step}", max_tokens=100))
        return request.text

    async def run_and_stop():
        run = asyncio.create_task(echo_job(64, app).arun(concurrency=64))
        while not server.requests:
            await asyncio.sleep(0.005)
        run.cancel()
        await asyncio.gather(run, return_exceptions=True)
        assert asyncio.all_tasks() == {asyncio.current_task()}

    threads_before = set(threading.enumerate())
    if ending == "success":
        calls = echo_job(64, app).run(concurrency=64).calls
        assert (
            len(calls) == 128 and (calls["output_tokens"] == calls["case_id"].str[1:].astype(int) + 1).all()
        )
    elif ending == "failure":
        server.key = "another key"
        with pytest.raises(ce.EvalError, match="key was refused"):
            echo_job(64, app).run(concurrency=64)
    else:
        server.latency = 0.2
        with warnings.catch_warnings(action="ignore"):
            asyncio.run(run_and_stop())
        assert len(server.requests) < 128
    assert len(urls) == 1 and not is_listening(urls.pop())
    wait_until(lambda: set(threading.enumerate()) <= threads_before, seconds=10)


def test_there_is_no_gateway_outside_the_runs_own_process(server):
    with pytest.raises(ce.EvalError, match="only in a function model"):
        _ = ce.Request([]).gateway
    job = echo_job(1, lambda request: request.gateway.url)
    with ThreadPoolExecutor(1) as pool:

        class Cluster(Executor):
            submit = pool.submit

        assert "executor=" in job.run(executor=Cluster()).df["error"][0]
        assert job.run(executor=pool).df["status"][0] == "ok"

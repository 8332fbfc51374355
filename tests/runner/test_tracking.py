"""Users' own applications: tracked clients, dicts, and spending that we cannot see."""

import asyncio
import contextvars
import threading
import warnings
from concurrent.futures import Executor, ThreadPoolExecutor

import anthropic
import pytest
from pydantic import BaseModel

import claude_evals as ce
from tests.support.applications import ask, asking
from tests.support.jobs import HAIKU, echo_job, wait_until
from tests.support.providers import HAIKU_IDS
from tests.support.stand_in import Answer, Failure, by_turn


def two_steps(client, second="{}", **more):
    def app(request):
        draft = client.messages.create(**asking(f"Draft {request.text}", **more)).content[0].text
        return client.messages.create(**asking(second.format(draft[6:]), **more)).content[0].text

    return app


@pytest.mark.parametrize("platform", HAIKU_IDS)
def test_an_application_pays_once_for_each_call(server, platform):
    client = ce.track(server.client(platform))
    results = echo_job(5, two_steps(client, model=HAIKU_IDS[platform])).run()
    assert results.df["passed"].all(skipna=False) and len(server.bodies) == len(results.calls) == 10
    assert results.spent == pytest.approx(results.df["cost"].sum()) and results.spent > 0
    assert platform != "anthropic" or results.spent == pytest.approx(server.spent)
    assert not results.info["unseen"]
    again = echo_job(5, two_steps(client, model=HAIKU_IDS[platform])).run()
    assert (
        again.spent == 0 and again.df["cached"].all() and list(again.df["cost"]) == list(results.df["cost"])
    )
    changed = echo_job(5, two_steps(client, "Now: {}", model=HAIKU_IDS[platform])).run()
    assert len(server.bodies) == 15 and changed.calls["cached"].tolist() == [True, False] * 5


def test_a_call_that_the_application_gives_up_on_is_billed_and_kept(server):
    client = ce.track(anthropic.AsyncAnthropic())
    server.latency = 1

    async def impatient(request):
        call = asyncio.create_task(client.messages.create(**asking(request.text)))
        while not (server.in_flight or call.done()):
            await asyncio.sleep(0.01)
        call.cancel()
        return "Too slow."

    assert echo_job(1, impatient).run().spent == pytest.approx(server.spent) != 0
    assert echo_job(1, impatient).run().spent == 0 and len(server.requests) == 1


def test_outside_a_run_it_is_the_original(server):
    original = server.client("anthropic")
    client = ce.track(original)
    for _ in range(2):
        assert client.messages.create(**asking("Hi")).content[0].text == "Hi"
    assert len(server.bodies) == 2 and not original.middleware
    assert echo_job(2, two_steps(original)).run().spent == 0


class Word(BaseModel):
    word: str


def test_every_way_of_calling_works_fresh_and_from_the_cache(server):
    server.reply = lambda body: '{"word": "Hi"}' if "output_config" in body else "Hi there"
    client = ce.track(server.client("anthropic"))

    def app(request):
        with client.messages.stream(**asking("a")) as stream:
            helper = "".join(stream.text_stream), stream.get_final_message().usage.output_tokens > 0
        events = client.messages.create(**asking("b"), stream=True)
        raw = client.messages.with_raw_response.create(**asking("c"))
        parsed = client.messages.parse(**asking("d"), output_format=Word).parsed_output
        beta = client.with_options(timeout=9).beta.messages.create(**asking("e"), betas=["some-beta"])
        counted = client.messages.count_tokens(model=HAIKU, messages=asking("f")["messages"]).input_tokens
        assert helper == ("Hi there", True) and list(events)[-1].type == "message_stop" and counted > 0
        return " ".join([raw.parse().content[0].text, parsed.word, beta.content[0].text])

    for cached in (False, True):
        results = echo_job(1, app).run()
        assert results.df["output"][0] == "Hi there Hi Hi there", results.df["error"][0]
        assert results.calls["cached"].tolist() == [cached] * 5
    sent = [call for call in server.requests if call.path == "/v1/messages"]
    assert [bool(call.body.get("stream")) for call in sent] == [True, True, False, False, False]
    assert sent[-1].headers["anthropic-beta"] == "some-beta"


def test_an_async_client_works_under_run_and_arun(server):
    client = ce.track(server.client(asynchronous=True))

    async def app(request):
        async with client.messages.stream(**asking(request.text)) as stream:
            return await stream.get_final_text()

    assert echo_job(3, app).run().df["passed"].all(skipna=False)
    assert echo_job(6, app).run().df["passed"].all(skipna=False)
    assert asyncio.run(echo_job(9, app).arun()).df["passed"].all(skipna=False) and len(server.bodies) == 9


def test_a_sync_client_in_an_async_function_never_hangs(server):
    plain = two_steps(ce.track(server.client("anthropic")))

    async def app(request):
        return plain(request)

    assert echo_job(2, app).run().df["passed"].all(skipna=False)
    assert "needs an async client" in asyncio.run(echo_job(1, app).arun()).df["error"][0]


def test_the_tool_runner_is_cached_and_capped(server):
    server.reply = by_turn(Answer("", tools=[("add", {"a": 2, "b": 3})]), "5")
    client, used = ce.track(server.client("anthropic")), []

    @anthropic.beta_tool
    def add(a: int, b: int) -> str:
        """Add two numbers."""
        used.append(a + b)
        return str(a + b)

    def app(request):
        return (
            client.beta.messages.tool_runner(**asking(request.text), tools=[add]).until_done().content[0].text
        )

    for _ in range(2):
        assert echo_job(2, app).run(budget=1).df["output"].tolist() == ["5", "5"]
    assert len(server.bodies) == 4 and used == [5] * 4 and not any("thread" in body for body in server.bodies)


@pytest.mark.parametrize("budget", [0.0001, 0.001])
def test_the_budget_holds_though_the_application_hides_errors(server, budget):
    plain = two_steps(ce.track(server.client("anthropic")))

    def app(request):
        try:
            return plain(request)
        except Exception:
            return "Sorry."

    job = echo_job(40, ce.Model(app, version="1"))
    with pytest.warns(UserWarning, match="used up"):
        results = job.run(budget=budget)
    assert results.spent == pytest.approx(server.spent) and server.spent <= budget
    assert set(results.df["status"]) == ({"skipped"} if budget < 0.001 else {"ok", "skipped"})
    assert job.run().df["passed"].all(skipna=False) and len(server.bodies) == 80


def test_a_cached_application_keeps_its_cost_and_latency(server):
    server.latency = 0.05
    model = two_steps(ce.track(server.client("anthropic")))
    runs = [echo_job(1, given).run().df for given in (ce.Model(model, version="1"),) * 2 + (model,)]
    assert [df["cost"][0] for df in runs] == pytest.approx([server.spent] * 3)
    assert all(df["latency"][0] >= 0.1 for df in runs) and len(server.bodies) == 2


def test_votes_are_separate_calls_and_a_plain_prompt_shares_the_first(server):
    client = ce.track(server.client("anthropic"))

    def app(request):
        return max(client.messages.create(**asking(request.text)).content[0].text for _ in range(3))

    for _ in range(2):
        echo_job(1, app, repeats=2).run(concurrency=1)
    assert len(server.bodies) == 6
    assert echo_job(1, ce.Model(HAIKU, max_tokens=50)).estimate().calls == 0


@pytest.mark.parametrize("clue", ["context", "own client", "alone", None])
def test_a_call_from_the_applications_own_thread_needs_a_clue_to_its_row(server, clue):
    original = server.client("anthropic")
    shared = ce.track(original)
    at_once = 1 if clue == "alone" else 4
    together = threading.Barrier(at_once, timeout=60)

    def app(request):
        client = ce.track(original) if clue == "own client" else shared
        call = (contextvars.copy_context().run, ask) if clue == "context" else (ask,)
        together.wait()
        try:
            with ThreadPoolExecutor(1) as pool:
                return pool.submit(*call, client, request.text).result()
        except anthropic.APIError:
            return "Sorry."
        finally:
            together.wait()

    results = echo_job(4, app).run(concurrency=at_once)
    if clue is None:
        assert results.df["error"].str.contains("copy_context").all(skipna=False) and not server.bodies
    else:
        assert results.df["passed"].all(skipna=False) and results.spent == pytest.approx(server.spent)
        assert results.calls["case_id"].tolist() == ["c0", "c1", "c2", "c3"]


def test_a_call_from_an_executors_worker_is_refused(server):
    with ThreadPoolExecutor(2) as pool:

        class Cluster(Executor):
            submit = pool.submit

        job = echo_job(1, two_steps(ce.track(server.client("anthropic"))))
        assert "worker" in job.run(executor=Cluster()).df["error"][0]


def test_no_thread_is_left_for_each_call(server, hasty):
    server.fail(500, 500)
    job = echo_job(20, two_steps(ce.track(server.client("anthropic"))))
    before = set(threading.enumerate())
    assert job.run().df["passed"].all(skipna=False)
    wait_until(lambda: set(threading.enumerate()) <= before, seconds=10)


def test_a_connection_that_fails_is_the_sdks_error_and_is_not_retried_twice(server, hasty):
    server.fail(*["drop"] * 30)
    client = ce.track(server.client("anthropic", max_retries=2))
    caught = []

    def app(request):
        try:
            return ask(client, "Hi")
        except anthropic.APIConnectionError as error:
            caught.append(error)
            return "Sorry."

    assert "tried 8 times" in echo_job(1, app).run().df["error"][0]
    assert len(caught) == 1 and len(server.requests) == 8


@pytest.mark.parametrize("part", ["scorer", "transform", "tool"])
def test_a_failure_that_other_code_hides_is_an_error_row(server, part):
    turns = by_turn(Answer("", tools=[("look_up", {})]), "Done.")
    server.reply = lambda body: Failure(400, "Too long.") if body["max_tokens"] == 7 else turns(body)
    client = ce.track(server.client("anthropic"))

    def look_up() -> str:
        """Look it up."""
        try:
            return ask(client, "Hi", max_tokens=7)
        except anthropic.APIError:
            return "Sorry."

    options = {
        "scorer": {"scorers": lambda output, case: look_up() == "Yes"},
        "transform": {"transform": lambda text: look_up()},
        "tool": {"prompts": ce.Prompt("{{input}}", tools=[look_up])},
    }
    df = echo_job(1, **options[part]).run().df
    assert df["status"][0] == "error" and "Too long." in df["error"][0]


def test_a_scorers_tracked_calls_are_judging(server):
    client = ce.track(server.client("anthropic"))
    job = echo_job(2, scorers=lambda output, case: bool(client.messages.create(**asking(f"OK? {output}"))))
    results = job.run()
    assert results.calls["purpose"].tolist() == ["answer", "judge"] * 2
    assert results.df["judge_cost"].sum() == pytest.approx(results.info["judge_spent"])
    assert results.spent == pytest.approx(server.spent)


def test_a_dict_is_stored_cached_scored_and_saved():
    calls = []

    def app(request):
        calls.append(request.text)
        return {"output": request.text, "source": request.text, "ids": ("a", 2), "cost": 0.25}

    job = echo_job(2, ce.Model(app, version="1"), scorers=ce.scorers.equals("{{source}}"))
    first, again = job.run(), job.run()
    assert (first.spent, again.spent, len(calls)) == (0.5, 0, 2)
    for results in (first, again, ce.load_results(first.save("run.jsonl"))):
        assert (
            results.df["passed"].all(skipna=False) and results.df["returned.ids"].tolist() == [["a", 2]] * 2
        )
        assert results.df["cost"].tolist() == [0.25] * 2
        assert results.rescore(lambda output, case: case["ids"] == ["a", 2]).df["passed"].all(skipna=False)


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ({"output": "", "Input": 1}, "is a column"),
        ({"text": ""}, '"output"'),
        ({"output": "", "cost": "1"}, "dollars"),
    ],
)
def test_a_wrong_dict_is_named(returned, message):
    with warnings.catch_warnings(action="ignore"):
        assert message in echo_job(1, lambda request: returned).run().df["error"][0]


def test_a_column_that_no_function_returns_is_a_mistake():
    with pytest.raises(ce.EvalError, match="no column 'lable'"):
        echo_job(3, lambda request: "", scorers=ce.scorers.equals("{{lable}}")).run()


def test_a_stated_cost_counts_against_the_budget():
    with warnings.catch_warnings(action="ignore"):
        results = echo_job(100, lambda request: {"output": "", "cost": 0.1}).run(budget=1)
    assert 0.5 < results.spent <= 1 and "used up" in results.info["stopped"]


def test_a_change_to_a_case_reaches_no_other_row():
    def vandal(request):
        request.case["tags"].append("seen")
        request.case["input"] = request.messages[0]["content"] = "changed"
        return "changed"

    cases = [{"input": "Hello", "tags": []}]
    models = {"vandal": vandal, "honest": lambda request: request.text + "".join(request.case["tags"])}
    job = ce.Experiment(cases, None, models, ce.scorers.equals("{{input}}"), repeats=2)
    df = job.run(concurrency=1).df
    assert df["output"].tolist()[2:] == ["Hello"] * 2 and df["passed"][2:].all()
    assert df["tags"].tolist() == [[]] * 4 and df["input"].tolist() == ["Hello"] * 4

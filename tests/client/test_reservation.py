"""A budget is usable with a huge `max_tokens`, and a reply that it cut short is never an answer."""

import asyncio
import random
import warnings

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches
from tests.support.jobs import GOOD_MARKS, HAIKU, SONNET, echo_job, wait_until
from tests.support.stand_in import Answer, by_turn, user_text

HUGE = ce.Model(SONNET, max_tokens=128_000)
LONG_REPLY = "word " * 12_000  # This is more than a shortened call is allowed at first.


@pytest.fixture(autouse=True)
def quick_batches(monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.01)
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.01)


def plain(server):
    return echo_job(20, HUGE)


def judged(server):
    server.reply = lambda body: GOOD_MARKS if "output_config" in body else user_text(body)
    return echo_job(10, HUGE, scorers=ce.scorers.judge("Good.", model=HUGE))


def with_tools(server):
    def find_order(number: int) -> str:
        """Find an order."""
        return "shipped"

    server.reply = by_turn(Answer(tools=[("find_order", {"number": 7})]), "It has shipped.")
    cases = [{"input": f"Order {number}"} for number in range(10)]
    return ce.Experiment(cases, ce.Prompt(tools=[find_order]), HUGE, ce.scorers.contains("shipped"))


def tracked(server):
    client = ce.track(server.client())

    def app(request):
        with client.messages.stream(model=SONNET, max_tokens=128_000, messages=request.messages) as stream:
            return stream.get_final_text()

    return echo_job(20, app)


def thinking(server):
    return echo_job(100, ce.Model(HAIKU, max_tokens=32_000, thinking=31_999))


def other_vendor(server):
    server.chat_price = (2, 10)
    access = {"base_url": f"{server.url}/v1", "api_key": server.key}
    return echo_job(20, ce.Model("openai:house", max_tokens=128_000, price=ce.Price(2, 10), **access))


@pytest.mark.filterwarnings("ignore:The budget cannot cover")
@pytest.mark.parametrize(
    ("make_job", "batch"),
    [*((job, False) for job in (plain, judged, with_tools, tracked, thinking, other_vendor)), (plain, True)],
)
def test_a_job_that_costs_a_fifth_of_its_budget_finishes_and_is_cached_as_asked(server, make_job, batch):
    job = make_job(server)
    job.run(cache=False, batch=False)
    cost = server.spent / 2 if batch else server.spent
    server.spent = 0

    results = job.run(budget=5 * cost, batch=batch)

    assert results.df["passed"].fillna(False).all() and not results.info["stopped"]
    assert results.spent == pytest.approx(server.spent) and server.spent < 1.001 * cost
    assert job.run().spent == 0


def test_a_call_that_fits_is_sent_as_it_was_asked(server):
    echo_job(1, HUGE).run(budget=2)
    assert server.bodies[0]["max_tokens"] == 128_000


def test_shortened_calls_go_side_by_side(server):
    server.latency = 0.2
    echo_job(1, HUGE, repeats=8).run(budget=1)
    assert server.peak_concurrency > 2


@pytest.mark.parametrize("batch", [False, True])
def test_a_reply_that_we_cut_is_asked_for_again_with_more_room(server, batch):
    server.reply = LONG_REPLY
    results = echo_job(1, HUGE).run(budget=0.5, batch=batch)
    assert results.df["status"].tolist() == ["ok"] and results.df["raw"][0] == LONG_REPLY
    assert results.df["cost"].sum() < results.spent == pytest.approx(server.spent)


@pytest.mark.parametrize("batch", [False, True])
def test_a_reply_that_we_cut_is_neither_scored_nor_cached(server, batch):
    server.reply = LONG_REPLY
    job = echo_job(1, HUGE)
    with pytest.warns(UserWarning, match="used up"):
        results = job.run(budget=0.02, batch=batch)
    assert results.df["status"].tolist() == ["skipped"] and 0.015 < server.spent <= 0.02
    assert job.run(batch=batch).df["raw"][0] == LONG_REPLY


def test_a_later_run_does_not_take_a_cut_reply_from_a_batch(server):
    server.reply = LONG_REPLY
    server.batch_seconds = 1
    job = echo_job(1, HUGE)

    async def submit_and_leave():
        run = asyncio.create_task(job.arun(budget=0.02, batch=True))
        await asyncio.to_thread(wait_until, lambda: any(call.method == "GET" for call in server.requests))
        run.cancel()
        await asyncio.gather(run, return_exceptions=True)

    with warnings.catch_warnings(action="ignore"):
        asyncio.run(submit_and_leave())
    server.batch_seconds = 0
    assert job.run(batch=True).df["raw"][0] == LONG_REPLY and len(server.batches) == 2


def test_a_reply_that_the_users_own_limit_cut_is_truncated(server):
    server.reply = LONG_REPLY
    results = echo_job(1, ce.Model(SONNET, max_tokens=9000)).run(budget=1)
    assert results.df["status"].tolist() == ["truncated"] and len(server.bodies) == 1


@pytest.mark.parametrize("seed", range(6))
def test_the_cap_holds_and_every_scored_reply_is_whole(server, seed):
    draw = random.Random(seed)
    replies = {f"Ticket {number}": "word " * draw.choice([5, 500, 9000]) for number in range(12)}
    server.reply = lambda body: replies[user_text(body)]
    budget = draw.uniform(0.01, 0.6)
    with warnings.catch_warnings(action="ignore"):
        df = echo_job(12, HUGE).run(budget=budget, batch=seed % 3 == 0).df
    assert 0 < server.spent <= budget and set(df["status"]) <= {"ok", "skipped"}
    answered = df[df["status"] == "ok"]
    assert answered["raw"].tolist() == [replies[text] for text in answered["input"]]

"""Spending never passes the budget, even with calls in flight and lost replies."""

import random
import warnings

import pytest

import claude_evals as ce
from claude_evals.client import batches
from claude_evals.models import retry_policy
from tests.support.jobs import GOOD_MARKS, HAIKU, echo_job
from tests.support.stand_in import StandIn

# A call costs just over half a cent at worst, so this covers three at once and not four.
BUDGET = 0.018


def one_case_twelve_times():
    """The repeats of a case start together, so only the money set aside for each call holds them back."""
    return echo_job(1, ce.Model(HAIKU, max_tokens=1000), repeats=12)


def test_calls_that_start_together_cannot_spend_more_than_the_budget(server):
    server.reply = "word " * 2000  # every reply runs to max_tokens

    with pytest.warns(UserWarning) as warned:
        one_case_twelve_times().run(budget=BUDGET)

    assert server.spent <= BUDGET
    assert len(server.bodies) == 3
    assert any("used up" in str(warning.message) for warning in warned)


def test_calls_wait_for_the_money_that_calls_in_flight_give_back(server):
    server.latency = 0.05  # so that calls overlap

    results = one_case_twelve_times().run(budget=BUDGET)

    assert server.peak_concurrency <= 3
    assert len(server.bodies) == 12
    assert results.df["passed"].tolist() == [True] * 12


def test_lost_calls_are_shown_apart_and_count_against_the_cap(server, hasty):
    server.fail(*["late drop", None] * 200)
    job = echo_job(200, ce.Model(HAIKU, max_tokens=1000))
    with pytest.warns(UserWarning, match="spent for sure, and .* calls that got no reply may have cost"):
        results = job.run(budget=0.05, concurrency=1)
    assert results.spent < server.spent < results.spent + results.info["maybe_spent"] <= 0.05
    assert 5 <= server.statuses["drop"] <= 10  # each is held at its worst, half a cent


def test_a_judges_retries_are_reserved(server):
    """Every reply is unusable and ends just short of max_tokens, so one unreserved call passes the cap."""
    server.reply = lambda body: "word " * 790 if "output_config" in body else "An answer."
    judge = ce.scorers.judge("Good.", model=ce.Model(HAIKU, max_tokens=1000))
    with pytest.warns(UserWarning, match="used up"):
        echo_job(1, ce.Model(HAIKU, max_tokens=5), scorers=judge).run(budget=0.013)
    assert 0.01 < server.spent <= 0.013 and len(server.bodies) == 3


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 24))]
)
def test_spending_never_passes_the_budget(seed, monkeypatch):
    """The server's own bill is the measure, with lost replies that were billed, judges and batches."""
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(batches, "QUIET", 0.01)
    draw = random.Random(seed)
    batch = seed % 6 == 5

    def reply(body):
        return (
            draw.choice([GOOD_MARKS, GOOD_MARKS, "Fine."])
            if "output_config" in body
            else "字" * draw.randrange(400)
        )

    with StandIn(reply=reply, latency=lambda body: draw.random() / 200, seed=seed) as server:
        server.fault_rate, server.faults = 0 if batch else draw.choice([0, 0.3]), (500, "drop", "late drop")
        access = {"base_url": server.url, "api_key": server.key}
        models = ce.grid(HAIKU, temperature=[0, 1], max_tokens=draw.choice([20, 200]), **access)
        judge = ce.scorers.judge("Good.", model=ce.Model(HAIKU, max_tokens=50, **access))
        cases = [{"input": f"{number} " + draw.choice("a字😀") * draw.randrange(500)} for number in range(60)]
        job = ce.Experiment(cases, None, models, judge if seed % 2 else None, repeats=draw.randint(1, 2))
        estimate = job.estimate(batch=batch)
        budget = estimate.worst / 60 * draw.uniform(2.5, 5)
        with warnings.catch_warnings(action="ignore"):
            results = job.run(budget=budget, batch=batch, concurrency=draw.choice([None, 3]))
    assert 0 < results.spent <= server.spent + 1e-12 <= budget
    assert ((results.df["status"] == "skipped").any()) == bool(results.info["stopped"])


def test_a_connection_that_was_never_made_takes_nothing_from_the_budget(refusing_url, monkeypatch):
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", 0.001)
    job = echo_job(2, ce.Model(HAIKU, base_url=refusing_url, api_key="dummy"))
    results = job.run(budget=job.estimate().worst * 1.1)
    assert results.df["error"].str.contains("Cannot connect").all() and not results.info["stopped"]

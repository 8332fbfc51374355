import json
import random
import warnings

import pytest

import claude_evals as ce
from claude_evals.client import batches
from claude_evals.models import retry_policy
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import StandIn

MARKS = json.dumps({"comment": "Fine.", "quality": 9})


@pytest.mark.parametrize("seed", range(24))
def test_spending_never_passes_the_budget(seed, monkeypatch):
    """The server's own bill is the measure, with lost replies that were billed, judges and batches."""
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(batches, "QUIET", 0.01)
    draw = random.Random(seed)
    batch = seed % 6 == 5

    def reply(body):
        return draw.choice([MARKS, MARKS, "Fine."]) if "output_config" in body else "字" * draw.randrange(400)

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


def test_what_the_budget_cuts_off_is_even_and_a_fair_sample(server):
    job = echo_job(100, ce.grid(HAIKU, temperature=[0, 0.5, 1], max_tokens=5))
    with pytest.warns(UserWarning, match="used up"):
        df = job.run(budget=0.002).df
    done = df[df["status"] == "ok"].groupby("variant")["case_id"].agg(frozenset)
    assert len(done) == 3 and len(set(done)) == 1 and 30 < len(done.iloc[0]) < 100
    assert max(int(case_id[1:]) for case_id in done.iloc[0]) > 90
    assert 0.0016 < server.spent <= 0.002
    assert job.run().df["passed"].sum() == len(server.bodies) == 300


def test_a_budget_that_covers_no_case_says_so_and_zero_reads_the_cache(server):
    with pytest.raises(ce.EvalError, match="does not cover one case"):
        echo_job(3).run(budget=0.0001)
    echo_job(3).run()
    with pytest.warns(UserWarning, match="used up"):
        assert list(echo_job(4).run(budget=0).df["status"]) == ["ok", "ok", "ok", "skipped"]
    assert len(server.bodies) == 3


def test_the_estimate_counts_judges_leaves_out_the_cache_and_calls_nothing(server):
    server.reply = lambda body: MARKS if "output_config" in body else "An answer."
    judge = ce.scorers.judge("Good.", model="claude-sonnet-4-6", votes=3)
    estimate = echo_job(10, scorers=judge).estimate()
    assert list(estimate.df.iloc[0][["calls", "judge_calls"]]) == [10, 30] and not server.requests
    assert echo_job(10, scorers=judge).estimate(batch=True).worst == pytest.approx(estimate.worst / 2)
    results = echo_job(4, scorers=judge).run()
    assert 0 < results.info["judge_spent"] < results.spent == pytest.approx(server.spent)
    assert results.df["judge_cost"].sum() == pytest.approx(results.info["judge_spent"])
    rest = echo_job(10, scorers=judge).estimate()
    assert list(rest.df.iloc[0][["calls", "judge_calls", "cached"]]) == [6, 18, 4]
    assert echo_job(10, scorers=judge).run().spent <= rest.worst and "24 calls" in repr(rest)


def test_the_likely_cost_learns_from_cached_replies(server):
    server.reply = "word " * 400
    echo_job(2).run()
    likely = echo_job(50).estimate().likely
    assert likely == pytest.approx(echo_job(50).run().spent, rel=0.05)


def test_a_price_can_be_given(server):
    row = echo_job(1, ce.Model(HAIKU, price=ce.Price(1000, 2000))).run().df.iloc[0]
    assert row["cost"] == pytest.approx(row["input_tokens"] / 1000 + row["output_tokens"] / 500)


def test_a_price_for_one_variant_does_not_let_another_run_without(server):
    server.models["claude-new-9"] = server.models[HAIKU]
    models = [ce.Model("claude-new-9", price=ce.Price(1, 5)), ce.Model("claude-new-9", temperature=0)]
    with pytest.raises(ce.EvalError, match="price of claude-new-9 is unknown"):
        echo_job(3, models).run(budget=1)
    assert not server.requests


def test_a_connection_that_was_never_made_takes_nothing_from_the_budget(refusing_url, monkeypatch):
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", 0.001)
    job = echo_job(2, ce.Model(HAIKU, base_url=refusing_url, api_key="dummy"))
    results = job.run(budget=job.estimate().worst * 1.1)
    assert results.df["error"].str.contains("Cannot connect").all() and not results.info["stopped"]


def test_the_variant_that_writes_the_prompt_cache_does_not_look_dearer(server):
    prompt = "A line of the handbook.\n" * 900 + "{{input}}"
    job = echo_job(5, ce.grid(HAIKU, temperature=[0, 0.5, 1], max_tokens=1), prompts=prompt)
    first, again = job.run(), job.run()
    for results in (first, again):
        assert list(results.summary()["cost"]) == pytest.approx([server.spent / 3] * 3)
    assert first.spent == pytest.approx(server.spent)

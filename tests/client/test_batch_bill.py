"""Batches that outlive their runs, and batches under a budget. The stand-in's ledger is the witness."""

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches
from tests.support.interrupting import run_until
from tests.support.jobs import HAIKU, SONNET, echo_job
from tests.support.stand_in import Answer


@pytest.fixture(autouse=True)
def quick_batches(monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.1)
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.01)


def look_up():
    """Return the state of the order."""
    return "shipped"


def calls_billed(server):
    direct = sum(call.path == "/v1/messages" for call in server.requests)
    return direct + sum(len(batch.requests) for batch in server.batches)


def is_polled(server, number):
    return any(call.path.endswith(f"msgbatch_{number:06}") for call in server.requests)


def agent_interrupted_in_its_second_batch(server):
    def reply(body):
        if len(body["messages"]) == 1:
            return Answer("", tools=[("look_up", {})])
        server.batch_seconds = 600
        return "shipped"

    server.reply = reply
    job = echo_job(20, prompts=ce.Prompt(tools=[look_up]), scorers=ce.scorers.equals("shipped"))
    return job, run_until(lambda: is_polled(server, 1), job, batch=True)


@pytest.mark.parametrize("batch", [False, True])
def test_a_later_turn_that_was_left_in_a_batch_is_paid_for_once(server, batch):
    job, interrupted = agent_interrupted_in_its_second_batch(server)
    server.batch_seconds = 0
    resumed = job.run(batch=batch)
    assert resumed.df["passed"].all() and calls_billed(server) == 40
    assert interrupted.spent + resumed.spent == pytest.approx(server.spent)


def test_a_plain_run_does_not_wait_for_a_batch_that_has_not_ended(server):
    job, _ = agent_interrupted_in_its_second_batch(server)
    with pytest.raises(ce.EvalError, match=r"in msgbatch_000001, which has not ended. Run with batch=True"):
        job.run()
    assert calls_billed(server) == 40


def test_an_interrupted_run_names_its_batch_with_the_cost_and_what_to_do(server, tmp_path):
    server.batch_seconds = 600
    results = run_until(lambda: is_polled(server, 0), echo_job(20), batch=True)
    [batch] = results.info["uncollected_batches"]
    assert batch["calls"] == 20 and 0 < server.spent <= batch["worst"]
    results.save(tmp_path / "run.jsonl")
    for shown in (repr(results), repr(ce.load_results(tmp_path / "run.jsonl"))):
        assert "It will cost about $" in shown and "run again with batch=True" in shown
        assert 'batches.cancel("msgbatch_000000")' in shown


@pytest.mark.parametrize("options", [{}, {"batch": True}, {"batch": True, "budget": 0.01}])
def test_a_run_that_needs_part_of_a_batch_reports_all_that_it_collected(server, options):
    server.batch_seconds = 600
    run_until(lambda: is_polled(server, 0), echo_job(20), batch=True)
    server.batch_seconds = 0
    assert echo_job(3).run(**options).spent == pytest.approx(server.spent)
    assert echo_job(20).run().spent == 0 and calls_billed(server) == 20


@pytest.mark.filterwarnings("ignore:The budget cannot cover any spending inside")
@pytest.mark.parametrize(("model", "cases"), [(HAIKU, 60), (SONNET, 30)])
@pytest.mark.parametrize("kind", ["follow-ups", "tools"])
def test_a_budget_well_above_the_cost_takes_at_most_two_batches_a_turn(server, model, cases, kind):
    def reply(body):
        uses_tool = kind == "tools" and len(body["messages"]) < 5
        return Answer("word " * 40, tools=[("look_up", {})] * uses_tool)

    server.reply = reply
    prompt = ce.Prompt(tools=[look_up]) if kind == "tools" else ce.Prompt(follow_up=["Why?", "And?"])
    job = echo_job(cases, model, prompts=prompt, scorers=ce.scorers.contains("word"))
    cost = job.run(cache=False).spent
    results = job.run(batch=True, budget=7 * cost / 2)
    assert results.df["passed"].all() and len(server.batches) <= 2 * 3
    assert results.spent == pytest.approx(server.spent - cost)

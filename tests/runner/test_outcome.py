import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job, ticket_number
from tests.support.stand_in import Failure, user_text


def sorted_job(server, size):
    server.reply = lambda body: user_text(body) if ticket_number(body) < 200 else "Wrong"
    return echo_job(size, ce.Model(HAIKU, max_tokens=5))


def test_a_run_stopped_by_a_402_reports_a_fair_sample(server):
    job = sorted_job(server, 400)
    server.fail(*[None] * 150, *[Failure(402, "Pay.")] * 250)
    with pytest.warns(UserWarning, match="Pay"):
        results = job.run()
    row = results.summary().iloc[0]
    assert row["low"] < 0.5 < row["high"] and row["scored"] > 100
    assert results.df["case_id"].tolist() == [f"c{n}" for n in range(400)]


@pytest.mark.slow
def test_a_capped_run_over_a_half_filled_cache_reports_a_fair_sample(server):
    sorted_job(server, 200).run()
    with pytest.warns(UserWarning, match="finished out of turn"):
        results = sorted_job(server, 400).run(budget=0.001)
    assert results.df["passed"].sum() == 200
    again = results.rescore(ce.scorers.equals("{{input}}"))
    for run in (results, again, ce.load_results(results.save("run.jsonl"))):
        row = run.summary().iloc[0]
        assert row["low"] < 0.5 < row["high"] and 50 < row["scored"] < 200
    assert ce.gate(results, min_pass_rate=0.7, min_coverage=0).status != "passed"

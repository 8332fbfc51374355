import json

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, SONNET, echo_job
from tests.support.stand_in import user_text


@pytest.mark.slow
@pytest.mark.parametrize("votes", [1, 3])
def test_a_judge_under_a_budget_keeps_many_calls_in_flight(server, votes):
    marks = json.dumps({"comment": "Fine.", "quality": 9})
    server.reply = lambda body: marks if "output_config" in body else "An answer."
    server.latency = lambda body: 0.3 * (server.peak_concurrency < 8)
    results = echo_job(68, SONNET, scorers=ce.scorers.judge("Good.", model=SONNET, votes=votes)).run(budget=1)
    assert results.df["passed"].sum() == 68 and 8 <= server.peak_concurrency <= 12


def test_a_run_that_the_cap_slows_says_so(server):
    server.latency = 0.25
    with pytest.warns(UserWarning, match="budget slowed this run.*lower max_tokens"):
        assert echo_job(12, SONNET).run(budget=0.1).df["passed"].all(skipna=False)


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


def test_rows_keep_input_order_when_the_first_case_is_slowest(server):
    server.latency = lambda body: 0.3 if user_text(body).endswith(" 0") else 0
    df = echo_job(4).run().df
    assert list(df["case_id"]) == ["c0", "c1", "c2", "c3"] and df["passed"].all()

import pytest

import claude_evals as ce
from tests.support.jobs import GOOD_MARKS, echo_job


@pytest.mark.parametrize("words", [3, 600])
def test_the_estimate_for_a_new_prompt_learns_from_like_replies(server, words):
    server.reply = "word " * words
    echo_job(5).run()
    job = echo_job(20, prompts="Answer this. " * 20 + "{{input}}")
    assert job.estimate().likely == pytest.approx(job.run().spent, rel=0.2)


def test_the_estimate_counts_judges_leaves_out_the_cache_and_calls_nothing(server):
    server.reply = lambda body: GOOD_MARKS if "output_config" in body else "An answer."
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

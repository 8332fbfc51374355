"""The budget counts what calls in flight may yet cost."""

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job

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

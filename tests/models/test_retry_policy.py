import pytest

from claude_evals.models import retry_policy
from claude_evals.models.providers.base import CallError, Unreachable
from claude_evals.models.retry_policy import call_with_retries


@pytest.fixture
def pauses(monkeypatch):
    """Record the pauses between attempts, without taking them."""
    recorded = []
    monkeypatch.setattr(retry_policy.time, "sleep", recorded.append)
    return recorded


def always_failing(error):
    def attempt():
        raise error

    return attempt


@pytest.mark.parametrize(
    ("error", "retries"),
    [
        (CallError("HTTP 400", "fail"), 0),
        (CallError("HTTP 429", "slow down", wait=3600), 0),
        (Unreachable("Cannot connect.", "retry"), 1),
        (CallError("No reply.", "retry", attempts=3), 2),
        (CallError("HTTP 500", "retry"), 7),
    ],
)
def test_a_failure_gets_the_attempts_that_it_is_worth(pauses, error, retries):
    with pytest.raises(CallError, match=str(error)):
        call_with_retries(always_failing(error))
    assert len(pauses) == retries


def test_a_blocking_call_outlasts_a_limit_that_is_counted_by_the_minute(pauses):
    with pytest.raises(CallError, match="tried 8 times"):
        call_with_retries(always_failing(CallError("HTTP 429", "slow down")))
    assert sum(pauses) > 60


def test_a_pause_that_the_server_names_is_taken_as_it_is(pauses):
    with pytest.raises(CallError):
        call_with_retries(always_failing(CallError("HTTP 429", "slow down", wait=7, attempts=3)))
    assert pauses == [7, 7]

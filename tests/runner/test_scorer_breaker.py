import pytest

from tests.support.jobs import echo_job


def right(output, case):
    return output == case["input"].stirp()


def test_a_scorer_that_always_raises_stops_the_run_and_running_again_pays_only_for_the_rest(server):
    advice = r"'right' has raised.*case c\d+.*line \d+: return output ==.*Fix it, and run again"
    with pytest.warns(UserWarning, match=advice):
        echo_job(500, scorers=right).run()
    assert len(server.bodies) < 400
    fixed = echo_job(500).run()
    assert fixed.df["passed"].sum() == len(server.bodies) == 500 and "raised" not in repr(fixed)

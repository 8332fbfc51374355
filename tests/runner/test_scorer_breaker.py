import pytest

import claude_evals as ce
from tests.support.jobs import echo_job


def test_a_scorer_that_always_raises_stops_the_run_early(server):
    def right(output, case):
        return output == case["input"].stirp()

    with pytest.warns(
        UserWarning, match=r"'right' has raised.*case c\d+.*line \d+: return output ==.*rescore"
    ):
        results = echo_job(1000, scorers=right).run()
    assert len(server.bodies) < 400
    assert results.rescore(ce.scorers.equals("{{input}}")).df["passed"].sum() == len(server.bodies)

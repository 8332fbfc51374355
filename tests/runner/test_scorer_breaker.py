import pytest

import claude_evals as ce
from tests.support.jobs import echo_job


def right(output, case):
    return output == case["input"].stirp()


@pytest.mark.slow
def test_a_scorer_that_always_raises_stops_the_run_and_running_again_pays_only_for_the_rest(server):
    advice = r"'right' has raised.*case c\d+.*line \d+: return output ==.*Fix it, and run again"
    with pytest.warns(UserWarning, match=advice):
        echo_job(500, scorers=right).run()
    assert len(server.bodies) < 400
    fixed = echo_job(500).run()
    assert fixed.df["passed"].sum() == len(server.bodies) == 500 and "raised" not in repr(fixed)


@pytest.mark.slow
def test_rescoring_a_run_that_a_scorer_stopped_says_how_to_get_the_missing_replies(server):
    with pytest.warns(UserWarning, match="has raised"):
        rescored = echo_job(500, scorers=right).run().rescore(ce.scorers.equals("{{input}}"))
    assert rescored.df["passed"].sum() == len(server.bodies)
    printed = " ".join(repr(rescored).split())
    assert f"{500 - len(server.bodies)} rows have no reply" in printed and "Run the experiment" in printed
    assert "raised" not in printed and not rescored.df["error"].str.contains("raised").any()


def test_a_scorer_that_raises_on_a_few_cases_is_given_its_line(server):
    results = echo_job(3, scorers=right).run()
    line = f"test_scorer_breaker.py, line {right.__code__.co_firstlineno + 1}: return output =="
    assert "".join(line.split()) in "".join(repr(results).split())
    assert "raised" not in repr(results.rescore(ce.scorers.equals("{{input}}")))

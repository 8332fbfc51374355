import claude_evals as ce
from tests.support.jobs import echo_job


def test_effort_is_an_axis(server):
    df = echo_job(1, ce.grid("claude-opus-5-5", effort=["low", "max"])).run().df
    assert list(df["variant"]) == ["effort=low", "effort=max"] and df["passed"].all()
    assert {body["output_config"]["effort"] for body in server.bodies} == {"low", "max"}

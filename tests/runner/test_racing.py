import pytest

import claude_evals as ce
from tests.support.jobs import echo_job


def test_racing_drops_a_beaten_variant_and_says_so(server):
    results = echo_job(100, prompts={"good": "{{input}}", "bad": "No: {{input}}"}).run(race=True)
    assert results.info["race"]["dropped"] == {"bad": {"after_cases": 25, "by": "good"}}
    assert len(server.bodies) == 200 - results.info["race"]["calls_saved"] == 125
    assert list(results.summary()["scored"]) == [100, 25] and "Racing dropped" in repr(results)
    raced = results.df.query("variant == 'bad' and status == 'ok'")["case_id"]
    assert set(raced) != {f"c{number}" for number in range(25)}
    with pytest.raises(ce.EvalError, match="needs a scorer"):
        echo_job(2, scorers=None).run(race=True)


def test_baselines_race_when_there_is_nothing_else():
    results = echo_job(
        60, [], baselines={"good": lambda request: request.case["input"], "bad": lambda request: ""}
    ).run(race=True)
    assert list(results.info["race"]["dropped"]) == ["bad"]

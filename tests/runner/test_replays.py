"""The results say which rows of a rerun were paid for again, and what changed."""

import pytest

import claude_evals as ce
from tests.support.applications import ROUTES, ask, through
from tests.support.jobs import echo_job


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("dated_call", [1, 3])
def test_the_first_call_that_differs_is_named(server, route, dated_call):
    today = ["Monday"]

    def work(client, request):
        for number in (1, 2, 3):
            is_dated = number == dated_call and request.text.endswith("1")
            ask(client, f"Step {number} of {request.text}", system=today[0] if is_dated else "Help.")
        return request.text

    job = echo_job(2, through(route, server, work))
    for results in (job.run(), job.run(), job.run(cache=ce.Cache(refresh=True)), job.run(cache=False)):
        assert "left_cache" not in results.info and "paid for again" not in repr(results)

    today[0] = "Tuesday"
    results = ce.load_results(job.run().save("run.jsonl"))
    place = {"case_id": "c1", "variant": results.df["variant"][0], "repeat": 0}
    assert results.info["left_cache"] == [place | {"call": dated_call, "changed": ["system"]}]
    note = " ".join(repr(results).split())
    assert "1 row was paid for again" in note and f'"system" changed in call {dated_call} of case c1' in note
    assert "paid for again" not in repr(results.where(case_id="c0"))
    assert job.run().spent == 0

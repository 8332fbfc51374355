import pytest

import claude_evals as ce
from tests.support.jobs import echo_job


@pytest.mark.parametrize(
    "options",
    [
        {"concurrency": 0},
        {"budget": "5"},
        {"budget": float("nan")},
        {"cache": 3},
        {"executor": 4},
        {"batch": True, "cache": False},
        {"batch": True, "race": True},
    ],
)
def test_bad_run_options_are_refused(server, options):
    with pytest.raises(ce.EvalError):
        echo_job(3).run(**options)
    assert not server.requests

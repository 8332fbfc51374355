"""A reply that was paid for under an earlier default is still a cache hit, unless it was cut off."""

import pytest

import claude_evals as ce
from tests.support.old_defaults import JOBS
from tests.support.paths import FORMATS


@pytest.mark.filterwarnings("ignore:.*is ignored")
@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_only_the_reply_that_was_cut_off_is_asked_for_again(job):
    assert job().estimate().calls == 2
    ce.Cache().load(FORMATS / "released-old-defaults.jsonl")
    experiment = job()
    assert experiment.estimate().calls == 1
    finished = next(iter(experiment.cases))
    experiment.cases = {finished: experiment.cases[finished]}
    results = experiment.run()
    assert results.df["output"].tolist() == ["Done."] and results.spent == 0

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job


def test_the_variant_that_writes_the_prompt_cache_does_not_look_dearer(server):
    prompt = "A line of the handbook.\n" * 900 + "{{input}}"
    job = echo_job(5, ce.grid(HAIKU, temperature=[0, 0.5, 1], max_tokens=1), prompts=prompt)
    first, again = job.run(), job.run()
    for results in (first, again):
        assert list(results.summary()["cost"]) == pytest.approx([server.spent / 3] * 3)
    assert first.spent == pytest.approx(server.spent)

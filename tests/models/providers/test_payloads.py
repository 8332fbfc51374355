import pytest

import claude_evals as ce
from claude_evals.client import batches
from tests.support.jobs import HAIKU
from tests.support.providers import openai_model


@pytest.fixture(autouse=True)
def quick_batches(monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.01)


@pytest.mark.parametrize("how", ["direct", "batch", "openai", "client"])
def test_half_an_emoji_is_sent_as_a_replacement_character(server, how):
    model = openai_model(server) if how == "openai" else HAIKU
    if how == "client":
        model = ce.Model(HAIKU, client=server.client())
    job = ce.Experiment([{"input": "Thanks \ud83d"}, {"input": "Thanks 😀 \\ud83d"}], models=model)
    assert list(job.run(batch=how == "batch").df["output"]) == ["Thanks \ufffd", "Thanks 😀 \\ud83d"]

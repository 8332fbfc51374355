import pytest

import claude_evals as ce
from claude_evals.display.progress import Progress
from claude_evals.models import retry_policy
from claude_evals.retrieval import encoders
from tests.support.embedding import EXAMPLES, hosted
from tests.support.stand_in import Failure, Limits


def test_voyage_is_batched_typed_retried_and_cached(server, hasty):
    rows = [{"text": f"Ticket {number}"} for number in range(1001)]
    server.fail(Failure(429, retry_after=0), 529, "drop")
    first = hosted(server).load_data(rows).search("Ticket 7")
    sent = [(len(c.body["input"]), c.body["input_type"]) for c in server.requests if c.status == 200]
    assert sent == [(1000, "document"), (1, "document"), (1, "query")]
    server.requests.clear()
    assert hosted(server).load_data(rows).search("Ticket 7") == first and not server.requests


@pytest.mark.parametrize("name", ["voyage-4", "openai:text-embedding-3-small"])
def test_a_hosted_embedder_finds_and_hides_its_key(server, name):
    db = hosted(server, name)
    assert db.load_data(EXAMPLES).search("My card has not come", 1)[0]["metadata"] == EXAMPLES[0]
    server.key = "another"
    with pytest.raises(ce.EvalError, match=r"Check .*API_KEY") as caught:
        db.search("Something new")
    assert "dummy-key" not in str(caught.value)


@pytest.mark.parametrize("name", ["voyage-4", "openai:any"])
def test_an_embedder_at_a_wrong_address_gives_up_soon_and_says_why(refusing_url, monkeypatch, name):
    pauses = []
    monkeypatch.setattr(retry_policy.time, "sleep", pauses.append)
    with pytest.raises(ce.EvalError, match="ConnectionRefusedError"):
        ce.VectorDB(name, base_url=refusing_url, api_key="dummy").load_data(EXAMPLES)
    assert sum(pauses) < 20


@pytest.mark.slow
def test_the_local_embedder_searches_by_meaning():
    db = ce.VectorDB().load_data([{"text": "I forgot my password"}, {"text": "A tree fell on my car"}])
    assert db.search("cannot log in", 1)[0]["metadata"]["text"] == "I forgot my password"
    with pytest.raises(ce.EvalError, match="no fastembed model"):
        ce.VectorDB("local:absent").load_data(EXAMPLES)


def test_voyages_free_tier_is_enough(server, monkeypatch):
    """Its 3 requests and 10,000 tokens a minute, with a minute lasting 60 ms."""
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", retry_policy.FIRST_PAUSE / 1000)
    server.limits = Limits(requests=3000, input_tokens=10**7, burst=0.06)
    rows = [{"text": f"Ticket {number} \ud83d " + "word " * 200} for number in range(60)]
    with pytest.warns(UserWarning, match="payment method"):
        assert len(hosted(server).load_data(rows)) == 60
    assert sum(len(call.body["input"]) for call in server.requests if call.status == 200) == 60


def test_a_local_model_is_downloaded_before_the_progress_bar_begins(monkeypatch):
    events = []
    monkeypatch.setattr(encoders, "load_local", lambda model: events.append("load"))
    monkeypatch.setattr(encoders, "local", lambda texts, kind, model: [[1.0, 0.0]] * len(texts))
    monkeypatch.setattr(Progress, "expect", lambda *arguments: events.append("bar"))
    ce.VectorDB("local").load_data([{"text": "A late bill."}])
    assert events == ["load", "bar"]

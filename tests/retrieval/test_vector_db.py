import os
import pickle
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import claude_evals as ce
from claude_evals.cli import main
from claude_evals.core.sqlite import cache_folder
from claude_evals.models import retry_policy
from tests.support.paths import FORMATS
from tests.support.stand_in import Failure, Limits

EXAMPLES = [{"text": "My card has not come", "label": "Cards"}, {"text": "退款已到账", "label": "None"}]


def length(texts):
    return [[len(text), 1] for text in texts]


def hosted(server, name="voyage-4"):
    return ce.VectorDB(name, base_url=f"{server.url}/v1", api_key=server.key)


def test_the_cookbook_figures(shared_data):
    db = ce.VectorDB().load_db(shared_data / "cookbook" / "vector_db.pkl")
    tickets = ce.read_cases(shared_data / "cookbook" / "test.tsv")
    nearest = [hits[0]["metadata"]["label"] for hits in db.search_many(tickets["text"], k=1)]
    assert (tickets["label"] == nearest).sum() == 66
    for threshold, full in {0.75: 66, 0.85: 9}.items():
        with pytest.warns(UserWarning, match=f"leaves {68 - full} of 68"):
            found = db.search_many(tickets["text"], 5, threshold)
        assert sum(len(hits) == 5 for hits in found) == full


@pytest.mark.parametrize("seed", range(5))
def test_search_agrees_with_a_full_sort(seed):
    random = np.random.default_rng(seed)
    vectors, k = random.normal(size=(220, 8)), int(random.integers(1, 300))
    db = ce.VectorDB(lambda texts: vectors[[int(text) for text in texts]])
    db.load_data([{"text": str(number)} for number in range(200)])
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    for query, hits in enumerate(db.search_many(map(str, range(200, 220)), k), 200):
        expected = np.sort(units[:200] @ units[query])[::-1][:k]
        assert [hit["similarity"] for hit in hits] == pytest.approx(expected, abs=1e-5)
        assert int(hits[0]["metadata"]["text"]) == np.argmax(units[:200] @ units[query])
    assert db.vectors.dtype == np.float32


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


def test_the_local_embedder_searches_by_meaning():
    db = ce.VectorDB().load_data([{"text": "I forgot my password"}, {"text": "A tree fell on my car"}])
    assert db.search("cannot log in", 1)[0]["metadata"]["text"] == "I forgot my password"
    with pytest.raises(ce.EvalError, match="no fastembed model"):
        ce.VectorDB("local:absent").load_data(EXAMPLES)


def test_a_saved_database_knows_its_embedder_and_its_data(server):
    hosted(server).load_data(EXAMPLES).save_db("db.npz")
    assert ce.VectorDB().load_db("db.npz", data=EXAMPLES).embedder.name == "voyage-4"
    with pytest.raises(ce.EvalError, match="made with the embedder 'voyage-4'"):
        ce.VectorDB("voyage-2").load_db("db.npz")
    with pytest.raises(ce.EvalError, match="data has changed"):
        ce.VectorDB().load_db("db.npz", data=EXAMPLES[:1])
    ce.VectorDB(lambda texts: length(texts)).load_data(EXAMPLES).save_db("db.npz")
    with pytest.raises(ce.EvalError, match="other vectors"):
        ce.VectorDB(lambda texts: [[1, len(text)] for text in texts]).load_db("db.npz")


def test_format_1_of_the_database_and_of_the_embedding_cache_opens():
    def never(texts):
        raise AssertionError(texts)

    loaded = ce.VectorDB(never, name="length").load_db(FORMATS / "vector_db-1.npz")
    assert loaded.rows == EXAMPLES and loaded.search("refund", 1)[0]["metadata"] == EXAMPLES[1]
    cache_folder().mkdir(exist_ok=True)
    shutil.copy(FORMATS / "embeddings-1.sqlite", cache_folder() / "embeddings.sqlite")
    assert ce.VectorDB(never, name="length").load_data(EXAMPLES).search("refund") == loaded.search("refund")


def test_a_pickle_runs_no_code_and_damage_gets_a_message():
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("made",)

    Path("bad.pkl").write_bytes(pickle.dumps({"metadata": Payload()}))
    Path("cut.npz").write_bytes((FORMATS / "vector_db-1.npz").read_bytes()[:300])
    np.savez("newer.npz", header=np.frombuffer(b'{"version": 2}', np.uint8))
    for name, message in {"bad.pkl": "plain data", "cut.npz": "damaged", "newer.npz": "newer"}.items():
        with pytest.raises(ce.EvalError, match=message):
            ce.VectorDB().load_db(name)
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: ce.VectorDB("minilm"),
        lambda: ce.VectorDB("voyage-4").load_data(EXAMPLES),
        lambda: ce.VectorDB(length).search("empty"),
        lambda: ce.VectorDB(length).load_data([{"text": " "}]),
        lambda: ce.VectorDB(length).load_data(EXAMPLES).search("a", k=0),
        lambda: ce.VectorDB(length).load_data(EXAMPLES).search("a", similarity_threshold=75),
        lambda: ce.VectorDB(length).load_data(EXAMPLES).search_many("one text"),
        lambda: ce.VectorDB(lambda texts: [[1, 2]]).load_data(EXAMPLES),
        lambda: ce.VectorDB(lambda texts: [[np.nan], [1]]).load_data(EXAMPLES),
    ],
)
def test_mistakes_raise_our_own_error(mistake):
    with pytest.raises(ce.EvalError):
        mistake()


def test_voyages_free_tier_is_enough(server, monkeypatch):
    """Its 3 requests and 10,000 tokens a minute, with a minute lasting 60 ms."""
    monkeypatch.setattr(retry_policy, "FIRST_PAUSE", retry_policy.FIRST_PAUSE / 1000)
    server.limits = Limits(requests=3000, input_tokens=10**7, burst=0.06)
    rows = [{"text": f"Ticket {number} \ud83d " + "word " * 200} for number in range(60)]
    with pytest.warns(UserWarning, match="payment method"):
        assert len(hosted(server).load_data(rows)) == 60
    assert sum(len(call.body["input"]) for call in server.requests if call.status == 200) == 60


def test_an_estimate_embeds_nothing_through_a_paid_service(server):
    db = hosted(server).load_data(
        [{"text": "fee " * n, "label": "fees"} for n in range(1, 9)] + [{"text": "card", "label": "cards"}]
    )
    scorer = ce.scorers.similarity("fees", embedder=db.embedder)
    job = ce.Experiment(
        [{"text": "my card"}], ce.prompts.rag_classify(["fees", "cards"], db, k=1), "claude-haiku-4-5", scorer
    )
    server.requests.clear()
    estimate = job.estimate()
    assert not server.requests and "is left to the run" in repr(estimate)
    results = job.run()
    assert "<category>cards" in results.df["request"][0] and results.spent <= estimate.worst
    assert job.estimate().calls == 0 and "is left to the run" not in repr(job.estimate())
    own = ce.Experiment([{"text": "a fee"}], lambda case: str(db.search(case["text"])), "claude-haiku-4-5")
    assert "own code has just embedded 1 text" in repr(own.estimate())


def test_a_dry_run_embeds_nothing_even_in_the_users_code(server):
    Path("job.py").write_text(
        "import claude_evals as ce\n"
        f"db = ce.VectorDB('voyage-4', base_url='{server.url}/v1', api_key='{server.key}')\n"
        "db.load_data([{'text': 'card'}, {'text': 'fee'}]).save_db('saved.npz')\n"
        "nearest = lambda case: db.search(case['input'], 1, 0.5)[0]['metadata']['text']\n"
        "experiment = ce.Experiment([{'input': 'fee'}], nearest, 'claude-haiku-4-5', ce.scorers.equals('fee'))"
    )
    with warnings.catch_warnings(action="default"):
        dry = CliRunner().invoke(main, ["run", "job.py", "--dry-run"])
    assert "1 call to make" in dry.output and "embeds nothing with voyage-4" in dry.output
    assert not server.requests and not Path("saved.npz").exists()
    assert CliRunner().invoke(main, ["run", "job.py"]).exit_code == 0

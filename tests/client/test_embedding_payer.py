"""Embeddings are inside the estimate, the budget and `spent`. The stand-in's ledger is the witness."""

import asyncio
import json
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.embedding import EXAMPLES, hosted
from tests.support.jobs import HAIKU, echo

pytestmark = pytest.mark.filterwarnings("ignore:The budget cannot cover any spending inside")

CASES = [{"id": f"c{n}", "input": f"card {n} " * 300, "reference": f"fee {n} " * 300} for n in range(20)]


def retrieval(server):
    db = hosted(server).load_data(EXAMPLES)
    cases = [{"text": case["input"]} for case in CASES]
    return ce.Experiment(cases, ce.prompts.rag_classify(["Cards", "None"], db, k=1), echo)


def similarity(server, model=echo, name="voyage-4"):
    scorer = ce.scorers.similarity(embedder=hosted(server, name).embedder)
    return ce.Experiment(CASES, models=model, scorers=ce.scorers.weighted({scorer: 1}))


def similarity_of_claude(server):
    return similarity(server, ce.Model(HAIKU, max_tokens=50), "openai:text-embedding-3-large")


def promptfoo(server):
    embedder = {
        "id": "openai:embedding:text-embedding-3-large",
        "config": {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key},
    }
    similar = {"type": "similar", "value": "{{reference}}", "provider": embedder}
    tests = [{"vars": case, "assert": [similar]} for case in CASES]
    Path("config.json").write_text(
        json.dumps({"prompts": ["{{input}}"], "providers": ["echo"], "tests": tests})
    )
    return ce.promptfoo.load_config("config.json")


def application(server):
    db = hosted(server).load_data(EXAMPLES)

    def answer(request):
        with suppress(Exception):
            return db.search(request.text, 1)[0]["metadata"]["label"]
        return "Sorry."

    return ce.Experiment(CASES, models=answer)


@pytest.mark.parametrize("make", [retrieval, similarity, similarity_of_claude, promptfoo])
def test_embeddings_are_estimated_and_reported(server, make):
    job = make(server)
    before = server.spent
    estimate = job.estimate()
    assert server.spent == before and "(embeddings)" in repr(estimate)
    results = job.run(budget=1)
    billed = server.spent - before
    assert results.spent == pytest.approx(billed) and 0 < billed <= estimate.worst
    assert billed / 2 < estimate.likely < billed * 2
    assert job.run().spent == 0 and server.spent - before == billed


@pytest.mark.parametrize("make", [retrieval, similarity, promptfoo, application])
@pytest.mark.parametrize("budget", [0, 0.0005])
def test_embeddings_do_not_pass_the_budget(server, make, budget):
    job = make(server)
    before = server.spent
    try:
        with warnings.catch_warnings(action="ignore"):
            results = job.run(budget=budget)
    except ce.EvalError as error:
        assert "does not cover embedding" in str(error)
    else:
        assert "used up" in results.info["stopped"] and set(results.df["status"]) <= {"ok", "skipped"}
        assert "Sorry." not in set(results.df["output"])
        assert results.spent == pytest.approx(server.spent - before)
    assert server.spent - before <= budget


def test_an_embedding_whose_reply_is_lost_is_reported_apart(server, hasty):
    server.fail(None, "late drop", 500, path="/embeddings")
    results = similarity(server).run(budget=1)
    assert results.spent < server.spent <= results.spent + results.info["maybe_spent"]


def test_an_unknown_price_is_unknown_and_can_be_given(server):
    server.chat_price = (3, 0)
    job = similarity(server, name="openai:house-model")
    assert job.estimate().likely is None
    with pytest.raises(ce.EvalError, match="price of house-model is unknown"):
        job.run(budget=1)
    assert not server.requests
    db = ce.VectorDB(
        "openai:house-model", base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(3, 0)
    )
    priced = ce.Experiment(CASES[:5], models=echo, scorers=ce.scorers.similarity(embedder=db.embedder))
    assert priced.run(budget=1).spent == pytest.approx(server.spent)
    assert job.run().spent is None


@pytest.mark.parametrize("on_callers_loop", [False, True])
def test_an_async_application_and_a_scorer_can_embed_at_once(server, on_callers_loop):
    db = hosted(server).load_data(EXAMPLES)
    before = server.spent

    async def answer(request):
        await asyncio.sleep(int(request.text.split()[1]) / 100)
        return request.text + db.search(request.text, 1)[0]["metadata"]["label"]

    job = ce.Experiment(CASES, models=answer, scorers=ce.scorers.similarity(embedder=db.embedder))
    results = asyncio.run(job.arun(budget=1)) if on_callers_loop else job.run(budget=1)
    assert results.df["status"].eq("ok").all() and results.spent == pytest.approx(server.spent - before)


def test_rescoring_pays_for_its_embeddings(server):
    results = ce.Experiment(CASES, models=echo).run()
    rescored = results.rescore(ce.scorers.similarity(embedder=hosted(server).embedder))
    assert rescored.spent == pytest.approx(server.spent)


@pytest.mark.filterwarnings("ignore:Only .* cases are held out")
def test_a_prompt_search_pays_for_its_embeddings(server):
    cases = [{"input": f"Ticket {number}", "reference": f"fee {number}"} for number in range(80)]
    scorer = ce.scorers.similarity(embedder=hosted(server).embedder)
    job = ce.Experiment(cases, "Say: {{input}}", ce.Model(HAIKU, max_tokens=50), scorer)
    improvement = job.improve(proposer=HAIKU, budget=0.5, tries=1, near=1, held_out=0.4)
    assert improvement.spent == pytest.approx(server.spent, abs=1e-12)

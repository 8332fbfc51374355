"""Follow the advice about embedders and the examples that they index."""

from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.retrieval import encoders
from tests.support.advice import follow, table
from tests.support.embedding import EXAMPLES, length
from tests.support.jobs import echo, echo_job


def hosted(server, **settings):
    return ce.VectorDB("openai:own", base_url=f"{server.url}/v1", api_key=server.key, **settings)


def loaded(embedder=length, **settings):
    return ce.VectorDB(embedder, **settings).load_data(EXAMPLES)


def rag(db):
    prompt = ce.prompts.rag_classify(["Cards", "None"], db, k=1)
    return echo_job(1, prompts=prompt, scorers=ce.scorers.contains("Ticket"))


@table(
    (
        lambda: ce.VectorDB(length).search("card"),
        "Call load_data(examples) or load_db(path) first",
        lambda: loaded().search("card"),
    ),
    (
        lambda: ce.baselines(ce.VectorDB(length)),
        "Call load_data on the VectorDB first",
        lambda: ce.baselines(loaded()),
    ),
    (lambda: rag(EXAMPLES), "VectorDB().load_data(examples)", lambda: rag(loaded()).estimate().calls),
    (lambda: loaded("minilm"), "or a function from a list of texts to an array", loaded),
    (
        lambda: ce.VectorDB("local", name="lengths"),
        "name= is for an embedder that is a function",
        lambda: loaded(name="lengths"),
    ),
    (
        lambda: loaded().search_many(["a"], 2, similarity_threshold=0.99),
        "lower the threshold, or leave it out",
        lambda: len(loaded().search_many(["a"], 2, similarity_threshold=0.1)[0]) == 2,
        lambda: len(loaded().search_many(["a"], 2)[0]) == 2,
    ),
)
def test_filling_and_searching(row):
    follow(*row)


def test_giving_an_embedder_a_price(server):
    def job(**price):
        return rag(hosted(server, **price).load_data(EXAMPLES))

    price = ce.Price(0.06, 0)
    follow(lambda: job(price=0.06), "as in Price(0.06, 0)", lambda: job(price=price))
    follow(
        lambda: job().estimate(),
        "VectorDB(..., price=Price(0.06, 0))",
        lambda: job(price=price).estimate().worst > 0,
    )
    follow(
        lambda: job().run(budget=1),
        "VectorDB(..., price=Price(0.06, 0))",
        lambda: job(price=price).run(budget=1),
    )


def test_opening_a_saved_database():
    def opened(*embedder):
        return ce.VectorDB(*embedder).load_db("examples.npz")

    def saved_again():
        loaded().save_db("examples.npz")
        return opened(length)

    def other(texts):
        return [[1, len(text)] for text in texts]

    loaded().save_db("examples.npz")
    follow(opened, "Pass that function to VectorDB", lambda: opened(length))
    follow(
        lambda: opened(other),
        "Use the file's embedder, or call load_data",
        lambda: opened(length),
        lambda: loaded(other),
    )
    Path("examples.npz").write_bytes(b"damaged")
    follow(opened, "Make it again with load_data and save_db", saved_again)


def test_bringing_a_saved_database_up_to_date():
    newer = [*EXAMPLES, {"text": "Where is it?", "label": "Cards"}]
    loaded().save_db("examples.npz")

    def opened():
        return ce.VectorDB(length).load_db("examples.npz", data=newer)

    def refreshed():
        ce.VectorDB(length).load_data(newer).save_db("examples.npz")
        return len(opened()) == 3

    follow(opened, "Call load_data and save_db to bring it up to date", refreshed)


@pytest.mark.parametrize(
    "embedder",
    ["local:BAAI/bge-small-zh-v1.5", "local:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"],
)
def test_choosing_an_embedder_that_knows_the_language(monkeypatch, embedder):
    monkeypatch.setattr(encoders, "local", lambda texts, kind, model: length(texts))
    monkeypatch.setattr(encoders, "load_local", lambda model: None)  # Nothing is downloaded.

    def scored(embedder):
        scorer = ce.scorers.similarity("{{input}}", embedder=embedder)
        return ce.Experiment([{"input": "退款已到账"}], None, echo, scorer).run()

    follow(lambda: loaded("local"), f'"{embedder}"', lambda: loaded(embedder))
    follow(lambda: scored("local"), f'"{embedder}"', lambda: scored(embedder))

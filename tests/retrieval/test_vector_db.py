from pathlib import Path

import numpy as np
import pytest

import claude_evals as ce
from claude_evals.retrieval import encoders
from tests.support.chinese_suite import CHINESE_CASES, CHINESE_EXAMPLES, by_length
from tests.support.embedding import EXAMPLES, length


def test_the_cookbook_figures(shared_data):
    db = ce.VectorDB().load_db(shared_data / "cookbook" / "vector_db.pkl")
    tickets = ce.read_cases(shared_data / "cookbook" / "test.tsv")
    nearest = [hits[0]["metadata"]["label"] for hits in db.search_many(tickets["text"], k=1)]
    assert (tickets["label"] == nearest).sum() == 66
    for threshold, full in {0.75: 66, 0.85: 9}.items():
        with pytest.warns(UserWarning, match=f"leaves {68 - full} of 68"):
            found = db.search_many(tickets["text"], 5, threshold)
        assert sum(len(hits) == 5 for hits in found) == full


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


def test_usual_column_names_need_no_options():
    db = ce.VectorDB(by_length).load_data(CHINESE_EXAMPLES)
    rag = ce.prompts.rag_classify(["短", "长"], db, k=1)
    assert rag.render({"question": "物流"}).messages[1]["content"] == "<category>短</category>"
    assert ce.prompts.simple_classify(["短", "长"]).render(CHINESE_CASES[0]).text == "<text>物流</text>"
    with pytest.raises(ce.EvalError, match="Name it with label="):
        ce.baselines([{"text": "Late", "answer": "Sorry.", "category": "delivery"}], k=[])


@pytest.mark.parametrize("examples", [CHINESE_EXAMPLES, [{"text": "Возврат получен"}]])
def test_the_default_embedder_refuses_examples_that_it_cannot_read(monkeypatch, examples):
    monkeypatch.setattr(encoders, "local", lambda texts, kind, model: by_length(texts))
    monkeypatch.setattr(encoders, "load_local", lambda model: None)
    with pytest.raises(ce.EvalError, match="knows only English"):
        ce.VectorDB().load_data(examples)
    with pytest.warns(UserWarning, match="examples are in another script"):
        ce.VectorDB(f"local:{encoders.MINILM}").load_data(examples)


def test_embeddings_go_to_the_server_that_dotenv_names(server, monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    Path(".env").write_text(f"OPENAI_BASE_URL={server.url}/v1\nOPENAI_API_KEY={server.key}\n")
    sdk = pytest.importorskip("openai")
    client = sdk.OpenAI

    def only_to_the_stand_in(**options):
        assert options["base_url"] == f"{server.url}/v1"
        return client(**options)

    monkeypatch.setattr(sdk, "OpenAI", only_to_the_stand_in)
    assert len(ce.VectorDB("openai:small").load_data(CHINESE_EXAMPLES)) == 4

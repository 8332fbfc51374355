"""These tests cover `claude_evals.promptfoo.assertions.graders`."""

import json

import pytest

import claude_evals as ce
from tests.support.projects import asserting, load, rows


def test_other_embedders(server):
    code = "def call_embedding_api(text, options): return {'embedding': [text.count(c) for c in 'ax']}"
    ollama = {"id": "ollama:embeddings:nomic-embed-text", "env": {"OLLAMA_BASE_URL": server.url}}
    ollama["config"] = {"apiKey": server.key}
    checks = [
        {"type": "similar", "value": v, "provider": p} for p in (ollama, "file://e.py") for v in ("a a", "x")
    ]
    df = rows({"e.py": code}, tests=[asserting(check, text="a")[0] for check in checks])
    assert df["passed"].tolist() == [True, False, True, False]
    named = {
        "type": "similar",
        "value": "a",
        "provider": "huggingface:sentence-similarity:a/all-MiniLM-L6-v2",
    }
    [test] = load(tests=asserting(named)).scorers["assert"].tests.values()
    assert test.assertions[0].similarity.embedder.name == "local"


def test_a_grader_behind_a_url_sees_the_output_and_the_rubric(app):
    config = {"url": f"{app.url}/mirror", "method": "POST", "body": {"ask": "{{output}} / {{rubric}}"}}
    config["transformResponse"] = "({pass: true, score: 1, reason: 'Fine'})"
    check = {"type": "llm-rubric", "value": "greets", "provider": {"id": "https:grader", "config": config}}
    assert rows(tests=asserting(check))["passed"].all()
    assert json.loads(app.requests[0]["body"]) == {"ask": "Hi / greets"}


def test_a_missing_grader_key_stops_the_run_first():
    for kind, words in {"llm-rubric": "ANTHROPIC_API_KEY", "similar": "OPENAI_API_KEY"}.items():
        with pytest.raises(ce.EvalError, match=words):
            rows(tests=asserting({"type": kind, "value": "Hi"}))


def test_similar(server):
    config = {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key}
    options = {"provider": {"embedding": {"id": "openai:embedding:text-embedding-3-small", "config": config}}}
    values = ["my card was stolen", "purple elephants", ["purple elephants", "{{text}}"]]
    tests = [asserting({"type": "similar", "value": value}, text=values[0])[0] for value in values]
    assert rows(defaultTest={"options": options}, tests=tests)["passed"].tolist() == [True, False, True]

"""These tests cover `claude_evals.promptfoo.providers.connections`."""

import pytest

import claude_evals as ce
from claude_evals.promptfoo.providers.vendors import VENDORS
from tests.support.projects import HAIKU, asserting, load, rows, write
from tests.support.stand_in import StandIn

COMPATIBLE = [name for name, vendor in VENDORS.items() if vendor.url]


def test_each_vendor_gets_its_own_key_and_address():
    env = {name: f"key of {vendor}" for vendor, row in VENDORS.items() for name in row.keys.split()}
    env |= {"OPENAI_BASE_URL": "http://127.0.0.1:1/v1"}
    models = load(env=env, providers=[f"{vendor}:chat:a-model" for vendor in COMPATIBLE]).models.values()
    assert [model.api_key for model in models] == [f"key of {vendor}" for vendor in COMPATIBLE]
    assert len({model.base_url for model in models} - {env["OPENAI_BASE_URL"]}) == len(COMPATIBLE)


def test_no_key_stands_in_for_another(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the key of OpenAI")
    with StandIn(key="no-key-given") as local:
        df = rows(
            env={"OLLAMA_BASE_URL": local.url},
            providers=[{"id": "ollama:chat:a:3b", "config": {"num_predict": 9}}],
        )
    assert df[["output", "cost"]].to_numpy().tolist() == [["Hi", 0]]
    assert local.bodies == [
        {"model": "a:3b", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
    ]
    assert "the key of OpenAI" not in str(local.requests[0].headers)


@pytest.mark.parametrize(
    "config",
    [
        {"providers": [HAIKU, "groq:a"]},
        {"tests": asserting({"type": "llm-rubric", "value": "a", "provider": "groq:a"})},
    ],
)
def test_a_missing_key_allows_an_estimate_and_stops_a_run(config, server, monkeypatch):
    # The vendor is a server of our own, so that this reaches no real host even if the guard fails.
    monkeypatch.setitem(VENDORS, "groq", VENDORS["groq"]._replace(url=server.url.replace("http", "https")))
    experiment = load(**{"providers": [HAIKU]} | config)
    experiment.estimate()
    with pytest.raises(ce.EvalError, match="groq:a: set GROQ_API_KEY"):
        experiment.run()
    assert not server.requests


def test_a_host_from_the_environment():
    [model] = load(env={"OPENAI_API_HOST": "localhost:1"}, providers=["openai:gpt-4o"]).models.values()
    assert model.base_url == "https://localhost:1/v1"


@pytest.mark.parametrize(
    ("name", "config", "path"),
    [
        ("bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0", {"region": "us-west-2"}, "/invoke"),
        ("vertex:claude-haiku-4-5@20251001", {"projectId": "shop"}, ":rawPredict"),
    ],
)
def test_claude_on_a_platform(name, config, path, server):
    df = rows(providers=[{"id": name, "config": config | {"apiKey": server.key, "apiBaseUrl": server.url}}])
    assert df["output"].tolist() == ["Hi"] and df["cost"][0] > 0
    assert server.requests[0].path.endswith(path) and server.bodies[0]["temperature"] == 0


def test_keys_and_endpoints_come_from_the_project(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    folder = write(
        "project",
        {".env": f"ANTHROPIC_API_KEY={server.key}\nANTHROPIC_MAX_TOKENS=77\nLOCAL_KEY={server.key}"},
        env={"ANTHROPIC_BASE_URL": server.url},
        providers=[
            HAIKU,
            {
                "id": "openai:chat:gpt-4o",
                "config": {"apiBaseUrl": f"{server.url}/v1", "apiKey": "{{env.LOCAL_KEY}}", "seed": 3},
            },
        ],
    )
    assert ce.promptfoo.load_config(folder).run().df["output"].tolist() == ["Hi", "Hi"]
    bodies = {body["model"]: body for body in server.bodies}
    assert bodies["claude-haiku-4-5"]["max_tokens"] == 77
    assert [bodies["gpt-4o"][key] for key in ("temperature", "max_tokens", "seed")] == [0, 1024, 3]

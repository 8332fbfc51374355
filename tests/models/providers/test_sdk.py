import os

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import (
    openai_model,
    send,
)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "path"), [(HAIKU, ""), ("openai:small", "/v1")])
def test_both_clients_pass_against_llama_cpp(llama_server, name, path):
    models = ce.grid(name, temperature=[0, 0.8], max_tokens=12, base_url=llama_server + path, api_key="dummy")
    cases = [{"input": "What is the capital of France? Answer with its name."}]
    df = ce.Experiment(cases, ce.Prompt(system="Be brief."), models, ce.scorers.contains("Paris")).run().df
    assert set(df["status"]) <= {"ok", "truncated"} and df["passed"][0]
    assert (df["input_tokens"] > 10).all() and df["output_tokens"].between(1, 12).all()


def test_the_sdks_add_no_other_credential_from_the_environment(server, monkeypatch):
    for name in ("ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "another-dummy")
    other = ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key)
    assert echo_job(1, [HAIKU, other]).run().df["passed"].sum() == 2
    assert not any("another-dummy" in value for call in server.requests for value in call.headers.values())


def test_the_environments_headers_go_only_where_its_key_goes(server, monkeypatch):
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gateway: private")
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")

    def sent():
        server.requests.clear()
        send(openai_model(server, extra_headers={"X-Team": "a"}))
        send(ce.Model(HAIKU, base_url=server.url, api_key=server.key))
        ce.VectorDB("openai:any", base_url=f"{server.url}/v1", api_key=server.key).load_data(
            [{"text": f"{os.urandom(9)}"}]
        )
        assert server.requests[0].headers["x-team"] == "a"
        return [list(call.headers.values()).count("private") for call in server.requests]

    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    assert sent() == [0, 0, 0]
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1/")
    assert sent() == [3, 1, 3]

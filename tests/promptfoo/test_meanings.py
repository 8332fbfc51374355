"""A config means what it means to promptfoo 0.126.0, or it is refused at load, by name."""

import json
import sys

import pytest

from tests.support.projects import HAIKU, asserting, load, problem, rows

pytestmark = pytest.mark.filterwarnings("ignore:.*is ignored")


def sent(server, provider_id, **config):
    """Return the limit and the sampling settings that the stand-in received."""
    if not provider_id.startswith("anthropic"):
        config |= {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key}
    rows(providers=[{"id": provider_id, "config": config}])
    assert server.statuses == {200: 1}
    shown = ("max_tokens", "max_completion_tokens", "temperature", "top_p", "reasoning_effort")
    return {name: value for name, value in server.bodies[0].items() if name in shown}


@pytest.mark.parametrize(
    ("provider_id", "config", "expected"),
    [
        ("anthropic:claude-opus-5", {}, {"max_tokens": 2048}),
        ("anthropic:claude-sonnet-5-6", {"effort": "max"}, {"max_tokens": 2048}),
        ("anthropic:claude-opus-4-7", {}, {"max_tokens": 1024}),
        ("anthropic:claude-opus-4-6", {"thinking": {"type": "adaptive"}}, {"max_tokens": 2048}),
        ("anthropic:claude-opus-5", {"thinking": {"type": "disabled"}}, {"max_tokens": 1024}),
        ("anthropic:claude-haiku-7", {}, {"max_tokens": 2048}),
        ("anthropic:claude-sonnet-4-5", {}, {"max_tokens": 1024, "temperature": 0}),
        ("openai:gpt-5.6-sol", {}, {"max_completion_tokens": 8192}),
        ("openai:gpt-5.6-sol", {"max_output_tokens": 70}, {"max_completion_tokens": 70}),
        ("openai:chat:gpt-5.6-sol", {"temperature": 0, "max_tokens": 9}, {"max_completion_tokens": 8192}),
        ("openrouter:openai/gpt-5.6-sol", {"temperature": 0}, {"max_completion_tokens": 8192}),
        ("openai:chat:gpt-6-sol", {"max_tokens": 90, "top_p": 0.5}, {"max_completion_tokens": 90}),
        ("openai:gpt-4o", {"reasoning_effort": "low"}, {"max_tokens": 1024, "temperature": 0}),
        ("mistral:mistral-small", {}, {"max_tokens": 1024, "temperature": 0.1}),
        ("xai:grok-4.5", {}, {"max_tokens": 8192, "temperature": 0}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*retire")
def test_defaults_are_promptfoos(server, provider_id, config, expected):
    server.models["claude-haiku-7"] = server.models["claude-opus-5-6"]
    server.models["claude-sonnet-4-5"] = server.models["claude-haiku-4-5"]
    assert sent(server, provider_id, **config) == expected


def test_a_grader_with_an_id_and_an_embedding_uses_both(server):
    server.reply = json.dumps({"reason": "Fine.", "pass": True, "score": 1})
    access = {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key}
    grader = {"id": HAIKU, "embedding": {"id": "openai:embedding:small", "config": access}}
    checks = [{"type": "llm-rubric", "value": "Polite"}, {"type": "similar", "value": "Hi"}]
    assert rows(tests=asserting(*checks, options={"provider": grader}))["passed"][0]
    assert {body["model"] for body in server.bodies} == {"claude-haiku-4-5", "small"}


def test_the_default_tests_provider_also_grades(server):
    server.reply = json.dumps({"reason": "Fine.", "pass": True, "score": 1})
    rows(defaultTest={"provider": HAIKU}, tests=asserting({"type": "llm-rubric", "value": "Polite"}))
    assert [body["model"] for body in server.bodies] == ["claude-haiku-4-5"] * 2


def configured(provider_id, **config):
    return {"providers": [{"id": provider_id, "config": config}]}


REGEX = "{{ text | replace(r/a+/g, 'b') }}"
EMBEDDER = {"id": "openai:embedding:small", "config": {"passthrough": {"dimensions": 256}}}


@pytest.mark.parametrize(
    ("config", "name"),
    [
        ({"providers": ["openai:responses:gpt-5"]}, "openai:responses:gpt-5"),
        ({"providers": ["xai:responses:grok-4"]}, "xai:chat:grok-4"),
        ({"providers": ["perplexity:sonar"]}, "Perplexity has retired"),
        (configured("google:gemini-3-pro", tools=[{"googleSearch": {}}]), "googleSearch"),
        (configured("google:gemini-3-pro", tools=[{"functionDeclarations": []}]), "functionDeclarations"),
        (configured("openai:gpt-4o", tools=[{"type": "web_search"}]), "web_search"),
        (configured("google:gemini-3-pro", max_tokens=5), "ignores max_tokens"),
        (configured("google:gemini-3-pro", responseSchema="{}"), "responseSchema"),
        (configured("ollama:llama3", response_format={"type": "json_object"}), "ignores response_format"),
        (configured("openai:gpt-5.6-sol", seed=1), "has no seed"),
        (configured("openai:gpt-4o", max_output_tokens=5), "max_output_tokens"),
        (configured("openai:o3", reasoning_effort="{{effort}}"), "reasoning_effort"),
        ({"prompts": [REGEX]}, "replace(r/"),
        ({"prompts": ["{% set digits = r/[0-9]/g %}"]}, "replace(r/"),
        ({"tests": asserting({"type": "equals", "value": REGEX})}, "replace(r/"),
        ({"tests": asserting(text=REGEX)}, "replace(r/"),
        ({"tests": asserting({"type": "similar", "value": "a", "provider": EMBEDDER})}, "passthrough"),
        ({"tests": asserting(options={"runSerially": True})}, "runSerially"),
        ({"providers": [HAIKU], "tests": asserting(options={"mcp": {"enabled": True}})}, "mcp"),
        ({"commandLineOptions": {"promptPrefix": "Be brief."}}, "promptPrefix"),
        ({"evaluateOptions": {"filterRange": "0:5"}}, "filterRange"),
        ({"basePath": "other"}, "basePath"),
        ({"env": {"PROMPTFOO_DISABLE_TEMPLATING": True}}, "PROMPTFOO_DISABLE_TEMPLATING"),
        ({"env": {"PROMPTFOO_SAFE_MODE": True}}, "PROMPTFOO_SAFE_MODE"),
        ({"env": {"OPENAI_TOP_P": 0.5}, "providers": ["openai:gpt-4o"]}, "OPENAI_TOP_P"),
    ],
)
def test_what_would_mean_something_else_is_refused_by_name(config, name):
    assert name in problem(**config)


def test_a_tests_data_that_looks_like_a_regular_expression_is_only_text():
    files = {"t.jsonl": json.dumps({"vars": {"text": REGEX}})}
    assert rows(files, tests="t.jsonl")["output"][0] == REGEX


def test_exec_takes_quotes_away_and_leaves_backslashes_on_every_system():
    files = {"my script.py": "import sys; print(sys.argv[1:3])"}
    command = rf"""exec:"{sys.executable}" "my script.py" 'two words' C:\data\new"""
    assert rows(files, providers=[command])["output"][0] == str(["two words", r"C:\data\new"])


@pytest.mark.parametrize(
    ("assertion", "code"),
    [
        (
            {"type": "llm-rubric", "provider": "file://g.py"},
            "def call_api(*arguments): return {'output': '{}'}",
        ),
        (
            {"type": "similar", "provider": "file://g.py"},
            "def call_embedding_api(*arguments): return {'embedding': [1]}",
        ),
    ],
)
def test_editing_a_graders_file_changes_the_scorers_record(assertion, code):
    def record(source):
        [scorer] = load({"g.py": source}, tests=asserting(assertion | {"value": "Hi"})).scorers.values()
        return scorer.settings()

    assert record(code) == record(code) != record(f"{code}  # edited")

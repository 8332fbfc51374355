"""A config means what it means to promptfoo 0.126.0, or it is refused at load, by name."""

import json
import sys

import pytest

from tests.support.projects import HAIKU, asserting, problem, rows

pytestmark = pytest.mark.filterwarnings("ignore:.*is ignored")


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

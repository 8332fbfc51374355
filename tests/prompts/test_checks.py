"""A set-up that cannot be what the user meant is caught before any call."""

import warnings

import pytest

import claude_evals as ce
from claude_evals import scorers as s
from tests.support.case_setups import requests

CASES = [{"question": f"{n} + 1?", "reference": n + 1, "notes": None} for n in range(2)]


@pytest.mark.parametrize(
    ("prompt", "scorer", "fix"),
    [
        ("Answer: {question}", None, "two braces: {{question}}"),
        ("Answer: ${Question}", None, "two braces"),
        ("Answer: $question", None, "two braces"),
        ([{"role": "user", "content": "{ question }"}], None, "two braces"),
        ("prompts/support.txt", None, r"Path\('prompts/support.txt'\)"),
        ("file://support.md", None, r"Path\('support.md'\)"),
        (ce.Prompt("{{question}}", system="system.md"), None, "read_text"),
        ("{{question}}", s.equals("{reference}"), "{{reference}}"),
        ("{{question}}", s.equals("reference"), "{{reference}}"),
    ],
)
def test_a_certain_mistake_stops_the_run(prompt, scorer, fix):
    with pytest.raises(ce.EvalError, match=fix):
        ce.Experiment(CASES, prompt, pytest.fail, scorer).run()


@pytest.mark.parametrize(
    ("prompt", "scorer", "fix"),
    [
        ("Answer: {query}", None, "uses no column.*question, reference"),
        ("Answer the question.", None, "uses no column"),
        ("{{question}} {notes}", None, "two braces"),
        ("{{question}} {{notes}}", None, "empty in every case"),
        ("{{question}} {{reference}}", s.number(), "scored against"),
    ],
)
def test_a_likely_mistake_warns_before_any_call(prompt, scorer, fix):
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match=fix):
        ce.Experiment(CASES, prompt, pytest.fail, scorer).run()


@pytest.mark.parametrize(
    "prompt",
    [
        '{{question}} Reply as {"answer": 1} or {answer}.',
        ce.Prompt("Go.", system="{{question}}"),
        lambda case: "Hi",
    ],
)
def test_a_sound_prompt_gets_no_warning(prompt):
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(requests(CASES, prompt, s.number())) == 2


@pytest.mark.parametrize(
    "name",
    ["claude-hiaku-4-5", "claude-haku-4-5-20251001", "cluade-haiku-4-5", "haiku-4-5", "Claude-Haiku-4-5"],
)
def test_a_misspelt_model_gets_a_suggestion(name, server):
    with pytest.raises(ce.EvalError, match="Did you mean 'claude-haiku-4-5'") as caught:
        ce.Experiment(CASES, "{{question}}", name).run(budget=1)
    assert "price" not in str(caught.value) and not server.requests


@pytest.mark.parametrize("action", ["estimate", "run"])
def test_a_dotted_version_gets_a_suggestion_before_any_call_even_behind_a_gateway(server, action):
    with pytest.raises(ce.EvalError, match=r"Did you mean 'claude-haiku-4-5'\? If your gateway"):
        getattr(ce.Experiment(CASES, "{{question}}", "claude-haiku-4.5"), action)()
    assert not server.requests


def test_a_new_model_or_a_gateways_name_is_no_misspelling():
    from claude_evals.models.providers.routing import provider_for

    for name in ("claude-haiku-6", "claude-mythos-5", "claude-haiku-4-5-eu"):
        assert provider_for(ce.Model(name, base_url="http://127.0.0.1:9")).name == name
    priced = ce.Model("claude-haiku-4.5", base_url="http://127.0.0.1:9", price=ce.Price(1, 5))
    assert provider_for(priced).name == "claude-haiku-4.5"

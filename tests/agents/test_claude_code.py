"""What `claude_agent` checks and records before it runs. The real SDK is tested in tests/frameworks."""

import sys
from dataclasses import make_dataclass
from types import SimpleNamespace

import pytest

import claude_evals as ce
from claude_evals.agents.claude_code import _environment
from claude_evals.core.request import Gateway
from claude_evals.runner.provenance import identity
from tests.support.jobs import SONNET


@pytest.fixture(autouse=True)
def sdk_with_only_its_options(monkeypatch):
    options = make_dataclass("ClaudeAgentOptions", ["allowed_tools", "cwd", "hooks", "setting_sources"])
    monkeypatch.setitem(sys.modules, "claude_agent_sdk", SimpleNamespace(ClaudeAgentOptions=options))


def test_without_the_sdk_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "claude_agent_sdk", None)
    with pytest.raises(ce.EvalError, match="'agent' extra"):
        ce.claude_agent(SONNET)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"allow_tools": ["Read"]}, "Did you mean 'allowed_tools'"),
        ({"allowed_tools": "Read"}, "a list of names"),
        ({"cwd": "."}, r"Prompt\(workspace="),
        ({"setting_sources": ["user"]}, "never reads"),
        ({"skills": ["nowhere"]}, "holds a SKILL.md"),
        ({"timeout": 0}, "number of seconds"),
    ],
)
def test_a_mistake_is_refused_at_once(options, message):
    with pytest.raises(ce.EvalError, match=message):
        ce.claude_agent(SONNET, **options)


def test_the_agent_gets_only_the_secrets_that_it_is_given(monkeypatch, tmp_path):
    url = "http://me:dummy-0123@shop.invalid"
    own = {"SHOP_TOKEN": "dummy", "DB_URL": url, "GIT_TOKEN": "dummy", "HTTPS_PROXY": url, "SHOP": "north"}
    for name, value in own.items():
        monkeypatch.setenv(name, value)
    seen = own | _environment(Gateway("http://127.0.0.1:1", "dummy"), tmp_path, {"GIT_TOKEN": "given"})
    assert [seen[name] for name in own] == ["", "", "given", url, "north"]


def test_its_fingerprint_follows_its_skills_and_options_alone(tmp_path):
    def fingerprint(**options):
        hooks = {"Stop": [lambda *arguments: {}]}
        return identity(ce.claude_agent(SONNET, skills=[tmp_path], hooks=hooks, **options).name)

    (tmp_path / "SKILL.md").write_text("First.")
    before = fingerprint()
    assert before == fingerprint() != fingerprint(allowed_tools=["Read"])
    (tmp_path / "SKILL.md").write_text("Second.")
    assert fingerprint() != before

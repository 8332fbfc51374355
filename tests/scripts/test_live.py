"""`make live`, against the stand-in: it asks first, keeps its cap, and each check can both pass and fail."""

import json
import re
import runpy

import pytest
from click.testing import CliRunner

from claude_evals.client import batches
from tests.support.paths import ROOT
from tests.support.stand_in import Answer, Limits, messages, turn, user_text
from tests.support.stand_in import server as serving

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "live.py"))
NAMES = [function.__name__ for function, _ in SCRIPT["CHECKS"]]


@pytest.fixture
def live(server, monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.01)
    for vendor in ("VOYAGE", "OPENAI", "GEMINI"):
        monkeypatch.setenv(f"{vendor}_API_KEY", server.key)
    server.chat_price = (1, 6)
    server.limits, server.reply = Limits(10**5, 10**8, 10**8), sensible

    def invoke(*arguments, typed="y\n"):
        done = CliRunner().invoke(SCRIPT["main"], ["--other-url", f"{server.url}/v1", *arguments], typed)
        found = re.findall(r"^(pass|FAIL|untried) +(\w+)", done.output, re.MULTILINE)
        return done, {name: outcome for outcome, name in found}

    return invoke


def sensible(body):
    if schema := body.get("output_config", {}).get("format", {}).get("schema"):
        return json.dumps(
            {"number": 4127} if "number" in schema["properties"] else {"comment": "", "quality": 9}
        )
    if "tools" in body and not turn(body):
        return Answer(tools=[("door_code", {"room": "archive"})])
    if user_text(body).startswith("Count"):
        return " 3, 4, 5, 6"
    return Answer("<category>Billing</category> 4127", thinking="Hm." * ("thinking" in body))


@pytest.mark.slow
def test_it_passes_on_a_service_that_behaves_as_documented(server, live):
    done, outcomes = live()
    assert outcomes == dict.fromkeys(NAMES, "pass") and done.exit_code == 0, done.output
    assert f"The models cost ${server.spent:.4f}" in done.output
    assert len(server.batches) == 1 and any(body.get("stream") for body in server.bodies)


@pytest.mark.slow
def test_each_check_fails_on_a_service_that_does_not(server, live, monkeypatch):
    monkeypatch.setattr(serving, "check_request", lambda *arguments: None)
    monkeypatch.setattr(
        messages.Prompt, "usage", lambda self, cached, usage=messages.Prompt.usage: usage(self, ())
    )
    monkeypatch.setenv("VOYAGE_API_KEY", "another")
    server.models["claude-unheard-of-9"] = server.models["claude-haiku-4-5"]
    monkeypatch.setitem(serving.RETIREMENTS, "claude-haiku-4-5", "2027-03-01T00:00:00Z")
    server.limits, server.reply = Limits(), "No."
    done, outcomes = live()
    assert outcomes == dict.fromkeys(NAMES, "FAIL") and done.exit_code == 1, done.output


@pytest.mark.slow
def test_the_longest_replies_stay_under_the_stated_cap(server, live):
    server.reply = "word " * 30_000
    done, _ = live("--yes", typed="")
    stated = float(re.search(r"at most \$([\d.]+\d)", done.output)[1])
    assert 0.1 < server.spent <= stated < 0.5


def test_a_slow_batch_and_a_missing_voyage_key_are_untried(server, live, monkeypatch):
    monkeypatch.delenv("VOYAGE_API_KEY")
    monkeypatch.setitem(SCRIPT["main"].callback.__globals__, "CHECKS", SCRIPT["CHECKS"][-2:])
    server.batch_seconds = 600
    done, outcomes = live("--minutes", "0.002")
    assert outcomes == {"voyage": "untried", "batch": "untried"} and done.exit_code == 0, done.output


@pytest.mark.parametrize("typed", ["", "\n", "n\n"])
def test_a_key_alone_spends_nothing(server, live, typed):
    done, _ = live(typed=typed)
    assert done.exit_code == 1 and "at most $0." in done.output and not server.requests


def test_without_a_key_it_says_so(live, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    done, outcomes = live()
    assert done.exit_code == 1 and "Set ANTHROPIC_API_KEY" in done.output and not outcomes

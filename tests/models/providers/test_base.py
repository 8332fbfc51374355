from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.documents import block, picture
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import (
    SMALL_LOCAL_MODEL,
    body_of,
    first_row,
    user_message,
)

FORCED = {"extra_body": {"tool_choice": {"type": "any"}}}


BY_URL = {"type": "document", "source": {"type": "url", "url": "https://example.invalid/a.pdf"}}


@pytest.mark.parametrize(
    ("name", "settings", "parts", "message"),
    [
        ("claude-sonnet-5-6", FORCED, {}, "cannot be forced to call a tool. Leave"),
        (HAIKU, FORCED | {"thinking": 1024}, {}, "forced to call a tool while thinking"),
        (HAIKU, {"thinking": "high"}, {}, "True, False or a budget"),
        (HAIKU, {"timeout": 0}, {}, "number of seconds"),
        (HAIKU, {"extra_headers": {"x-team": 7}}, {}, "must be text"),
        (HAIKU, {}, {"messages": [{"role": "user", "content": " "}]}, "message is empty"),
        (HAIKU, {}, {"prefill": "{", "schema": {"type": "string"}}, "prefill or a schema"),
        (HAIKU, {}, {"stop": ("\n",)}, "only whitespace"),
        ("claude-haiku-4.5", {}, {}, "Did you mean 'claude-haiku-4-5'"),
        ("sonet-5-6", {}, {}, "Did you mean 'claude-sonnet-5-6'"),
        (7, {}, {}, "a name, a Model or a function"),
        ("openai:any", {"client": object()}, {}, "client= is for Claude"),
        ("openai:any", {}, {"prefill": "{"}, "takes no prefill"),
        ("openai:any", {}, {"tools": ({"type": "bash_20250124", "name": "bash"},)}, "only Claude could use"),
        ("openai:any", {}, user_message(BY_URL), "Only Claude takes a document by its url"),
        (SMALL_LOCAL_MODEL, {}, user_message(block(picture())), "reads text only"),
        (SMALL_LOCAL_MODEL, {}, {"prefill": "{", "schema": {"type": "string"}}, "schema and a prefill"),
    ],
)
def test_what_would_be_rejected_is_refused_as_the_body_is_built(name, settings, parts, message):
    with pytest.raises(ce.EvalError, match=message):
        body_of(ce.Model(name, **settings), **parts)


def test_a_key_comes_from_dotenv_and_a_missing_one_has_a_fix(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(ce.EvalError, match=r"set ANTHROPIC_API_KEY.*\.env"):
        first_row()
    for encoding in ("utf-8-sig", "utf-16"):  # as Notepad and PowerShell write it
        Path(".env").write_text(f"ANTHROPIC_API_KEY={server.key}\r\n", encoding=encoding)
        assert echo_job(1).run(cache=False).df["passed"][0]

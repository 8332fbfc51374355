"""Follow the advice about a model's settings."""

import os
from pathlib import Path

import claude_evals as ce
from tests.support.advice import error_says, follow, follow_by_changing, passes, printed, table
from tests.support.jobs import HAIKU, SONNET, echo, echo_job
from tests.support.stand_in import Answer, user_text


def test_raising_max_tokens(server):
    server.reply = lambda body: (
        Answer("Ticket", stop_reason="max_tokens") if body["max_tokens"] < 9 else user_text(body)
    )
    assert "Raise max_tokens" in printed(echo_job(2, ce.Model(HAIKU, max_tokens=1)).run())
    assert passes(echo_job(2, ce.Model(HAIKU, max_tokens=100)))


def test_giving_a_key(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with error_says("in a .env file, or pass api_key="):
        echo_job(1).run()
    assert passes(echo_job(1, ce.Model(HAIKU, api_key=server.key)), cache=False)
    Path(".env").write_text(f"ANTHROPIC_API_KEY={server.key}\n", encoding="utf-8")
    assert passes(echo_job(1), cache=False)


def test_varying_a_setting(server):
    with error_says("use grid()"):
        ce.Model(HAIKU, temperature=[0, 1])
    assert passes(echo_job(1, ce.grid(HAIKU, temperature=[0, 1])))
    with error_says("effort=['low', 'high'])"):
        echo_job(1, ce.grid(SONNET, temperature=[0, 0.5])).run()
    assert passes(echo_job(1, ce.grid(SONNET, effort=["low", "high"])))


def test_asking_for_thinking(server):
    with error_says("Use thinking=True, and effort"):
        echo_job(1, ce.Model(SONNET, thinking=2000)).run()
    assert passes(echo_job(1, ce.Model(SONNET, thinking=True, effort="low")))


def test_making_a_prefill_optional(server):
    with error_says("prefill_optional=True"):
        echo_job(1, SONNET, prompts=ce.Prompt("{{input}}", prefill="T")).run()
    assert passes(echo_job(1, SONNET, prompts=ce.Prompt("{{input}}", prefill="T", prefill_optional=True)))


def run_model(name=HAIKU, prompt=None, **settings):
    return echo_job(1, ce.Model(name, **settings), prompts=prompt).run()


def run_openai(name="openai:any", **settings):
    address, key = os.environ["ANTHROPIC_BASE_URL"], os.environ["ANTHROPIC_API_KEY"]
    return run_model(name, base_url=f"{address}/v1", api_key=key, **settings)


def look_up():
    """Return the state of the order."""
    return "shipped"


FORCED = {"prompt": ce.Prompt(tools=[look_up]), "extra_body": {"tool_choice": {"type": "any"}}}
OPUS = "claude-opus-5-5"


@table(
    (
        {"name": OPUS, "thinking": False},
        "Leave out thinking=False; effort='low' thinks least",
        {"name": OPUS, "effort": "low"},
    ),
    ({"thinking": True}, "such as thinking=2000", {"thinking": 2000}),
    (
        {"thinking": 2000, "temperature": 0},
        "while thinking. Leave out one of the two",
        {"thinking": 2000},
        {"temperature": 0},
    ),
    (
        {"name": SONNET, "temperature": 0},
        "or use claude-haiku-4-5, claude-sonnet-4-6 or claude-opus-4-6",
        *({"name": name, "temperature": 0} for name in (HAIKU, "claude-sonnet-4-6", "claude-opus-4-6")),
    ),
    (FORCED | {"name": OPUS}, "Leave out tool_choice", {"name": OPUS, "prompt": FORCED["prompt"]}),
    ({"max_tokens": 10**6}, "writes at most 64,000 tokens. Lower max_tokens", {"max_tokens": 64_000}),
    ({"name": echo, "temperature": 0}, "Set it inside the function", {"name": echo}),
    ({"name": echo, "price": ce.Price(1, 5)}, "price= would do nothing. Leave it out", {"name": echo}),
)
def test_changing_a_setting_of_claude(server, row):
    follow_by_changing(run_model, *row)


@table(
    ({"thinking": True}, "Use effort instead", {"effort": "low"}),
    (
        {"name": "openai:gpt-5.5", "temperature": 0},
        "Leave it out, and vary effort instead",
        {"name": "openai:gpt-5.5", "effort": "low"},
    ),
    (
        {"prompt": ce.Prompt(prefill="T")},
        "or pass prefill_optional=True",
        {"prompt": ce.Prompt(prefill="T", prefill_optional=True)},
    ),
)
def test_changing_a_setting_of_another_vendor(server, row):
    follow_by_changing(run_openai, *row)


def test_naming_a_model_to_run(server):
    follow(lambda: echo_job(1, []).run(), "as in models='claude-haiku-4-5'", lambda: echo_job(1, HAIKU).run())


def test_allowing_a_slow_reply_longer(server, hasty):
    server.latency = 0.1
    follow_by_changing(run_model, {"timeout": 0.02}, "Model(timeout=) allows longer", {"timeout": 60})


def test_giving_a_server_in_place_of_a_local_model(server):
    follow(
        lambda: run_model("local:absent.gguf", base_url=server.url),
        "use 'openai:NAME' with base_url",
        run_openai,
    )


def an_object(**properties):
    return {"type": "object", "properties": properties}


def fields(count, kind, *, required):
    schema = an_object(**{f"field{number}": {"type": kind} for number in range(count)})
    return schema | {"required": list(schema["properties"])[:required]}


PAIR = an_object(key={"type": "string"}, value={"type": "string"})


@table(
    ({"schema": "colour"}, "schema= takes a JSON Schema as a dict", {"schema": PAIR}),
    (
        {"schema": an_object(pair={"$ref": "pair.json"})},
        "in its $defs",
        {"schema": an_object(pair={"$ref": "#/$defs/pair"}) | {"$defs": {"pair": PAIR}}},
    ),
    (
        {"schema": an_object(tags={"type": "object"})},
        "ask for a list of objects with a key and a value",
        {"schema": an_object(tags={"type": "array", "items": PAIR})},
    ),
    (
        {"schema": fields(30, "string", required=0)},
        "Make some required",
        {"schema": fields(30, "string", required=20)},
    ),
    (
        {"schema": fields(20, ["string", "null"], required=20)},
        "Give some a single type",
        {"schema": fields(20, "string", required=20)},
    ),
)
def test_changing_a_schema(server, row):
    follow_by_changing(lambda schema: run_model(prompt=ce.Prompt(schema=schema)), *row)

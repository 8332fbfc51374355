"""OpenAI's current models, Gemini and xAI, each against the stand-in's rules for that vendor."""

import json

import pytest

import claude_evals as ce
from tests.support.documents import picture
from tests.support.jobs import echo_job
from tests.support.stand_in import Answer, by_turn, tool_results

PRICE = (3, 15)


def model(server, name, **settings):
    server.chat_price = PRICE
    return ce.Model(
        f"openai:{name}", base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(*PRICE), **settings
    )


def find_order(number: int, verbose: bool = False) -> str:
    """Look up an order."""
    return f"Order {number} has shipped."


def agent(server, name, **settings):
    calls = [("find_order", {"number": 7}), ("find_order", {"number": 8})]
    server.reply = by_turn(
        Answer("Looking.", tools=calls, thinking="Hm. " * 10), Answer(tools=calls[:1]), "Done."
    )
    prompt = ce.Prompt(system="Be brief.", tools=[find_order])
    return ce.Experiment([{"input": "Where are they?"}], prompt, model(server, name, **settings))


@pytest.mark.parametrize(
    ("name", "effort", "path"),
    [
        ("gpt-5.6-sol", None, "responses"),
        ("gpt-6.2-astra", "high", "responses"),
        ("gpt-7", None, "responses"),
        ("gpt-5.4", "low", "responses"),
        ("gpt-5.5-pro", None, "responses"),
        ("gpt-5.1-codex", None, "responses"),
        ("gpt-5.6-sol", "none", "chat/completions"),
        ("gpt-5.4", None, "chat/completions"),
        ("openai/gpt-5.6-sol", None, "chat/completions"),
        ("gemini-3-flash", None, "chat/completions"),
        ("gemini-2.5-flash", None, "chat/completions"),
    ],
)
@pytest.mark.filterwarnings("ignore:The budget cannot cover")
def test_a_tool_loop_runs_is_billed_as_the_ledger_says_and_is_free_again(server, name, effort, path):
    experiment = agent(server, name, effort=effort)
    results = experiment.run(budget=1)
    assert results.df["output"].tolist() == ["Done."] and results.df["trace.tool_calls"][0] == 3
    assert [(call.path, call.status) for call in server.requests] == [(f"/v1/{path}", 200)] * 3
    assert results.spent == pytest.approx(server.spent)
    assert experiment.run().spent == 0 and len(server.requests) == 3


def test_the_responses_api_stores_nothing_and_leaves_optional_arguments_optional(server):
    agent(server, "gpt-6-sol").run()
    assert server.bodies[0]["store"] is False and server.bodies[0]["tools"][0]["strict"] is False


def test_gemini_gets_its_own_signature_back(server):
    agent(server, "gemini-3-pro").run()
    last = server.bodies[-1]
    for message in (message for message in last["messages"] if message.get("tool_calls")):
        call = message["tool_calls"][0]
        assert call["extra_content"]["google"]["thought_signature"] == f"signed {call['id']}"
    assert len(tool_results(last)) == 3


def test_gemini_takes_a_history_that_it_did_not_write(server):
    history = [
        {"role": "user", "content": "Where is 7?"},
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "a", "name": "find_order", "input": {}}],
        },
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "Gone."}]},
    ]
    ce.Experiment([{"input": history}], models=model(server, "gemini-3-pro")).run()
    assert server.statuses == {200: 1}


def test_a_responses_only_model_takes_a_schema_and_an_image(server):
    server.reply = '{"total": 3}'
    schema = {"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}
    prompt = ce.Prompt("What is the total?", files="{{scan}}", schema=schema)
    df = ce.Experiment([{"id": "a", "scan": picture(20, 20)}], prompt, model(server, "gpt-5.5-pro")).run().df
    assert json.loads(df["output"][0]) == {"total": 3}
    assert server.bodies[0]["text"]["format"]["strict"] is True


@pytest.mark.parametrize(
    ("answer", "status"),
    [(Answer("Late.", thinking="Hm. " * 99), "truncated"), (Answer(stop_reason="refusal"), "refused")],
)
def test_an_incomplete_response_is_not_a_wrong_answer(server, answer, status):
    server.reply = answer
    assert echo_job(1, model(server, "gpt-5.5-pro", max_tokens=20)).run().df["status"][0] == status


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("gpt-5.6-sol", {"temperature": 0}, "takes no temperature"),
        ("openai/gpt-6-sol", {"temperature": 0}, "takes no temperature"),
        ("gpt-5.5-pro", {"extra_body": {"seed": 1}}, "has no 'seed'"),
    ],
)
def test_a_setting_that_would_be_rejected_is_refused_before_any_call(server, name, settings, message):
    with pytest.raises(ce.EvalError, match=message):
        echo_job(1, model(server, name, **settings)).run()
    assert not server.requests


@pytest.mark.parametrize("name", ["gpt-5.6-sol", "gpt-5.5-pro"])
def test_cache_writes_are_billed(server, name):
    usage = {"prompt_tokens": 5000, "prompt_tokens_details": {"cache_write_tokens": 4000}}
    server.reply = Answer("Fine.", usage=usage)
    assert echo_job(1, model(server, name)).run().spent == pytest.approx(server.spent)
    assert server.spent > 6000 * PRICE[0] / 1e6


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("budget", "reasoning_tokens"), [(0.1, 2200), (0.5, 2200), (1, 9000), (0.2, 100), (1, 20_000)]
)
def test_reasoning_that_is_counted_apart_is_billed_and_stays_within_the_budget(
    server, budget, reasoning_tokens
):
    server.latency = 0.02
    server.reply = Answer("Fine.", thinking="Hm. " * reasoning_tokens)
    results = echo_job(40, model(server, "grok-4")).run(budget=budget)
    assert 0 < server.spent <= budget
    assert results.spent == pytest.approx(server.spent)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_reasoning_that_is_far_longer_than_its_allowance_passes_the_budget_by_one_call(server):
    server.latency = 0.05
    server.reply = Answer("Fine.", thinking="Hm. " * 150_000)
    echo_job(10, model(server, "grok-4", max_tokens=100)).run(budget=1)
    assert len(server.bodies) == 1 and server.spent > 1


@pytest.mark.parametrize("name", ["grok-3", "grok-4-fast-non-reasoning"])
def test_a_grok_that_does_not_reason_takes_a_budget(server, name):
    assert 0 < echo_job(2, model(server, name)).run(budget=1).spent < 1


@pytest.mark.filterwarnings("ignore:The run stopped early")
def test_a_server_that_bills_past_the_limit_gets_an_allowance(server):
    server.reply = Answer("Fine.", usage={"completion_tokens": 5000})
    echo_job(9, model(server, "unruly", max_tokens=10)).run(budget=0.2, concurrency=1)
    assert 0 < server.spent <= 0.2


def test_a_model_that_we_do_not_know_gets_only_what_was_asked_for_and_a_limit(server):
    server.models["claude-haiku-7"] = server.models["claude-opus-5-6"]
    prompt = ce.Prompt(system="Be brief. " * 3000, prefill="<a>", stop="</a>", prefill_optional=True)
    echo_job(2, ["claude-haiku-7", model(server, "gpt-9")], prompts=prompt).run()
    assert server.statuses == {200: 4}
    assert {frozenset(body) for body in server.bodies} == {
        frozenset({"model", "max_tokens", "system", "messages"}),
        frozenset({"model", "max_completion_tokens", "messages"}),
    }
    assert "cache_control" not in json.dumps(server.bodies)


def test_gemini_embeds_more_texts_than_one_of_its_requests_takes(server):
    db = ce.VectorDB("openai:gemini-embedding-001", base_url=f"{server.url}/v1", api_key=server.key)
    db.load_data([{"text": f"ticket{number}"} for number in range(150)])
    assert [len(body["input"]) for body in server.bodies] == [100, 50]
    for text in ("ticket0", "ticket100", "ticket149"):
        assert db.search(text, 1)[0]["metadata"]["text"] == text

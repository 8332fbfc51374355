"""Follow the advice about what a request holds, and about replies that do not come whole."""

from datetime import date

import pytest

import claude_evals as ce
from claude_evals.models.capabilities import retirement_notice
from claude_evals.prompts.classify import simple_classify
from tests.support.advice import follow, follow_by_changing, table
from tests.support.embedding import length
from tests.support.jobs import HAIKU, SONNET, echo, echo_job
from tests.support.stand_in import Answer, Failure, user_text


def tool(name):
    return {"name": name, "description": "Find it.", "input_schema": {"type": "object", "properties": {}}}


def run(model=echo, prompt=None, **options):
    return echo_job(1, model, prompts=prompt, **options).run()


def copy_input(request):
    return request.case["input"]


def with_tools(*names):
    return ce.Prompt("{{input}}", tools=[tool(name) for name in names])


def test_renaming_a_tool(server):
    follow(
        lambda: run(HAIKU, with_tools("find", "find")),
        "Two tools are named 'find'. Rename one",
        lambda: run(HAIKU, with_tools("find", "search")),
    )


@table(
    (
        {"model": lambda request: {"output": request.text, "input": "x"}},
        "a column of the cases. Rename one",
        {"model": lambda request: {"output": request.text, "sent": "x"}},
    ),
    (
        {"model": {"a": echo, "b": echo}, "baselines": {"a": copy_input}},
        "Rename a prompt, a model or a baseline",
        {"model": {"a": echo, "b": echo}, "baselines": {"c": copy_input}},
    ),
)
def test_renaming(row):
    follow_by_changing(run, *row)


def test_thinking_or_forcing_a_tool(server):
    def is_answered(thinking=None, tool_choice="auto"):
        model = ce.Model(
            HAIKU, thinking=thinking, max_tokens=2000, extra_body={"tool_choice": {"type": tool_choice}}
        )
        return run(model, with_tools("find")).df["status"].eq("ok").all()

    follow_by_changing(
        is_answered,
        {"thinking": 1024, "tool_choice": "any"},
        "Leave out one of the two",
        {"thinking": 1024},
        {"tool_choice": "any"},
    )


def test_lowering_the_effort_to_turn_thinking_off(server):
    follow_by_changing(
        lambda effort: run(ce.Model("claude-opus-5", thinking=False, effort=effort)),
        {"effort": "max"},
        "only at effort 'high' or lower",
        {"effort": "high"},
    )


def test_choosing_a_newer_model():
    today = date(2026, 12, 1)
    follow(
        lambda: retirement_notice("claude-opus-4-5", today),
        "Choose a newer model",
        lambda: retirement_notice(SONNET, today) is None,
    )


def test_leaving_out_what_the_responses_api_lacks(server):
    model = ce.Model("openai:gpt-5-pro", base_url=f"{server.url}/v1", api_key=server.key)
    follow(lambda: run(model, ce.Prompt("{{input}}", stop=["END"])), "Leave it out", lambda: run(model))


def test_trying_an_open_ended_call_without_a_budget(server):
    prompt = ce.Prompt("{{input}}", tools=[{"type": "web_search_20250305", "name": "web_search"}])
    experiment = echo_job(1, prompts=prompt)
    follow(lambda: experiment.run(budget=1), "Try a few cases without a budget", experiment.run)


def test_running_again_after_a_long_wait(server):
    server.fail(Failure(429, retry_after=3600))
    follow(lambda: run(HAIKU), "run again then", lambda: run(HAIKU))


def test_raising_a_simulated_users_max_tokens(server):
    def talk(max_tokens):
        user = ce.simulated_user("A customer.", model=ce.Model(HAIKU, max_tokens=max_tokens))
        prompt = ce.Prompt("{{input}}", follow_up=user, max_turns=2)
        return run(prompt=prompt, scorers=ce.scorers.contains("Thanks"))

    server.reply = lambda body: Answer("Thanks", stop_reason="max_tokens" if body["max_tokens"] < 9 else None)
    follow(lambda: talk(1), "Raise its model's max_tokens", lambda: talk(100))


def test_raising_a_budget_that_slows_the_run(server, monkeypatch):
    def run_within(budget, max_tokens):
        return echo_job(2, ce.Model(HAIKU, max_tokens=max_tokens)).run(budget=budget, cache=False)

    monkeypatch.setattr("claude_evals.runner.outcome.NOTICEABLE_WAIT", 0)
    server.reply, server.latency = user_text, 0.1
    follow(
        lambda: run_within(0.03, 4000),
        "raise the budget or lower max_tokens",
        lambda: run_within(1, 4000),
        lambda: run_within(0.03, 100),
    )


def test_moving_the_expected_answer_out_of_a_chat(server):
    def run_chat(chat):
        case = {"chat": chat, "label": "Hi"}
        return ce.Experiment([case], ce.Prompt("{{chat}}"), HAIKU, ce.scorers.equals("{{label}}")).run()

    chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hi"}]
    follow(lambda: run_chat(chat), "move it to a column of its own", lambda: run_chat(chat[:1]))


@table(
    ({"categories": []}, "Give a dict from label to description", {"categories": {"a": "First."}}, {}),
    ({"instructions": 7}, "such as 'If unsure, choose Other.'", {"instructions": "If unsure, choose Other."}),
)
def test_describing_categories(row):
    follow_by_changing(lambda categories=("a", "b"), **options: simple_classify(categories, **options), *row)


@pytest.mark.parametrize("texts", [["Late", "Lost"], ["Late"]])
def test_filling_in_or_removing_an_example(texts):
    def load(texts):
        return len(ce.VectorDB(length).load_data([{"text": text, "label": "a"} for text in texts]))

    follow(lambda: load(["Late", ""]), "Fill it in, or remove the row", lambda: load(texts))


def test_using_one_embedder_for_examples_and_queries():
    def search(query_size):
        def embed(texts):
            return [[1.0] * (query_size if text == "Where?" else 2) for text in texts]

        return ce.VectorDB(embed).load_data([{"text": "Late", "label": "a"}]).search("Where?")

    follow(lambda: search(3), "Use one embedder for both", lambda: search(2))

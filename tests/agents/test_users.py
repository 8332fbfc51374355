"""The user's further turns come from a list, a function or a simulated user."""

import json
import re

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU
from tests.support.stand_in import Answer, user_text
from tests.support.stand_in.wire import blocks, by_turn
from tests.support.tool_runs import CASE, double, is_user, run


@pytest.mark.parametrize(
    ("model", "cell"),
    [
        (HAIKU, ["Why?", "Thanks"]),
        ("claude-sonnet-5-6", '["Why?", "Thanks"]'),
        ("openai:small", "['Why?', 'Thanks']"),
    ],
    indirect=["model"],
)
def test_fixed_turns_follow_one_another(server, model, cell):
    results = run(
        ce.Prompt(follow_up="{{turns}}"),
        cases=[CASE | {"turns": cell}, {"id": "q2", "input": "Hi"}],
        models=model,
    )
    assert results.df["output"].tolist() == ["Thanks", "Hi"] and results.df["trace.turns"].tolist() == [3, 1]
    said = [blocks(message["content"])[-1]["text"] for message in results.df["trace.messages"][0]]
    assert said == ["Hello", "Hello", "Why?", "Why?", "Thanks", "Thanks"]


def test_a_turn_from_a_case_is_never_a_template(server):
    cases = [CASE | {"turns": "[urgent] {{input}}"}]
    for follow_up in ("{{turns}}", ["{{turns}}"]):
        assert run(ce.Prompt(follow_up=follow_up), cases=cases).df["output"][0] == "[urgent] {{input}}"


def test_a_function_chooses_the_next_turn_and_an_empty_reply_does_not_end_it(server):
    server.reply = lambda body: "Sure." if user_text(body) == "Hello again" else ""

    def insist(trace, case):
        return None if trace.messages[-1]["content"] else f"{case['input']} again"

    row = run(ce.Prompt(follow_up=insist)).df.iloc[0]
    assert (row["status"], row["output"], row["trace.turns"]) == ("ok", "Sure.", 2)


def test_a_simulated_user_sees_only_what_a_user_would_and_costs_apart(server):
    agent = by_turn(Answer(thinking="Hmm.", tools=[("double", {"number": 21})]), "Which order?", "Refunded.")
    user = by_turn(None, "Order 7.", "[END]")
    server.reply = lambda body: (user if is_user(body) else agent)(body)
    customer = ce.simulated_user("You ask about {{id}}.", model="claude-sonnet-5-6")
    results = run(ce.Prompt(system="Secret rules.", tools=[double], follow_up=customer))
    assert results.calls["purpose"].tolist() == ["answer", "answer", "user", "answer", "user"]
    seen = json.dumps([body for body in server.bodies if is_user(body)])
    assert "You ask about q1." in seen and not re.search("Secret|Hmm|double|42", seen)
    line, costs = results.summary().iloc[0], results.calls.groupby("purpose")["cost"].sum()
    assert [line["cost"], line["user_cost"]] == pytest.approx([costs["answer"], costs["user"]])
    assert results.spent == pytest.approx(server.spent) == pytest.approx(costs.sum())
    assert "simulated user" in repr(results) and results.df["output"][0] == "Refunded."


@pytest.mark.parametrize(
    ("said", "status", "turns"),
    [
        ("**[END]**", "ok", 1),
        ("Yes, do. [END]", "ok", 2),
        ("More!", "truncated", 3),
        ("", "error", 1),
        (Answer(stop_reason="refusal"), "error", 1),
    ],
)
def test_how_a_simulated_conversation_ends(server, said, status, turns):
    server.reply = lambda body: said if is_user(body) else "Well?"
    row = run(ce.Prompt(follow_up=ce.simulated_user("A customer.", model=HAIKU), max_turns=3)).df.iloc[0]
    assert (row["status"], row.get("trace.turns")) == (status, turns)
    assert status != "error" or "The simulated user" in row["error"]

"""A system message in mid-conversation stays there for the models that allow it."""

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU
from tests.support.stand_in.wire import blocks
from tests.support.tool_runs import is_user, run

ROLES = {"s": "system", "u": "user", "a": "assistant"}


def chat(letters):
    return [{"role": ROLES[letter], "content": f"{letter}{number}"} for number, letter in enumerate(letters)]


def texts(messages):
    return [blocks(message["content"])[0]["text"] for message in messages]


@pytest.mark.parametrize(
    ("model", "letters", "system", "sent"),
    [
        ("claude-sonnet-5-6", "susau", "s0", ["u1", "s2", "a3", "u4"]),
        ("claude-sonnet-5-6", "suasu", "s0", ["u1", "a2", "u4", "s3"]),
        ("claude-opus-4-8", "suasus", "s0", ["u1", "a2", "u4", "s3\n\ns5"]),
        (HAIKU, "suasu", "s0\n\ns3", ["u1", "a2", "u4"]),
    ],
)
def test_claude_gets_it_where_it_accepts_it(server, model, letters, system, sent):
    def keeps_its_place(output, case, trace):
        return (trace.system, texts(trace.messages[:-1])) == (system, sent)

    results = run(ce.Prompt(), keeps_its_place, [{"input": chat(letters)}], model)
    [body] = server.bodies
    assert (blocks(body["system"])[0]["text"], texts(body["messages"])) == (system, sent)
    assert results.df["error"][0] is None and results.df["passed"][0]
    assert ce.load_results(results.save("run.jsonl")).rescore(keeps_its_place).df["passed"][0]


def test_other_models_and_functions_get_it_as_it_was_written(server):
    cases = [{"input": chat("suasu")}]
    run(ce.Prompt(), None, cases, ce.Model("openai:small", base_url=f"{server.url}/v1", api_key=server.key))
    assert server.bodies[0]["messages"] == chat("suasu")
    output = run(ce.Prompt(), None, cases, lambda request: " ".join(texts(request.messages))).df["output"][0]
    assert output == "u1 a2 s3 u4"


def test_a_simulated_user_does_not_see_it(server):
    server.reply = lambda body: "[END]" if is_user(body) else "Hello."
    prompt = ce.Prompt(follow_up=ce.simulated_user("A buyer.", model=HAIKU))
    run(prompt, None, [{"input": chat("uaus")}], "claude-sonnet-5-6")
    assert is_user(server.bodies[-1]) and "s3" not in str(server.bodies[-1]["messages"])

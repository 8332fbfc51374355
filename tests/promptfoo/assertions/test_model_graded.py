"""These tests cover `claude_evals.promptfoo.assertions.model_graded`."""

import json

import pytest

import claude_evals as ce
from tests.support.projects import HAIKU, asserting, load, rows
from tests.support.stand_in import StandIn


def test_closed_questions_and_faithfulness_use_our_scorers():
    asked = []

    def grader(request):
        asked.append(request)
        if "claims" not in json.dumps(request.schema):
            return json.dumps({"comment": "Marked.", "quality": int("polite" in request.system)})
        claims = [
            {"claim": "a", "evidence": "", "supported": found} for found in (True, "Lyon" in request.text)
        ]
        return json.dumps({"claims": claims})

    found = json.dumps({"answer": "Paris", "found": ["Lyon is big"]})
    from_reply = {
        "type": "context-faithfulness",
        "threshold": 1,
        "contextTransform": "JSON.parse(output).found",
    }
    tests = [
        *asserting({"type": "model-graded-closedqa", "value": "is polite"}),
        *asserting({"type": "model-graded-closedqa", "value": "is in French"}),
        *asserting({"type": "g-eval", "value": "is polite"}),
        *asserting(
            {"type": "context-faithfulness"}, vars={"text": "Hi", "query": "Where?", "context": "Nice"}
        ),
        *asserting(from_reply, text=found, options={"transform": "JSON.parse(output).answer"}),
        *asserting({"type": "context-recall", "value": "Lyon"}, vars={"text": "Hi", "context": "Nice"}),
    ]
    with StandIn() as server:
        server.reply = lambda body: grader(
            ce.Request(body["messages"], system=json.dumps(body["system"]), schema=body["output_config"])
        )
        options = {"provider": {"id": HAIKU, "config": {"apiKey": server.key, "apiBaseUrl": server.url}}}
        experiment = load(tests=tests, defaultTest={"options": options})
        assert experiment.estimate().df["judge_calls"].sum() == 6
        df = experiment.run().df
    assert df["score"].tolist() == [1, 0, 0.1, 0.5, 1, 1]
    assert df["passed"].tolist() == [True, False, False, True, True, True]
    assert any("Where?" in request.text and "Nice" in request.text for request in asked)
    df = rows(tests=asserting({"type": "context-faithfulness"}), defaultTest={"options": options})
    assert "has no context" in df["error"][0]


def grader(body):
    text = json.dumps(body["messages"])
    if "Paris" in text:
        return json.dumps({"comment": "Compared.", "category": "D" if "Rome" in text else "B"})
    return (
        "Looks right to me."
        if "vague" in text
        else json.dumps({"reason": "Graded.", "pass": True, "score": 0.6})
    )


def test_graded_assertions(server):
    server.reply = grader
    rubric, facts = (
        {"type": "llm-rubric", "value": "Greets with {{text}}"},
        {"type": "factuality", "value": "Paris"},
    )
    tests = [
        *asserting(rubric),
        *asserting(rubric | {"threshold": 0.7}),
        *asserting(rubric | {"type": "not-llm-rubric"}),
        *asserting(facts, rubric, text="France"),
        *asserting(facts, text="Rome"),
        *asserting(facts, text="France", options={"factuality": {"superset": 0}}),
        *asserting(rubric, rubric | {"value": "vague"}, text="Hello"),
        *asserting(rubric, options={"provider": HAIKU, "rubricPrompt": "Is {{output}} as in '{{rubric}}'?"}),
    ]
    experiment = load(tests=tests)
    assert experiment.estimate().df["judge_calls"].sum() == 10
    df = experiment.run(budget=5).df
    assert df["passed"].fillna(False).tolist() == [True, False, False, True, False, False, False, True]
    assert df["score"].fillna(-1).tolist() == pytest.approx([0.6, 0.6, 0.4, 0.8, 0, 0, -1, 0.6])
    assert df["status"][6] == "error" and "Looks right to me." in df["error"][6] and df["judge_cost"][0] > 0
    [custom] = [body for body in server.bodies if body["model"] != "claude-sonnet-5"]
    assert custom["messages"][0]["content"] == "Is Hi as in 'Greets with Hi'?"
    asked = len(server.requests)
    experiment.run()
    assert len(server.requests) == asked + 3  # only the unreadable one, three times

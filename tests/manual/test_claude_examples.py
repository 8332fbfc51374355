"""The manual's examples that would cost money, run against the stand-in on files like the reader's."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.recipes import code_blocks, run_code
from tests.support.searches import made_up_cases
from tests.support.stand_in import user_text

QUEUES = ["billing", "delivery"] * 4 + ["billing", "fraud"]


def test_scoring_your_own_task(server):
    sums = [{"question": f"What is {number} + 1?", "answer": number + 1} for number in range(10)]
    pd.DataFrame(sums).to_excel("cases.xlsx", index=False)

    def reply(body):
        text = user_text(body)
        answer = int(re.search(r"\d+", text)[0]) + 1
        return f"I add one. The answer is {answer}." if "Work it out" in text else "0"

    server.reply = reply
    results = run_code(code_blocks("scoring", "Score your own task")[0])["results"]
    assert results.summary()["passed"].to_dict() == {"direct": 0, "step by step": 10}


def write_log(path, numbers, model, cost):
    """Write a log in which every reply is right."""
    queues = [QUEUES[number % len(QUEUES)] for number in numbers]
    tickets = [f"Ticket {number} on {queue}" for number, queue in zip(numbers, queues, strict=True)]
    log = pd.DataFrame({"input": tickets, "reply": queues, "label": queues, "model": model, "cost": cost})
    log.to_csv(path, index=False)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The budget cannot cover")
@pytest.mark.parametrize("knows_fraud", [True, False])
def test_changing_model_on_your_own_traffic(server, knows_fraud):
    write_log("log.csv", [*range(300), 0], "claude-sonnet-5-6", cost=0.003)  # One ticket came twice.
    write_log("next_week.csv", range(300, 600), "claude-haiku-4-5", cost=0.001)

    def reply(body):
        queue = user_text(body).split()[-1]
        return "billing" if queue == "fraud" and not knows_fraud else queue

    server.reply = reply
    names = run_code("\n".join(code_blocks("changing_model", "Test a move on your own traffic")))

    assert [body["model"] for body in server.bodies] == ["claude-haiku-4-5"] * 300
    assert names["swap"].within_margin is knows_fraud and names["swap"].cases == 301
    assert names["settled"].recommend().variant == ("cheaper" if knows_fraud else "current")
    assert names["fraud"].difference == (0 if knows_fraud else -1)
    assert names["since_the_move"].difference == 0


@pytest.mark.slow
def test_improving_your_own_prompt(server):
    pd.DataFrame(made_up_cases(100, seed=0))[["text"]].assign(label="Billing").to_csv(
        "tickets.csv", index=False
    )

    def reply(body):
        if body["model"] == "claude-sonnet-5-6":
            return "```\nReply with the category, which is often Billing.\n```"
        return "Billing" if "often Billing" in str(body.get("system")) else "Other"

    server.reply = reply
    names = run_code(code_blocks("improving", "Improve your own prompt")[0])
    assert names["better"].verdict == "better" and "often Billing" in names["prompt"].system
    assert "Use the new prompt" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Only .* are held out")
def test_getting_a_better_judge(server):
    cases = [{"id": f"q{number}", "input": f"Question {number}", "reference": "Fine"} for number in range(40)]
    replies = {"terse": "Nonsense", "thorough": "Fine"}
    prompts = {name: ce.Prompt("{{input}}", system=reply) for name, reply in replies.items()}
    results = ce.Experiment(cases, prompts, lambda request: request.system).run()
    labels = [
        {"case_id": case["id"], "variant": name, "acceptable": name == "thorough"}
        for case in cases
        for name in replies
    ]

    def reply(body):
        """The judge minds nonsense only once the proposer has put that in its rubric."""
        system, text = str(body.get("system")), user_text(body)
        if body["model"] == "claude-sonnet-5-6":
            return "```\nThe answer is right, and is no nonsense.\n```"
        if "quality" not in system:
            better = "first" if text.rindex("Fine") < text.index("Nonsense") else "second"
            return json.dumps({"comment": "Seen.", "better": better})
        is_bad = "no nonsense" in system and "Nonsense" in text
        return json.dumps({"comment": "Seen.", "quality": 0 if is_bad else 10})

    server.reply = reply
    names = run_code("\n".join(code_blocks("judging", "Get a better judge")), results=results, labels=labels)
    assert names["rejudged"].summary()["passed"].to_dict() == {"terse": 40, "thorough": 40}
    assert names["improved"].summary()["passed"].to_dict() == {"terse": 0, "thorough": 40}
    assert '"thorough" won 40' in " ".join(str(names["preference"]).split())

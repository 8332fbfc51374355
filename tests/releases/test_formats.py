"""Stored files open whole. `python -m tests.releases.test_formats` wrote those of version 2, in its release."""

import shutil
import tempfile
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.agents import Counter, counting, counting_job
from tests.support.jobs import HAIKU
from tests.support.paths import FORMATS
from tests.support.stand_in import StandIn

PORT = 8765  # the endpoint is part of a cache key
BILL = 0.003754  # by the stand-in's own count


def agent_job(**settings):
    return counting_job(2, 3, ce.Model(HAIKU, base_url=f"http://127.0.0.1:{PORT}", **settings), tools=Counter)


def function_job(function):
    cases = [{"id": "q1", "input": "退款到了吗？", "relevant": "refunds"}]
    scorer = ce.scorers.retrieval("{{relevant}}", retrieved="{{retrieved}}")
    return ce.Experiment(cases, models={"app": ce.Model(function, version="1")}, scorers=scorer)


def application(request):
    return {"output": "已退款 ✅", "cost": 0.25, "retrieved": ["refunds", "returns"]}


def test_a_saved_prompt_opens_and_a_later_format_is_refused():
    request = ce.load_prompt(FORMATS / "prompt-1.json").render({"text": "退款"})
    assert (request.text, request.system, list(request.stop)) == ("Ticket: 退款", "Name the team.", ["."])
    Path("later.json").write_text('{"version": 2, "user": "Hi"}')
    with pytest.raises(ce.EvalError, match="newer claude_evals"):
        ce.load_prompt("later.json")


def test_a_stored_agent_keeps_its_conversations_calls_and_bill():
    run = ce.load_results(FORMATS / "run-2-agent.jsonl")
    assert run.df[["passed", "trace.turns", "trace.tool_calls"]].to_numpy().tolist() == [[True, 3, 2]] * 2
    assert run.calls["case_id"].tolist() == ["c0"] * 3 + ["c1"] * 3
    assert [run.spent, run.df["cost"].sum(), run.calls["cost"].sum()] == pytest.approx([BILL] * 3)
    twice = ce.scorers.tool_calls([{"name": "add", "input": {"amount": 1}}] * 2)
    assert run.rescore(twice).df["passed"].all()


def test_a_stored_application_keeps_what_it_returned():
    run = ce.load_results(FORMATS / "run-2-function.jsonl")
    assert run.df[["output", "cost"]].iloc[0].tolist() == ["已退款 ✅", 0.25]
    assert run.rescore(ce.scorers.retrieval("returns", retrieved="{{retrieved}}")).df["passed"].all()


@pytest.mark.parametrize("name", ["replies-2.sqlite", "replies-2.jsonl"])
def test_stored_turns_and_returned_values_are_hits(name):
    if name.endswith(".sqlite"):
        cache = shutil.copy(FORMATS / name, name)
    else:
        (cache := ce.Cache()).load(FORMATS / name)
    agent = agent_job().run(cache=cache)  # it has no key, so it cannot send a call
    assert agent.df["passed"].all() and agent.calls["cached"].tolist() == [True] * 6
    assert agent.df["cost"].sum() == pytest.approx(BILL)
    assert function_job(application).run(cache=cache).df[["passed", "cached"]].all(axis=None)


def test_a_run_of_format_3_keeps_its_labels_failure_modes_and_traces():
    run = ce.load_results(FORMATS / "run-3-labelled.jsonl")
    columns = [
        "passed",
        "uncorrected.passed",
        "labels.acceptable",
        "labels.sample",
        "labels.note",
        "labels.tags",
    ]
    assert run.df[columns].iloc[0].tolist() == [False, True, False, "given", "Too curt", "tone, short"]
    assert run.df[["failure.mode", "failure.comment"]].iloc[0].tolist() == ["curt", "It gives no reason."]
    assert run.df["trace.tool_defaults"][0] == {"refund": {"notify": True}}
    assert run.df["trace.sent"][1] == [{"role": "system", "content": "Be brief."}]
    assert run.df["trace.tool_calls"].tolist() == [1, 0] and run.df["returned.sources"][1] == ["refunds"]
    assert run.summary()["pass_rate"].to_dict() == {"agent": 0, "app": 1}
    assert run.info["variants"]["app"]["own_prompt"] and len(run.calls) == 3
    assert run.rescore(ce.scorers.equals("no")).df["passed"].tolist() == [False, True]


if __name__ == "__main__":
    with StandIn(port=PORT) as server, tempfile.TemporaryDirectory() as folder:
        server.reply, cache = counting, ce.Cache(Path(folder) / "replies.sqlite")
        agent_job(api_key=server.key).run(cache=cache).save(FORMATS / "run-2-agent.jsonl")
        function_job(application).run(cache=cache).save(FORMATS / "run-2-function.jsonl")
        cache.export(FORMATS / "replies-2.jsonl")
        ce.Cache(FORMATS / "replies-2.sqlite").load(FORMATS / "replies-2.jsonl")
        print("BILL =", server.spent)

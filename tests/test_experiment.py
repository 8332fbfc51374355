import asyncio
import json
import subprocess
import sys

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo, echo_job
from tests.support.stand_in import user_text


def test_the_main_job_puts_all_five_temperatures_on_the_wire(server):
    tickets = ce.datasets.tickets()
    db = ce.VectorDB("voyage-4", base_url=f"{server.url}/v1", api_key=server.key).load_data(tickets.train)
    spent_before_the_run = server.spent
    server.reply = lambda body: (
        "Billing Disputes</category> and more"
        if "stop_sequences" in body
        else "Maybe <category>Other</category></scratchpad><category>Billing Disputes</category>"
    )
    results = ce.Experiment(
        cases=tickets.test[:20],
        prompts={
            "simple": ce.prompts.simple_classify(tickets.categories),
            "rag": ce.prompts.rag_classify(tickets.categories, db),
            "rag+cot": ce.prompts.rag_chain_of_thought_classify(tickets.categories, db),
        },
        models=ce.grid(HAIKU, temperature=[0, 0.2, 0.4, 0.6, 0.8]),
        transform=ce.extract_tag("category"),
        scorers={"correct": ce.scorers.equals("{{label}}")},
    ).run(budget=5.00)
    assert server.temperatures == dict.fromkeys([0, 0.2, 0.4, 0.6, 0.8], 60)
    assert sum(call.path == "/v1/embeddings" for call in server.requests) == 2
    assert set(results.df["output"]) == {"Billing Disputes"}
    summary = results.summary()
    assert list(summary.index[[0, 6, 14]]) == ["simple | T=0", "rag | T=0.2", "rag+cot | T=0.8"]
    assert set(summary["passed"]) == {(tickets.test["label"][:20] == "Billing Disputes").sum()}
    assert results.spent == pytest.approx(server.spent - spent_before_the_run)
    assert 0 < results.spent - summary["cost"].sum() < 0.001  # The embedded queries belong to no row.
    assert results.info["embedders"] == ["voyage-4"]


def test_text_in_a_case_is_never_a_template(server):
    text = "My mail says {{name}} and {# x"
    ce.Experiment([{"ticket": text, "name": "no"}], "Sort: {{ticket}}", HAIKU).run()
    assert user_text(server.bodies[0]) == f"Sort: {text}"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prompts": "{{inptu}}"}, "c0.*Did you mean 'input'.*id, input"),
        ({"prompts": "{input}"}, "two braces"),
        ({"prompts": 7}, "A prompt is"),
        ({"prompts": lambda case: 1 / (case["id"] != "c2") and "x"}, "c2 .*: ZeroDivisionError"),
        ({"scorers": ce.scorers.equals("{{label}}")}, "no column 'label'"),
        ({"scorers": lambda: True}, r"\(output, case\)"),
        ({"scorers": ce.scorers.judge(model=ce.Model("claude-opus-5-5", temperature=0))}, "no temperature"),
        ({"scorers": ce.scorers.judge(model="openai:gpt-5")}, "OPENAI_API_KEY"),
        ({"transform": "strip"}, "transform is"),
        ({"repeats": 0}, "repeats is"),
        ({"repeats": 10**9}, "Split it up"),
        ({"models": []}, "nothing to run"),
        ({"models": "haiku"}, "none of"),
        ({"baselines": {HAIKU: echo}}, "Two variants"),
        ({"baselines": [echo]}, "baselines is"),
    ],
)
def test_a_mistake_stops_the_run_before_any_call(server, options, message):
    with pytest.raises(ce.EvalError, match=message):
        echo_job(3, **options).run()
    assert not server.requests


def test_a_case_column_that_clashes_keeps_its_values():
    df = ce.Experiment([{"input": "Hi", "score": "high", "model": "T"}], models=echo).run().df
    assert (df["case.score"][0], df["case.model"][0], df["model"][0]) == ("high", "T", "echo")


def test_async_models_run_together_and_a_cancelled_run_keeps_its_rows():
    async def main():
        waiting = asyncio.Event()

        async def model(request):
            if request.case["id"] == "c2":
                await asyncio.sleep(0.1)
                waiting.set()
                await asyncio.sleep(600)
            return request.text

        job = echo_job(3, model)
        task = asyncio.create_task(job.arun())
        await waiting.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError), pytest.warns(UserWarning, match="interrupted"):
            await task
        return job.results

    assert list(asyncio.run(main()).df["status"]) == ["ok", "ok", "skipped"]


def test_baselines_stand_beside_the_models_and_cost_nothing(server):
    examples = [{"text": f"t{number}", "label": "A" if number else "B"} for number in range(5)]
    cases = pd.DataFrame({"input": ["A", "A", "B"], "label": ["A", "A", "B"]})
    baselines = ce.baselines(examples, k=[])
    job = ce.Experiment(cases, None, HAIKU, ce.scorers.equals("{{label}}"), baselines=baselines)
    assert list(job.estimate().df["calls"]) == [2, 0, 0]
    summary = job.run().summary()
    assert list(summary.index) == [HAIKU, "random", "majority"]
    assert list(summary.loc["majority", ["passed", "cost"]]) == [2, 0]


def test_no_key_reaches_anything_stored(server, tmp_path):
    server.key = key = "sk-secret-4242"
    server.fail(None, 400)
    model = ce.Model(HAIKU, api_key=key, extra_headers={"x-proxy-token": key})
    server.reply = json.dumps({"comment": "Fine.", "quality": 9})
    results = echo_job(3, model, scorers=ce.scorers.judge("Good.", model=model)).run()
    results.archive(tmp_path / "runs")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) > 4 and not any(key.encode() in path.read_bytes() for path in files)
    assert key not in repr(model) + repr(results)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, claude_evals; print({'anthropic', 'numpy', 'pandas', 'voyageai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
    assert all(getattr(ce, name) for name in ce.__all__)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"price": ce.Price(1, 5)}, "reports no tokens"),
        ({"timeout": None}, "seconds"),
        ({"extra_headers": {"a": 1}}, "text"),
    ],
)
def test_a_model_setting_that_cannot_work_is_refused(settings, message):
    with pytest.raises(ce.EvalError, match=message):
        echo_job(1, ce.Model(echo, **settings)).run()


def test_a_chinese_id_column_names_the_cases():
    assert list(ce.Experiment([{"编号": "甲1", "input": "你好"}], models=echo).run().df["case_id"]) == ["甲1"]

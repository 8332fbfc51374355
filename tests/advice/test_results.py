"""Each test provokes a message, reads its advice, does what it says, and checks that this helped."""

import json
import warnings
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import claude_evals as ce
from tests.support.jobs import HAIKU, SONNET, echo, echo_job
from tests.support.stand_in import Answer, user_text

SAME = ce.scorers.equals("{{input}}")


@contextmanager
def error_says(advice):
    with pytest.raises(ce.EvalError) as raised:
        yield
    assert advice in str(raised.value)


def printed(shown):
    return " ".join(repr(shown).split())


def wrong_on_odd(request):
    return "No." if int(request.text.split()[1]) % 2 else request.text


def two_variants(size=12, **options):
    return echo_job(size, {"a": echo, "b": wrong_on_odd}, **options)


def passes(experiment, **options):
    return experiment.run(**options).df["passed"].all(skipna=False)


def test_reading_cases():
    results = two_variants(24).run()
    assert 'results.show(only="failed")' in printed(results)
    assert "Showing the first 10; most= shows more" in repr(results.show(only="failed"))
    assert repr(results.show(only="failed", most=12)).count("=== Case") == 12
    assert "pass this table to results.show()" in results.failures()._repr_html_()
    assert "12 cases" in repr(results.show(results.failures()))
    with error_says('use only="failed"'):
        results.show(variants="b", only="disagree")
    assert "12 cases" in repr(results.show(variants="b", only="failed"))


def test_reading_errors():
    results = echo_job(3, lambda request: request.text if "0" not in request.text else 1 / 0).run()
    assert 'results.show(only="errors")' in printed(results)
    assert "ZeroDivisionError" in repr(results.show(only="errors"))


def test_adding_a_scorer():
    results = two_variants(scorers=[]).run()
    with error_says("results.rescore(scorers)"):
        results.recommend()
    assert results.rescore(SAME).recommend().variant == "a"


def test_naming_a_scorer_that_only_reports():
    results = two_variants(scorers={"same": ce.scorers.report_only(SAME)}).run()
    with error_says('scorer="same"'):
        results.compare("a", "b")
    assert results.compare("a", "b", scorer="same").difference == -0.5


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_giving_two_runs_the_same_scorers():
    old, new = echo_job(6, echo, scorers=ce.scorers.contains("7")).run(), echo_job(6, echo).run()
    assert "Use rescore() to give both runs the same ones" in printed(new.compare(old))
    comparison = new.compare(old.rescore(SAME))
    assert comparison.difference == 0 and "rescore" not in printed(comparison)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_comparing_different_cases():
    old = ce.Experiment([{"input": f"Old {number}"} for number in range(6)], None, echo, scorers=SAME).run()
    new = echo_job(6, echo).run()
    with error_says("paired=False"):
        new.compare(old)
    assert new.compare(old, paired=False).difference == 0


def test_comparing_two_runs():
    old, new = echo_job(6, echo).run(), echo_job(6, echo).run()
    with error_says("new.compare(old)"):
        new.compare(old, new)
    assert new.compare(old).cases == 6


def test_splitting_one_variant():
    results = echo_job(4, echo).run()
    with error_says("summary(by=...)"):
        results.compare(by="input")
    assert len(results.summary(by="input")) == 4


def test_choosing_rows():
    results = two_variants().run()
    with error_says('where(language="de")'):
        results.where("Ticket 1")
    assert len(results.where(input="Ticket 1").df) == len(results.where(results.df["id"] == "c1").df) == 2


def test_giving_a_margin():
    with error_says('only with until="settled". Otherwise give it to recommend()'):
        two_variants().run(margin=0.05)
    assert two_variants(60).run(until="settled", margin=0.05).recommend(margin=0.05).variant == "a"
    assert two_variants(60).run().recommend(margin=0.05).variant == "a"


def test_saving_and_exporting():
    results = two_variants().run()
    with error_says("use export() or report()"):
        results.save("run.csv")
    assert len(pd.read_csv(results.export("run.csv"))) == 24
    with error_says("for the whole run use save()"):
        results.export("run.jsonl")
    assert len(ce.load_results(results.save("run.jsonl")).df) == 24
    with error_says("Give the one that results.archive() writes to"):
        ce.history("run.jsonl")
    results.archive("runs")
    assert "a" in printed(ce.history("runs"))


def test_going_on_after_the_budget_is_used_up(server):
    job = echo_job(40, ce.Model(HAIKU, max_tokens=5))
    with pytest.warns(UserWarning, match="Run again to go on from the cache"):
        done = job.run(budget=0.0004).df["passed"].sum()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert 0 < done < job.run(budget=0.0004).df["passed"].sum()
    assert passes(job) and len(server.bodies) == 40


def test_raising_a_budget_that_covers_no_case(server):
    job = echo_job(2)
    with error_says("Raise the budget, or shorten the input: see estimate()"):
        job.run(budget=1e-7)
    assert passes(job, budget=job.estimate().worst)


def test_raising_max_tokens(server):
    server.reply = lambda body: (
        Answer("Ticket", stop_reason="max_tokens") if body["max_tokens"] < 9 else user_text(body)
    )
    assert "Raise max_tokens" in printed(echo_job(2, ce.Model(HAIKU, max_tokens=1)).run())
    assert passes(echo_job(2, ce.Model(HAIKU, max_tokens=100)))


def test_giving_a_price(server):
    options = {"base_url": f"{server.url}/v1", "api_key": server.key}
    with error_says("Model(..., price=Price(3, 15))"):
        echo_job(1, ce.Model("openai:own", **options)).run(budget=1)
    with error_says("Price(input, output)"):
        ce.Model("openai:own", price=3)
    assert passes(echo_job(1, ce.Model("openai:own", price=ce.Price(3, 15), **options)), budget=5)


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


def test_attaching_a_file(server):
    Image.new("RGB", (8, 8)).save("scan.png")
    with error_says("Attach the file with files="):
        ce.Experiment([{"path": "scan.png"}], "Describe {{path}}", HAIKU).run()
    with error_says("attach the file with files="):
        ce.Experiment([{"path": Path("scan.png").read_bytes()}], "Describe {{path}}", HAIKU).run()
    for cell in ("scan.png", Path("scan.png").read_bytes()):
        ce.Experiment([{"path": cell}], ce.Prompt("Describe it.", files="{{path}}"), HAIKU).run(cache=False)
        assert '"image"' in json.dumps(server.bodies[-1])
    ce.Experiment([{"path": "scan.png"}], lambda case: f"Describe {case['path']}", HAIKU).run()
    assert user_text(server.bodies[-1]) == "Describe scan.png"


def test_naming_a_tag():
    with error_says("extract_tag('category')"):
        ce.extract_tag("<category>")
    assert ce.extract_tag("category")("<category>Billing</category>") == "Billing"


def test_choosing_a_sheet():
    with pd.ExcelWriter("cases.xlsx") as workbook:
        for name in ("first", "second"):
            pd.DataFrame({"input": [name]}).to_excel(workbook, sheet_name=name, index=False)
    with error_says("read_cases(path, sheet='first')"):
        ce.read_cases("cases.xlsx")
    assert len(ce.read_cases("cases.xlsx", sheet="first")) == 1


def test_naming_the_reply_in_a_log():
    Path("log.jsonl").write_text(json.dumps({"asked": "Hi", "said": {"words": "Hello"}}), encoding="utf-8")
    with error_says("name it with output="):
        ce.score_logs("log.jsonl")
    logs = ce.score_logs("log.jsonl", output="said.words")
    assert "results.rescore(scorers)" in printed(logs)
    assert logs.rescore(ce.scorers.equals("Hello")).df["passed"].all(skipna=False)


def test_returning_the_messages_of_an_application():
    def no_tools(output, case, trace):
        return not trace.tool_calls

    assert 'under "messages" ([] if it called none)' in printed(echo_job(1, echo, scorers=no_tools).run())
    assert passes(echo_job(1, lambda request: {"output": "Hi", "messages": []}, scorers=no_tools))


def test_plotting_a_run_without_costs(server):
    unpriced = echo_job(2, ce.Model("openai:own", base_url=f"{server.url}/v1", api_key=server.key)).run()
    with error_says("plot.tokens()"):
        unpriced.plot.cost()
    assert unpriced.plot.tokens().patches
    with error_says('return its dollars under "cost"'):
        echo_job(2, echo).run().plot.cost()
    assert echo_job(2, lambda request: {"output": request.text, "cost": 0.01}).run().plot.cost().has_data()

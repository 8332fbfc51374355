"""Runs that stop once their question is settled."""

import asyncio
import random

import pytest

import claude_evals as ce
from claude_evals.client import batch_results, batches
from tests.support.jobs import HAIKU, SONNET, echo_job, ticket_number
from tests.support.stand_in import user_text
from tests.support.verdicts import printed


def contest(size, rates, asked=None):
    """An experiment whose models pass with these chances, and agree on which cases are hard."""

    def model_with(name, rate):
        async def model(request):
            if asked is not None:
                asked.append(name)
            draw = random.Random(request.text).random()
            return {"output": request.text if draw < rate else "wrong", "cost": 0.01}

        return model

    return echo_job(size, {name: model_with(name, rate) for name, rate in rates.items()})


def test_a_clear_lead_stops_early_and_says_what_it_saved():
    asked = []
    results = contest(1000, {"good": 0.9, "poor": 0.7}, asked).run(until="settled")

    until = results.info["until"]
    assert until["cases_run"] in (100, 200) and len(asked) == len(results.df) == 2 * until["cases_run"]
    assert until["calls_saved"] == 2000 - len(asked)
    assert until["dollars_saved"] == pytest.approx(0.01 * until["calls_saved"])
    assert printed(results).count(f"Stopping there saved {until['calls_saved']:,} calls and about $") == 1
    assert results.info["stopped"] is None and results.summary()["coverage"].eq(1).all()
    assert (results.recommend().variant, results.recommend().decision) == ("good", "ship")


def test_verdicts_allow_for_the_stopping_on_any_machine():
    results = contest(1000, {"good": 0.9, "poor": 0.7}).run(until="settled")
    as_if_planned = ce.Results(results.df).compare("poor", "good")
    loaded = ce.load_results(results.save("run.jsonl"))

    found = results.compare("poor", "good")
    assert 0 < found.low < as_if_planned.low and "99.8% interval" in printed(found)
    assert loaded.compare("poor", "good").low == found.low
    assert loaded.recommend().reason == results.recommend().reason


def test_a_question_that_stays_open_uses_every_case_and_the_last_level():
    results = contest(100, {"a": 0.8, "b": 0.8}).run(until="settled")

    assert len(results.df) == 200 and results.info["until"]["calls_saved"] == 0
    assert results.recommend().decision == "lean" and "96% interval" in printed(results.compare("a", "b"))


def test_the_margin_is_that_of_the_printed_verdict():
    results = contest(1000, {"a": 0.8, "b": 0.8}).run(until="settled", margin=0.1)

    assert results.info["until"]["cases_run"] <= 200 and 'Ship "a".' in printed(results)
    assert "recommend(margin=0.1)" in printed(results.recommend())


@pytest.mark.slow
def test_it_stops_for_none_only_once_that_is_shown():
    hopeless = contest(500, {"a": 0.1, "b": 0.2}).run(until="settled")
    borderline = contest(200, {"a": 0.45}).run(until="settled")

    assert hopeless.info["until"]["cases_run"] <= 100 and hopeless.recommend().decision == "none"
    assert borderline.info["until"]["cases_run"] == 200


@pytest.mark.slow
def test_a_race_drops_variants_on_the_way():
    asked = []
    experiment = contest(1000, {"a": 0.9, "b": 0.9, "poor": 0.2}, asked)

    results = asyncio.run(experiment.arun(until="settled", margin=0.02, race=True))

    saved = results.info["until"]["calls_saved"] + results.info["race"]["calls_saved"]
    assert list(results.info["race"]["dropped"]) == ["poor"] and asked.count("poor") == 25
    assert results.info["until"]["stopped_early"] and results.recommend().decision == "ship"
    assert saved == 3000 - len(asked) - (1000 - results.info["until"]["cases_run"])


def haiku_misses_half(body):
    return "wrong" if body["model"] == HAIKU and ticket_number(body) % 2 else user_text(body)


@pytest.mark.slow
def test_a_run_that_ran_out_of_budget_resumes_and_stops_where_it_would_have(server):
    server.reply = haiku_misses_half
    experiment = echo_job(200, [ce.Model(name, max_tokens=20) for name in (HAIKU, SONNET)])
    whole = experiment.run(until="settled", cache=False)
    server.requests.clear()

    with pytest.warns(UserWarning, match="stopped early"):
        partial = experiment.run(until="settled", budget=whole.spent / 2)
    resumed = experiment.run(until="settled")

    assert partial.spent <= whole.spent / 2 and not partial.info["until"]["stopped_early"]
    assert resumed.info["looks"] == 1 and resumed.recommend().reason == whole.recommend().reason
    assert len(server.bodies) == len(whole.df) < 400


def test_each_block_is_a_batch(server, monkeypatch):
    monkeypatch.setattr(batches, "QUIET", 0.2)
    monkeypatch.setattr(batch_results, "FIRST_POLL", 0.02)
    server.reply = haiku_misses_half

    results = echo_job(300, [HAIKU, SONNET]).run(until="settled", batch=True)

    assert results.recommend().decision == "ship"
    assert sum(len(batch.requests) for batch in server.batches) == len(results.df) <= 120


@pytest.mark.parametrize(
    ("options", "scorers", "message"),
    [
        ({"until": "done"}, {}, 'until is "settled"'),
        ({"until": True}, {}, 'until is "settled"'),
        ({"until": "settled", "margin": 2}, {}, "0.02 for two points"),
        ({"margin": 0.02}, {}, "only with until"),
        ({"until": "settled"}, {"scorers": None}, "needs a scorer"),
    ],
)
def test_mistakes_are_refused_before_any_call(server, options, scorers, message):
    with pytest.raises(ce.EvalError, match=message):
        echo_job(50, **scorers).run(**options)
    assert not server.requests


def test_a_part_of_a_settled_run_is_not_called_settled():
    results = contest(200, {"good": 1, "poor": 0}).run(until="settled")
    part = results.where(case_id=list(results.df["case_id"].unique()[:3]))
    assert "is still open" in printed(part) and "is still open" not in printed(results)


def test_a_gate_says_that_the_missing_cases_were_left_by_stopping():
    experiment = contest(200, {"good": 1, "poor": 0})
    gate = ce.gate(experiment.run(until="settled"), experiment.run())
    assert gate.status == "inconclusive" and 'without until="settled"' in printed(gate)
    assert "allow_removed" not in printed(gate)

"""Follow the advice of plots."""

import json

import pytest
from matplotlib import pyplot

import claude_evals as ce
from tests.support.advice import error_says, follow, table
from tests.support.jobs import HAIKU, SONNET, echo, echo_job
from tests.support.made_up import first, make_run

pytestmark = pytest.mark.usefixtures("closing_figures")


@pytest.fixture
def closing_figures():
    yield
    pyplot.close("all")


def test_plotting_a_run_without_costs(server):
    unpriced = echo_job(2, ce.Model("openai:own", base_url=f"{server.url}/v1", api_key=server.key)).run()
    with error_says("plot.tokens()"):
        unpriced.plot.cost()
    assert unpriced.plot.tokens().patches
    with error_says('return its dollars under "cost"'):
        echo_job(2, echo).run().plot.cost()
    assert echo_job(2, lambda request: {"output": request.text, "cost": 0.01}).run().plot.cost().has_data()


def run():
    cases = [{"text": f"Case {n}", "desk": f"Desk {n}"} for n in range(4)]
    return make_run({"a": first(3, 4), "b": first(1, 4)}, cases=cases)


@table(
    (
        lambda: run().plot.difference(by="desk"),
        "plot.difference(a, b, by=...)",
        lambda: run().plot.difference("a", "b", by="desk").has_data(),
    ),
    (
        lambda: run().plot.categories(),
        "Set by= to one of: text, desk",
        lambda: run().plot.categories(by="desk").has_data(),
    ),
)
def test_choosing_what_to_plot(row):
    follow(*row)


@pytest.mark.parametrize(
    ("setting", "values", "model"), [("temperature", [0, 0.5, 1], HAIKU), ("effort", ["low", "high"], SONNET)]
)
def test_sweeping_a_setting(server, setting, values, model):
    follow(
        getattr(run().plot, setting),
        f"use ce.grid(model, {setting}={json.dumps(values)})",
        lambda: getattr(echo_job(1, ce.grid(model, **{setting: values})).run().plot, setting)().has_data(),
    )

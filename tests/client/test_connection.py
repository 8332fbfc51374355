import time

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job


def test_a_price_can_be_given(server):
    row = echo_job(1, ce.Model(HAIKU, price=ce.Price(1000, 2000))).run().df.iloc[0]
    assert row["cost"] == pytest.approx(row["input_tokens"] / 1000 + row["output_tokens"] / 500)


def test_a_price_for_one_variant_does_not_let_another_run_without(server):
    server.models["claude-new-9"] = server.models[HAIKU]
    models = [ce.Model("claude-new-9", price=ce.Price(1, 5)), ce.Model("claude-new-9", temperature=0)]
    with pytest.raises(ce.EvalError, match="price of claude-new-9 is unknown"):
        echo_job(3, models).run(budget=1)
    assert not server.requests


def test_concurrency_caps_a_function_too():
    running, peaks = [], []

    def model(request):
        running.append(1)
        peaks.append(len(running))
        time.sleep(0.01)
        running.pop()
        return ""

    echo_job(20, model).run(concurrency=2)
    assert max(peaks) == 2

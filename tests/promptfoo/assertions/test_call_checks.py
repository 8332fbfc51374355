"""These tests cover `claude_evals.promptfoo.assertions.call_checks`."""

from tests.support.projects import HAIKU, asserting, load, rows
from tests.support.stand_in import Answer


def test_assertions_about_the_call(server):
    server.reply, server.latency = (
        Answer("Billing", thinking="Or a bug?", usage={"input_tokens": 10, "output_tokens": 0}),
        0.02,
    )
    checks = [
        ({"type": "cost", "threshold": 0.011}, True),
        ({"type": "cost", "threshold": 0.009}, False),
        ({"type": "latency", "threshold": 600_000}, True),
        ({"type": "latency", "threshold": 10}, False),
        ({"type": "finish-reason", "value": "stop"}, True),
        ({"type": "not-finish-reason", "value": "stop"}, False),
        ({"type": "equals", "value": "Billing"}, True),
        ({"type": "python", "value": "context['providerResponse']['tokenUsage']['prompt'] == 10"}, True),
    ]
    provider = {
        "id": HAIKU,
        "config": {"cost": 0.001, "thinking": {"type": "enabled", "budget_tokens": 1024}},
    }
    experiment = load(providers=[provider], tests=[asserting(check)[0] for check, _ in checks])
    for _ in ("paid", "cached"):
        assert experiment.run().df["passed"].tolist() == [passed for _, passed in checks]
    assert len(server.requests) == 1


def test_an_unknown_cost_is_an_error():
    files = {"p.py": "def call_api(prompt, options, context): return {'output': str(context['repeatIndex'])}"}
    tests = asserting({"type": "cost", "threshold": 1}, options={"repeat": 2}, provider="file://p.py")
    df = rows(files, tests=tests)
    assert sorted(df["output"]) == ["0", "1"] and df["error"].str.contains("cost is unknown").all()

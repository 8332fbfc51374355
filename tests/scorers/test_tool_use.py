"""The scorer of tool calls, on small examples and on recorded agents."""

import json
import random
from itertools import permutations

import pytest

import claude_evals as ce
from claude_evals.core.trace import Trace
from claude_evals.scorers import tool_calls


def trace_of(calls):
    messages = []
    for call in calls:
        use = {"type": "tool_use", "id": "same", "name": call["name"], "input": call["input"]}
        result = {
            "type": "tool_result",
            "tool_use_id": "same",
            "content": "No.",
            "is_error": call.get("error"),
        }
        messages += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    return Trace(messages)


def call(name, **arguments):
    return {"name": name, "input": arguments}


def score(expected, made, **options):
    return tool_calls(**options)("", {"reference": expected}, trace_of(made))


@pytest.mark.parametrize(
    ("wanted", "found", "reason"),
    [
        ({"a": 4, "b": "New  York"}, {"b": "new york ", "a": 4.0}, ""),
        ({"a": {"any_of": [1, None]}}, {}, ""),
        ({"a": [{"b": {"any_of": ["x", "y"]}}]}, {"a": [{"b": "y"}]}, ""),
        ({}, {"a": None}, ""),
        ({"a": 4}, {"a": "4"}, 'a is "4" and should be 4'),
        ({"a": 1}, {"a": True}, "a is true and should be 1"),
        ({"a": 0}, {}, "a is missing and should be 0"),
        ({}, {"a": False}, "a is false and should be left out"),
        ({"a": "/tmp/x"}, {"a": "tmp/x"}, 'a is "tmp/x" and should be "/tmp/x"'),
        ({"a": [1, 2]}, {"a": [1]}, "a is [1] and should be [1, 2]"),
        ({"a": [{"b": 1}, 2]}, {"a": [{"b": 3}, 2]}, "a[0].b is 3 and should be 1"),
        ({"a": {"any_of": ["C", None]}}, {"a": "F"}, 'a is "F" and should be "C" or left out'),
        ({"a": 1}, '{"a": 1', 'the input is "{\\"a\\": 1" and should be {"a": 1}'),
    ],
)
def test_the_reason_names_the_wrong_argument(wanted, found, reason):
    result = score([{"name": "f", "input": wanted}], [{"name": "f", "input": found}])
    assert (result.passed, result.reason) == (not reason, reason and f"In f, {reason}.")


def test_missing_failed_repeated_and_misplaced_calls():
    find, pay = call("find"), call("pay", sum=5)
    assert score([], []).passed and score([], [pay]).reason == 'Unexpected pay({"sum": 5}).'
    assert (
        score([pay], [pay | {"error": True}]).reason
        == 'Missing pay({"sum": 5}), which was tried and failed: No.'
    )
    assert score([pay], [call("pay", sum=6) | {"error": True}, pay]).passed
    assert (score([pay], [pay, pay]).value, score([pay, pay], [pay], extra=True).value) == (0.5, 0.5)
    assert (
        score([find, pay], [pay, find], ordered=True).reason == 'pay({"sum": 5}) should come after find({}).'
    )
    assert score([find, pay], [pay], only="pa*").passed and not score([find], [pay], only=["pay"]).passed


@pytest.mark.parametrize(
    "cell",
    [
        '[{"name": "pay", "input": {"sum": 5}}]',
        "[{'name': 'pay', 'input': {'sum': 5}}]",
        '{"name": "pay"}',
        " pay ",
    ],
)
def test_expected_calls_are_read_from_a_cell(cell):
    assert score(cell, [call("pay", sum=5)]).passed and not score(cell, []).passed


@pytest.mark.parametrize(
    "cell",
    [
        None,
        " ",
        "Pay them back.",
        '[{"name": "pay"',
        [{"name": "pay", "args": {}}],
        [call("pay", sum={"any_of": 5})],
    ],
)
def test_a_bad_expectation_stops_the_run_before_any_call(server, cell):
    with pytest.raises(ce.EvalError, match="cannot score case q1"):
        ce.Experiment(
            [{"id": "q1", "input": "Hi", "reference": cell}], None, "claude-haiku-4-5", tool_calls()
        ).run()
    assert not server.bodies


def test_only_takes_the_tools_themselves():
    def pay():
        pass

    assert tool_calls(only=pay).only == tool_calls(only=[pay]).only == ["pay"]


@pytest.mark.parametrize("only", ["refnud", "Refund", "refunds"])
def test_a_misspelt_only_is_refused(only):
    with pytest.raises(ce.EvalError, match="Did you mean 'refund'"):
        tool_calls(only=only).check([{"reference": ["refund"]}])


def test_a_few_cases_may_expect_no_call_that_counts():
    with pytest.warns(UserWarning, match="leaves out every expected call"):
        tool_calls(only="set_address").check([{"reference": ["get_address"]}])


def test_the_verdict_is_that_of_trying_every_pairing():
    draw, passes = random.Random(0), 0
    for _ in range(1500):
        wanted = [(draw.choice("ffg"), draw.sample(range(3), 2)) for _ in range(draw.randint(0, 3))]
        made = [(draw.choice("ffg"), draw.randrange(3)) for _ in range(draw.randint(0, 4))]
        ordered, extra = draw.random() < 0.5, draw.random() < 0.5
        right = (extra or len(made) == len(wanted)) and any(
            (not ordered or list(chosen) == sorted(chosen))
            and all(
                made[n][0] == name and made[n][1] in values
                for n, (name, values) in zip(chosen, wanted, strict=True)
            )
            for chosen in permutations(range(len(made)), len(wanted))
        )
        expected = [call(name, x={"any_of": values}) for name, values in wanted]
        found = score(expected, [call(name, x=x) for name, x in made], ordered=ordered, extra=extra)
        assert found.passed == right == (found.value == 1) == (not found.reason), (
            wanted,
            made,
            ordered,
            extra,
        )
        passes += right
    assert 300 < passes < 1200


@pytest.mark.parametrize(("name", "least", "total"), [("gpt-4o", 195, 200), ("sonnet-4.5", 50, 50)])
def test_the_verdict_agrees_with_the_reward_of_tau_bench(shared_data, name, least, total):
    lines = (shared_data / "tau" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    writes = ["book_*", "cancel_*", "update_*", "send_*"]
    agreed = [
        score(r["expected"], r["calls"], only=writes).passed == bool(r["reward"])
        for r in map(json.loads, lines)
    ]
    print(f"{name}: {sum(agreed)} of {len(agreed)}")
    assert len(agreed) == total and sum(agreed) >= least

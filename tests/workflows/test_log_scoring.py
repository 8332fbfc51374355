"""Scoring replies that already exist."""

import json

import pandas as pd
import pytest

import claude_evals as ce

LABEL = ce.scorers.equals("{{label}}")
ROW = {"input": "Where is my card?", "label": "card", "reply": "card"}


def scored(log, scorers=LABEL, **options):
    return ce.score_logs(log, scorers, progress=False, **options)


def week(right, model, day):
    return [
        {"timestamp": f"2026-03-{day} 10:{n % 60}", "request_id": f"{day}-{n}", "model": model}
        | {"input": f"Ticket {n}", "label": "card", "reply": "card" if n < right else "refund"}
        | {"cost": day / 1000, "latency_ms": 100 * day + n, "input_tokens": n}
        for n in range(500)
    ]


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_the_same_inputs_pair_whatever_was_replied():
    pd.DataFrame(week(350, "haiku", 10)[::-1]).to_csv("new.csv", index=False)
    old, new = scored(week(450, "sonnet", 20)), scored("new.csv")
    found = new.compare(old)
    assert (found.cases, found.difference, found.verdict) == (500, -0.2, "worse")
    assert found.saving == pytest.approx(0.5) and found.usage["b"]["latency"] == pytest.approx(1.2495)
    assert new.spent == 0 and ce.gate(new, old).status == "fail" and ce.gate(old, old)
    assert ce.load_results(new.save("run.jsonl")).df.equals(new.df)


@pytest.mark.filterwarnings("error")
def test_a_log_pairs_with_an_experiment_on_its_inputs():
    log = pd.DataFrame([ROW, ROW, ROW | {"input": "退款呢？"}])
    replay = ce.Experiment(log.drop(columns="reply"), models=lambda request: "refund", scorers=LABEL)
    assert replay.run(progress=False).compare(scored(log)).cases == 3


def test_split_traffic_is_never_shipped_on_and_can_be_compared_unpaired():
    run = scored(week(450, "sonnet", 20)[::2] + week(350, "haiku", 10)[1::2])
    advice = run.recommend()
    assert (advice.variant, advice.decision) == ("sonnet", "lean") and "paired=False" in advice.reason
    assert run.compare("sonnet", "haiku", paired=False).verdict == "worse"
    with pytest.raises(ce.EvalError, match="paired=False"):
        run.compare("sonnet", "haiku")
    assert "sonnet" in repr(run)


def test_a_column_that_differs_within_a_case_stays_with_its_row():
    log = [ROW | {"model": model, "context": context} for model, context in (("a", "card"), ("b", None))]
    with pytest.warns(UserWarning, match="case='input'"):
        scored(log)
    grounded = {"grounded": lambda output, case: output in case["context"]}
    run = scored(log, grounded, case="input")
    assert run.df["case_id"].nunique() == 1 and len(run.summary("context")) == 2
    assert run.df["passed"].tolist() == run.rescore(grounded).df["passed"].tolist() == [True, False]


def test_rows_that_share_an_id_are_repeats_and_errors_are_not_scored():
    log = [ROW | {"id": 7}, ROW | {"id": 7, "reply": None}, ROW | {"id": 8, "reply": None, "fault": "529"}]
    df = scored(log, error="fault").df
    assert df[["case_id", "repeat", "status"]].to_numpy().tolist() == [
        ["7", 0, "ok"],
        ["7", 1, "ok"],
        ["8", 0, "error"],
    ]
    assert df["passed"].tolist() == [True, False, pd.NA]


def test_columns_can_be_named_and_the_reply_transformed():
    log = [
        {
            "Q": "Hi",
            "label": "card",
            "Said": "<a>card</a>",
            "v": 2,
            "m": "haiku",
            "usd": "$0.25",
            "t": "1,5 s",
        }
    ]
    names = {"output": "said", "variant": ["v", "m"], "cost": "usd", "latency": "t"}
    [row] = scored(log, transform=ce.extract_tag("a"), **names).df.to_dict("records")
    assert [row[name] for name in ("variant", "output", "passed", "cost", "latency")] == [
        "2 | haiku",
        "card",
        True,
        0.25,
        1.5,
    ]


@pytest.mark.parametrize(
    "names", [("Latency (ms)", "Cost (USD)", "Request ID"), ("latencyMs", "cost-usd", "requestId")]
)
def test_usual_names_are_known_in_any_spelling(names):
    df = scored([ROW | dict(zip(names, (1200, 0.5, "r1"), strict=True))]).df
    assert df[["latency", "cost", "case_id"]].values.tolist() == [[1.2, 0.5, scored([ROW]).df["case_id"][0]]]


def test_failed_calls_in_a_log_cannot_buy_an_approval():
    def week(failed):
        down = {"reply": None, "error": "overloaded"}
        return scored([ROW | {"input": n, "error": None} | (down if n < failed else {}) for n in range(500)])

    found = week(40).compare(week(0), margin=0.02)
    assert found.within_margin is None and "Fix what caused the errors" in found.reason
    assert scored([ROW | {"error": "KeyError: 'x'"}]).df["status"].tolist() == ["ok"]  # the case's own


@pytest.mark.slow
def test_ids_that_follow_the_reply_cannot_buy_an_approval():
    log = [ROW | {"input": n, "model": "old", "rating": "good", "cost": 3} for n in range(500)]
    worse = {"reply": "no", "rating": "bad"}
    log += [row | {"model": "new", "cost": 1} | (worse if row["input"] < 20 else {}) for row in log]
    found = (run := scored(log)).compare("old", "new", margin=0.02)
    assert found.within_margin is None and "Only 480 of 520 cases" in found.reason
    assert run.recommend().decision == "lean"
    assert scored(log, case="input").compare("old", "new", margin=0.02).within_margin is False


def test_replies_alone_are_cases_of_their_own():
    assert scored([{"reply": "a"}, {"reply": "b"}], ce.scorers.regex("a")).summary()["cases"].tolist() == [2]


ANTHROPIC = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Where is order 7?"},
    {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "c", "name": "find", "input": {"order": 7}}],
    },
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "Oslo"}]},
    {"role": "assistant", "content": [{"type": "text", "text": "In Oslo."}]},
]
OPENAI = [
    {"role": "developer", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Where is order 7?"}]},
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "c", "function": {"name": "find", "arguments": '{"order": 7}'}}],
    },
    {"role": "tool", "tool_call_id": "c", "content": "Oslo"},
    {"role": "assistant", "content": "In Oslo."},
]


@pytest.mark.parametrize(
    "cell",
    [ANTHROPIC, OPENAI, json.dumps(OPENAI), str(OPENAI), {"system": "Be brief.", "messages": ANTHROPIC[1:]}],
)
def test_a_conversation_fills_the_trace(cell):
    def read(output, case, trace):
        [call] = trace.tool_calls
        return (output, case["input"], trace.system, call.result) == (
            "In Oslo.",
            "Where is order 7?",
            "Be brief.",
            "Oslo",
        )

    run = scored(
        [{"messages": cell}], [read, ce.scorers.tool_calls([{"name": "find", "input": {"order": 7}}])]
    )
    assert run.df[["passed", "trace.turns", "trace.tool_calls"]].to_numpy().tolist() == [[True, 2, 1]]


def test_a_conversation_does_not_change_the_id_of_its_task():
    reworded = [{"role": "user", "content": "Order 7, please"}, ANTHROPIC[-1]]
    log = [{"task": 1, "model": "a", "messages": ANTHROPIC}, {"task": 1, "model": "b", "messages": reworded}]
    assert scored(log, ce.scorers.contains("Oslo")).df["case_id"].nunique() == 1


def test_real_conversations_give_their_tool_calls(shared_data):
    path = shared_data / "tau/sonnet-4.5-conversations.jsonl"
    logged = [json.loads(line)["messages"] for line in path.read_text(encoding="utf-8").splitlines()]
    run = scored(
        path, lambda output, case, trace: all(c.result is not None for c in trace.tool_calls), case="task"
    )
    assert run.df["trace.tool_calls"].tolist() == [sum(m["role"] == "tool" for m in own) for own in logged]
    assert run.df["passed"].all()


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        ([], {}, "no rows"),
        ([{"input": "Hi", "said": "Hello"}], {}, "output="),
        ([ROW], {"output": "rply"}, "Did you mean 'reply'"),
        ([ROW], {"output": "reply", "case": "reply"}, "cannot also be the case"),
        ([ROW, ROW | {"cost": "cheap"}], {}, "row 2: cost is 'cheap'"),
        ([ROW | {"cost": "€0.5"}], {}, "plain number"),
        ([ROW | {"latency": "1,234"}], {}, "1234 or 1.234"),
        ([ROW | {"latency_ms": "1.200"}], {}, "between its thousands"),
        ([ROW | {"latency": -1}], {}, "0 or more"),
        ([ROW], {"transform": int}, "transform failed on the reply 'card'"),
    ],
)
def test_mistakes_name_their_cure(log, options, message):
    with pytest.raises(ce.EvalError, match=message):
        scored(log, **options)

"""Follow the advice about logs."""

import json
from pathlib import Path

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.advice import error_says, follow, follow_by_changing, printed, table


def test_naming_the_reply_in_a_log():
    Path("log.jsonl").write_text(json.dumps({"asked": "Hi", "said": {"words": "Hello"}}), encoding="utf-8")
    with error_says("name it with output="):
        ce.score_logs("log.jsonl")
    logs = ce.score_logs("log.jsonl", output="said.words")
    assert "results.rescore(scorers)" in printed(logs)
    assert logs.rescore(ce.scorers.equals("Hello")).df["passed"].all(skipna=False)


def score(logs, **options):
    return ce.score_logs(logs, ce.scorers.equals("Hello"), **options)


WRAPPED = [
    {"input": "Hi", "output": {"status": 200, "headers": {"via": "proxy"}, "body": "?", "text": "Hello"}}
]
PLAIN = {"input": "Hi", "output": "Hello"}


@table(
    ({"logs": WRAPPED}, 'as in output="output.text"', {"logs": WRAPPED, "output": "output.text"}),
    ({"logs": 7}, "a DataFrame or a list of dicts", {"logs": [PLAIN]}, {"logs": pd.DataFrame([PLAIN])}),
    (
        {"logs": [PLAIN | {"cost": "a lot"}], "cost": "cost"},
        "such as 1234 or 1.234",
        {"logs": [PLAIN | {"cost": "1.234"}], "cost": "cost"},
    ),
    (
        {"logs": [PLAIN], "output": "output", "case": "output"},
        "cannot also be the case. Name another",
        {"logs": [PLAIN], "case": "input"},
    ),
)
def test_describing_a_log(row):
    follow_by_changing(score, *row)


def test_giving_the_log_in_place_of_its_folder():
    Path("logs").mkdir()
    pd.DataFrame([PLAIN]).to_csv("logs/week.csv", index=False)
    follow_by_changing(score, {"logs": "logs"}, "Give the path of the log itself", {"logs": "logs/week.csv"})


def week(variant):
    return [
        {"input": f"Question {n}", "desk": f"{variant} {n}", "variant": variant, "output": "Hello"}
        for n in range(6)
    ]


def test_pairing_the_cases_of_two_variants():
    logs = week("a") + week("b")
    follow(
        lambda: score(logs, variant="variant"),
        "pass case='input'",
        lambda: score(logs, variant="variant", case="input").compare("a", "b").cases == 6,
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pairing_the_cases_of_two_logs():
    def compared(**case):
        old, new = (
            score(pd.DataFrame(week(name)).drop(columns="variant").rename(columns={"desk": "id"}), **case)
            for name in "ab"
        )
        return new.compare(old).cases == 6

    follow(compared, "score_logs takes case= for that", lambda: compared(case="input"))


def test_saying_whether_json_is_the_reply_or_its_wrapper():
    logs = [{"input": "Hi", "output": {"text": "Hello", "mood": "glad"}}]
    follow_by_changing(
        score, {"logs": logs}, 'as in output="output.text"', {"logs": logs, "output": "output.text"}
    )
    follow(
        lambda: score(logs),
        'say so with output="output"',
        lambda: "glad" in ce.score_logs(logs, output="output").df["output"].item(),
    )

"""Whatever a tool returns reaches the model whole, and the same on every run."""

import json
import sqlite3
from dataclasses import dataclass
from itertools import count

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.agents.tools import result_content
from claude_evals.core import data_values
from tests.support.stand_in.wire import by_turn, tool_results
from tests.support.tool_runs import calling, run

SALES = pd.DataFrame({"city": ["Lima", "Quito", "Lima"], "year": [1, 1, 2], "total": [5, 7, 1]})


class Slotted:
    __slots__ = ("text", "unset")

    def __init__(self, text):
        self.text = text


@dataclass
class Report:
    rows: object


def joined_rows():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    rows = database.execute("SELECT 7 AS id, 8 AS id").fetchall()
    database.close()
    return rows


@pytest.mark.parametrize(
    ("returned", "sent"),
    [
        (joined_rows(), [{"id": 7, "id_2": 8}]),
        (Report(joined_rows()), {"rows": [{"id": 7, "id_2": 8}]}),
        (
            SALES.groupby("city")[["total"]].sum(),
            [{"city": "Lima", "total": 6}, {"city": "Quito", "total": 7}],
        ),
        (SALES.groupby("city")["total"].sum(), {"Lima": 6, "Quito": 7}),
        (SALES[:1].groupby(["city", "year"])["total"].sum(), [{"city": "Lima", "year": 1, "total": 5}]),
        (SALES[:1].groupby("city").agg({"total": ["min"]}), [{"city": "Lima", "total min": 5}]),
        (SALES[:1].groupby("city")["total"], [{"group": "Lima", "rows": [5]}]),
        (SALES["city"].value_counts(), {"Lima": 2, "Quito": 1}),
        (pd.Series([5, 5, 7]).value_counts(), {"5": 2, "7": 1}),
        (SALES["total"], [5, 7, 1]),
        (SALES[SALES["total"] > 6], [{"city": "Quito", "year": 1, "total": 7}]),
        (SALES.iloc[1], {"city": "Quito", "year": 1, "total": 7}),
        (
            pd.DataFrame({"day": pd.to_datetime(["2026-01-02", None]), "n": pd.array([None, 1], "Int64")}),
            [{"day": "2026-01-02T00:00:00", "n": None}, {"day": None, "n": 1}],
        ),
        ({Slotted("b"), Slotted("a")}, [{"text": "a"}, {"text": "b"}]),
        (map(str, range(2)), ["0", "1"]),
        (object(), "<object object>"),
    ],
)
def test_a_tools_result_keeps_all_its_content(returned, sent):
    assert json.loads(result_content(returned)) == sent


def test_a_tool_may_return_a_cursor(server):
    class Shop:
        def __init__(self):
            self._database = sqlite3.connect(":memory:")

        def orders(self):
            return self._database.execute("SELECT 7 UNION SELECT 8")

    def close(output, case, trace):
        trace.tools._database.close()
        return True

    server.reply = by_turn(calling(("orders", {})), "Two.")
    run(ce.Prompt(tools=Shop), close)
    assert tool_results(server.bodies[-1]) == ["[[7], [8]]"]


def test_an_endless_value_is_refused(monkeypatch):
    monkeypatch.setattr(data_values, "_MAX_OBJECTS", 1000)
    chain = None
    for _ in range(5000):
        chain = Slotted(chain)
    for value in (count(), chain):
        with pytest.raises(ce.EvalError, match="only the text or the fields"):
            result_content(value)

"""Tools are run over HTTP, and the model is told of their results and errors."""

import asyncio
import sqlite3
from dataclasses import dataclass
from datetime import date
from functools import cache, partial

from anthropic import beta_tool

import claude_evals as ce
from claude_evals.scorers import tool_calls
from tests.support.agents import Counter, counting, counting_job
from tests.support.stand_in.wire import by_turn, tool_results
from tests.support.tool_runs import calling, double, run


def test_the_model_is_told_of_each_mistake_and_may_recover(server, model):
    def fail():
        raise KeyError("order 7")

    wrong = calling(
        ("fail", {}), ("double", {"number": "two"}), ("duoble", {}), ("double", {"number": 2, "x": 1})
    )
    server.reply = by_turn(wrong, calling(("double", {"number": 2})), "Four.")
    results = run(
        ce.Prompt(tools=[fail, double]),
        tool_calls([{"name": "double", "input": {"number": 2}}]),
        models=model,
    )
    assert results.df[["status", "passed"]].iloc[0].tolist() == ["ok", True]
    said = tool_results(server.bodies[-1])
    fragments = [
        "KeyError: 'order 7'",
        "number: Input should be a valid integer",
        "Did you mean 'double'",
        "x: Unexpected",
    ]
    assert all(fragment in text for fragment, text in zip(fragments, said, strict=False)) and said[4] == "4"


def test_arguments_that_are_not_json_go_back_as_an_error(server):
    server.reply = by_turn(calling(("double", '{"number": ')), "Sorry.")
    model = ce.Model("openai:small", base_url=f"{server.url}/v1", api_key=server.key)
    assert run(ce.Prompt(tools=[double]), models=model).df["output"][0] == "Sorry."
    assert "must be a JSON object" in tool_results(server.bodies[-1])[0]


def test_every_kind_of_function_and_result(server):
    @dataclass
    class Order:
        day: date

    async def later(day: date):
        await asyncio.sleep(0)
        return Order(day)

    @beta_tool(name="renamed")
    def decorated() -> str:
        return "SDK"

    def spoil(items):
        items.clear()

    def blocks_back():
        return [{"type": "text", "text": "A block"}]

    calls = [
        ("later", {"day": "2026-01-02"}),
        ("renamed", {}),
        ("spoil", {"items": [1]}),
        ("blocks_back", {}),
    ]
    server.reply = by_turn(calling(*calls), "Done.")
    scorer = tool_calls([{"name": name, "input": arguments} for name, arguments in calls], ordered=True)
    assert run(ce.Prompt(tools=[later, decorated, spoil, blocks_back]), scorer).df["passed"][0]
    assert tool_results(server.bodies[-1]) == ['{"day": "2026-01-02"}', "SDK", "null", "A block"]


def test_partial_and_cached_functions_are_tools_and_hide_what_is_given(server):
    def look_up(table: dict, key: str, *, default: str):
        return table.get(key, default)

    calls = [("look_up", {"key": "a"}), ("look_up", {"key": "b", "default": "x"}), ("double", {"number": 2})]
    server.reply = by_turn(calling(*calls), "Done.")
    run(ce.Prompt(tools=lambda case: [partial(look_up, {"a": case["id"]}, default=""), cache(double)]))
    assert list(server.bodies[0]["tools"][0]["input_schema"]["properties"]) == ["key"]
    found, refused, doubled = tool_results(server.bodies[-1])
    assert (found, doubled) == ("q1", "4") and "default: Unexpected" in refused


def test_an_estimate_reads_the_tools_of_a_class_and_runs_none_of_its_code(server):
    class Watched(Counter):
        def __init__(self):
            raise AssertionError

    server.reply = counting
    counting_job(3, 2).run(progress=False)
    watched = counting_job(3, 2, tools=Watched).estimate()
    assert watched.df["cached"].tolist() == [3] and "unknown until it runs" not in repr(watched)


def test_a_row_keeps_to_one_thread_as_sqlite_demands(server):
    class Database:
        def __init__(self):
            self._connection = sqlite3.connect(":memory:")

        def add(self, amount: int):
            self._connection.execute(f"CREATE TABLE t{self.total} (a)")

        @property
        def total(self):
            return len(self._connection.execute("SELECT * FROM sqlite_master").fetchall())

    server.reply = counting
    assert counting_job(40, 2, tools=Database).run(progress=False).df["passed"].tolist() == [True] * 40

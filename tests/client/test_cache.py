import itertools
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.core import sqlite as storage
from tests.support.jobs import HAIKU, echo_job, start, wait_until
from tests.support.paths import FORMATS
from tests.support.stand_in import StandIn


def test_three_repeats_are_three_calls_and_then_none(server):
    numbers = itertools.count()
    server.reply = lambda body: f"Reply {next(numbers)}"
    first, again = (echo_job(1, repeats=3).run().df for _ in range(2))
    assert len(server.bodies) == first["output"].nunique() == 3
    assert list(first["output"]) == list(again["output"])
    assert not first["cached"].any() and again["cached"].all()


def test_another_model_temperature_or_endpoint_is_a_miss(server):
    with StandIn() as other:
        for model in (
            HAIKU,
            "claude-sonnet-4-6",
            ce.Model(HAIKU, temperature=0),
            ce.Model(HAIKU, base_url=other.url),
        ):
            assert not echo_job(1, model).run().df["cached"][0]
    assert echo_job(1, ce.Model(HAIKU, temperature=0.0, label="cold")).run().df["cached"][0]


def test_a_changed_scorer_costs_nothing_and_needs_no_key(server, monkeypatch):
    first = echo_job(3).run()
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    for again in (
        echo_job(3, scorers=ce.scorers.contains("1")).run(),
        first.rescore(ce.scorers.contains("1")),
    ):
        assert list(again.df["passed"]) == [False, True, False] and again.spent == 0
        assert list(again.df["cost"]) == list(first.df["cost"])
    assert len(server.bodies) == 3


def test_identical_requests_in_flight_are_sent_once(server):
    server.latency = 0.1
    job = echo_job(10, prompts="The same words")
    assert job.estimate().calls == 1
    results = job.run()
    assert len(server.bodies) == 1 and results.df["cost"].sum() == pytest.approx(10 * results.spent)


def test_errors_are_not_cached(server):
    server.fail(400)
    assert echo_job(3).run().summary()["errors"].item() == 1
    assert echo_job(3).run().df["passed"].all() and len(server.bodies) == 4


def test_refresh_maximum_age_and_clear(server):
    def calls(cache):
        return (~echo_job(2).run(cache=cache).df["cached"]).sum()

    assert [calls(True), calls(True), calls(False), calls("elsewhere"), calls("elsewhere")] == [2, 0, 2, 2, 0]
    assert calls(ce.Cache(refresh=True)) == 2
    assert [calls(ce.Cache(max_age=timedelta(**{unit: 1}))) for unit in ("days", "microseconds")] == [0, 2]
    ce.Cache().clear()
    assert calls(True) == 2
    with pytest.raises(ce.EvalError, match="needs a unit"):
        ce.Cache(max_age=7)


def test_a_function_is_cached_only_with_a_version():
    calls = []

    def application(request):
        calls.append(request)
        return request.text

    for model in (application, application, *(ce.Model(application, version=v) for v in "112")):
        echo_job(1, model).run()
    assert len(calls) == 4


@pytest.mark.slow
def test_several_processes_share_a_cache(server):
    server.latency = 0.01
    processes = [start("print(echo_job(100).run(concurrency=4).df['passed'].sum())") for _ in range(2)]
    assert [process.communicate()[0].strip() for process in processes] == ["100", "100"]
    assert echo_job(100).estimate().calls == 0


@pytest.mark.slow
@pytest.mark.parametrize("moment", [1, 60])
def test_after_kill_9_only_what_was_in_flight_is_repeated(server, moment):
    server.latency = 0.02
    with start("echo_job(100).run(concurrency=5)") as process:
        wait_until(lambda: len(server.requests) >= moment)
        process.kill()
    assert echo_job(100).run().df["passed"].sum() == 100
    assert len(server.requests) <= 100 + 5


def test_a_damaged_or_newer_cache_gets_a_message(server):
    Path("damaged.sqlite").write_bytes(b"not a database " * 100)
    with closing(sqlite3.connect("newer.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    for path, message in {
        "damaged.sqlite": "damaged.*start afresh",
        "newer.sqlite": "newer claude_evals",
    }.items():
        with pytest.raises(ce.EvalError, match=message):
            echo_job(1).run(cache=path)
    with pytest.raises(ce.EvalError, match="exported replies"):
        ce.Cache().load("damaged.sqlite")
    assert not server.requests


def test_a_full_disk_stops_the_spending_and_loses_no_reply(server, monkeypatch):
    opened = storage.Database.__init__

    def open_small(database, *arguments):
        opened(database, *arguments)
        database.query("PRAGMA max_page_count = 12")

    monkeypatch.setattr(storage.Database, "__init__", open_small)
    server.reply = "x" * 3000
    with pytest.warns(UserWarning, match="disk may be full"):
        df = echo_job(50).run(concurrency=2).df
    assert df["raw"].notna().sum() == len(server.bodies) < 15


@pytest.mark.parametrize("name", ["replies-1.sqlite", "replies-1.jsonl"])
def test_format_1_opens_and_its_keys_still_match(name):
    if name.endswith(".sqlite"):
        cache = shutil.copy(FORMATS / name, name)
    else:
        (cache := ce.Cache()).load(FORMATS / name)
    job = echo_job(2, ce.Model(HAIKU, temperature=0.2, base_url="http://127.0.0.1:8765"))
    df = job.run(cache=cache).df
    assert list(df["output"]) == ["Ticket 0", "Ticket 1"] and df["cached"].all() and (df["cost"] > 0).all()


def test_exported_replies_load_elsewhere(server):
    echo_job(3).run()
    ce.Cache().export("replies.jsonl")
    ce.Cache("other").load("replies.jsonl")
    assert echo_job(3).estimate(cache="other").calls == 0


def test_a_read_only_cache_serves_its_replies_and_pays_for_no_more(server, monkeypatch):
    echo_job(3).run()
    before = ce.Cache().path.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root can write anywhere
    assert echo_job(3).run().df["cached"].all()
    with pytest.raises(ce.EvalError, match="read-only"):
        echo_job(4).run()
    assert len(server.bodies) == 3 and ce.Cache().path.read_bytes() == before


def test_one_damaged_entry_costs_one_call_and_a_damaged_file_can_be_recovered(server):
    echo_job(3).run()
    with closing(sqlite3.connect(ce.Cache().path)) as database, database:
        database.execute("UPDATE replies SET reply = '{' WHERE rowid = 1")
    assert echo_job(3).run().df["passed"].all(skipna=False) and len(server.bodies) == 4
    with closing(sqlite3.connect(ce.Cache().path)) as database, database:
        database.execute("DROP TABLE replies")
    with pytest.raises(ce.EvalError, match=r"damaged.*\.clone"):
        echo_job(3).run()

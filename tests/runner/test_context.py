import os
import sqlite3
import threading
from contextlib import closing

import pytest
from distributed import Client, LocalCluster

import claude_evals as ce
from tests.support.jobs import echo_job, ticket_number, wait_until


@pytest.mark.parametrize("place", ["transform", "async scorer"])
def test_users_code_runs_beside_the_calls_and_not_inside_their_measurement(server, place):
    """The first reply's code blocks until every other reply is stored, which needs the event loop."""

    def block(output, case=None):
        wait_until(lambda: len(stored()) == 20, 20)
        return output

    async def scorer(output, case):
        return bool(block(output))

    def stored():
        with closing(sqlite3.connect(ce.Cache().path)) as database:
            return database.execute("SELECT key FROM replies").fetchall()

    server.latency = lambda body: ticket_number(body) / 100
    options = {"transform": block} if place == "transform" else {"scorers": scorer}
    assert echo_job(20, **options).run().df["passed"].sum() == 20


def test_a_transform_need_not_be_thread_safe():
    threads = set()
    echo_job(50, lambda request: "", transform=lambda output: threads.add(threading.get_ident())).run()
    assert len(threads) == 1


CLUSTER = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}


@pytest.mark.slow
def test_a_dask_cluster_finishes_every_row_though_a_worker_dies(tmp_path):
    marker = tmp_path / "died"

    def model(request):
        if request.case["id"] == "c20" and not marker.exists():
            marker.write_text(str(os.getpid()))
            os._exit(1)
        return f"{request.text} {os.getpid()}"

    def scorer(output, case):
        return output.startswith(case["input"]) and os.getpid() != here

    here = os.getpid()
    with LocalCluster(**CLUSTER) as cluster, Client(cluster) as client:
        df = echo_job(40, model, scorers=scorer).run(executor=client.get_executor()).df
    assert df["error"].dropna().tolist() == []
    workers = {output.split()[-1] for output in df["output"]}
    assert df["passed"].sum() == 40 and str(here) not in workers
    assert workers - {marker.read_text()}


@pytest.mark.slow
def test_a_result_that_dask_marks_lost_on_its_way_back_still_gives_a_row(monkeypatch):
    gather, lost = Client._gather, []

    async def gather_as_the_worker_dies(client, futures, *arguments, **options):
        results = await gather(client, futures, *arguments, **options)
        if not lost:
            lost.append(futures[0].key)
            client._handle_lost_data(key=futures[0].key)
        return results

    monkeypatch.setattr(Client, "_gather", gather_as_the_worker_dies)
    with LocalCluster(**CLUSTER) as cluster, Client(cluster) as client:
        df = echo_job(5, lambda request: request.text).run(executor=client.get_executor()).df
    assert lost and df["error"].dropna().tolist() == [] and df["passed"].sum() == 5


@pytest.mark.slow
def test_a_function_that_raises_on_dask_is_called_once(tmp_path):
    calls = tmp_path / "calls"

    def model(request):
        with calls.open("a") as file:
            file.write("x")
        _first, _second, _third = request.text.split()  # the very error that Dask makes of a lost result

    with LocalCluster(**CLUSTER) as cluster, Client(cluster) as client:
        df = echo_job(1, model).run(executor=client.get_executor()).df
    assert "not enough values to unpack" in df["error"][0] and calls.read_text() == "x"

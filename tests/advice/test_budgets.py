"""Follow the advice about budgets, prices and the cache."""

import datetime
import re
import shutil
import sqlite3
import subprocess
import warnings
from contextlib import closing
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.advice import error_says, follow, passes
from tests.support.documents import pdf
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import openai_model


def test_going_on_after_the_budget_is_used_up(server):
    job = echo_job(40, ce.Model(HAIKU, max_tokens=5))
    with pytest.warns(UserWarning, match="Run again to go on from the cache"):
        done = job.run(budget=0.0004).df["passed"].sum()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert 0 < done < job.run(budget=0.0004).df["passed"].sum()
    assert passes(job) and len(server.bodies) == 40


def test_raising_a_budget_that_covers_no_case(server):
    job = echo_job(2)
    with error_says("Raise the budget, or shorten the input: see estimate()"):
        job.run(budget=1e-7)
    assert passes(job, budget=job.estimate().worst)


def test_giving_a_price(server):
    options = {"base_url": f"{server.url}/v1", "api_key": server.key}
    with error_says("Model(..., price=Price(3, 15))"):
        echo_job(1, ce.Model("openai:own", **options)).run(budget=1)
    with error_says("Price(input, output)"):
        ce.Model("openai:own", price=3)
    assert passes(echo_job(1, ce.Model("openai:own", price=ce.Price(3, 15), **options)), budget=5)


def test_giving_a_price_for_an_estimate(server):
    def estimate(**price):
        return echo_job(1, openai_model(server, **price)).estimate()

    follow(
        estimate, "as in Model(..., price=Price(3, 15))", lambda: estimate(price=ce.Price(3, 15)).worst > 0
    )


def test_giving_a_price_to_a_gateways_own_spelling(server):
    server.models["claude-haiku-4.5"] = server.models[HAIKU]
    follow(
        lambda: echo_job(1, "claude-haiku-4.5").run(),
        "price=Price(1, 5)",
        lambda: echo_job(1, ce.Model("claude-haiku-4.5", price=ce.Price(1, 5))).run(),
    )


def test_capping_a_run_whose_tools_have_no_bound(server):
    def look_up():
        """Return the state of the order."""
        return "shipped"

    job = echo_job(1, prompts=ce.Prompt(tools=[look_up]))
    follow(job.estimate, "cap the run with budget=", lambda: job.run(budget=1))


def test_giving_the_path_of_a_pdf_for_true_figures(server):
    Path("terms.pdf").write_bytes(pdf("Terms"))

    def estimate(file):
        return echo_job(1, prompts=ce.Prompt("{{input}}", files=file)).estimate()

    url = f"{server.url}/terms.pdf"
    follow(
        lambda: estimate(url),
        "Give its path in files=",
        lambda: estimate("terms.pdf").worst < estimate(url).worst,
    )


def test_giving_the_age_of_replies_a_unit(server):
    follow(
        lambda: ce.Cache(max_age=7),
        "datetime.timedelta(days=7)",
        lambda: echo_job(1).run(cache=ce.Cache(max_age=datetime.timedelta(days=7))),
    )


def test_moving_a_cache_that_cannot_be_written(server, monkeypatch):
    def run_with_cache_in(folder):
        monkeypatch.setenv("CLAUDE_EVALS_CACHE", folder)
        return echo_job(1).run()

    Path("a file").touch()
    follow(
        lambda: run_with_cache_in("a file/cache"),
        "Set CLAUDE_EVALS_CACHE to a folder",
        lambda: run_with_cache_in("elsewhere"),
    )


def damaged_cache():
    """Store two replies, and overwrite the index by which they are found."""
    echo_job(2).run()
    path = ce.Cache().path
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_replies_1'"
        )
        [(size,)] = database.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"x" * size)
    with pytest.raises(ce.EvalError, match="It is damaged") as raised:
        echo_job(2).run()
    return path, str(raised.value)


def move_away(path):
    for file in path.parent.glob(f"{path.name}*"):
        file.rename(f"damaged {file.name}")


def test_moving_a_damaged_cache_away(server):
    path, message = damaged_cache()
    assert "To start afresh, only move it away" in message
    move_away(path)
    assert passes(echo_job(2)) and len(server.bodies) == 4


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="The sqlite3 program is not installed.")
def test_recovering_a_damaged_cache(server):
    path, message = damaged_cache()
    subprocess.run(re.search(r"run: (.*)\. Then move", message)[1], shell=True, check=False)
    move_away(path)
    Path("new.sqlite").replace(path)
    assert passes(echo_job(2)) and len(server.bodies) == 2


def test_giving_the_price_of_fast_speed(server):
    def job(**price):
        return echo_job(1, ce.Model(HAIKU, extra_body={"speed": "fast"}, **price))

    with error_says("Give it with price="):
        job().run(budget=1)
    assert 0 < job(price=ce.Price(6, 30)).estimate().worst < 1


def test_writing_a_price():
    follow(lambda: ce.Price("$1", "$5"), "as in Price(1, 5)", lambda: ce.Price(1, 5).output == 5)

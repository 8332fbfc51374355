"""What a report holds, and what it says that it leaves out."""

import re
import sqlite3
from contextlib import closing

import pytest

import claude_evals as ce
from claude_evals.views.report import cases as report_cases
from tests.support.made_up import first, make_run, sweep
from tests.support.report_pages import listed, numbers


def test_an_archive_holds_the_run_the_sheet_the_plots_and_a_whole_report(show, monkeypatch):
    monkeypatch.setattr(
        "claude_evals.views.plots.collection.picture", lambda ax: b""
    )  # test_history writes real ones
    run = sweep()
    run.info["created"] = "2026-03-01T10:30:00+01:00"
    home = run.archive("runs")
    plots = [
        "categories",
        "confusion",
        "cost",
        "difference",
        "leaderboard",
        "scores",
        "temperature",
        "tokens",
    ]
    assert home.name == "2026-03-01T093000Z" and ce.load_results(home).df.equals(run.df)
    assert {path.name for path in home.iterdir()} == {
        "run.jsonl",
        "results.csv",
        "report.html",
        *(f"{name}.png" for name in plots),
    }
    page = show(home / "report.html")
    parts = page.eval_on_selector_all("main > [id]", "parts => parts.map(part => part.id)")
    assert parts == ["verdict", "leaderboard", "plots", "categories", "confusion", "cases"]
    assert run.recommend().variant in page.inner_text("h1")
    assert page.inner_text("tr.chosen th").startswith(run.recommend().variant)
    assert (
        page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth > 0)")
        == [True] * 5
    )
    weakest = run.df.groupby("label")["passed"].mean().idxmin()
    assert page.locator("#categories tbody th").first.inner_text() == weakest
    page.click("#next-page")
    assert listed(page) == [f"Ticket {n}" for n in range(25, 30)]


def test_a_run_without_scores_still_has_a_report(show):
    page = show(make_run({"a": [None, {"output": "Hello"}]}))
    assert page.inner_text("h1") == "Nothing was scored" and "timed out" in page.inner_text("#verdict")
    assert listed(page) == ["Case 0", "Case 1"]


def test_the_page_says_what_it_leaves_out(show, monkeypatch):
    monkeypatch.setattr(report_cases, "MAX_ROWS", 3)
    monkeypatch.setattr(report_cases, "MAX_CHARACTERS", 2000)
    page = show(make_run({"a": [True] * 9 + [{"passed": False, "raw": f"Start {'x' * 100_000} end"}]}))
    assert listed(page) == ["Case 0", "Case 1", "Case 9"] and "90.0%" in page.inner_text("h1")
    assert re.search("3 of the 10 cases, with all 1 row that(?s:.*)1 text", page.inner_text("#left-out"))
    page.locator("#case-table tbody th a").last.click()
    reply = page.text_content(".step .text")
    assert reply.startswith("Start") and reply.endswith("end") and len(reply) < 2100
    assert "3 of the 7 rows that failed" in show(make_run({"a": first(3, 10)})).inner_text("#left-out")


def test_every_failure_is_counted_and_those_of_a_baseline_come_next(show, monkeypatch):
    monkeypatch.setattr(report_cases, "MAX_ROWS", 12)
    outcomes = {"a": first(8, 10), "b": first(9, 10), "guess": [n != 5 for n in range(10)]}
    page = show(make_run(outcomes, info={"variants": {"guess": {"baseline": True}}}))
    assert numbers(page) == [0, 5, 8, 9] and "Baselines" in page.inner_text("#cases")
    page.click("#statuses [value=failed]")
    assert page.inner_text("#count") == "Cases 1 to 2 of 2, with 3 failed rows"


@pytest.mark.parametrize(
    ("right", "of", "headline", "tags"),
    [(190, 200, "Ship “a”", ["ship"]), (3, 3, "Use “a” for now", ["lean"]), (0, 50, "Ship none", [])],
)
def test_the_headline_follows_the_decision(write, right, of, headline, tags):
    page = write(make_run({"a": first(right, of), "b": first(right * 2 // 3, of)})).read_text("utf-8")
    assert f"<h1>{headline}</h1>" in page and re.findall(r'"tag">(\w+)', page) == tags


def test_the_report_of_a_race_marks_who_was_dropped(write):
    race = {"race": {"dropped": {"b": {"after_cases": 3, "by": "a"}}}}
    cases = [{"category": "xy"[n // 3]} for n in range(6)]
    run = make_run({"a": [True] * 5, "b": [False] * 3 + ["skipped"] * 3}, cases=cases, info=race)
    page = write(run).read_text("utf-8")
    assert re.findall(r'"tag">(\w+)', page)[1:] == ["dropped"] and "do not hold after stopping early" in page
    assert re.findall(r'"rate [^>]*>(?:<a [^>]*>)?([^<]+)', page) == ["100", "0", "100", "–"]


def test_outputs_of_100_kb_are_stored_as_they_finish_and_the_report_opens(show):
    stored = []

    def application(request):
        with closing(sqlite3.connect(ce.Cache().path)) as cache:
            stored.extend(cache.execute("SELECT count(*) FROM replies").fetchone())
        return "word " * 20_000

    cases = [{"input": str(number)} for number in range(100)]
    experiment = ce.Experiment(cases, None, ce.Model(application, version="1"), lambda output, case: True)
    assert len(listed(show(experiment.run(concurrency=2)))) == 25 and max(stored) > 90

"""The report, in a real browser."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from made_up import first, make_run, sweep
from playwright.sync_api import sync_playwright

import claude_evals as ce
from claude_evals.views import report_cases

ATTACK = '</script><script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'"><!--'


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not found:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=found) as chromium:
        yield chromium


@pytest.fixture
def show(browser):
    """Opens a report. The test fails if the page logs anything, throws, or asks for another file."""
    complaints = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

        def show(run):
            path = run.report("report.html") if isinstance(run, ce.Results) else run
            page.goto(path.resolve().as_uri())
            return page

        yield show
    assert not complaints


def listed(page):
    return page.locator("#case-table tbody th span").all_inner_texts()


def test_an_archive_holds_the_run_the_sheet_the_plots_and_a_whole_report(show):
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
    assert parts == ["verdict", "leaderboard", "plots", "categories", "cases"]
    assert run.recommend().variant in page.inner_text("h1")
    assert page.inner_text("tr.recommended th").startswith(run.recommend().variant)
    assert (
        page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth > 0)")
        == [True] * 6
    )
    weakest = run.df.groupby("label")["passed"].mean().idxmin()
    assert page.locator("#categories tbody th").first.inner_text() == weakest
    page.click("#next-page")
    assert listed(page) == [f"Ticket {n}" for n in range(25, 30)]


def test_filter_search_and_open_a_case(show):
    judged = {"request": "Answer kindly.", "raw": "<a>No.</a>", "output": "No.", "reason": "Too curt."}
    page = show(
        make_run({"a": [True, False, True, None], "b": [True, False, judged | {"passed": False}, True]})
    )
    for name, numbers in {"Failed": [1, 2], "Errors": [3], "Variants disagree": [2], "All": range(4)}.items():
        page.click(f"#filters [value='{name}']")
        assert listed(page) == [f"Case {n}" for n in numbers]
    page.fill("#search", "CURT")
    assert listed(page) == ["Case 2"]
    page.click("#case-table tbody th")
    cards = page.locator(".reply > div").all()
    for card, text in zip(cards, ["Answer kindly.", "<a>No.</a>", "Too curt."], strict=True):
        assert text in card.inner_text()
    assert len({card.bounding_box()["y"] for card in cards}) == 1  # side by side
    page.keyboard.press("Escape")
    page.select_option("#variant", label="a")
    assert page.inner_text("#count") == "No case matches"


def test_markup_anywhere_shows_as_text(show):
    row = dict.fromkeys(["raw", "output", "reason", "request"], ATTACK) | {
        "passed": False,
        f"score.{ATTACK}": 1,
    }
    outcomes = {ATTACK: [row] * 4, "b": [{"status": "error", "error": ATTACK, "raw": "\ud83d"}] * 4}
    cases = [{"text": ATTACK, ATTACK: f"{n % 2}<script>"} for n in range(4)]
    page = show(make_run(outcomes, cases=cases, info={"stopped": ATTACK, "git_commit": ATTACK}))
    page.click("#case-table tbody th")
    assert page.locator(".reply pre").all_inner_texts() == [ATTACK] * 2 and ATTACK in page.inner_text("h1")
    assert page.locator("script").count() == 2 and not page.locator("img[onerror]").count()
    assert page.title().endswith("Evaluation report")


def test_a_run_without_scores_still_has_a_report(show):
    page = show(make_run({"a": [None, {"output": "Hello"}]}))
    assert page.inner_text("h1") == "Nothing was scored" and "timed out" in page.inner_text("#verdict")
    assert listed(page) == ["Case 0", "Case 1"]


def test_ten_thousand_rows_are_all_there_and_drawn_a_page_at_a_time(show):
    page = show(make_run({"a": first(4990, 5000), "b": first(5000, 5000)}))
    assert len(listed(page)) == 25 and not page.locator("#left-out").count()
    page.fill("#search", "case 4999")
    assert listed(page) == ["Case 4999"]


def test_the_page_says_what_it_leaves_out(show, monkeypatch):
    monkeypatch.setattr(report_cases, "MOST_ROWS", 3)
    monkeypatch.setattr(report_cases, "MOST_CHARACTERS", 2000)
    page = show(make_run({"a": [True] * 9 + [{"passed": False, "raw": f"Start {'x' * 100_000} end"}]}))
    assert listed(page) == ["Case 0", "Case 1", "Case 9"] and "90.0%" in page.inner_text("h1")
    assert "3 of the 10 cases" in page.inner_text("#left-out") and "1 text" in page.inner_text("#left-out")
    page.locator("#case-table tbody th").last.click()
    reply = page.inner_text(".reply pre")
    assert reply.startswith("Start") and reply.endswith("end") and len(reply) < 2100


def test_the_report_of_a_race_marks_who_was_dropped(show):
    race = {"race": {"dropped": {"b": {"after_cases": 3, "by": "a"}}}}
    cases = [{"category": "xy"[n // 3]} for n in range(6)]
    page = show(make_run({"a": [True] * 6, "b": [False] * 3 + ["skipped"] * 3}, cases=cases, info=race))
    assert page.locator("#leaderboard .tag").all_inner_texts() == ["recommended", "dropped"]
    assert "do not hold after stopping early" in page.inner_text("#verdict")
    assert page.locator(".rate").all_inner_texts() == ["100", "0", "100", "–"]


def test_five_thousand_outputs_of_100_kb_are_stored_as_they_finish_and_the_report_opens(show):
    output, stored = "word " * 20_000, []

    def application(request):
        if request.text == "4999":
            with closing(sqlite3.connect(ce.Cache().path)) as cache:
                stored.extend(cache.execute("SELECT count(*) FROM replies").fetchone())
        return output

    cases = [{"input": str(number)} for number in range(5000)]
    results = ce.Experiment(cases, None, ce.Model(application, version="1"), lambda output, case: True).run()
    shutil.rmtree(ce.Cache().path.parent)  # half a gigabyte
    assert stored[0] > 4900 and len(listed(show(results))) == 25

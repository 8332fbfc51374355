"""The report, in a real browser."""

import io
import random
import re
import sqlite3
from contextlib import closing
from unicodedata import normalize

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import claude_evals as ce
from claude_evals.views.report import cases as report_cases
from claude_evals.views.report import writer as report
from tests.support.browser import chromium
from tests.support.made_up import conversation, first, lookups, make_run, sweep

ATTACK = '</script><script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'"><!--'


@pytest.fixture(scope="module")
def tab():
    """One tab for all tests, since a new one costs more than most of them."""
    with chromium() as browser:
        page, complaints = browser.new_page(offline=True), []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
        yield page, complaints


@pytest.fixture
def write(monkeypatch):
    """Writes a report without its plots, which take most of the time."""

    def write(run):
        monkeypatch.setattr(report, "suitable_plots", lambda *_, **__: [])
        return run.report("report.html")

    return write


@pytest.fixture
def show(tab, write):
    """Opens a report. The test fails if the page logs anything, throws, or asks for another file."""
    page, complaints = tab
    complaints.clear()
    page.set_viewport_size({"width": 900, "height": 600})

    def show(run):
        path = write(run) if isinstance(run, ce.Results) else run
        page.goto(path.resolve().as_uri())
        return page

    yield show
    assert not complaints


def listed(page):
    return page.locator("#case-table tbody th span").all_inner_texts()


def numbers(page):
    return [int(text.split()[-1]) for text in listed(page)]


def sides(page):
    return [text.split("\n")[-1] for text in page.locator(".side-by-side h3").all_inner_texts()]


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


def test_statuses_scorers_classes_and_orders(show):
    def scored(label, tone, cost):
        scores = {
            "score.label": label,
            "passed.label": label == 1,
            "score.tone": tone,
            "passed.tone": tone > 0.6,
        }
        return scores | {"passed": label == 1 and tone > 0.6, "score": (label + tone) / 2, "cost": cost}

    a = [scored(1, 1, 1), scored(0, 0, 2), scored(1, 0.5, 4), None, scored(1, 1, 3) | {"status": "truncated"}]
    cases = [{"text": f"Case {n}", "category": "xy"[n % 2]} for n in range(5)]
    page = show(make_run({"a": a, "b": [True, False, True, True, True]}, cases=cases))
    for status, found in {
        "failed": [1, 2],
        "error": [3],
        "disagree": [2],
        "truncated": [4],
        "": range(5),
    }.items():
        page.click(f"#statuses [value='{status}']")
        assert numbers(page) == list(found)
    for order, found in {"score": [1, 2, 0, 3, 4], "cost": [2, 4, 1, 0, 3], "": range(5)}.items():
        page.select_option("#sort", order)
        assert numbers(page) == list(found)
    page.select_option("#scorer", "tone")
    assert numbers(page) == [1, 2]
    page.select_option("#class", label="x")
    assert numbers(page) == [2]
    page.select_option("#scorer", "label")
    assert page.inner_text("#count") == "No case matches"


def test_two_variants_side_by_side_and_next_keeps_them(show):
    letter = "We looked into it. " * 100 + "Your claim was {}. " + "Keep this letter. " * 100
    denied = {"raw": letter.format("denied"), "passed": False, "score.tone": 0.4, "reason": "Too curt."}
    approved = {"raw": letter.format("approved"), "passed": True}
    outcomes = {"a": [True, denied, True, False], "b": [False] * 4, "c": [True, approved, False, False]}
    page = show(make_run(outcomes, info={"scorers": {"tone": {"threshold": 0.6}}}))
    page.select_option("#variant", "a")
    page.select_option("#against", "c")
    assert numbers(page) == [1, 2]
    page.get_by_role("button", name="Only a passes").click()
    assert numbers(page) == [2]
    page.go_back()
    assert page.locator("#case-table td small").all_inner_texts() == ["tone: Too curt.", "check: 0"]
    page.locator("#case-table tbody th a").first.click()
    left, right = (card.bounding_box() for card in page.locator(".side-by-side article").all())
    assert sides(page) == ["a", "c"] and left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    assert page.locator("summary mark").all_inner_texts() == ["denied", "approved"]
    assert page.locator(".step .text").all_text_contents() == [denied["raw"], approved["raw"]]
    assert page.locator(".score").all_inner_texts()[0].endswith("tone 0.4 (threshold 0.6)\nToo curt.")
    page.select_option("#show", label="✕ b")
    page.click("#next-case")
    assert page.inner_text("#case-title") == "Case c2" and sides(page) == ["b", "c"]


def test_every_view_has_a_link_and_back_retraces_them(show):
    def view():
        controls = page.eval_on_selector_all(
            ".controls :is(select, input)", "all => all.map(one => one.value)"
        )
        pressed = page.locator("#statuses [aria-pressed=true]").all_inner_texts()
        return controls, pressed, listed(page), page.is_visible("dialog") and page.inner_text("dialog")

    cases = [{"text": f"Case {n}", "category": ["a&b=c #1", "退款 100%"][n % 2]} for n in range(120)]
    page = show(make_run({"x + y?": first(10, 120), "z": first(115, 120)}, cases=cases))
    steps = [
        lambda: page.select_option("#variant", "x + y?"),
        lambda: page.click("#statuses [value=failed]"),
        lambda: page.select_option("#class", label="a&b=c #1"),
        lambda: page.click("#next-page"),
        lambda: page.locator("#search").press_sequentially("se 11"),
        lambda: page.locator("#case-table tbody th a").first.click(),
        lambda: page.click("#next-case"),
    ]
    seen = []
    for step in steps:
        seen.append((page.url, view()))
        step()
        assert view() != seen[-1][1]
    last = page.url, view()
    for url, before in reversed(seen):
        page.go_back()
        assert (page.url, view()) == (url, before)
    for arrive in (lambda: page.goto(last[0]), page.go_back):
        page.goto("about:blank")
        arrive()
        assert view() == last[1]
    page.goto(page.url.split("#")[0] + "#cases?variant=gone&status=x&sort=constructor&page=99&case=none")
    assert page.inner_text("#count") == "Cases 101 to 120 of 120" and not page.is_visible("dialog")


def test_a_class_a_confusion_cell_and_an_error_count_lead_to_their_cases(show):
    pairs = [("a", "a"), ("a", "B."), ("b", "b"), ("b", None), ("a", "b"), ("b", "?"), ("a", " A")]
    outcomes = [said and {"output": said, "passed": said == label} for label, said in pairs]
    cases = [{"text": f"Case {n}", "label": label} for n, (label, _) in enumerate(pairs)]
    page = show(make_run({"only": outcomes}, cases=cases))
    links = {
        "#leaderboard td a": [3],
        "#categories tbody th a:text-is('b')": [5, 2, 3],
        "#confusion [title='a, answered as b'] a": [1, 4],
        "#confusion [title='a, answered as a'] a": [0, 6],
        "#confusion [title='b, answered as (invalid)'] a": [5],
    }
    for link, found in links.items():
        page.click(link)
        assert numbers(page) == found
        expect(page.locator("#case-table")).to_be_in_viewport()
    page.click("#cell")
    assert len(listed(page)) == 7


def test_search_takes_words_and_phrases_and_marks_them(show):
    replies = [
        "Refund of $5 (sent)",
        "No REFUND. " + "filler " * 300 + "Nothing was sent",
        "A refund",
        "Sent",
    ]
    page = show(make_run({"a": [{"output": reply, "request": "refund sent"} for reply in replies]}))
    for query, found in {'"was  SENT"': [1], "$5 (": [0], "case": range(4), "sent refund": [0, 1]}.items():
        page.fill("#search", query)
        assert numbers(page) == list(found)
    assert page.locator("#case-table .hit").all_inner_texts() == ["Refund", "sent", "sent", "REFUND"]
    page.locator("#case-table tbody th a").last.click()
    assert page.locator(".step .hit:visible").all_inner_texts() == ["REFUND", "sent"]  # the fold is open


def test_marks_of_differences_leave_what_two_texts_share(show):
    rng, words = random.Random(0), ["a", "b", "cat", "退", "😀", "$"]
    lefts = [rng.choices(words, k=30) for _ in range(10)]
    rights = [
        [w for word in left for w in rng.choices([[word], [], [word, "new"]], [20, 1, 1])[0]]
        for left in lefts
    ]
    outcomes = [[{"raw": " ".join(text)} for text in side] for side in (lefts, rights)]
    page = show(make_run(dict(zip("ab", outcomes, strict=True))))
    page.locator("#case-table tbody th a").first.click()
    unmarked = "all => all.map(one => [...one.childNodes].map(node => node.data ?? ' ').join(''))"
    for left, right in zip(lefts, rights, strict=True):
        one, other = (text.split() for text in page.eval_on_selector_all(".step .text", unmarked))
        assert one == other == [word for word in right if word != "new"] and len(one) <= len(left)
        page.keyboard.press("ArrowRight")


def test_an_errored_repeat_hides_no_failure_and_a_row_reads_well(show):
    lost = {"raw": "<thinking>", "output": "", "passed": False, "latency": 0.51234}
    page = show(make_run({"a": [(None, lost, True)]}, parts={"a": {"model": "claude-haiku-4-5"}}))
    assert "claude-haiku-4-5" in page.inner_text("#verdict")
    assert page.locator("#case-table .sign").all_inner_texts() == ["✕", "!", "✓"]
    page.click("#statuses [value=failed]")
    page.click("#case-table tbody th a")
    assert sides(page) == ["a, repeat 1", "a, repeat 2", "a, repeat 3"]
    second = page.locator("article").nth(1).inner_text()
    assert "transform found nothing" in second and second.endswith("cost unknown · 0.51 s")


def test_a_conversation_shows_its_tools_and_images(show):
    page = show(make_run({"a": [conversation("17")], "b": [conversation("71")]}))
    page.fill("#search", "find_order")
    page.click("#case-table tbody th a")
    titles = page.locator("article").first.locator(".title").all_inner_texts()
    assert titles == ["Thinking", "Calls find_order", "Error from find_order", "Assistant"]
    assert page.locator(".call .difference").all_inner_texts() == ["17", "71"]
    expect(page.locator("dialog img")).to_have_js_property(
        "naturalWidth", 40
    )  # once, and no other is fetched


def test_a_click_opens_a_folded_step_and_only_the_backdrop_closes_the_case(show):
    page = show(make_run({"a": [{"raw": "A long reply. " * 200 + "The end."}]}))
    page.click("#case-table tbody th a")
    expect(page.locator("details.step .text")).to_be_hidden()
    page.click("details.step summary")
    expect(page.locator("details.step .text")).to_be_visible()
    page.mouse.click(2, 2)
    expect(page.locator("dialog")).to_be_hidden()


def test_a_step_that_only_moved_is_no_difference(show):
    page = show(make_run({"a": [lookups("17", "18")], "b": [lookups("18")]}))
    page.click("#case-table tbody th a")
    assert page.locator(".call .difference").all_inner_texts() == ["17"]


def test_the_keyboard_is_enough(show):
    page = show(make_run({"a": first(20, 30)}))
    for key in ["Tab", "Tab", "Enter", "Tab"]:  # the link to the cases, and on to the search
        page.keyboard.press(key)
    page.keyboard.type("case")
    for key in ["Tab", "Tab", "Tab", "Tab", "Enter"]:  # past the scorers, the orders and All, to Failed
        page.keyboard.press(key)
    assert numbers(page) == list(range(20, 30))
    for key in ["Tab", "Tab", "Tab", "Enter", "ArrowRight", "ArrowRight", "ArrowLeft"]:
        page.keyboard.press(key)
    assert page.inner_text("#case-title") == "Case c21"
    page.keyboard.press("Escape")
    expect(page.locator("#case-table tbody th a").nth(1)).to_be_focused()
    assert "case=" not in page.url


@pytest.fixture
def wide(show):
    names = [
        f"retrieval with five examples, style {n} of the wording | claude-haiku-4-5" for n in range(10, 28)
    ]
    usage = {"cost": 0.123456, "judge_cost": 0.04321, "latency": 12.34}
    cases = [{"text": f"Case {n}", "category": f"kind {n % 2}"} for n in range(30)]
    outcomes = {name: [None, "skipped", 0.75, *first(20, 27)] for name in names}
    return show(make_run(outcomes, cases=cases, parts=dict.fromkeys(names, usage)))


def test_on_a_phone_names_and_headers_stay_in_view_and_the_dark_is_dark(wide):
    wide.set_viewport_size({"width": 375, "height": 667})
    assert wide.evaluate("document.documentElement.scrollWidth") == 375
    assert len(set(wide.locator("#case-table .variant").all_inner_texts())) == 18
    for section in ("#leaderboard", "#cases"):
        wide.eval_on_selector(
            f"{section} .scroll", "box => { box.scrollIntoView(); box.scrollTo(9999, 9999) }"
        )
        for part in ("tbody th", "thead th"):
            expect(wide.locator(f"{section} {part}").last).to_be_in_viewport(ratio=0.9)
    wide.emulate_media(color_scheme="dark")
    expect(wide.locator("body")).to_have_css("background-color", "rgb(20, 20, 20)")
    wide.emulate_media(color_scheme="light")


def test_a_pdf_holds_every_column_whole(wide):
    def letters(text):
        return "".join(normalize("NFKC", text).split())

    printed = letters("".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(wide.pdf())).pages))
    header, row = wide.locator("#leaderboard thead tr, #leaderboard tbody tr:last-child").all_inner_texts()
    assert "$123.46" in row and "12.34 s" in row and letters(header) in printed and letters(row) in printed
    for heading in wide.locator("#case-table .variant").all_inner_texts():
        assert printed.count(letters(heading)) >= 2  # above the categories and above the cases


def test_markup_anywhere_shows_as_text(show):
    row = dict.fromkeys(["raw", "output", "reason", "request"], ATTACK) | {
        "passed": False,
        f"score.{ATTACK}": 1,
    }
    outcomes = {ATTACK: [row] * 4, "b": [{"status": "error", "error": ATTACK, "raw": "\ud83d"}] * 4}
    cases = [{"text": ATTACK, ATTACK: f"{n % 2}<script>"} for n in range(4)]
    page = show(make_run(outcomes, cases=cases, info={"stopped": ATTACK, "git_commit": ATTACK}))
    page.fill("#search", ATTACK)
    page.click("#case-table tbody th a")
    assert page.locator(".step .text").all_inner_texts()[:2] == [ATTACK] * 2
    assert ATTACK in page.inner_text("#verdict")
    assert page.locator("script").count() == 2 and not page.locator("img[onerror]").count()
    assert page.title().endswith("Evaluation report")


def test_a_run_without_scores_still_has_a_report(show):
    page = show(make_run({"a": [None, {"output": "Hello"}]}))
    assert page.inner_text("h1") == "Nothing was scored" and "timed out" in page.inner_text("#verdict")
    assert listed(page) == ["Case 0", "Case 1"]


def test_thousands_of_rows_are_all_there_and_drawn_a_page_at_a_time(show):
    page = show(make_run({"a": first(1990, 2000), "b": first(2000, 2000)}))
    assert len(listed(page)) == 25 and not page.locator("#left-out").count()
    page.fill("#search", "case 1999")
    assert listed(page) == ["Case 1999"]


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

"""The report on a first reading, on a phone and on paper, in a real browser."""

import io
import re
from unicodedata import normalize

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.browser import USES_FIREFOX
from tests.support.made_up import first, make_run
from tests.support.report_pages import listed

needs_chromium = pytest.mark.skipif(USES_FIREFOX, reason="Playwright can do this only in Chromium.")


@pytest.fixture
def wide(show):
    names = [
        f"retrieval with five examples, style {n} of the wording | claude-haiku-4-5" for n in range(10, 28)
    ]
    usage = {"cost": 0.123456, "judge_cost": 0.04321, "latency": 12.34}
    cases = [{"text": f"Case {n}", "category": f"kind {n % 2}"} for n in range(30)]
    outcomes = {name: [None, "skipped", 0.75, *first(20, 27)] for name in names}
    return show(make_run(outcomes, cases=cases, parts=dict.fromkeys(names, usage)))


@pytest.mark.slow
def test_on_a_phone_names_and_headers_stay_in_view(wide):
    wide.set_viewport_size({"width": 375, "height": 667})
    assert wide.evaluate("document.documentElement.scrollWidth") <= 375
    assert len(set(wide.locator("#case-table .variant").all_inner_texts())) == 18
    for section in ("#leaderboard", "#cases"):
        wide.eval_on_selector(
            f"{section} .scroll", "box => { box.scrollIntoView(); box.scrollTo(9999, 9999) }"
        )
        for part in ("tbody th", "thead th"):
            expect(wide.locator(f"{section} {part}").last).to_be_in_viewport(ratio=0.9)


@pytest.mark.slow
@needs_chromium
def test_the_dark_is_dark(wide):
    wide.emulate_media(color_scheme="dark")
    expect(wide.locator("body")).to_have_css("background-color", "rgb(20, 20, 20)")
    wide.emulate_media(color_scheme="light")


@pytest.mark.slow
@needs_chromium
def test_a_pdf_holds_every_column_whole(wide):
    def letters(text):
        return "".join(normalize("NFKC", text).split())

    printed = letters("".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(wide.pdf())).pages))
    header, row = wide.locator("#leaderboard thead tr, #leaderboard tbody tr:last-child").all_inner_texts()
    assert "$123.46" in row and "12.34 s" in row and letters(header) in printed and letters(row) in printed
    for heading in wide.locator("#case-table .variant").all_inner_texts():
        assert printed.count(letters(heading)) >= 2  # above the categories and above the cases


def test_print_holds_every_case_whole_and_the_screen_returns(show):
    reply = "A long reply. " * 40 + "The end."
    page = show(make_run({"a": [{"output": reply, "passed": True}] * 40}))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("#case-table td span").all_text_contents() == [reply] * 40
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert len(listed(page)) == 25


@pytest.mark.slow
@needs_chromium
def test_a_pdf_holds_the_end_of_every_reply(show):
    page = show(make_run({"a": [{"output": "A long reply. " * 30 + "Goodbye", "passed": True}] * 30}))
    printed = "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    assert printed.count("Goodbye") == 30


def test_the_first_screen_explains_its_terms_and_categories_show_intervals(show):
    cases = [{"text": f"Case {n}", "category": "xy"[n % 2]} for n in range(20)]
    page = show(make_run({"a": [0.9, 0.3] * 10}, cases=cases))
    expect(page.locator("#terms")).to_be_in_viewport()
    assert page.locator("#terms b").all_inner_texts() == ["pass rate", "score", "count on"]
    assert "count on" in page.inner_text(".figures") and "interval" not in page.inner_text("#verdict")
    assert page.inner_text("#leaderboard #about-intervals b") == "95% interval"
    weakest, strongest = page.locator("#categories .rate small").all_inner_texts()
    assert re.fullmatch(r"0–[23]\d", weakest) and re.fullmatch(r"[67]\d–100", strongest)


def test_on_a_phone_plots_keep_their_size_and_replies_have_whole_names(show):
    names = [f"retrieval with five examples and a long name, style {n}" for n in range(2)]
    page = show(make_run({name: first(3, 5) for name in names}).report("report.html"))
    page.set_viewport_size({"width": 375, "height": 667})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.eval_on_selector("figure img", "image => image.clientWidth / image.naturalWidth") > 0.99
    label = page.eval_on_selector("#case-table td", "cell => getComputedStyle(cell, '::before').content")
    assert label in (f'"{names[0]}"', "attr(data-variant)")  # Firefox does not fill in the attribute here.

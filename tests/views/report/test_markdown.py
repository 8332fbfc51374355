"""Markdown and hostile text in a report, in a real browser."""

import pytest
from playwright.sync_api import expect

from claude_evals.views.report import cases as report_cases
from tests.support.made_up import make_run
from tests.support.report_pages import ATTACK, open_first_case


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


def test_markdown_is_rendered_with_its_source_a_click_away(show):
    reply = "# Refund\n\n**注意：**已退款 `R1`\n\n3. Wait {}\n4. Call\n\n| a | b |\n|:-:|--|\n| 1 | 2 |"
    page = show(make_run({"a": [{"raw": reply.format("today")}], "b": [{"raw": reply.format("tomorrow")}]}))
    page.fill("#search", "call")
    open_first_case(page)
    step = page.locator(".reply").first
    shown = step.locator("h4, strong, code, ol[start='3'] li, td").all_inner_texts()
    assert [text.strip() for text in shown] == ["Refund", "注意：", "R1", "Wait today", "Call", "1", "2"]
    assert step.locator("mark").all_inner_texts() == ["today", "Call"]
    step.get_by_role("button", name="Source").click()
    assert step.locator(".text").text_content() == reply.format("today")
    step.get_by_role("button", name="Source").click()
    expect(step.locator("h4")).to_be_visible()


def test_hostile_text_stays_text_in_rendered_markdown(show):
    attacks = [
        ATTACK,
        "![a](https://example.invalid/a.png)",
        "[Click](javascript:document.title='ran')",
        "<https://example.invalid>",
        "[hidden]: https://example.invalid",
        "<style>body { display: none }</style>",
        "<iframe src=//example.invalid></iframe>",
    ]
    page = show(make_run({"a": [{"raw": "\n\n".join(["**Bold**", *attacks])}]}))
    open_first_case(page)
    assert page.locator(".markdown p").all_text_contents() == ["Bold", *attacks]
    assert not page.locator(".markdown :not(p, strong)").count() and page.title() != "ran"


@pytest.mark.parametrize(
    "reply", ["> " * 40 + "deep", "*" * 3000 + "deep" + "*" * 3000], ids=["quotes", "bold"]
)
def test_a_deeply_nested_reply_is_shown_whole_as_source(show, reply):
    page = show(make_run({"a": [{"raw": reply}]}))
    open_first_case(page)
    assert page.text_content(".reply .text") == reply


def test_failures_are_rendered_first_and_the_page_says_what_is_not(show, monkeypatch):
    monkeypatch.setattr(report_cases, "MAX_MARKDOWN_CHARACTERS", 10)
    page = show(make_run({"a": [{"raw": "**Good**", "passed": True}, {"raw": "**Bad**", "passed": False}]}))
    assert "1 text in Markdown only as source" in page.inner_text("#left-out")
    page.locator("#case-table tbody th a").last.click()
    assert page.inner_text(".markdown strong") == "Bad"

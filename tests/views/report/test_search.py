"""The report's search, in a real browser."""

from playwright.sync_api import expect

from tests.support.made_up import lookups, make_run
from tests.support.report_pages import numbers, open_first_case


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


def test_search_takes_chinese_quotes_and_either_width(show):
    replies = [
        "请在７天内 申请退款",
        "申请退款 请在7天内",
        "型号ＡＢ－１２，见「条款」",
        'It’s "free" [a-z]^',
    ]
    page = show(make_run({"a": [{"output": reply} for reply in replies]}))
    queries = {
        "7天": [0, 1],
        "７天": [0, 1],
        "“天内　申请”": [0],
        "「退款 请在」": [1],
        "“退款 请在": [1],
        "ab-12,": [2],
        "见“条款”": [2],
        "it's [a-z]^": [3],
    }
    for query, found in queries.items():
        page.fill("#search", query)
        assert numbers(page) == found, query


def test_a_case_opens_on_the_variant_and_the_line_that_have_the_hit(show):
    reply = {"raw": "很长的回答。\n" * 300 + "订单号8841" + "\n结束。" * 300, "passed": True}
    page = show(make_run({"a": [False, True], "b": [True, True], "c": [reply, reply]}))
    page.locator("#search").press_sequentially("８８４１")
    open_first_case(page)
    expect(page.locator("dialog .text .hit")).to_be_in_viewport()
    page.click("#next-case")
    expect(page.locator("dialog .text .hit")).to_be_in_viewport()


def test_example_turns_are_folded_into_the_prompt_and_not_searched(show):
    call = {"type": "tool_use", "id": "1", "name": "cancel_order", "input": {}}
    exchange = [
        {"role": "user", "content": "Cancel it."},
        {"role": "assistant", "content": [call]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "Done. " * 60}]},
        {"role": "assistant", "content": "Cancelled."},
    ]
    own_turns = [lookups("17")["trace.messages"], exchange]
    rows = [
        {"trace.messages": exchange + turns, "trace.turns": 2, "trace.tool_calls": 1} for turns in own_turns
    ]
    page = show(make_run({"a": rows}))
    open_first_case(page)
    assert "Calls cancel_order" not in page.locator(".title").all_inner_texts()
    expect(page.locator(".prompt .text")).to_be_hidden()
    page.click(".prompt summary")
    assert "cancel_order" in page.inner_text(".prompt .text")
    page.click("#close")
    page.fill("#search", "cancel_order")
    assert numbers(page) == [1]

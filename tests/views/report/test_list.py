"""The list of cases, its filters and its links, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.made_up import first, make_run, sweep
from tests.support.report_pages import go_back, listed, numbers


@pytest.mark.slow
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
        seen.append((page.evaluate("location.href"), view()))
        step()
        assert view() != seen[-1][1]
    last = page.evaluate("location.href"), view()
    for url, before in reversed(seen):
        go_back(page)
        assert (page.evaluate("location.href"), view()) == (url, before)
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
    assert "case=" not in page.evaluate("location.href")


def test_thousands_of_rows_are_all_there_and_drawn_a_page_at_a_time(show):
    page = show(make_run({"a": first(1990, 2000), "b": first(2000, 2000)}))
    assert len(listed(page)) == 25 and not page.locator("#left-out").count()
    page.fill("#search", "case 1999")
    assert listed(page) == ["Case 1999"]


def test_a_filter_over_repeats_shows_counts_and_says_what_it_means(show):
    page = show(make_run({"a": [(True,) * 3, (True, False, False)], "b": [(True, True, False), (True,) * 3]}))
    page.select_option("#variant", "a")
    page.select_option("#against", "b")
    page.get_by_role("button", name="a passes more often").click()
    assert numbers(page) == [0] and "Only" not in page.inner_text("#statuses")
    assert page.locator(".pass-count").all_inner_texts() == ["3 of 3 passed", "2 of 3 passed"]
    assert "“a” passed a larger share of its repeats than “b”" in page.inner_text("#meaning")


def test_no_case_counts_as_both_failed_and_passed(show):
    page = show(make_run({"a": [True, True, False], "b": [True, False, False]}))
    assert page.locator("#statuses small").all_inner_texts()[:3] == ["3", "2", "1"]
    page.get_by_role("button", name="All passed").click()
    assert numbers(page) == [0]


def test_a_link_says_what_it_names_that_is_gone(show):
    page = show(make_run({"a": [True], "b": [False]}))
    address = page.url
    for query in ["variant=gone", "variant=a&against=gone", "case=gone", "scorer=gone", "by=x&class=gone"]:
        page.goto(f"{address}#cases?{query}")
        expect(page.locator("#cases .link-problems")).to_contain_text("“gone”")
    page.goto(f"{address}#cases?case=c0&show=gone")
    expect(page.locator("dialog .link-problems")).to_contain_text("no variant “gone”")
    page.click("#close")
    expect(page.locator("#cases .link-problems")).to_be_hidden()


def test_a_new_address_scrolls_to_the_list(show):
    page = show(sweep())
    expect(page.locator("#statuses")).not_to_be_in_viewport()
    page.goto(f"{page.url}#cases?status=failed")
    expect(page.locator("#statuses")).to_be_in_viewport()
    page.click("nav [data-section=leaderboard]")
    expect(page.locator("#leaderboard h2")).to_be_in_viewport()
    assert "status=failed" in page.url


def test_the_pages_turn_both_ways(show):
    page = show(make_run({"a": first(20, 30)}))
    page.click("#next-page")
    assert numbers(page) == list(range(25, 30)) and page.is_disabled("#next-page")
    page.click("#previous-page")
    assert numbers(page) == list(range(25)) and page.is_disabled("#previous-page")

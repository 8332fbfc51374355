"""The dialog that shows one case, in a real browser."""

import io
import random
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from claude_evals.inputs.media import file_block
from tests.support.made_up import conversation, lookups, make_run
from tests.support.report_pages import go_back, listed, numbers, open_first_case, sides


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
    go_back(page)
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
    expect(page.locator("#case")).to_be_hidden()


def test_a_step_that_only_moved_is_no_difference(show):
    page = show(make_run({"a": [lookups("17", "18")], "b": [lookups("18")]}))
    page.click("#case-table tbody th a")
    assert page.locator(".call .difference").all_inner_texts() == ["17"]


@pytest.mark.parametrize("link", ["th a", "td a"])
def test_stepping_through_errors_shows_each_error(show, link):
    outcomes = {name: [None if name == broken else True for broken in "adc"] for name in "abcd"}
    page = show(make_run(outcomes))
    page.click("#statuses [value=error]")
    page.locator(f"#case-table tbody {link}").first.click()
    for button, variant in [("#next-case", "d"), ("#next-case", "c"), ("#previous-case", "d")]:
        page.click(button)
        assert sides(page)[0] == variant
        expect(page.locator("dialog .note")).to_have_text("timed out")


def test_the_buttons_and_menus_choose_the_two_variants(show):
    page = show(make_run({"a": [False], "b": [True], "c": [True]}))
    open_first_case(page)
    page.click("#case-variants [title=c]")
    assert sides(page) == ["c", "b"]
    page.select_option("#beside", label="✕ a")
    assert sides(page) == ["c", "a"]
    page.select_option("#beside", "")
    assert sides(page) == ["c"]


@pytest.mark.parametrize("form", ["pillow", "bytes"])
def test_an_image_is_shown_once_and_small_and_a_click_enlarges_it(show, form):
    image = Image.new("RGBA", (900, 900))
    image.save(content := io.BytesIO(), "PNG")
    photo = image if form == "pillow" else content.getvalue()

    def row(system):
        turns = [("system", system), ("user", [file_block(photo)]), ("assistant", f"A cat. {system}")]
        messages = [{"role": role, "content": content} for role, content in turns]
        return {"trace.messages": messages, "passed": True}

    outcomes = {"a": [row("Be brief.")], "b": [row("Be kind.")]}
    page = show(make_run(outcomes, cases=[{"photo": photo, "topic": "Pets"}]))
    assert listed(page) == ["Pets"] and "PNG" not in page.inner_text("#case-table").upper()
    open_first_case(page)
    expect(page.locator("#case img")).to_have_count(1)
    expect(page.locator(".reply").first).to_be_in_viewport()
    expect(page.locator("#case img")).to_have_css("background-image", re.compile("gradient"))
    page.click(".thumbnail")
    expect(page.locator("#viewer img")).to_have_js_property("clientHeight", 900)
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_be_hidden()
    expect(page.locator("#case")).to_be_visible()

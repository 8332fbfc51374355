"""A person reviews replies in a real JupyterLab, and never touches the mouse."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from claude_evals.analysis.labels.label_file import LabelFile
from tests.support.browser import chromium
from tests.support.jupyter_lab import jupyter_lab
from tests.support.made_up import make_run

MARKUP = '<img src=x onerror="window.ran = true"><script>window.ran = true</script> $5 or $9'
PATIENCE = 90_000  # This many milliseconds are enough on a busy machine.
CELLS = [
    'import claude_evals as ce\nresults = ce.load_results("run.jsonl")\nresults.review("labels.jsonl")',
    'print("Corrected:", results.with_labels("labels.jsonl").compare("old", "new").verdict)',
]


def misjudged_run():
    """The judge prefers "old", whose replies are all rude."""
    return make_run(
        {
            "old": [{"output": f"Go away. {MARKUP}", "passed": n % 10 > 0} for n in range(100)],
            "new": [{"output": f"Gladly. {MARKUP}", "passed": n % 2 > 0} for n in range(100)],
        }
    )


def wait_for_reply(page, number):
    expect(page.locator("[data-part=heading]")).to_have_text(f"Reply {number}", timeout=PATIENCE)


def mark_replies(page, numbers):
    for number in numbers:
        page.keyboard.press("g" if "Gladly" in page.locator("[data-part=reply]").text_content() else "b")
        wait_for_reply(page, number + 1)


def wait_for_kernel(page):
    connection = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
    page.wait_for_function(f"{connection} === 'idle'", polling=200)


@pytest.mark.slow
def test_a_review_by_keyboard_survives_a_reload_and_overturns_the_judge(tmp_path):
    results = misjudged_run()
    assert results.compare("old", "new").verdict == "worse"
    results.save("run.jsonl")
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(code) for code in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), "review.ipynb")

    with jupyter_lab(tmp_path / "review.ipynb") as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        wait_for_kernel(page)
        page.keyboard.press("Control+Enter")
        reply = page.locator("[data-part=page]")
        expect(reply).to_be_focused(timeout=PATIENCE)
        expect(reply).to_contain_text(MARKUP)
        assert not re.search(r"\b(old|new)\b", page.locator(".ce-review").text_content())

        # In the notebook these keys would add, cut and delete cells, and scroll the widget out of sight.
        page.keyboard.type("axdd   ")
        page.keyboard.type("nbad, but useful\ntblunt, short\ns")
        wait_for_reply(page, 2)
        page.keyboard.press("u")
        wait_for_reply(page, 1)
        page.keyboard.press("1")  # This takes the first tag off again.
        mark_replies(page, range(1, 6))
        expect(reply).to_be_in_viewport(ratio=1)
        marks = list(LabelFile("labels.jsonl").read().marks.values())
        assert [(mark.note, mark.tags) for mark in marks] == [("bad, but useful", ["short"])] + [("", [])] * 4

        page.keyboard.press("Control+s")
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0, timeout=PATIENCE)
        page.reload()
        expect(reply).to_be_focused(timeout=PATIENCE)
        wait_for_reply(page, 6)
        mark_replies(page, range(6, 40))
        expect(page.locator("[data-part=advice]")).not_to_contain_text("You can stop")
        mark_replies(page, [40])
        expect(page.locator("[data-part=advice]")).to_contain_text("You can stop")

        for key in ("Escape", "ArrowDown", "Control+Enter"):
            page.keyboard.press(key)
        expect(page.locator(".jp-OutputArea").last).to_contain_text("Corrected: better", timeout=PATIENCE)
        expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(len(CELLS))
        assert page.evaluate("window.ran") is None

"""How much CPU time the report takes to answer a key or a click, in Chromium.

Each figure is the time of the page's whole process, from the input until the next frame is drawn.
"""

import random
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import claude_evals as ce
from claude_evals.core.table import make_table

NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
CHINESE = [chr(code) for code in range(0x4E00, 0x4E00 + 800)]
WORDS = [f"word{number} " for number in range(5000)]


def made_up_run(tokens, case_count, repeats, length):
    """Return a run of four variants, whose replies to a case have nine tenths of their tokens in common."""
    rng = random.Random(0)
    cases = {f"c{n}": {"text": "".join(rng.choices(tokens, k=20))} for n in range(case_count)}
    rows = []
    for case_id in cases:
        common = rng.choices(tokens, k=length)
        for variant in "abcd":
            for repeat in range(repeats):
                reply = "".join(rng.choice(tokens) if rng.random() < 0.1 else token for token in common)
                row = {"case_id": case_id, "variant": variant, "repeat": repeat, "status": "ok"}
                rows.append(row | {"raw": reply, "output": reply, "passed": rng.random() > 0.2})
    return ce.Results(make_table(rows, cases))


def measure(page, query):
    """Yield each action with its CPU seconds. Playwright's own searches for elements are not counted."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def cpu_seconds():
        page.evaluate(NEXT_FRAME)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

    def timed(action, *arguments):
        before = cpu_seconds()
        action(*arguments)
        return cpu_seconds() - before

    def click(selector):
        target = page.locator(selector).first
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        return timed(page.mouse.click, box["x"] + 5, box["y"] + 5)

    yield "filter", click("#statuses [value=failed]")
    yield "open", click("#case-table tbody th a")
    yield "next", timed(page.keyboard.press, "ArrowRight")
    yield "close", click("#close")
    page.focus("#search")
    yield "slowest key", max(timed(page.keyboard.type, character) for character in query)
    yield "open on a hit", click("#case-table tbody th a")


RUNS = {
    "30 Chinese cases, 3 repeats, 3,000 characters a reply": (made_up_run(CHINESE, 30, 3, 3000), "一 丁"),
    "10,000 rows, 300 characters a reply": (made_up_run(WORDS, 2500, 1, 33), "word123"),
}

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium")
    )
    for name, (run, query) in RUNS.items():
        page = browser.new_page(offline=True)
        page.goto(run.report(Path(folder) / "report.html").as_uri())
        print(f"{name}:", ", ".join(f"{action} {seconds:.2f} s" for action, seconds in measure(page, query)))

"""How long a report of 100,000 rows takes to write and to open, and whether it counts every failure.

Each row has a prompt of about 1,000 characters and a reply of about 300, all different.
Times are the median and the range of five loads from a file, until the first cases are on the screen.
"""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import claude_evals as ce
from claude_evals.core.table import make_table

ROWS = 100_000
FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000))))"


def made_up_run(variants):
    rng, words = random.Random(0), [f"word{number}" for number in range(5000)]

    def text(length):
        return " ".join(rng.choices(words, k=length // 9))

    cases = {f"c{n}": {"text": text(100), "category": f"kind {n % 20}"} for n in range(ROWS // variants)}
    rows = [
        {"case_id": case_id, "variant": f"v{variant}", "repeat": 0, "status": "ok", "request": text(1000)}
        | {
            "raw": reply,
            "output": reply,
            "passed": passed,
            "score": float(passed),
            "score.check": float(passed),
        }
        | {"input_tokens": 250, "output_tokens": 80, "cost": rng.random() / 100, "latency": rng.random()}
        for case_id in cases
        for variant in range(variants)
        for reply, passed in [(text(300), rng.random() > 0.05)]
    ]
    return ce.Results(make_table(rows, cases))


def load(browser, address):
    """The seconds on the clock and on the processor, and the line under the table."""
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        session = context.new_cdp_session(page)
        session.send("Performance.enable")
        page.goto(address)
        page.wait_for_selector("#case-table tbody tr")
        seconds = page.evaluate(FRAME)
        metrics = {
            metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
        }
        return seconds, metrics["ProcessTime"], page.inner_text("#count")


def spread(seconds):
    return f"{statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell")
    )
    for variants in (1, 10):
        run, started = made_up_run(variants), time.process_time()
        path = run.report(Path(folder) / "report.html")
        written = (
            f"{path.stat().st_size / 1e6:.0f} MB written in {time.process_time() - started:.1f} s of CPU"
        )
        clock, processor, lines = zip(
            *(load(browser, f"{path.as_uri()}#cases?status=failed") for _ in range(5)), strict=True
        )
        print(f"{variants} variants: {written}; opens in {spread(clock)}, CPU {spread(processor)}")
        print(f"  {len(run.failures()):,} failures in the run; the page says: {lines[0]}")

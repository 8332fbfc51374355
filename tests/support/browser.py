"""This starts a real browser. `make test` installs one."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]  # the lightest first
OPTIONS = [
    *("--disable-gpu", "--disable-gpu-compositing", "--disable-software-rasterizer"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
USES_FIREFOX = os.environ.get("TEST_BROWSER") == "firefox"  # `make test-firefox` sets this.


@contextmanager
def chromium():
    """Yield a browser that can reach no other machine."""
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=found, args=OPTIONS) as browser,
    ):
        yield browser


@contextmanager
def browser_page():
    """Yield a page for files on this machine, in Chromium or else in the Firefox that is installed."""
    if not USES_FIREFOX:
        with chromium() as browser:
            yield browser.new_page(offline=True)
        return
    found = shutil.which("firefox-esr") or shutil.which("firefox")
    assert found, "Install Firefox first, as with: apt install firefox-esr"
    # Playwright drives an ordinary Firefox over WebDriver BiDi, which cannot emulate these media features.
    no_emulation = dict.fromkeys(["color_scheme", "reduced_motion", "forced_colors", "contrast"], "null")
    # After Back, Playwright waits for the page to load, so Firefox must not restore it from memory.
    preferences = {"browser.sessionhistory.max_total_viewers": 0}
    with (
        sync_playwright() as playwright,
        playwright.firefox.launch(
            channel="moz-firefox", executable_path=found, firefox_user_prefs=preferences
        ) as browser,
    ):
        yield browser.new_page(**no_emulation)

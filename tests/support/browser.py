"""This starts a real browser. `make test` installs one."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]  # the lightest first
OPTIONS = [
    *("--disable-gpu", "--disable-gpu-compositing", "--disable-software-rasterizer"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    """Yield a browser that can reach no other machine."""
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=found, args=OPTIONS) as browser,
    ):
        yield browser

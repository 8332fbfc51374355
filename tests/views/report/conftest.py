"""These fixtures write reports, and open them in a real browser."""

import pytest

import claude_evals as ce
from claude_evals.views.report import writer as report
from tests.support.browser import browser_page


@pytest.fixture(scope="module")
def tab():
    """One tab serves all the tests of a file, since a new one costs more than most of them."""
    with browser_page() as page:
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on(
            "request",
            lambda request: (
                request.is_navigation_request()
                or request.url.startswith("data:")
                or complaints.append(request.url)
            ),
        )
        yield page, complaints


@pytest.fixture
def write(monkeypatch):
    """Writes a report without its plots, which take most of the time."""

    def write(run):
        monkeypatch.setattr(report, "suitable_plots", lambda *_, **__: [])
        return run.report("report.html")

    return write


@pytest.fixture
def show(tab, write):
    """Opens a report. The test fails if the page logs anything, throws, or asks for another file."""
    page, complaints = tab
    complaints.clear()
    page.set_viewport_size({"width": 900, "height": 600})

    def show(run):
        path = write(run) if isinstance(run, ce.Results) else run
        page.goto("about:blank")
        page.goto(path.resolve().as_uri())
        return page

    yield show
    assert not complaints

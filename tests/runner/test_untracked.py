"""The note on spending that we cannot see names only the applications that made no call through us."""

import warnings

import pytest

import claude_evals as ce
from tests.support.applications import ROUTES, ask, through
from tests.support.jobs import echo_job


def test_an_application_that_we_cannot_see_is_named_once(server):
    client = server.client("anthropic")

    def app(request):
        return ask(client, request.text)

    job = echo_job(20, {"first": app, "second": lambda request: app(request)})
    assert "No API is billed" not in repr(job.estimate()) and "first" in repr(job.estimate())
    with pytest.warns(
        UserWarning, match='budget cannot cover.*"first" and "second".*request.gateway'
    ) as caught:
        results = job.run(budget=0.0001)
    assert len(caught) == 1
    assert results.spent == 0 < server.spent and "$0 spent" not in repr(results)
    assert "$0 spent" not in results.report("report.html").read_text(encoding="utf-8")


def test_scorers_tools_and_transforms_set_off_no_note(server):
    def find_order(number: str) -> str:
        """Find an order."""
        return "Shipped."

    prompt = ce.Prompt("{{input}}", tools=[find_order])
    job = echo_job(2, prompts=prompt, scorers=lambda output, case: True, transform=lambda text: text)
    with warnings.catch_warnings(action="error"):
        assert not job.estimate().unseen and not job.run(budget=1).info["unseen"]


@pytest.mark.parametrize("route", ROUTES)
def test_an_application_that_calls_in_only_one_row_sets_off_no_note(server, route):
    answered = []

    def work(client, request):
        answered.append(request.text)
        return ask(client, request.text) if len(answered) == 5 else request.text

    with warnings.catch_warnings(action="error", category=UserWarning):
        assert not echo_job(5, through(route, server, work)).run(budget=1, concurrency=1).info["unseen"]


@pytest.mark.parametrize("route", ROUTES)
def test_a_batch_says_beforehand_that_an_applications_calls_are_not_in_it(server, route):
    job = echo_job(2, through(route, server, lambda client, request: ask(client, request.text)))
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match="full price"):
        job.run(batch=True)
    assert not server.requests

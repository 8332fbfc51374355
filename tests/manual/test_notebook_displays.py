"""These tests read what a notebook displays during and after a run, and try what a user would type."""

import _thread
import re
import signal
import threading
import warnings
from pathlib import Path

import anthropic
import pytest

import claude_evals as ce
from claude_evals.display import progress
from claude_evals.runner.context import RunContext
from tests.support.applications import asking
from tests.support.case_views import Page
from tests.support.jobs import HAIKU, echo, echo_job, wait_until


def gateway_client(request):
    return anthropic.Anthropic(base_url=request.gateway.url, api_key=request.gateway.key)


def current_progress():
    [context] = RunContext.active
    return context.progress


@pytest.fixture
def drawn(monkeypatch):
    """The texts that a notebook's progress display is given."""
    texts = []
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_DRAWING", 0)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_DRAWINGS", 0.01)
    monkeypatch.setattr(progress, "_choose_display", progress._NotebookDisplay)
    monkeypatch.setattr(
        progress._NotebookDisplay,
        "draw",
        lambda self, done, total, line, note: texts.append(f"{line}. {note}"),
    )
    return texts


def test_progress_shows_money_before_any_row_has_ended(server):
    def app(request):
        with gateway_client(request) as client:
            client.messages.create(**asking(request.text))
        return current_progress().line()

    assert re.match(r"0 of 1 row, \$0\.0+[1-9]\d* spent", echo_job(1, app).run().df["output"][0])


@pytest.mark.parametrize("status", [529, 500])
def test_progress_says_why_calls_are_tried_again(server, hasty, drawn, status):
    def reply(body):
        wait_until(lambda: any("tried again" in text for text in drawn), seconds=20)
        return "Ticket 0"

    server.fail(status)
    server.reply = reply
    assert echo_job(1).run().df["passed"].all(skipna=False)
    assert any("tried again" in text and "told to fail" in text for text in drawn)


def test_progress_does_not_count_rows_that_never_came_after_stop(server, monkeypatch, request):
    # A process that was started in the background ignores Ctrl-C.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    lines = []
    monkeypatch.setattr(progress.Progress, "close", lambda self: lines.append(self.line()))
    first_call = threading.Lock()

    def reply(body):
        if first_call.acquire(blocking=False):
            [context] = RunContext.active
            _thread.interrupt_main()
            wait_until(lambda: context.interrupted)
        return "Late."

    server.reply = reply
    with pytest.warns(UserWarning, match="interrupted|Stopping"):
        answered = echo_job(60).run(concurrency=2).df["raw"].notna().sum()
    assert answered < 10 and re.fullmatch(rf"{answered} of 60 rows, .*, stopping", lines[-1])


def test_embedding_draws_in_the_notebooks_display_and_leaves_standard_error_empty(drawn, capsys):
    def embed(texts):
        wait_until(lambda: drawn, seconds=20)
        return [[1.0, len(text)] for text in texts]

    ce.VectorDB(embed).load_data([{"text": f"Ticket {number}", "label": "a"} for number in range(20)])
    assert drawn[0].startswith("Embedding: 0 of 20 texts.") and not capsys.readouterr().err


def test_a_large_budget_is_not_blamed_for_the_careful_start_of_an_application(server, monkeypatch):
    monkeypatch.setattr("claude_evals.runner.outcome.NOTICEABLE_WAIT", 0)

    def app(request):
        with gateway_client(request) as client:
            return client.messages.create(**asking(request.text)).content[0].text

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        df = echo_job(8, app).run(budget=100).df
    assert not [warning for warning in caught if "slowed" in str(warning.message)]
    assert df["trace.tool_calls"].tolist() == [0] * 8


def test_show_has_the_system_prompt_and_the_passages_that_an_application_sent(server):
    def app(request):
        with gateway_client(request) as client:
            for text in (request.text, f"Passage: refunds take 5 days.\n{request.text}"):
                reply = client.messages.create(**asking(text, system="Answer from the passages."))
        return reply.content[0].text

    server.reply = "In 5 days."
    job = echo_job(1, ce.Model(app, version="1"))
    first, cached = job.run(), job.run()
    assert len(server.bodies) == 2
    for results in (first, cached, ce.load_results(first.save("run.jsonl"))):
        text = Page(results.show()).text
        assert text.count("Answer from the passages.") == text.count("refunds take 5 days") == 1
        assert text.index("refunds take") < text.rindex("In 5 days.")


def test_spent_is_explained_where_rows_share_calls(server):
    results = echo_job(3, prompts={"a": "{{input}}", "b": lambda case: case["input"]}).run()
    assert results.summary()["cost"].sum() == pytest.approx(2 * results.spent)
    assert "got 3 calls free: from the cache, or shared between rows" in Page(results).text
    assert "free" not in Page(echo_job(3).run(cache=False)).text


def test_the_summary_keeps_each_name_on_one_line():
    summary = echo_job(2, {"with five examples and a long rubric": echo}).run().summary()
    for table in (summary, summary[["pass_rate"]].round(2)):
        assert re.search('<th style="white-space:nowrap[^>]*>with five examples', table._repr_html_())


def test_a_scorer_may_take_the_output_alone():
    def short(output):
        return len(output) < 9

    results = echo_job(11, echo, scorers=[short, ce.scorers.weighted({short: 1})]).run()
    assert results.df["passed"].tolist() == [True] * 10 + [False]
    assert ce.scorers.weighted({short: 1})("Hi", {}).passed


@pytest.mark.parametrize("mistake", [ce.scorers.equals, lambda case: True, lambda trace: True, lambda: True])
def test_a_function_of_something_else_is_refused_as_a_scorer(mistake):
    with pytest.raises(ce.EvalError, match="A scorer is a function of"):
        echo_job(1, echo, scorers=mistake).run()


@pytest.mark.parametrize("mistake", [None, "claude-haiku-4-5", echo, anthropic.Anthropic])
def test_track_says_what_it_takes(mistake):
    with pytest.raises(ce.EvalError, match=r"track\(\) takes a client.*request\.gateway"):
        ce.track(mistake)


@pytest.mark.slow
def test_compare_takes_the_path_of_a_saved_run(server):
    results = echo_job(3, HAIKU).run()
    results.save("run.jsonl")
    for path in ("run.jsonl", Path("run.jsonl"), str(results.archive("runs"))):
        assert results.compare(path).cases == 3
    with pytest.raises(ce.EvalError, match=r"gone\.jsonl") as raised:
        results.compare("gone.jsonl")
    assert "variant" not in str(raised.value)


def test_completion_lists_only_the_data_sets():
    assert "tickets" in dir(ce.datasets) and set(dir(ce.datasets)) <= set(ce.datasets.__all__)

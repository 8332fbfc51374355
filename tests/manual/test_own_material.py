"""The manual's examples for a reader's own files. No chapter runs them, so they meet the stand-in here."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import claude_evals as ce
from tests.support.recipes import code_blocks, recipe, run_code

CORRECT = ce.scorers.contains("{{reference}}")


@pytest.fixture
def questions(server):
    server.reply = "It takes 30 days."
    Path("questions.csv").write_text("input,reference\nHow long?,30 days\nHow much?,4 euros\n")


def test_two_versions_of_a_function(questions, monkeypatch):
    def answer(question, rerank=False):
        return "30 days and 4 euros" if rerank else "30 days"

    monkeypatch.setitem(sys.modules, "helpdesk", SimpleNamespace(answer=answer))
    results = recipe("Your own function")["results"]
    assert results.summary()["passed"].to_dict() == {"current": 1, "with reranking": 2}


def test_a_tracked_client_is_paid_for_once(questions, server):
    first, second = (recipe("Python code that uses the anthropic SDK", correct=CORRECT) for _ in range(2))
    assert first["results"].df["passed"].tolist() == [True, False]
    assert first["results"].spent > 0 == second["results"].spent
    assert server.statuses == {200: 2}


@pytest.mark.slow
def test_a_program_in_another_process(questions, server):
    program, evaluation, *_ = code_blocks("applications", "A program in another process")
    Path("bot.py").write_text(program)
    results = run_code(evaluation, correct=CORRECT)["results"]
    assert results.df["passed"].tolist() == [True, False]
    assert results.spent > 0 and len(results.calls) == 2 and server.statuses == {200: 2}

"""The top of a report speaks to somebody who has only the page."""

import ast
import re

import pytest

from claude_evals.views.report.wording import for_the_page
from tests.support.judged import backwards_run, true_labels
from tests.support.made_up import first, make_run
from tests.support.paths import ROOT

PYTHON = re.compile(r"\w\(|\w=|\.info\[")
MODULES_THAT_WRITE_VERDICTS = [
    "analysis/comparison/wording.py",
    "analysis/labels/carry_over.py",
    "analysis/labels/messages.py",
    "analysis/looks.py",
    "analysis/next_steps.py",
    "analysis/overview.py",
    "analysis/recommendation/messages.py",
    "analysis/recommendation/weak_spots.py",
    "views/report/cases.py",
    "views/report/texts.py",
]
NEVER_ON_THE_PAGE = (
    'results.review("labels.jsonl")',  # These two are parts of sentences, which the runs below provoke.
    ", and pass that file to",
    "Save this variant alone",  # These two surround a name. tests/advice checks the whole on the page.
    ').save("baseline.jsonl")',
    "This run was made for another margin",  # A report always uses the run's own margin.
    "variant == @name",  # This is a query.
)


def strings_of(module):
    tree = ast.parse((ROOT / "claude_evals" / module).read_text("utf-8"))
    docstrings = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings]
    return [node.value for node in constants if isinstance(node.value, str)]


@pytest.mark.parametrize("module", MODULES_THAT_WRITE_VERDICTS)
def test_every_sentence_with_python_in_it_has_a_wording_for_the_page(module):
    sentences = [text for text in strings_of(module) if not text.startswith(NEVER_ON_THE_PAGE)]
    assert [text for text in map(for_the_page, sentences) if PYTHON.search(text)] == []


def barely_labelled():
    run = backwards_run(20)
    return run.with_labels(true_labels(run.df.head(1)))


def only_reporting():
    scores = [{"output": "Hi", "score.tone": 0.5}] * 3
    return make_run({"a": scores}, info={"scorers": {"tone": {"decides": False}}})


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: make_run({"a": first(2, 20), "b": first(1, 20)}), "Read the failed cases below"),
        (lambda: make_run({"a": first(18, 20), "b": first(16, 20)}), "which should settle it."),
        (lambda: make_run({"a": [True, None] * 10}), "The table of cases below lists them."),
        (lambda: make_run({"a": [{"output": "Hi"}]}), "The replies are in the table of cases below."),
        (only_reporting, "so no case passes or fails."),
        (lambda: backwards_run(20), "Have people label a sample of the replies"),
        (barely_labelled, "Have people label more of the replies."),
    ],
)
def test_the_top_advises_no_python(show, make, advice):
    top = show(make()).inner_text("#verdict")
    assert advice in top and not PYTHON.search(top)


@pytest.mark.parametrize(
    ("right", "of", "decision"), [(190, 200, "Ship"), (3, 3, "for now"), (0, 50, "Ship none")]
)
def test_the_top_gives_the_decision_once(show, right, of, decision):
    page = show(make_run({"a": first(right, of), "b": first(right * 2 // 3, of)}))
    assert decision in page.inner_text("h1") and page.inner_text("#verdict").count(decision) == 1


def test_ship_none_keeps_its_reason(show):
    page = show(make_run({"a": first(2, 20), "b": first(1, 20)}))
    assert page.locator(".reason").first.inner_text().startswith("No variant passes 50% of the cases.")


def test_a_floor_that_is_unknown_is_neither_shown_nor_explained(show):
    page = show(barely_labelled())
    assert page.locator(".figures strong").first.inner_text() == "unknown"
    assert "count on" not in page.inner_text("#verdict")

"""`retrieval` reads ids as people write them, and agrees with trec_eval."""

import json

import pytest

import claude_evals as ce
from claude_evals.scorers import retrieval
from tests.support.paths import FORMATS

HAIKU = "claude-haiku-4-5"


CASE = {"input": "How long do refunds take?", "context": ["We refund within five days.", "Returns are free."]}


def recall(relevant, retrieved, **options):
    scorer = retrieval("{{relevant}}", retrieved="{{retrieved}}", **options)
    return scorer("", {"relevant": relevant, "retrieved": retrieved})


def run(scorer, cases=(CASE,), model=lambda request: "Five days.", **options):
    return ce.Experiment(cases, models=model, scorers=scorer).run(progress=False, **options)


def test_the_measures_are_those_of_trec_eval():
    """The file holds random rankings with the results of pytrec-eval-terrier 0.5.11."""
    lines = (FORMATS / "trec_eval.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 60
    for query in map(json.loads, lines):
        found = recall(query["relevant"], query["retrieved"], k=query["k"])
        assert [found.value, *found.parts.values()] == pytest.approx(query["measures"], abs=1e-8), query


@pytest.mark.parametrize(
    "relevant",
    [
        "101,102",
        " 101 ; 102 ",
        "101\n102\n",
        "101，102",
        "[101, 102]",
        "['101', '102']",
        [101.0, "102"],
        '{"101": 2, "102": 1}',
    ],
)
def test_ids_are_read_as_people_write_them(relevant):
    assert recall(relevant, [{"id": 102, "text": "..."}, 5, "101"]).value == 1
    assert recall(relevant, (101, 5)).reason == "Missed 102. Retrieved 101, 5."


def test_passages_of_one_document_are_found_once():
    found = recall(["a", "b"], ["a", "a", "a", "b"], k=3)
    assert (found.value, found.passed, found.parts["precision"]) == (0.5, False, 1 / 3)
    assert found.parts["ndcg"] == recall(["a", "b"], ["a", "x", "y"], k=3).parts["ndcg"]


def test_finding_nothing_scores_zero_and_expecting_nothing_is_left_out():
    assert [recall("a", nothing).value for nothing in ([], None, "")] == [0, 0, 0]
    assert recall("[]", ["a"]) is None


@pytest.mark.parametrize(
    ("relevant", "message"),
    [(None, r"write \[\]"), ("[a, b]", "not a list"), ({"a": "high"}, "grade"), ([["a"]], "not an id")],
)
def test_bad_ids_stop_the_run_before_any_call(server, relevant, message):
    cases = [CASE | {"id": "q1", "relevant": relevant, "retrieved": []}]
    with pytest.raises(ce.EvalError, match=f"case q1.*{message}"):
        run(retrieval("{{relevant}}", retrieved="{{retrieved}}"), cases, HAIKU)
    assert not server.bodies


@pytest.mark.parametrize(
    ("relevant", "retrieved"),
    [
        ("Terms, part 2.pdf", ["Terms, part 2.pdf"]),
        (["Terms, part 2.pdf"], "Terms, part 2.pdf"),
        ("faq.pdf, Terms, part 2.pdf, a.pdf", ["a.pdf", "Terms, part 2.pdf", "faq.pdf"]),
        ("a;b.pdf", ["a;b.pdf"]),
        ("('a', 'b')", ["a", "b"]),
        ("{'a', 'b'}", "('b', 'a')"),
        ("('a',)", ["a"]),
    ],
)
def test_a_perfect_search_scores_one_however_its_ids_are_written(relevant, retrieved):
    score = recall(relevant, retrieved)
    assert (score.value, score.parts["precision"]) == (1, 1)

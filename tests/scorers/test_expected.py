"""Bad settings and empty references are refused before any call."""

import pytest

import claude_evals as ce
from claude_evals import scorers as s


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: s.equals(" "), "is empty"),
        (lambda: s.contains(["a", "b"]), "use keywords"),
        (lambda: s.keywords([]), "at least one item"),
        (lambda: s.keywords("a", threshold=75), "from 0 to 1"),
        (lambda: s.bleu(["a", ""]), "reference is empty"),
        (lambda: s.rouge("a", kind=3), "kind of ROUGE"),
        (lambda: s.regex("("), "not a regular expression"),
        (lambda: s.number("1 or 2"), "not one number"),
        (lambda: s.number(1, which="lats"), "Did you mean 'last'"),
        (lambda: s.number(1, tolerance=-1), "0 or more"),
        (lambda: s.json_schema({"type": "text"}), "not a JSON Schema"),
        (lambda: s.json_schema("[]"), "not an object"),
        (lambda: s.json_schema({"$ref": "other.json"}), "nothing is fetched"),
        (lambda: s.fields("{a"), "not JSON"),
        (lambda: s.fields("3"), "object or a list"),
        (lambda: s.weighted({"keywords": 1}), "from scorers to weights"),
        (lambda: s.weighted({s.equals("a"): 0}), "not all 0"),
        (lambda: s.sampled(s.equals("a"), 10), "from 0 to 1"),
        (lambda: s.borderline(s.equals("a"), s.equals("a"), between=(0.8, 0.4)), "a low and a high"),
        (lambda: s.report_only(lambda: 1), r"function of \(output, case\)"),
        (lambda: s.weighted({s.judge(model=str): 1})("a"), "only in a run"),
        (lambda: s.weighted({s.tool_calls([]): 1})("a"), "only in a run"),
        (lambda: s.weighted({(lambda output, case, trace: 1): 1})("a"), "only in a run"),
        (lambda: s.tool_calls(only=["pay", 7]), "only lists the tools"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(ce.EvalError, match=message):
        make()


@pytest.mark.parametrize("scorer", [s.equals(), s.weighted({s.rouge(): 1}), s.similarity(embedder=len)])
def test_a_case_without_a_reference_stops_the_run_before_any_call(scorer):
    calls = []
    cases = [{"id": "q1", "input": "a", "reference": "a"}, {"id": "q2", "input": "b", "reference": None}]
    with pytest.raises(ce.EvalError, match="case q2"):
        ce.Experiment(cases, "{{input}}", calls.append, scorer).run(progress=False)
    assert not calls

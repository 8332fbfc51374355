"""These tests check how a gate's report names and quotes its cases."""

import pytest

import claude_evals as ce
from tests.support.case_views import headings, letters
from tests.support.made_up import make_run


@pytest.mark.parametrize("column", ["a", "difference", "before", "agreement", "repeats"])
def test_a_case_is_known_by_its_text_even_if_a_finding_has_a_column_of_that_name(column):
    cases = [{column: text} for text in ("It fell.", "It never passed.", "It flips.")]
    outcomes = {"old": [True, False, (True, False)], "new": [False, False, (True, False)]}
    run = make_run(outcomes, cases=cases)
    gate = ce.gate(run, run, variant="new", baseline_variant="old")
    for text in (repr(run.compare("old", "new")), repr(gate), gate.markdown()):
        assert "It fell." in text
    assert repr(ce.gate(run, run)).startswith("The gate passes.")
    assert "It never passed." in repr(run.diagnose()) and "It flips." in repr(run.diagnose())


def test_compare_and_the_gate_show_where_two_replies_differ():
    run = letters()
    old, new = (ce.Results(run.df[run.df["variant"] == name].assign(variant="v")) for name in "ba")
    gate = ce.gate(new, old, min_pass_rate=0.5, min_score=0)
    for text in (repr(run.compare("a", "b")), repr(gate), gate.markdown()):
        assert "was denied" in text and "was approved" in text
    assert headings(new.show(gate.regressed)) == ["c0"]
    assert "<strong>The gate fails.</strong>" in gate._repr_html_()

"""These tests check which cases and variants `show` chooses."""

import re

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.case_views import headings
from tests.support.made_up import make_run


def test_cases_are_chosen_by_kind_name_or_table():
    outcomes = {"a": [True, False, True, None], "b": [True, False, False, True], "guess": [False] * 4}
    run = make_run(outcomes, info={"variants": {"guess": {"baseline": True}}})
    for only, found in {"failed": ["c1", "c2"], "errors": ["c3"], "disagree": ["c2"]}.items():
        assert headings(run.show(only=only)) == found
    assert headings(run.show(variants="a", only="failed")) == headings(run.show(run.failures("a"))) == ["c1"]
    assert headings(run.show(["c3", "c0"])) == ["c3", "c0"]
    assert headings(run.show(run.compare("a", "b").changed)) == ["c2"]
    assert headings(run.show(run.df["status"] == "error")) == ["c3"]
    assert re.findall(r"(?m)^(\w+): failed", repr(run.show("c1", variants=["guess", "a"]))) == ["guess", "a"]
    assert repr(run.show(most=1)).startswith("4 cases, of 4 in the run. Showing the first 1")
    assert repr(run.show(variants="b", only="errors")) == "0 cases with an error, of 4 in the run."


def test_a_case_without_an_id_goes_by_its_row():
    run = ce.Experiment([{"input": "One"}, {"input": "Two"}], None, lambda request: request.text).run()
    assert headings(run.show()) == ["1", "2"] and "Reply: Two" in repr(run.show(2))
    assert headings(run.show(run.df["case_id"][1])) == ["2"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"cases": "c9"}, "no case 'c9'"),
        ({"only": "fail"}, "Did you mean 'failed'"),
        ({"only": "disagree"}, "two variants"),
        ({"variants": "x"}, "no variant 'x'"),
        ({"most": 0}, "1 or more"),
        ({"cases": pd.DataFrame({"text": ["Case 0"]})}, "case_id"),
    ],
)
def test_a_mistake_is_named(options, said):
    with pytest.raises(ce.EvalError, match=said):
        make_run({"a": [True]}).show(**options)


def test_a_table_brings_its_own_variants_into_view():
    run = make_run({f"v{n}": [n % 2 == 0] for n in range(8)})
    for table, variants in (
        (run.compare("v6", "v7").changed.head(), ["v6", "v7"]),
        (run.failures("v5"), ["v5"]),
    ):
        in_view = run.show(table)._repr_html_().split("<details")[0]
        assert all(f" {name}</th>" in in_view for name in variants)

"""A table of comparisons is corrected for their number, whichever way the sides are compared."""

import pytest
from statsmodels.stats.multitest import multipletests

from tests.support.made_up import first, make_run

CASES = 100
LABELS = ["card", "refund"] * (CASES // 2)
OTHER_LABEL = {"card": "refund", "refund": "card"}

TABLES = [
    pytest.param((), 6, id="all pairs"),
    pytest.param(("base",), 3, id="against one variant"),
]
# With so many cases right, a lead over 60 is significant alone, and not as one of three comparisons.
NARROW_LEADS = [
    pytest.param({}, 66, id="plain"),
    pytest.param({"margin": 0.02}, 66, id="margin"),
    pytest.param({"paired": False}, 75, id="unpaired"),
    pytest.param({"metric": "macro_f1"}, 66, id="macro F1"),
]


def answers(right):
    """Rows in which the first `right` cases get their own label."""
    return [
        {"output": label if passed else OTHER_LABEL[label], "passed": passed}
        for label, passed in zip(LABELS, first(right, CASES), strict=True)
    ]


def four_variants(close):
    """A run in which "base" gets 60 cases right, and "close" the number given."""
    outcomes = {"base": answers(60), "close": answers(close), "same": answers(60), "far": answers(95)}
    return make_run(outcomes, cases=[{"label": label} for label in LABELS])


@pytest.mark.parametrize(("reference", "comparisons"), TABLES)
@pytest.mark.parametrize(("options", "right"), NARROW_LEADS)
def test_a_narrow_lead_is_better_alone_and_undecided_among_many(options, right, reference, comparisons):
    results = four_variants(close=right)

    alone = results.compare("base", "close", **options)
    table = results.compare(*reference, **options).set_index(["a", "b"])

    assert len(table) == comparisons
    assert alone.verdict == "better"
    assert table.loc[("base", "close"), "verdict"] == "undecided"
    assert table.loc[("base", "far"), "verdict"] == "better"


@pytest.mark.parametrize("reference", [(), ("base",)], ids=["all pairs", "against one variant"])
@pytest.mark.parametrize(("options", "right"), NARROW_LEADS)
def test_the_p_values_are_holms_and_the_intervals_are_wider(options, right, reference):
    results = four_variants(close=right)

    table = results.compare(*reference, **options)
    alone = [results.compare(a, b, **options) for a, b in zip(table["a"], table["b"], strict=True)]

    _, expected, *_ = multipletests([comparison.p_value for comparison in alone], method="holm")
    assert table["p_value"].tolist() == pytest.approx(expected)
    assert table["difference"].tolist() == pytest.approx([comparison.difference for comparison in alone])
    assert (table["low"] < [comparison.low for comparison in alone]).all()
    assert (table["high"] > [comparison.high for comparison in alone]).all()


def test_asking_about_a_margin_does_not_move_the_p_values():
    results = four_variants(close=67)

    plain, with_margin = results.compare(), results.compare(margin=0.02)

    assert with_margin[plain.columns].equals(plain)

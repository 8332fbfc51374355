"""A closing row of totals is not a case, and a case that only looks like one is kept."""

from pathlib import Path

import pytest

import claude_evals as ce

SHEET = "input,label,minutes\nWhere is my card?,cards,2\nCancel it.,orders,3\n"


def inputs_with(last_rows):
    Path("cases.csv").write_text(SHEET + last_rows, encoding="utf-8")
    return ce.read_cases("cases.csv")["input"].tolist()


@pytest.mark.parametrize(
    "last_rows",
    [
        "Total,,5",
        "TOTAL:,2,5",
        "Total,,",
        "合计,,5",
        ",,5",
        ",Grand total,5",
        "Total,,=SUM(C2:C3)",
        "Total: 2",
        ",,\nTotal,,5\nAverage,,2.5",
        "input,label,minutes",
    ],
)
def test_closing_totals_and_a_repeated_header_are_no_cases(last_rows):
    assert inputs_with(last_rows) == ["Where is my card?", "Cancel it."]


@pytest.mark.parametrize("last_row", ["Total,billing,5", "Total,7,1", "What is the total?,,5", "12,,4"])
def test_a_case_that_resembles_totals_is_kept(last_row):
    assert len(inputs_with(last_row)) == 3

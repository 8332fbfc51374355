"""A workbook's cells are read as Excel shows them."""

from datetime import datetime, time, timedelta

import pytest
from openpyxl import Workbook

import claude_evals as ce
from tests.support.case_files import workbook


def test_a_workbook_is_read_as_shown():
    cells = [
        (time(10, 5), "h:mm", "10:05"),
        (time(9, 5), "hh:mm", "09:05"),
        (time(10, 5), "h:mm:ss", "10:05:00"),
        (time(10, 5, 7), "h:mm", "10:05:07"),
        (time(0, 5), r"[$-409]h:mm\ AM/PM;@", "12:05 AM"),
        (time(0, 30), "mm:ss", "30:00"),
        (time(0, 1, 2, 500_000), "mm:ss.0", "01:02.5"),
        (timedelta(hours=30), "[h]:mm", "30:00"),
        (timedelta(hours=30), "[h]:mm:ss", "30:00:00"),
        (timedelta(minutes=90), "[mm]:ss", "90:00"),
        ("#N/A", "General", None),
        ("#DIV/0!", "General", None),
        ("N/A", "General", "N/A"),
        (-1250.5, '"$"#,##0.00', "-$1,250.50"),
        (5, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\)', "$5.00"),
        (5, r"#,##0\ [$€-407]", "5 €"),
        (1250, "#,##0", "1250"),
        (1.239, '"$"0.00', "1.239"),
        (21340001, r"00000\-0000", "02134-0001"),
        (0.5, "# ?/?", "1/2"),
    ]
    book = Workbook()
    book.active.append(["id", "input"])
    for row, (value, number_format, _) in enumerate(cells, 2):
        book.active.append([row, value])
        book.active.cell(row, 2).number_format = number_format
    book.save("cases.xlsx")
    assert ce.read_cases("cases.xlsx")["input"].tolist() == [shown for *_, shown in cells]


def test_a_workbook_gives_what_excel_shows():
    rows = [
        ["My suite"],
        [],
        ["ID", "Input", "Category"],
        [7, datetime(2026, 1, 2), "A"],
        [8, 0.1 + 0.2, None],
    ]
    book = workbook(rows)
    book.active["A4"].number_format = "000"
    book.active.merge_cells("C4:C5")
    book.create_sheet("Empty")
    book.save("cases.xlsx")
    assert ce.read_cases("cases.xlsx").values.tolist() == [["007", "2026-01-02", "A"], ["8", "0.3", "A"]]
    book["Empty"].append(["input"]), book["Empty"].append(["Hi"])
    book.save("cases.xlsx")
    with pytest.raises(ce.EvalError, match="several sheets"):
        ce.read_cases("cases.xlsx")
    assert ce.read_cases("cases.xlsx", sheet="Empty").values.tolist() == [["Hi"]]


def merged_workbook(rows, ranges):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save("merged.xlsx")
    return ce.read_cases("merged.xlsx").to_dict("records")


@pytest.mark.parametrize("second_row", [[], [None, None, "(out of 5)"]])
def test_a_header_merged_down_two_rows_is_no_case(second_row):
    rows = [["input", "label", "stars"], second_row, ["Hello", "greeting", 4]]
    assert merged_workbook(rows, ["A1:A2", "B1:B2"]) == [
        {"input": "Hello", "label": "greeting", "stars": "4"}
    ]


def test_columns_under_a_shared_heading_take_their_subheadings():
    rows = [["input", "Expected"], [None, "label", "tone"], ["Hello", "greeting", "warm"]]
    assert merged_workbook(rows, ["A1:A2", "B1:C1"]) == [
        {"input": "Hello", "label": "greeting", "tone": "warm"}
    ]

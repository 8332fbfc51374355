"""Exports to CSV, Excel and JUnit keep text as text."""

import csv
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from tests.support.awkward_runs import random_run
from tests.support.made_up import make_run


@pytest.mark.parametrize("seed", range(20))
def test_a_csv_export_keeps_every_text_and_starts_no_formula(seed):
    run = random_run(seed)
    before = run.df.copy()
    with run.export("run.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, (_, original) in zip(rows, run.df.iterrows(), strict=True):
        for name in ("variant", "raw", "output", "text", "case.output"):
            assert row[name].removeprefix("'") == (original[name] or "")
            assert not row[name].lstrip().startswith(("=", "@", "+A"))
        assert float(row["score"] or "nan") == pytest.approx(original["score"], nan_ok=True)
    pd.testing.assert_frame_equal(run.df, before)


def test_in_a_spreadsheet_text_stays_text_and_a_number_a_number():
    run = make_run({"a": [{"output": "=2+3", "raw": "\x07" + "x" * 40_000, "score": -0.5}]})
    header, row = openpyxl.load_workbook(run.export("run.xlsx")).active.iter_rows()
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert (cells["output"].value, cells["output"].data_type, cells["score"].value) == ("=2+3", "s", -0.5)
    assert len(cells["raw"].value) < 32_767 and cells["raw"].value.endswith("40,001 characters]")
    content = run.export("run.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf") and b",'=2+3,,-0.5," in content


def test_junit_tells_failures_errors_and_skips_apart():
    run = make_run(
        {"a": [True, {"passed": False, "output": "<b>\x1b", "reason": "No & no"}, None, "skipped"]}
    )
    root = ElementTree.parse(run.export("run.xml")).getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert root.find(".//failure").text == "No & no" and root.find(".//system-out").text == "<b>␛"

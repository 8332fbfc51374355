"""Parquet files and DataFrames give their values as they were written."""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.inputs.cases import as_cases
from tests.support.case_setups import saved


def test_narrow_floats_are_read_as_written():
    rows = {
        "a": np.float32([0.1]),
        "b": pd.array([0.1], "Float32"),
        "c": [np.float32([0.1])],
        "d": np.float16([0.1]),
    }
    for source in (
        pd.DataFrame(rows),
        saved(rows, "parquet"),
        [{name: column[0] for name, column in rows.items()}],
    ):
        assert list(as_cases(source).values()) == [{"a": 0.1, "b": 0.1, "c": [0.1], "d": 0.1}]


def test_parquet_keeps_whole_numbers_gaps_and_decimals():
    rows = {
        "id": pd.array([2**60 + 1, 7], "Int64"),
        "n": pd.array([None, 3], "Int64"),
        "price": [Decimal("1.50"), None],
    }
    assert ce.read_cases(saved(rows, "parquet")).values.tolist() == [[2**60 + 1, None, "1.50"], [7, 3, None]]
    Path("cases.parquet").write_bytes(Path("cases.parquet").read_bytes()[:-20])
    with pytest.raises(ce.EvalError, match="not a readable Parquet file"):
        ce.read_cases("cases.parquet")

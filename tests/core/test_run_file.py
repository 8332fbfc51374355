"""A run is saved and read back whole, and a damaged file says what is wrong."""

import json
import os
import random
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import claude_evals as ce
from tests.support.awkward_runs import random_run
from tests.support.made_up import make_run
from tests.support.paths import FORMATS

VERSION_1 = FORMATS / "run-1.jsonl"


@pytest.mark.parametrize("seed", range(20))
def test_a_saved_run_comes_back_the_same(seed):
    run = random_run(seed, more=["half an emoji \ud83d", "\x00"])
    loaded = ce.load_results(run.save("run.jsonl"))
    pd.testing.assert_frame_equal(loaded.df, run.df, check_exact=True)
    assert loaded.info == run.info
    assert loaded.save("again.jsonl").read_bytes() == Path("run.jsonl").read_bytes()


def test_labels_that_look_missing_stay_labels():
    Path("cases.csv").write_text("input,label\na,None\nb,NA\nc,null\nd,\n")
    run = ce.Experiment("cases.csv", models=lambda request: "NA").run(progress=False)
    assert ce.load_results(run.save("run.jsonl")).df["label"].tolist() == ["None", "NA", "null", None]


def test_numpy_values_and_columns_added_by_hand_are_kept():
    run = make_run({"a": [True], "b": [False]}, cases=[{"n": np.int64(3), "v": np.arange(2), "gap": np.nan}])
    run.df["length"] = [1, 2]
    loaded = ce.load_results(run.save("run.jsonl")).df
    assert loaded[["n", "v", "gap", "length"]].to_numpy().tolist() == [
        [3, [0, 1], None, 1],
        [3, [0, 1], None, 2],
    ]


@pytest.mark.slow
def test_text_is_saved_intact_under_an_ascii_locale():
    code = f"import claude_evals as ce; r = ce.load_results({str(VERSION_1)!r}); r.save('a.jsonl'); r.export('a.csv')"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", code], env=os.environ | locale, check=True)
    assert all("已退款 ✅" in Path(name).read_text(encoding="utf-8") for name in ("a.jsonl", "a.csv"))


def test_version_1_still_opens():
    run = ce.load_results(VERSION_1)
    assert run.summary()[["passed", "errors"]].to_dict("list") == {"passed": [2, 0], "errors": [0, 1]}
    assert run.df["output"].tolist() == ["已退款 ✅", "Billing", "None", None]
    assert run.df["request"][1] == "Classify: 退款到了吗？" and run.df["due"][0] == date(2026, 1, 31)
    assert run.info["scorers"]["correct"]["expected"] == "{{label}}"


@pytest.mark.parametrize(
    "resave",
    [lambda data: data.replace(b"\n", b"\r\n"), lambda data: b"\xef\xbb\xbf" + data + b"\n\n", bytes.rstrip],
)
def test_what_git_and_editors_do_to_a_file_is_harmless(resave):
    Path("run.jsonl").write_bytes(resave(VERSION_1.read_bytes()))
    pd.testing.assert_frame_equal(ce.load_results("run.jsonl").df, ce.load_results(VERSION_1).df)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a run file"),
        (lambda data: b"text,label\n", "not a run file"),
        (lambda data: b"[" * 100_000, "not a run file"),
        (lambda data: data[:60], "first line is cut off"),
        (lambda data: data[:-20], "line 9 is cut off"),
        (lambda data: b"".join(data.splitlines(True)[:-1]), "3 rows where 4 were saved"),
        (lambda data: data + data.splitlines(True)[-1], "5 rows where 4 were saved"),
        (lambda data: data.replace(b"\n", b"\n<<<<<<< HEAD\n", 1), "line 2 cannot be read"),
        (lambda data: data.replace(b'"version": 1', b'"version": 99'), "format 99.*Install a newer one"),
        (lambda data: data.replace(b'"rows": 4', b'"rows": "4"'), "no proper 'rows'"),
        (lambda data: data.replace(b'"passed": true', b'"passed": "yes"'), "wrong kind"),
    ],
)
def test_a_damaged_or_newer_file_says_what_is_wrong(damage, message):
    Path("run.jsonl").write_bytes(damage(VERSION_1.read_bytes()))
    with pytest.raises(ce.EvalError, match=message):
        ce.load_results("run.jsonl")


@pytest.mark.slow
def test_any_wrong_value_gives_a_run_or_a_message():
    rng, refused = random.Random(0), 0
    for _ in range(120):
        records = [json.loads(line) for line in VERSION_1.read_bytes().splitlines()]
        record = rng.choice(records)
        record = record["info"] if "info" in record and rng.random() < 0.7 else record
        record[rng.choice(list(record))] = rng.choice([None, -1, "x", [], [[]], {"a": 1}])
        Path("run.jsonl").write_text("\n".join(map(json.dumps, records)))
        try:
            assert "2 variants" in repr(run := ce.load_results("run.jsonl")) or "x" in set(run.df["variant"])
        except ce.EvalError:
            refused += 1
    assert 30 < refused < 120


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.save("run.csv"), r"use export\(\)"),
        (lambda run: run.export("run.json"), r"use save\(\)"),
        (lambda run: run.report("run.jsonl"), r"\.html"),
        (lambda run: run.archive(run.save("run.jsonl")), "Cannot make a folder"),
        (lambda run: ce.load_results("absent.jsonl"), "Cannot read the run file"),
    ],
)
def test_a_wrong_path_names_the_fix(call, message):
    with pytest.raises(ce.EvalError, match=message):
        call(make_run({"a": [True]}))


def test_a_run_file_with_an_unknown_status_is_damaged():
    path = make_run({"a": [True, None]}).save("run.jsonl")
    path.write_text(path.read_text().replace('"status": "error"', '"status": "Error"'))
    with pytest.raises(ce.EvalError, match="damaged: line 5"):
        ce.load_results(path)

"""The label file keeps every mark, whatever happens to the process or to a line."""

import subprocess
import sys
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.analysis.labels.label_file import LabelFile
from claude_evals.analysis.labels.reading import RowLabel, read_labels
from tests.support.made_up import AWKWARD_TEXTS, make_run

RUN = make_run({"old": [True, False, True], "new": [False, False, True]})
ROWS = RUN.df.to_dict("records")


def test_a_file_of_the_first_format_is_read():
    labels = read_labels(RUN.to_table(), Path(__file__).parents[2] / "formats/labels-1.jsonl")
    assert labels.rows == {
        0: RowLabel(True, "review"),
        1: RowLabel(False, "chosen", "太短", ("tone", "length")),
        2: RowLabel(None, "review"),
        3: RowLabel(None, "review"),
    }


def test_undo_goes_back_through_the_marks_even_after_a_restart():
    file = LabelFile("deep/labels.jsonl")
    for row, acceptable in ((ROWS[0], True), (ROWS[1], False), (ROWS[0], False)):
        file.add(row, acceptable, sampled=True)
    undone = [LabelFile(file.path).undo() for _ in range(4)]
    assert [(mark.variant, mark.acceptable) for mark in undone[:3]] == [
        ("old", False),
        ("new", False),
        ("old", True),
    ]
    assert undone[3] is None and len(file.path.read_bytes().splitlines()) == 6


def test_any_note_comes_back_as_it_was_typed():
    file = LabelFile("labels.jsonl")
    for note in [*AWKWARD_TEXTS, "half an emoji \ud83d"]:
        mark = file.add(ROWS[0], True, sampled=True, note=note, tags=[note])
        assert file.read() == ({mark.id: mark}, None)


def test_a_mark_survives_a_process_that_dies_at_once():
    row = {name: ROWS[0][name] for name in ("case_id", "variant", "repeat", "raw", "output")}
    program = (
        "import os; from claude_evals.analysis.labels.label_file import LabelFile\n"
        f"LabelFile('labels.jsonl').add({row}, True, sampled=True); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 9
    assert read_labels(RUN.to_table(), "labels.jsonl").rows == {0: RowLabel(True, "review")}


def test_a_file_cut_anywhere_loses_only_the_cut_line():
    file = LabelFile("labels.jsonl")
    file.add(ROWS[0], True, sampled=True, note="退款")
    first_length = file.path.stat().st_size
    file.add(ROWS[1], False, sampled=True, note="退款")
    whole = file.path.read_bytes()
    for length in range(0, len(whole) - 1, 7):
        file.path.write_bytes(whole[:length])
        LabelFile(file.path).add(ROWS[4], True, sampled=True)
        assert len(file.read().marks) == 1 + (length >= first_length - 1)


@pytest.mark.parametrize("junk", [b"\xff\x00", b"<<<<<<< HEAD", b"[]", b'{"format": "claude_evals.labels"}'])
def test_a_damaged_line_is_named_and_the_rest_is_read(junk):
    file = LabelFile("labels.jsonl")
    file.add(ROWS[0], True, sampled=True)
    file.path.write_bytes(b"\xef\xbb\xbf" + file.path.read_bytes().replace(b"\n", b"\r\n") + junk)
    file.add(ROWS[1], False, sampled=True)
    with pytest.warns(UserWarning, match=r"1 damaged line \(line 2\)"):
        assert len(read_labels(RUN.to_table(), file.path).rows) == 2


def test_other_files_and_newer_formats_are_refused():
    with pytest.raises(ce.EvalError, match="is not a label file"):
        LabelFile(RUN.save("run.jsonl"))
    Path("new.jsonl").write_text('{"format": "claude_evals.labels", "version": 2}\n')
    with pytest.raises(ce.EvalError, match="newer claude_evals"):
        LabelFile("new.jsonl")

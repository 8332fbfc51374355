"""These tests send the widget the messages that a browser would, and read the screens that it answers with."""

import subprocess
import sys
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.analysis.labels.label_file import LabelFile
from tests.support.made_up import first, make_run


def press(widget, action, **fields):
    content = {"action": action, "turn": widget.screen["turn"]} | fields
    widget._handle_custom_msg(content, [])
    return widget.screen


def marks(path="labels.jsonl"):
    return list(LabelFile(path).read().marks.values())


def two_variants(size=30):
    return make_run(
        {
            name: [{"output": f"{name[0]}{n}", "passed": n % 3 > 0} for n in range(size)]
            for name in ("old", "new")
        }
    )


def test_a_review_takes_the_same_cases_from_each_variant_and_resumes_from_the_file():
    results = two_variants()
    widget = results.review("labels.jsonl")
    for action in ("good", "bad", "skip", "good"):
        press(widget, action)
    cases = {name: [mark.case_id for mark in marks() if mark.variant == name] for name in ("old", "new")}
    assert cases["old"] == cases["new"] and all(mark.sampled for mark in marks())
    assert results.review("labels.jsonl").screen | {"turn": 4} == widget.screen
    assert widget.screen["saved"] == "Saved in labels.jsonl: 2 good, 1 bad, 1 skipped"
    assert results.with_labels("labels.jsonl").review("labels.jsonl").screen["heading"] == "Reply 5"


def test_a_key_from_an_earlier_screen_marks_nothing():
    widget = two_variants().review("labels.jsonl")
    press(widget, "good")
    press(widget, "bad", turn=0)
    assert [mark.acceptable for mark in marks()] == [True]


def test_a_note_on_a_marked_row_is_saved_without_leaving_it():
    widget = two_variants().review("labels.jsonl", tags="tone, facts")
    press(widget, "bad")
    before = press(widget, "back")
    after = press(widget, "annotate", note="Rude", tags=["length"])
    assert (after["turn"], after["mark"]) == (before["turn"], "Bad")
    assert after["known_tags"] == ["tone", "facts", "length"]
    assert [(mark.acceptable, mark.note) for mark in marks()] == [(False, "Rude")]


def test_a_mark_that_cannot_be_saved_says_so_and_keeps_the_row_and_the_note():
    widget = two_variants().review("folder/labels.jsonl")
    Path("folder").write_text("A file is in the way.", encoding="utf-8")
    screen = press(widget, "bad", note="Rude")
    assert "not saved" in screen["problem"] and (screen["heading"], screen["note"]) == ("Reply 1", "Rude")


def test_chosen_rows_are_no_sample():
    results = two_variants(3)
    widget = results.review("labels.jsonl", results.failures())
    assert "do not count as a sample" in widget.screen["advice"]
    press(widget, "good")
    screen = press(widget, "good")
    assert (screen["can_stop"], screen["row"]) == (True, None)
    press(widget, "bad")
    assert [(mark.case_id, mark.sampled) for mark in marks()] == [("c0", False)] * 2


def test_a_log_with_no_scorer_can_be_reviewed_to_its_end():
    week = ce.score_logs([{"input": f"Question {n}", "output": f"Answer {n}"} for n in range(4)])
    widget = week.review("labels.jsonl")
    assert "Question" in widget.screen["reply_html"] and "Answer" in widget.screen["reply_html"]
    screens = [press(widget, action) for action in ("skip", "good", "good", "bad")]
    assert [screen["can_stop"] for screen in screens] == [False, False, False, True]
    assert week.with_labels("labels.jsonl").summary()["pass_rate"].tolist() == pytest.approx([2 / 3])


def test_two_peoples_disagreements_are_shown_and_a_third_mark_settles_them():
    results = two_variants(6).where(variant="new")
    for path, second in (("first.jsonl", "good"), ("second.jsonl", "bad")):
        widget = results.review(path)
        press(widget, "good")
        press(widget, second, note=f"I say {second}.")
    widget = results.review("third.jsonl", disputes=["first.jsonl", "second.jsonl"])
    assert widget.screen["remark"] == "first.jsonl: Good\nsecond.jsonl: Bad\nI say good.\nI say bad."
    assert press(widget, "bad")["can_stop"]
    merged = results.with_labels(["first.jsonl", "second.jsonl", "third.jsonl"])
    assert sorted(merged.df["labels.acceptable"].dropna()) == [False, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"path": "run.jsonl"}, "not a label file"),
        ({"rows": "c99"}, "c99"),
        ({"scorer": "tone"}, "tone"),
        ({"margin": 5}, "margin"),
        ({"rows": "c1", "disputes": ["a.jsonl"]}, "either"),
        ({"disputes": [{"case_id": "c1", "acceptable": True}]}, "disagree on no reply"),
    ],
)
def test_a_mistake_is_refused_before_any_mark(arguments, message):
    results = make_run({"only": first(2, 4)})
    results.save("run.jsonl")
    with pytest.raises(ce.EvalError, match=message):
        results.review(**{"path": "labels.jsonl"} | arguments)


def test_a_run_without_replies_is_refused():
    with pytest.raises(ce.EvalError, match="no replies"):
        make_run({"only": [None]}).review("labels.jsonl")


@pytest.mark.slow
def test_results_do_not_load_the_widget_library():
    code = "import sys, claude_evals.results; sys.exit('anywidget' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

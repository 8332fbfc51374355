"""These tests check how a review moves through its rows, and what it writes."""

import random

import pytest

from claude_evals.analysis.labels.label_file import LabelFile
from claude_evals.views.review.session import ReviewSession, file_problems
from tests.support.made_up import make_run


def start(replies, *, is_sample=True):
    run = make_run({name: [{"output": text} for text in texts] for name, texts in replies.items()}).to_table()
    return ReviewSession(run, LabelFile("labels.jsonl"), range(len(run.df)), is_sample=is_sample)


def test_one_mark_does_for_the_same_reply_from_two_variants_and_so_does_its_undo():
    session = start({"old": "ab", "new": "ac"})
    session.act("bad")
    assert (session.position, sorted(session.labels.rows)) == (2, [0, 1])
    session.act("undo")
    assert (session.position, session.labels.rows) == (0, {})


def test_a_row_of_a_sample_cannot_be_passed_over_but_a_chosen_one_can():
    sample, chosen = start({"only": "abc"}), start({"only": "abc"}, is_sample=False)
    for session in (sample, chosen):
        session.act("forward")
    assert (sample.position, chosen.position) == (0, 1)


def test_a_drawn_row_stays_drawn_when_it_is_marked_again_as_a_chosen_one():
    start({"only": "ab"}).act("good")
    chosen = start({"only": "ab"}, is_sample=False)
    for action in ("back", "bad", "bad"):
        chosen.act(action)
    assert [label[:2] for label in chosen.labels.rows.values()] == [(False, "review"), (False, "chosen")]


def test_undo_leaves_the_marks_of_another_run_alone():
    this_week, last_week = start({"only": "ab"}), start({"only": "xy"})
    this_week.act("good")
    last_week.act("bad")
    this_week.act("undo")
    this_week.act("undo")
    assert [mark.acceptable for mark in this_week.file.read().marks.values()] == [False]
    assert "1 mark for replies that are not in this run" in file_problems(this_week)[0]


def test_a_line_cut_off_by_a_crash_is_reported_and_the_review_goes_on():
    session = start({"only": "abc"})
    session.act("good")
    session.act("bad")
    session.file.path.write_bytes(session.file.path.read_bytes()[:-30])
    resumed = start({"only": "abc"})
    assert resumed.position == 1 and "damaged line (line 2)" in file_problems(resumed)[0]
    resumed.act("bad")
    assert start({"only": "abc"}).position == 2


@pytest.mark.slow
def test_after_any_actions_a_new_session_has_the_same_labels_with_no_gap():
    rng = random.Random(0)
    session = start({"only": "abcdefgh"})
    for number in range(80):
        session.act(
            rng.choice(["good", "bad", "skip", "annotate", "undo", "back", "forward"]), f"Note {number}"
        )
        assert start({"only": "abcdefgh"}).labels.rows == session.labels.rows
        assert sorted(session.labels.rows) == list(range(len(session.labels.rows)))

"""These tests check the plots of categories and of confusion."""

from itertools import pairwise

import pytest

import claude_evals as ce
from claude_evals.views.plots.style import offscreen
from tests.support.made_up import classified, first, make_run
from tests.support.plots import texts

pytestmark = pytest.mark.filterwarnings("error")


def test_groups_may_be_numbers_or_missing():
    run = make_run(
        {"a": first(5, 9), "b": [None] * 3 + [True] * 6},
        cases=[{"level": [2, 1, None][n // 3]} for n in range(9)],
    )
    ax = run.plot.categories("level", ax=offscreen())
    assert texts(ax.get_yticklabels()) == ["(missing) (3)", "1 (3)", "2 (3)"]
    assert texts(ax.texts[:-1]) == ["0", "100", "67", "100", "100"]


def test_77_classes_have_labels_that_do_not_overlap():
    labels = [f"balance_not_updated_after_{n}" for n in range(77)]
    ax = classified([(label, labels[n - n % 2]) for n, label in enumerate(labels)]).plot.confusion(
        most=77, ax=offscreen()
    )
    ax.figure.draw_without_rendering()
    for ticks in (ax.get_xticklabels(), ax.get_yticklabels()):
        boxes = [tick.get_window_extent() for tick in ticks]
        assert len(boxes) == 77 and not any(one.overlaps(other) for one, other in pairwise(boxes))
        assert all(box.x0 >= 0 and box.y0 >= 0 for box in boxes)


def test_of_very_many_classes_the_most_confused_are_shown():
    pairs = [(f"k{n:03}", "k000" if n >= 110 else f"k{n:03}") for n in range(120)]
    ax = classified(pairs).plot.confusion(ax=offscreen())
    assert {"k000", "k110", "k119"} <= set(texts(ax.get_yticklabels()))
    assert "25 most confused of 120" in " ".join(ax.texts[-1].get_text().split())


def test_answers_outside_the_classes_shown_are_counted_as_other():
    run = classified([("a", "b"), ("a", "b"), ("a", "c"), ("a", "?"), ("b", "b"), ("c", "c")])
    ax = run.plot.confusion(most=2, ax=offscreen())
    assert texts(ax.get_xticklabels()) == ["a", "b", "(other)", "(invalid)"]
    assert sum(int(text.get_text()) for text in ax.texts[:-1]) == 5
    with pytest.raises(ce.EvalError, match="most is the number"):
        run.plot.confusion(most=0)

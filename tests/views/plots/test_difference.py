"""These tests check the plot of differences."""

import pytest

from claude_evals.views.plots.style import offscreen
from tests.support.made_up import first, make_run
from tests.support.plots import texts

pytestmark = pytest.mark.filterwarnings("error")


def test_a_difference_is_split_by_category():
    cases = [{"team": "$a$" if n < 20 else None} for n in range(40)]
    run = make_run({"old": [True] * 40, "new": first(20, 40)}, cases=cases)
    ax = run.plot.difference("old", "new", by="team", ax=offscreen())
    assert texts(ax.get_yticklabels()) == ["All cases (40)", r"\$a\$ (20)", "(missing) (20)"]
    assert texts(ax.texts[:3]) == ["-50.0, worse", "+0.0, undecided", "-100.0, worse"]


def test_of_the_baselines_only_the_best_is_in_the_difference_plot():
    outcomes = {"a": [True] * 4, "b": [True, False] * 2, "random": [False] * 4, "copy": [True] * 4}
    info = {"variants": {"random": {"baseline": True}, "copy": {"baseline": True}}}
    ax = make_run(outcomes, info=info).plot.difference(ax=offscreen())
    assert texts(ax.get_yticklabels()) == ["copy", "b"]

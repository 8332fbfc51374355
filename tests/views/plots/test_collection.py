"""These tests check what all the plots of a run have in common."""

import matplotlib as mpl
import pytest
from matplotlib import pyplot as plt

import claude_evals as ce
from claude_evals.views.plots.style import offscreen
from tests.support.made_up import make_run, sweep

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def run():
    return sweep()


@pytest.mark.parametrize(
    "name",
    ["leaderboard", "temperature", "cost", "tokens", "scores", "categories", "confusion", "difference"],
)
def test_a_plot_draws_on_the_axes_given_and_changes_nothing_else(run, name):
    ax, style, figures = offscreen(), dict(mpl.rcParams.copy()), plt.get_fignums()
    assert getattr(run.plot, name)(ax=ax) is ax and ax.has_data()
    assert dict(mpl.rcParams.copy()) | {"backend": ""} == style | {"backend": ""}
    assert plt.get_fignums() == figures


def test_without_axes_a_plot_gets_a_figure_of_its_own(run):
    one, other = run.plot.leaderboard(), run.plot.leaderboard()
    assert one.figure is not other.figure
    plt.close("all")


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda plot: plot.temperature(), "does not vary temperature"),
        (lambda plot: plot.cost(), "No variant in this run has a cost"),
        (lambda plot: plot.tokens(), "no token counts"),
        (lambda plot: plot.categories(), "by="),
        (lambda plot: plot.scores("tone"), "no scorer 'tone'"),
        (lambda plot: plot.difference(), "No other variant"),
        (lambda plot: plot.difference("a", by="text"), "name both sides"),
    ],
)
def test_a_plot_with_no_data_says_why_and_leaves_no_figure(draw, message):
    figures = plt.get_fignums()
    with pytest.raises(ce.EvalError, match=message):
        draw(make_run({"a": [True, False]}).plot)
    assert plt.get_fignums() == figures

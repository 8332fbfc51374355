"""These tests check the histograms of scores."""

import pytest

from claude_evals.views.plots.style import offscreen
from tests.support.made_up import sweep

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def run():
    return sweep()


@pytest.mark.slow
def test_the_scores_plot_marks_the_threshold(run):
    ax = run.plot.scores(ax=offscreen())
    assert "tone" in ax.get_title("left") and list(ax.lines[-1].get_xdata()) == [0.6, 0.6]

"""These tests check the plot of cost."""

import pytest

from claude_evals.views.plots.style import offscreen
from tests.support.made_up import first, make_run

pytestmark = pytest.mark.filterwarnings("error")


def test_the_cost_plot_has_the_frontier_the_choice_and_the_baseline():
    rights = {"cheap": 50, "wasteful": 40, "good": 90, "best": 91, "unpriced": 60, "copy": 70}
    parts = {
        name: {"cost": cost} for name, cost in zip(rights, [0.001, 0.002, 0.003, 0.1, None, 0], strict=True)
    }
    info = {"variants": {"copy": {"baseline": True}}}
    ax = make_run({n: first(right, 100) for n, right in rights.items()}, parts=parts, info=info).plot.cost(
        ax=offscreen()
    )
    frontier, ring, baseline = ax.lines[-3:]
    assert list(frontier.get_ydata()) == [0.5, 0.9, 0.91] and list(ring.get_xdata()) == pytest.approx([3])
    assert baseline.get_ydata()[0] == 0.7 and ax.get_xscale() == "log"
    assert "1 variant of unknown cost" in " ".join(ax.texts[-1].get_text().split())

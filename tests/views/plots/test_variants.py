"""These tests check the leaderboard and the sweeps."""

import pytest

from claude_evals.views.plots.style import offscreen
from tests.support.made_up import make_run, sweep
from tests.support.plots import texts

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def run():
    return sweep()


def test_the_sweep_shows_the_summary(run):
    ax, table = run.plot.temperature(ax=offscreen()), run.summary()
    assert [y for line in ax.lines for y in line.get_ydata()] == table["pass_rate"].tolist()
    bars = [segment[:, 1].tolist() for bars in ax.collections for segment in bars.get_segments()]
    assert bars == table[["low", "high"]].to_numpy().tolist()
    assert texts(ax.get_legend().texts) == ["simple", "rag", "cot"]


def test_efforts_are_in_order_of_effort():
    parts = {name: {"effort": name, "model": "m"} for name in ("high", "low", "medium")}
    ax = make_run({name: [0.7, 0.2] for name in parts}, parts=parts).plot.effort(
        scorer="check", ax=offscreen()
    )
    assert texts(ax.get_xticklabels()) == ["low", "medium", "high"]


def test_plots_say_when_racing_cut_a_variant_short():
    race = {"race": {"dropped": {"b": {"after_cases": 25, "by": "a"}}}}
    ax = make_run({"a": [True] * 50, "b": [False] * 25 + ["skipped"] * 25}, info=race).plot.leaderboard(
        ax=offscreen()
    )
    assert "25 of 50 scored" in ax.texts[1].get_text() and "Racing stopped" in ax.texts[-1].get_text()

"""What the plots draw, and that it can be read."""

from itertools import pairwise

import matplotlib as mpl
import pytest
from matplotlib import font_manager
from matplotlib import pyplot as plt

import claude_evals as ce
from claude_evals.views.plots.style import offscreen, picture
from tests.support.made_up import classified, first, make_run, sweep

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


@pytest.fixture(scope="module")
def run():
    return sweep()


def texts(artists):
    return [artist.get_text() for artist in artists]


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


def test_the_scores_plot_marks_the_threshold(run):
    ax = run.plot.scores(ax=offscreen())
    assert "tone" in ax.get_title("left") and list(ax.lines[-1].get_xdata()) == [0.6, 0.6]


def test_a_difference_is_split_by_category():
    cases = [{"team": "$a$" if n < 20 else None} for n in range(40)]
    run = make_run({"old": [True] * 40, "new": first(20, 40)}, cases=cases)
    ax = run.plot.difference("old", "new", by="team", ax=offscreen())
    assert texts(ax.get_yticklabels()) == ["All cases (40)", r"\$a\$ (20)", "(missing) (20)"]
    assert texts(ax.texts[:3]) == ["-50.0, worse", "+0.0, undecided", "-100.0, worse"]


def test_groups_may_be_numbers_or_missing():
    run = make_run(
        {"a": first(5, 9), "b": [None] * 3 + [True] * 6},
        cases=[{"level": [2, 1, None][n // 3]} for n in range(9)],
    )
    ax = run.plot.categories("level", ax=offscreen())
    assert texts(ax.get_yticklabels()) == ["(missing) (3)", "1 (3)", "2 (3)"]
    assert texts(ax.texts[:-1]) == ["0", "100", "67", "100", "100"]


def test_plots_say_when_racing_cut_a_variant_short():
    race = {"race": {"dropped": {"b": {"after_cases": 25, "by": "a"}}}}
    ax = make_run({"a": [True] * 50, "b": [False] * 25 + ["skipped"] * 25}, info=race).plot.leaderboard(
        ax=offscreen()
    )
    assert "25 of 50 scored" in ax.texts[1].get_text() and "Racing stopped" in ax.texts[-1].get_text()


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


def test_chinese_is_drawn_or_a_font_is_suggested(monkeypatch):
    run = make_run({"退款 $x^$": [True]})
    fonts = font_manager.fontManager.ttflist
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [f for f in fonts if "DejaVu" in f.name])
    if any("CJK" in font.name for font in fonts):  # as if it had been installed after matplotlib
        assert "退款" in run.plot.leaderboard(ax=offscreen()).get_yticklabels()[0].get_text()
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [f for f in fonts if "DejaVu" in f.name])
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(UserWarning, match="fonts-noto-cjk"):
        ax = run.plot.leaderboard(ax=offscreen())
    assert picture(ax)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda plot: plot.temperature(), "does not vary temperature"),
        (lambda plot: plot.cost(), "price="),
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


def test_of_the_baselines_only_the_best_is_in_the_difference_plot():
    outcomes = {"a": [True] * 4, "b": [True, False] * 2, "random": [False] * 4, "copy": [True] * 4}
    info = {"variants": {"random": {"baseline": True}, "copy": {"baseline": True}}}
    ax = make_run(outcomes, info=info).plot.difference(ax=offscreen())
    assert texts(ax.get_yticklabels()) == ["copy", "b"]

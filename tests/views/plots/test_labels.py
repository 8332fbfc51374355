"""These tests check that names in a plot can be read."""

import pytest
from matplotlib import font_manager

from claude_evals.views.plots.style import finish_plot, offscreen, picture
from tests.support.made_up import first, make_run

pytestmark = pytest.mark.filterwarnings("error")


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


def test_a_category_that_no_font_can_draw_gives_only_our_warning():
    ax = offscreen()
    ax.barh(["Tier \U0010fffd"], [1])
    with pytest.warns(UserWarning) as warnings:
        picture(finish_plot(ax, "Tickets"))
    assert [str(warning.message)[:17] for warning in warnings] == ["No installed font"]
    assert ax.get_yticklabels()[0].get_text() == "Tier □"


def test_plots_tell_long_names_apart():
    names = [
        f"retrieval with five examples, {tone} wording | claude-haiku-4-5" for tone in ("strict", "kind")
    ]
    ax = make_run({names[0]: first(9, 10), names[1]: first(5, 10)}).plot.leaderboard(ax=offscreen())
    strict, kind = (text.get_text() for text in ax.get_yticklabels())
    assert "strict" in strict and "kind" in kind

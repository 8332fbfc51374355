"""A plot stays readable when a run has many groups with long names."""

from matplotlib.text import Text

from claude_evals.views.plots.style import offscreen
from tests.support.made_up import make_run


def test_a_difference_by_many_groups_keeps_the_movers_and_its_title():
    cases = [{"text": "Hi", "label": f"balance_not_updated_after_transfer_{n}"} for n in range(77)]
    a, b = "nearest neighbour", "25 nearest neighbours"
    run = make_run({a: [True] * 77, b: [True] * 76 + [False]}, cases=cases)
    ax = run.plot.difference(a, b, by="label", ax=offscreen())
    ax.figure.draw_without_rendering()
    names = [text.get_text() for text in ax.get_yticklabels()]
    assert len(names) == 31 and names[-1].endswith("76 (1)")
    assert all(
        text.get_window_extent().x1 <= ax.figure.bbox.x1 for text in ax.findobj(Text) if text.get_text()
    )

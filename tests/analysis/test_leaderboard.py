"""These tests check the leaderboard that results display."""

import re

from tests.support.case_views import Page
from tests.support.made_up import first, make_run


def test_the_leaderboard_marks_the_choice_and_keeps_a_long_name_short():
    names = [
        f"retrieval with five examples and a scratchpad | claude-{m} T=0.4" for m in ("haiku-4-5", "opus-5")
    ]
    info = {"spent": 0.5, "maybe_spent": 0.25, "unseen": ["app"]}
    run = make_run({names[0]: first(100, 200), names[1]: first(190, 200)}, info=info)
    unwrapped = re.sub(r"</?span[^>]*>", "", run._repr_html_())
    best, other = re.findall(r'<tr[^>]*><td [^>]*title="([^"]*)">([^<]*)</td><td[^>]*>([^<]*)', unwrapped)
    assert best == (names[1], "retrieval with five examples… | opus-5 T=0.4", "← ship")
    assert other[1].endswith("haiku-4-5 T=0.4") and not other[2]
    assert re.search(
        r'\$0.500 spent; perhaps up to \$0.250 more .* cost of "app" not tracked', Page(run).text
    )

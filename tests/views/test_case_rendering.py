"""These tests check the text and the HTML of a case."""

import random
import re

from claude_evals.core.table import RunTable
from claude_evals.views.case_rendering import reply_html
from claude_evals.views.row_details import row_details
from tests.support.case_views import Page, letters
from tests.support.made_up import awkward_text, conversation, lookups, make_run


def test_a_long_conversation_keeps_its_last_reply_in_view():
    row = lookups(*"12345") | {"returned.context": ["p1", "p2"], "returned.retrieved": [1]}
    in_view = re.sub(r"(?s)<details>.*</details>", "", make_run({"a": [row]}).show()._repr_html_())
    assert "Soon." in in_view and "p1\np2" in in_view and "is late" not in in_view


def test_users_text_stays_text():
    rng, allowed = random.Random(0), set(Page(letters().show()).tags) | {"b"}
    for _ in range(6):
        name, text, reply = (f"<i>{awkward_text(rng)}\x1b[2J" for _ in range(3))
        reply += "\ud83d"
        row = dict.fromkeys(["raw", "output", "request", "reason", "error"], reply) | {"passed": False}
        run = make_run({name: [row | {f"score.{name}": 0}], "b": [True]}, cases=[{"text": text, name: text}])
        shown = run.show()
        assert set(Page(shown).tags) <= allowed and "\x1b" not in repr(shown)
        (repr(shown) + shown._repr_html_()).encode()
        for displayed in (shown, run, run.failures(), run.failures().head(), run.compare(name, "b")):
            assert "mathjax_ignore" in displayed._repr_html_()[:60] and "i" not in Page(displayed).tags


def test_one_reply_is_whole_and_hides_its_variant_model_and_scores():
    row = conversation("17") | {"passed": False, "score.label": 0.0, "reason": "Wrong order."}
    run = make_run({"terse": [row]}, parts={"terse": {"model": "claude-haiku-4-5"}})
    [details] = row_details(RunTable(run.df, run.info))
    html = reply_html(details, {"ticket": "<i>Late</i>"})
    assert "Calls find_order" in html and "Error from find_order" in html and html.count("<img") == 1
    assert "&lt;i&gt;Late" in html
    for giveaway in ("terse", "haiku", "Wrong order", "✕"):
        assert giveaway in repr(run.show()) and giveaway not in html

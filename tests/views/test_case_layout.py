"""These tests check which columns are in view, and which differences are marked."""

import re

from tests.support.case_views import LETTER, Page, letters
from tests.support.made_up import lookups, make_run


def test_long_replies_are_whole_and_folded_at_their_difference():
    shown = letters().show()
    for text in (repr(shown), Page(shown).text):
        assert LETTER.format("denied") in text and LETTER.format("approved") in text
    assert re.findall(r">(\w+)</mark>[^<]*</summary>", shown._repr_html_()) == ["denied", "approved"]
    assert not {"script", "style"} & set(Page(shown).tags)  # an untrusted notebook would lose them


def test_of_many_variants_and_repeats_the_failure_is_in_view_and_none_is_lost():
    outcomes = {f"v{n}": [(True, True)] for n in range(17)} | {"last": [(True, False)]}
    in_view, folded = make_run(outcomes).show()._repr_html_().split("<details")
    assert "v0, repeats 1, 2" in in_view and "last, repeat 2" in in_view and folded.count("<th ") == 16


def test_a_result_follows_its_call_and_a_step_that_only_moved_is_no_difference():
    shown = make_run({"a": [lookups("17", "18")], "b": [lookups("18")]}).show()
    assert re.findall(r"(Calls|Result of) find: \D*(\d+)", repr(shown))[:3] == [
        ("Calls", "17"),
        ("Result of", "17"),
        ("Calls", "18"),
    ]
    assert re.findall(r">(\w+)</mark>", shown._repr_html_()) == ["17", "17"]

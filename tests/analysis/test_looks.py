"""A small part of the simulations of looks, `until` and edited prompts."""

import pytest

from tests.support import working_habits

PASS_OR_FAIL = working_habits.SETTINGS["pass or fail"]


@pytest.mark.slow
def test_looking_again_rarely_buys_a_false_yes():
    shares = working_habits.false_yes_over_looks(PASS_OR_FAIL, trials=60, looks=10)
    assert max(shares.values()) <= 0.1


@pytest.mark.slow
def test_running_until_it_is_settled_rarely_buys_a_false_yes():
    shares = working_habits.false_yes_under_until(PASS_OR_FAIL, trials=100)
    assert max(shares.values()) <= 0.1


@pytest.mark.slow
def test_patching_failures_does_not_ship_a_worse_prompt():
    shares = working_habits.editing(working_habits.patching_failures, edits=10, trials=10, gap=0.0201)
    assert shares["ship"] <= 0.1

"""Which variant is recommended."""

import pytest

from tests.support.made_up import first, make_run
from tests.support.verdicts import printed


@pytest.mark.parametrize(
    ("rights", "costs", "choice", "words"),
    [
        ((100, 99), (2, 1), "b", "at 50% of the cost"),
        ((100, 97), (2, 1), "a", "at most 1.4 points worse than any other"),  # outside the margin
        ((100, 99), (1.04, 1), "a", "may be up to 3.4 points worse"),  # the costs tie
        ((99, 99), (1, 1), "a", 'cannot tell it from "b"'),
        ((100, 80), (9, 1), "a", "clearly the best"),
        ((100, 99), (None, 1), "a", '"a" is unknown'),
        ((100, 99), (1, None), "a", '"b" is unknown'),
    ],
)
def test_the_rule_for_recommending(rights, costs, choice, words):
    outcomes = {name: first(right, 100) for name, right in zip("ab", rights, strict=True)}
    advice = make_run(
        outcomes, parts={n: {"cost": cost} for n, cost in zip("ab", costs, strict=True)}
    ).recommend()
    assert advice.variant == choice and words in printed(advice)


def test_a_variant_shown_worse_is_not_chosen_even_within_the_margin():
    run = make_run(
        {"a": first(1000, 1000), "b": first(990, 1000)}, parts={"a": {"cost": 9}, "b": {"cost": 1}}
    )
    assert run.recommend().variant == "a"


def test_timing_out_on_the_hard_cases_does_not_win():
    advice = make_run({"lucky": [True] * 5 + [None] * 15, "honest": first(17, 20)}).recommend()
    assert advice.variant == "honest" and '"lucky"' in advice.notes[0]


def test_a_baseline_is_pointed_out_and_never_shipped():
    info = {"variants": {"copy": {"baseline": True}}}
    advice = make_run({"a": first(10, 20), "copy": first(20, 20)}, info=info).recommend()
    assert advice.variant == "a" and "is clearly better" in advice.notes[0]

"""Comparisons of a new run with an earlier one."""

import pytest

from tests.support.made_up import first, make_run
from tests.support.verdicts import printed


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"info": {"scorers": {"check": {"embedder": "y"}}}}, "scorers differ"),
        ({"info": {"embedders": ["y"]}}, "different embedders"),
        ({"info": {"transform": "y"}}, "transform differs"),
        ({"cases": [{"text": "Edited"}] * 5}, "5 cases were edited"),
        ({"size": 4}, "1 case was removed"),
        ({"size": 7}, "2 cases were added"),
    ],
)
def test_unlike_runs_are_not_compared_silently(change, message):
    info = {"scorers": {"check": {"embedder": "x"}}, "embedders": ["x"]}
    old = make_run({"a": [True] * 5}, info=info)
    new = make_run(
        {"a": [True] * change.get("size", 5)}, cases=change.get("cases"), info=info | change.get("info", {})
    )
    with pytest.warns(UserWarning, match=message):
        assert message in printed(new.compare(old))


def test_two_runs_pool_their_variants_but_not_their_baselines():
    info = {"variants": {"random": {"baseline": True}}}
    old = make_run({"a": first(20, 20), "b": first(20, 20), "random": first(5, 20)}, info=info)
    new = make_run({"a": first(20, 20), "b": first(10, 20), "random": first(5, 20)}, info=info)
    found = new.compare(old)
    assert found.difference == -0.25
    assert found.variants["verdict"].to_dict() == {"a": "undecided", "b": "worse"}
    assert new.compare(old, "b").difference == -0.5 and new.compare(old, "random").difference == 0


def test_a_renamed_variant_is_matched_aloud():
    found = make_run({"v2": first(9, 9)}).compare(make_run({"v1": first(1, 9)}))
    assert found.verdict == "better" and found.notes == ['"v2" is set against "v1".']


def test_variants_that_were_all_renamed_are_matched_by_what_they_are_made_of():
    def run(names):
        info = {"variants": {name: {"prompt": prompt} for name, prompt in names.items()}}
        return make_run({name: [prompt == "good"] * 9 for name, prompt in names.items()}, info=info)

    found = run({"x": "bad", "y": "good"}).compare(run({"a": "good", "b": "bad"}))
    assert found.variants["difference"].to_dict() == {"x": 0, "y": 0}

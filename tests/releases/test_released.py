"""A program written against a release keeps working, and a reply that it paid for stays a cache hit.

`formats/released.json` and `formats/released-replies.jsonl` were written by commit ac35c11.
"""

import json

import pytest

import claude_evals as ce
from tests.support import released
from tests.support.paths import FORMATS

PINNED = json.loads((FORMATS / "released.json").read_text(encoding="utf-8"))


def test_every_released_call_still_binds():
    today = released.signatures()
    for name, old in PINNED["signatures"].items():
        new = today[name]
        positional = [parameter for parameter in old if parameter[1] == "POSITIONAL_OR_KEYWORD"]
        assert [p[:2] for p in new[: len(positional)]] == [p[:2] for p in positional], name
        defaults = {parameter: default for parameter, _, default in new}
        for parameter, _, default in old:
            assert parameter in defaults and default in (None, defaults[parameter]), (name, parameter)
        added = [p for p in new if p[0] not in [parameter for parameter, *_ in old]]
        assert all(default is not None or kind.startswith("VAR") for _, kind, default in added), name


def test_every_released_flag_remains():
    today = released.flags()
    for command, flags in PINNED["flags"].items():
        assert set(flags) <= set(today[command]), command


def test_every_released_column_remains_with_its_type():
    today = released.columns(released.finished_run())
    for table, columns in PINNED["columns"].items():
        assert columns.items() <= today[table].items(), table


def test_fingerprints_are_those_of_the_release():
    today, pinned = (
        json.loads(json.dumps(released.fingerprints(released.finished_run()))),
        PINNED["fingerprints"],
    )
    assert (today["cases"], today["transform"]) == (pinned["cases"], pinned["transform"])
    for kind in ("variants", "scorers"):
        for name, record in pinned[kind].items():
            assert record.items() <= today[kind][name].items(), name


@pytest.mark.parametrize("place", [0, 1])
def test_replies_paid_for_under_the_release_are_hits(place):
    experiment = released.paid_experiments()[place]
    assert experiment.estimate().calls > 0
    ce.Cache().load(FORMATS / "released-replies.jsonl")
    assert experiment.estimate().calls == 0

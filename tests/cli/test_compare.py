"""`claude-evals compare`."""

import pytest

from tests.support.command_line import cli
from tests.support.gated_runs import BROKEN, made_up


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ("old.jsonl new.jsonl", 0, '"new" is worse than "old"'),
        ("old.jsonl new.jsonl --variant a", 0, "15 got worse"),
        ("new.jsonl", 0, "a b 101 0"),
        ("new.jsonl --variant a --variant b", 0, 'We cannot tell "b" from "a"'),
        ("old.jsonl", 1, "only one variant"),
        ("old.jsonl new.jsonl --variant a --variant b", 1, "at most two"),
        ("absent.jsonl", 1, "Cannot read"),
    ],
)
def test_compare(arguments, code, said):
    made_up(variants="a").save("old.jsonl")
    made_up(variants="ab", cases=range(101), **BROKEN).save("new.jsonl")
    result = cli("compare", *arguments.split())
    assert said in " ".join(result.output.split())
    assert result.exit_code == code

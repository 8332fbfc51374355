"""Users' patterns cannot hold up a run."""

import pytest

import claude_evals as ce
from claude_evals import scorers as s


@pytest.mark.parametrize(
    "pattern",
    ["((a{1000}){1000}){1000}", "(" * 40 + "a" + ")+" * 40, "(?x)(a {9999}) {9999}", "a" * 10**6],
    ids=len,
)
def test_a_pattern_that_would_not_compile_in_time_is_refused(pattern):
    for make in (
        s.regex,
        lambda p: s.json_schema({"pattern": p}),
        lambda p: s.json_schema({"patternProperties": {p: {}}}),
    ):
        with pytest.raises(ce.EvalError, match="too long to compile"):
            make(pattern)

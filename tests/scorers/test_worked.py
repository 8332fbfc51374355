"""`number` and `choice` check their references."""

import pytest

import claude_evals as ce
from claude_evals import scorers as s


@pytest.mark.parametrize("reference", [2, "Paris", "A gas", "A or B"])
def test_a_choice_is_given_as_letters(reference):
    with pytest.raises(ce.EvalError, match="is not a choice"):
        s.choice(reference)
